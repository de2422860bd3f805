package config

import (
	"errors"
	"regexp"
	"strings"

	"github.com/mattn/go-shellwords"
)

var (
	// quotedOrPath matches, from left to right, the pieces of a command line in which a backslash has a rule of its own.
	quotedOrPath = regexp.MustCompile(`'[^']*'|"` + pathStart + `[^"]*"|"(?:\\.|[^"\\])*"|\b[A-Za-z]:\\[^\s"']*|\\.`)
	windowsPath  = regexp.MustCompile(`^"?` + pathStart)
	backslashed  = regexp.MustCompile(`\\.`)
)

// pathStart matches C:\ or \\server.
const pathStart = `(?:[A-Za-z]:\\|\\\\[\w?.-]+\\)`

func splitInto(words *[]string) func(string) error {
	return func(line string) (err error) {
		var parser shellwords.Parser
		*words, err = parser.Parse(quotedOrPath.ReplaceAllStringFunc(line, keepBackslashes))
		if err != nil || len(*words) == 0 {
			return errors.New("cannot be split into words: close its quotes, and quote any parentheses")
		}
		if parser.Position >= 0 {
			return errors.New("is run without a shell, so it cannot hold | ; & < or >. Write sh -c '...' around it")
		}
		return nil
	}
}

// keepBackslashes doubles those that the library would drop: all of a Windows path, and in double quotes those that
// a POSIX shell keeps.
func keepBackslashes(piece string) string {
	switch {
	case windowsPath.MatchString(piece):
		if !strings.HasPrefix(piece, `"\\`) {
			piece = strings.ReplaceAll(piece, `\\`, `\`) // they were doubled already
		}
		return strings.ReplaceAll(piece, `\`, `\\`)
	case piece[0] == '"':
		return backslashed.ReplaceAllStringFunc(piece, func(pair string) string {
			if strings.ContainsAny(pair[1:], "\"\\$`") {
				return pair
			}
			return `\` + pair
		})
	}
	return piece
}
