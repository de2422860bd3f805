package tools

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"
)

var update = flag.Bool("update", false, "rewrite the schema snapshots and docs/tools.md")

const referenceHead = `# Tools

<!-- Generated from the tools' schemas by "make docs". -->

The descriptions are the ones that the model reads. [Results](results.md), [Reading mail](reading.md) and
[Conversations](conversations.md) say what the fields mean.
`

// documented is a schema whose properties keep their order, for which JSON is read as YAML.
type documented struct {
	Type        yaml.Node
	Description string
	Enum        []string
	Items       *documented
	Properties  yaml.Node
	Required    []string
}

func (d documented) each(t *testing.T, visit func(name string, property documented)) {
	for i := 0; i < len(d.Properties.Content); i += 2 {
		var property documented
		require.NoError(t, d.Properties.Content[i+1].Load(&property))
		visit(d.Properties.Content[i].Value, property)
	}
}

// outline shows a value's fields as `{a, b: [{c}]}`.
func (d documented) outline(t *testing.T) string {
	if d.Items != nil {
		return "[" + d.Items.outline(t) + "]"
	}
	var fields []string
	d.each(t, func(name string, property documented) {
		fields = append(fields, strings.TrimSuffix(name+": "+property.outline(t), ": "))
	})
	if fields == nil {
		return ""
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

func describe(t *testing.T, tool tool) string {
	var input, output documented
	require.NoError(t, yaml.Load(tool.RawInputSchema, &input))
	text := fmt.Sprintf("\n## %s\n\n%s\n", tool.Name, tool.Description)
	if input.Properties.Content != nil {
		text += "\n| Argument | Type | Description |\n|---|---|---|\n"
	}
	input.each(t, func(name string, p documented) {
		kind := p.Type.Value
		if p.Enum != nil {
			kind = "`" + strings.Join(p.Enum, "`, `") + "`"
		} else if p.Items != nil && p.Items.Properties.Content == nil {
			kind = "list of " + p.Items.Type.Value + "s"
		} else if p.Items != nil {
			kind = "`" + p.outline(t) + "`"
		}
		if strings.Contains(fmt.Sprintf("%q", input.Required), `"`+name+`"`) {
			kind += ", required"
		}
		text += fmt.Sprintf("| `%s` | %s | %s |\n", name, kind, strings.ReplaceAll(p.Description, "|", `\|`))
	})
	if tool.RawOutputSchema == nil {
		return text + "\nReturns text, and maybe an image, without structured content: " +
			"see [Attachments](attachments.md#the-result).\n"
	}
	require.NoError(t, yaml.Load(tool.RawOutputSchema, &output))
	output.each(t, func(name string, property documented) {
		if name == "result" {
			output = property
		}
	})
	return text + "\nReturns `" + output.outline(t) + "`.\n"
}

func assertCurrent(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o644))
	}
	have, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, strings.ReplaceAll(string(have), "\r\n", "\n"),
		"%s is out of date: run `make docs`. Clients rely on the names that were there.", path)
}

func TestReference(t *testing.T) {
	reference := referenceHead
	for _, tool := range allTools() {
		snapshot, err := json.MarshalIndent(tool.Tool, "", "  ")
		require.NoError(t, err)
		assertCurrent(t, "testdata/"+tool.Name+".json", string(snapshot)+"\n")
		reference += describe(t, tool)
	}
	assertCurrent(t, "../../docs/tools.md", reference)
}
