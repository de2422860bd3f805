package config

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACommandKeepsItsBackslashes(t *testing.T) {
	for line, want := range map[string][]string{
		`"C:\Program Files\op\op.exe" read`: {`C:\Program Files\op\op.exe`, "read"},
		`C:\tools\new.exe "D:\vault\"`:      {`C:\tools\new.exe`, `D:\vault\`},
		`"C:\\doubled\\op.exe"`:             {`C:\doubled\op.exe`},
		`"\\server\share\op.exe"`:           {`\\server\share\op.exe`},
		`op ".\new\file" 'a\\b'`:            {"op", `.\new\file`, `a\\b`},
		`my\ program "say \"hi\""`:          {"my program", `say "hi"`},
	} {
		var words []string
		require.NoError(t, splitInto(&words)(line))
		assert.Equal(t, want, words)
	}
}

func FuzzWindowsPath(f *testing.F) {
	f.Add(`Program Files\it's\new`)
	f.Fuzz(func(t *testing.T, rest string) {
		path := `C:\` + strings.ToValidUTF8(rest, "")
		if strings.Contains(path, `\\`) || strings.Contains(path, `"`) {
			t.Skip("no path has that")
		}
		var words []string
		require.NoError(t, splitInto(&words)(`"`+path+`"`))
		assert.Equal(t, []string{path}, words)
	})
}
