package scenario

import (
	"encoding/json"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v4"
)

// An expectation under `lacks` or `absent` holds all too easily when it is mistyped. So each one is first
// checked against the schema of the tool's result.

var matchers = []string{"contains", "lacks", "once", "length", "max_length", "absent"}

// resultSchema is the part of a JSON Schema that the tools use.
type resultSchema struct {
	Type       schemaType
	Items      *resultSchema
	Properties map[string]resultSchema
}

// schemaType is a type's name, without the "null" that may stand beside it.
type schemaType string

func (t *schemaType) UnmarshalJSON(text []byte) error {
	var names []string
	if json.Unmarshal(text, &names) == nil {
		*t = schemaType(names[0])
		return nil
	}
	return json.Unmarshal(text, (*string)(t))
}

// check returns the fields, matchers and values in an expectation that no result could have.
func (s resultSchema) check(path string, want *yaml.Node) (found []difference) {
	switch {
	case want.Kind == yaml.AliasNode:
		return s.check(path, want.Alias)
	case s.Type == "object" && s.Properties == nil: // the arguments of a next_call
		return nil
	case want.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(want.Content, 2) {
			found = append(found, s.checkMember(path, pair[0], pair[1])...)
		}
	case want.Kind == yaml.SequenceNode && s.Items != nil:
		for _, element := range want.Content {
			found = append(found, s.Items.check(path+"[]", element)...)
		}
	case typeOf(want) != s.Type && typeOf(want) != "null":
		return []difference{{want.Line, fmt.Sprintf("%s: the schema has no %s here", path, typeOf(want))}}
	}
	return found
}

func (s resultSchema) checkMember(path string, key, value *yaml.Node) []difference {
	field, isField := s.Properties[key.Value]
	switch {
	case isField:
		return field.check(path+"."+key.Value, value)
	case s.Type == "object" && key.Value != "absent":
		return []difference{{key.Line, fmt.Sprintf("%s.%s: the schema has no such field", path, key.Value)}}
	case !slices.Contains(matchers, key.Value):
		return []difference{{key.Line, fmt.Sprintf("%s: unknown matcher %s", path, key.Value)}}
	case s.Items != nil && value.Kind == yaml.SequenceNode:
		return s.check(path, value)
	}
	return nil
}

func typeOf(node *yaml.Node) schemaType {
	switch toJSON(node)[0] {
	case '"':
		return "string"
	case '[':
		return "array"
	case 't', 'f':
		return "boolean"
	case 'n':
		return "null"
	}
	return "integer"
}
