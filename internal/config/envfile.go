package config

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/joho/godotenv"
)

var (
	// Stand-ins hide $ and \ while a line is parsed: godotenv would turn pa$SWORD
	// into "pa" and "CORP\robin" into a CR, and the login would fail for no visible reason.
	hide   = strings.NewReplacer("$", "\uFDD0", `\`, "\uFDD1")
	reveal = strings.NewReplacer("\uFDD0", "$", "\uFDD1", `\`)

	// godotenv would take the comment in "NAME= # comment" for the value.
	emptyWithComment = regexp.MustCompile(`^([^=]*=)\s+#.*`)
)

// readEnvFile returns a file's variables by their names in upper case. It
// parses line by line, because godotenv's errors quote the secrets around them.
func readEnvFile(path string) (map[string]string, error) {
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("the --env-file cannot be read: %w", err)
	}
	variables, setAt := map[string]string{}, map[string]int{}
	for i, line := range strings.Split(text, "\n") {
		pairs, err := godotenv.Unmarshal(hide.Replace(emptyWithComment.ReplaceAllString(line, "$1")))
		if _, nameless := pairs[""]; err != nil || nameless || len(pairs) > 1 {
			return nil, fmt.Errorf("%s line %d: expected NAME=value. Put a value with spaces, # or quotes in single quotes",
				path, i+1)
		}
		for name, value := range pairs {
			name, value = strings.ToUpper(name), reveal.Replace(value)
			if !variableName.MatchString(name) {
				return nil, fmt.Errorf("%s line %d: expected NAME=value, with only letters, digits and _ in the name", path,
					i+1)
			}
			if strings.ContainsRune(value, utf8.RuneError) {
				return nil, fmt.Errorf("%s line %d: the value is not UTF-8. Save the file as UTF-8", path, i+1)
			}
			if earlier := variables[name]; earlier != "" && earlier != value {
				return nil, fmt.Errorf("%s line %d: %s was given another value on line %d. Keep one", path, i+1, name,
					setAt[name])
			}
			variables[name], setAt[name] = value, i+1
		}
	}
	return variables, nil
}
