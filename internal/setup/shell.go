package setup

import (
	"fmt"
	"runtime"
	"strings"
)

// shell is the syntax of the commands that the user is given to paste.
type shell struct {
	escape       *strings.Replacer // within single quotes
	assign       string            // a format for a variable's name and value
	call         string            // before a quoted program
	endOfOptions string
}

var (
	posix = shell{escape: strings.NewReplacer("'", `'\''`), assign: "%s=%s ", endOfOptions: "--"}
	// PowerShell takes typographic quotes for quotes too, and swallows a bare --.
	powerShell = shell{
		escape: strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛"),
		assign: "$env:%s=%s; ", call: "& ", endOfOptions: "'--'",
	}
)

func shellOfSystem() shell {
	if runtime.GOOS == "windows" {
		return powerShell
	}
	return posix
}

func (sh shell) quote(word string) string { return "'" + sh.escape.Replace(word) + "'" }

// run returns the line that runs a command of the server with its variables.
func (sh shell) run(s server, command string) string {
	var line strings.Builder
	for _, name := range s.variables() {
		fmt.Fprintf(&line, sh.assign, name, sh.quote(s.Env[name]))
	}
	return line.String() + sh.call + sh.quote(s.Command) + " " + command
}
