// Command demo asks an MCP server, given as its arguments, a few questions about the demo mailbox.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"
	"text/template"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
)

// call is a tool call. Its arguments are a template over the previous result, and show is one over its own.
type call struct{ tool, arguments, show string }

const (
	firstHit = `{{- with index .messages 0}}"folder": {{printf "%q" .folder}}, "uid": {{.uid}}, "uidvalidity": ` +
		`{{.uidvalidity}}{{end}}`
	previews = "{{range .messages}}{{slice .received_at 0 10}}  {{.subject}}\n            {{line .preview 90}}\n{{end}}"
)

var questions = []struct {
	text  string
	calls []call
}{
	{"Who is waiting for my reply?", []call{
		{
			"list_conversations", `{"awaiting": "me", "limit": 3}`,
			"{{range .conversations}}{{index .people 0}}: {{.subject}}\n            {{line .latest.preview 90}}\n{{end}}",
		},
	}},
	{"Where is my unread mail?", []call{
		{
			"list_folders", `{"counts": true}`,
			`{{range .}}{{if ne .unread.String "0"}}{{.name}}: {{.unread}} of {{.messages}}` + "\n{{end}}{{end}}",
		},
	}},
	{"What came in last, apart from newsletters?", []call{
		{"search_messages", `{"query": "in:inbox -is:bulk", "preview": true, "limit": 4}`, previews},
	}},
	{
		"Who was going to look after the cat, or was it the dog?", []call{
			{"search_messages", `{"query": "(cat OR dog OR pet) (feed OR sitter) away key", "sort_by": "relevance", ` +
				`"limit": 2}`, previews},
		},
	},
	{"What did we agree with the roofer?", []call{
		{"search_messages", `{"query": "from:(roofing OR roofer)", "limit": 1}`, ""},
		{
			"get_thread", `{ ` + firstHit + `, "bodies": true, "limit": 3}`,
			"{{range .messages}}{{slice .sent_at 0 10}}  {{.from}}\n            {{line .markdown 300}}\n{{end}}",
		},
	}},
	{"How much is the heating invoice, and when is it due?", []call{
		{"search_messages", `{"query": "filename:pdf content:heating"}`, ""},
		{"read_attachment", `{ ` + firstHit + `, "index": 0}`, "{{.markdown}}"},
	}},
	{"Who sends me the most mail?", []call{
		{
			"count_messages", `{"folder": "inbox", "group_by": "sender", "limit": 3}`,
			"{{range .groups}}{{.count}}  {{.key}}\n{{end}}",
		},
	}},
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: demo COMMAND [ARGUMENT…]")
	}
	if err := run(context.Background(), os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, command string, arguments []string) error {
	server, err := client.NewStdioMCPClient(command, nil, arguments...)
	if err != nil {
		return err
	}
	defer func() { _ = server.Close() }()
	if _, err := server.Initialize(ctx, mcp.InitializeRequest{}); err != nil {
		return err
	}
	for _, question := range questions {
		fmt.Println(question.text)
		var result any
		for _, c := range question.calls {
			if result, err = c.make(ctx, server, result); err != nil {
				return fmt.Errorf("%s: %w", c.tool, err)
			}
		}
		fmt.Println()
	}
	return nil
}

func (c call) make(ctx context.Context, server *client.Client, previous any) (any, error) {
	arguments, err := fill(c.arguments, previous)
	if err != nil {
		return nil, err
	}
	fmt.Printf("  > %s %s\n", c.tool, arguments)
	reply, err := server.CallTool(ctx,
		mcp.CallToolRequest{Params: mcp.CallToolParams{Name: c.tool, Arguments: json.RawMessage(arguments)}})
	if err != nil {
		return nil, err
	}
	text := mcp.GetTextFromContent(reply.Content[0])
	var envelope struct{ Result any }
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.UseNumber(); reply.IsError || decoder.Decode(&envelope) != nil {
		return nil, fmt.Errorf("%s", text)
	}
	shown, err := fill(c.show, envelope.Result)
	for line := range strings.Lines(shown) {
		fmt.Println(strings.TrimRight("    "+line, " \n"))
	}
	return envelope.Result, err
}

func fill(pattern string, data any) (string, error) {
	var text strings.Builder
	parsed := template.Must(template.New("").Funcs(template.FuncMap{"line": line}).Parse(pattern))
	err := parsed.Option("missingkey=error").Execute(&text, data)
	return text.String(), err
}

// line returns the start of a text, without line breaks.
func line(text string, chars int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > chars {
		return string(runes[:chars]) + "…"
	}
	return string(runes)
}
