package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

// The YAML is walked by hand because the library's own errors quote values,
// and a value may be a password written in the wrong place.

var (
	plainKey  = regexp.MustCompile(`^[a-z][a-z_ ]{0,39}$`)
	secretKey = regexp.MustCompile(`^(pass|passwd|password|(client_)?secret|(access_|refresh_)?token)$`)
)

// lineError is a fault at a line of the file.
type lineError struct {
	line int
	text string
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.text) }

func errorAt(node *yaml.Node, format string, args ...any) error {
	return &lineError{node.Line, fmt.Sprintf(format, args...)}
}

// reader takes in the value of one key.
type reader func(*yaml.Node) error

// entries calls read with each key of a mapping and its value.
func entries(node *yaml.Node, read func(key, value *yaml.Node) error) error {
	if node.Kind != yaml.MappingNode {
		return errors.New(`must hold "key: value" lines, with a space after each colon`)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if err := read(pair[0], followAlias(pair[1])); err != nil {
			return err
		}
	}
	return nil
}

func followAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// mapping reads the given keys, in any letter case, and refuses all others.
func mapping(readers map[string]reader) reader {
	return func(node *yaml.Node) error {
		seen := map[string]int{}
		return entries(node, func(key, value *yaml.Node) error {
			name := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key.Value)), "-", "_")
			read, known := readers[name]
			switch {
			case secretKey.MatchString(name):
				return errorAt(key, "%s: secrets do not belong in this file. Under credentials, "+
					"name a variable with password_env, or use password_command", name)
			case !known && (!plainKey.MatchString(name) || value.ShortTag() == "!!null"): // a word alone may be a secret
				return errorAt(key, "unknown key. The keys here are %s", keysOf(readers))
			case !known:
				return errorAt(key, "unknown key %q. The keys here are %s", key.Value, keysOf(readers))
			case seen[name] != 0:
				return errorAt(key, "%s was already given on line %d. Keep one", name, seen[name])
			}
			// An empty allow-list must not read as "all folders".
			if seen[name] = key.Line; value.ShortTag() == "!!null" && name != "folders" {
				return nil
			}
			return located(read(value), key, name)
		})
	}
}

// located gives an error that has no line yet that of its key.
func located(err error, key *yaml.Node, name string) error {
	if _, hasLine := errors.AsType[*lineError](err); err == nil || hasLine {
		return err
	}
	return errorAt(key, "%s %v", name, err)
}

func keysOf[V any](m map[string]V) string { return strings.Join(slices.Sorted(maps.Keys(m)), ", ") }

func scalar(set func(string) error) reader {
	return func(node *yaml.Node) error {
		if node.Kind != yaml.ScalarNode {
			return errors.New("must be a single value; put it in quotes if it holds [ ] { } or a colon")
		}
		return set(strings.TrimSpace(node.Value))
	}
}

func text(target *string) reader {
	return scalar(func(value string) error {
		*target = value
		return nil
	})
}

func list(target *[]string, example string) reader {
	return func(node *yaml.Node) error {
		for _, item := range node.Content {
			if item = followAlias(item); item.Kind == yaml.ScalarNode && item.Value != "" {
				*target = append(*target, item.Value)
			}
		}
		if node.Kind != yaml.SequenceNode || len(*target) == 0 || len(*target) != len(node.Content) {
			return fmt.Errorf("must be a list of one or more words, such as %s", example)
		}
		return nil
	}
}

func count(target *int, least int) reader {
	return scalar(func(value string) (err error) {
		*target, err = strconv.Atoi(strings.ReplaceAll(value, "_", ""))
		if err != nil || *target < least || *target > 1<<30 {
			return fmt.Errorf("must be a whole number from %d to %d, without a unit or separators", least, 1<<30)
		}
		return nil
	})
}

func seconds(target *time.Duration, least float64) reader {
	return scalar(func(value string) error {
		if number, err := strconv.ParseFloat(value, 64); err == nil && number >= least && number <= 86_400 {
			*target = time.Duration(number * float64(time.Second))
			return nil
		}
		return fmt.Errorf("must be a number of seconds from %g to 86400, without a unit", least)
	})
}
