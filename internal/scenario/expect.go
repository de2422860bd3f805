package scenario

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// absent stands for a field that a result does not have.
type absent struct{}

// difference is one way in which a result is not what a line of the case expects.
type difference struct {
	line int
	text string
}

// compare checks decoded JSON against an expectation. An object may have further fields; a list may not have further
// elements.
func compare(path string, want *yaml.Node, got any) (found []difference) {
	if want.Kind == yaml.AliasNode {
		want = want.Alias
	}
	differs := func(format string, args ...any) []difference {
		return []difference{{want.Line, path + ": " + fmt.Sprintf(format, args...)}}
	}
	object, isObject := got.(map[string]any)
	list, isList := got.([]any)
	switch {
	case want.Kind == yaml.MappingNode && len(want.Content) == 0:
		return differs("an empty expectation checks nothing")
	case want.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(want.Content, 2) {
			key, value := pair[0].Value, pair[1]
			if field, has := object[key]; has {
				found = append(found, compare(path+"."+key, value, field)...)
			} else if isObject {
				found = append(found, compare(path+"."+key, value, absent{})...)
			} else if !satisfies(key, value, got) {
				found = append(found, differs("want %s %s, got %s", key, toJSON(value), show(got))...)
			}
		}
	case want.Kind == yaml.SequenceNode && isList && len(list) == len(want.Content):
		for i, element := range want.Content {
			found = append(found, compare(fmt.Sprintf("%s[%d]", path, i), element, list[i])...)
		}
	case want.Kind == yaml.SequenceNode && isList:
		return differs("want %d elements, got %d: %s", len(want.Content), len(list), show(got))
	case got == absent{} || string(toJSON(want)) != string(mustEncode(got)):
		return differs("want %s, got %s", toJSON(want), show(got))
	}
	return found
}

// satisfies applies a matcher to a text or a list. An unknown matcher is never satisfied.
func satisfies(matcher string, argument *yaml.Node, got any) bool {
	text, isText := got.(string)
	list, isList := got.([]any)
	holds := func(part *yaml.Node) bool {
		matches := func(element any) bool { return compare("", part, element) == nil }
		return isText && strings.Contains(text, part.Value) || slices.ContainsFunc(list, matches)
	}
	var number int
	isNumber, length := argument.Load(&number) == nil, len(list)+utf8.RuneCountInString(text)
	switch {
	case matcher == "absent":
		return got == absent{} && argument.Value == "true"
	case !isText && !isList:
		return false
	case matcher == "length" && isNumber:
		return length == number
	case matcher == "max_length" && isNumber:
		return length <= number
	case argument.Kind != yaml.SequenceNode || len(argument.Content) == 0:
		return false
	case matcher == "contains":
		return !slices.ContainsFunc(argument.Content, func(part *yaml.Node) bool { return !holds(part) })
	case matcher == "once":
		return !slices.ContainsFunc(argument.Content, func(part *yaml.Node) bool {
			return strings.Count(text, part.Value) != 1
		})
	}
	return matcher == "lacks" && !slices.ContainsFunc(argument.Content, holds)
}

// toJSON keeps scalars as they were written: a date stays a string, and 5.0 stays 5.0.
func toJSON(node *yaml.Node) json.RawMessage {
	switch {
	case node.Kind == yaml.AliasNode:
		return toJSON(node.Alias)
	case node.Kind == yaml.SequenceNode:
		elements := []json.RawMessage{}
		for _, element := range node.Content {
			elements = append(elements, toJSON(element))
		}
		return mustEncode(elements)
	case node.Kind != yaml.ScalarNode:
		members := map[string]json.RawMessage{}
		for pair := range slices.Chunk(node.Content, 2) {
			members[pair[0].Value] = toJSON(pair[1])
		}
		return mustEncode(members)
	case node.ShortTag() != "!!str" && json.Valid([]byte(node.Value)):
		return json.RawMessage(node.Value)
	}
	return mustEncode(node.Value)
}

func mustEncode(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // every value here came from JSON or YAML
	}
	return text
}

func show(value any) string {
	if value == (absent{}) {
		return "no such field"
	}
	return fmt.Sprintf("%.3000s", mustEncode(value))
}
