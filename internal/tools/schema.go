package tools

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Schemas are made here, since libraries give pointers and slices the null unions that some clients refuse.
// An argument is required unless its json tag has omitempty. Its `enum` tag lists its values, and its tool's
// `about` describes it.

type schema struct {
	Type        any        `json:"type"`
	Description string     `json:"description,omitempty"`
	Enum        []string   `json:"enum,omitempty"`
	Items       *schema    `json:"items,omitempty"`
	Properties  properties `json:"properties,omitzero"`
	Required    []string   `json:"required,omitempty"`
}

type property struct {
	name string
	*schema
}

// properties keep the order of the struct's fields, in which a model reads them.
type properties []property

func (list properties) MarshalJSON() ([]byte, error) {
	members := make([]string, len(list))
	for i, p := range list {
		members[i] = string(encode(p.name)) + ":" + string(encode(p.schema))
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}"), nil
}

// field is a struct's field as JSON sees it.
type field struct {
	reflect.StructField
	name     string
	optional bool
}

func fieldsOf(t reflect.Type) (fields []field) {
	for _, f := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		optional := options != ""
		for depth := 1; depth < len(f.Index); depth++ {
			optional = optional || t.FieldByIndex(f.Index[:depth]).Type.Kind() == reflect.Pointer
		}
		fields = append(fields, field{f, name, optional})
	}
	return fields
}

func (f field) enum() []string { return strings.Fields(f.Tag.Get("enum")) }

// about holds the descriptions of a tool's arguments, by name.
type about map[string]string

// with returns the descriptions of both.
func (a about) with(more about) about {
	all := maps.Clone(a)
	maps.Copy(all, more)
	return all
}

func inputSchema(t reflect.Type, descriptions about) *schema {
	s := schemaOf(t, false)
	for name, description := range descriptions {
		i := slices.IndexFunc(s.Properties, func(p property) bool { return p.name == name })
		if i < 0 {
			panic("a description of the unknown argument " + name) // any test of the tools finds this
		}
		s.Properties[i].Description = description
	}
	return s
}

func outputSchema(t reflect.Type) *schema { return schemaOf(t, true) }

func schemaOf(t reflect.Type, nullable bool) *schema {
	if twofold, is := reflect.Zero(t).Interface().(twoShapes); is && t.Kind() == reflect.Struct {
		full, brief := twofold.shapes()
		return either(schemaOf(full, nullable), schemaOf(brief, nullable))
	}
	switch t.Kind() {
	case reflect.Pointer:
		s := schemaOf(t.Elem(), nullable)
		if nullable {
			s.Type = []any{s.Type, "null"}
		}
		return s
	case reflect.String:
		return &schema{Type: "string"}
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Int, reflect.Uint32:
		return &schema{Type: "integer"}
	case reflect.Slice:
		return &schema{Type: "array", Items: schemaOf(t.Elem(), nullable)}
	case reflect.Struct:
		s := &schema{Type: "object", Properties: properties{}}
		for _, f := range fieldsOf(t) {
			member := schemaOf(f.Type, nullable)
			member.Enum = f.enum()
			s.Properties = append(s.Properties, property{f.name, member})
			if !f.optional {
				s.Required = append(s.Required, f.name)
			}
		}
		return s
	default:
		return &schema{Type: "object"}
	}
}

// twoShapes is a result that can be full or brief.
type twoShapes interface {
	shapes() (full, brief reflect.Type)
}

// either widens a schema to admit what another does too.
func either(s, other *schema) *schema {
	if s.Items != nil {
		s.Items = either(s.Items, other.Items)
	}
	for _, p := range other.Properties {
		i := slices.IndexFunc(s.Properties, func(own property) bool { return own.name == p.name })
		if i < 0 {
			s.Properties = append(s.Properties, p)
		} else {
			s.Properties[i].schema = either(s.Properties[i].schema, p.schema)
		}
	}
	s.Required = slices.DeleteFunc(s.Required, func(name string) bool { return !slices.Contains(other.Required, name) })
	return s
}
