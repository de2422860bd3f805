package setup

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Clients are the MCP clients that Run knows. The first is the default.
var Clients = []string{"claude-desktop", "claude-code", "cursor", "vscode", "codex", "gemini"}

// whereFor says where a client keeps its servers.
var whereFor = map[string]string{
	"claude-desktop": "Add this to Claude Desktop's claude_desktop_config.json (Settings, Developer, Edit Config) " +
		"and restart it",
	"cursor": "Add this to Cursor's ~/.cursor/mcp.json",
	"vscode": `Add this to the file that VS Code's command "MCP: Open User Configuration" opens`,
	"codex":  "Add this to Codex's ~/.codex/config.toml",
	"gemini": "Add this to Gemini CLI's ~/.gemini/settings.json",
}

// server is how a client starts mcp-mail, or reaches a remote one.
type server struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	HTTPURL string            `json:"httpUrl,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

// settings is the part of a client's JSON file that concerns mcp-mail.
type settings struct {
	MCPServers map[string]server `json:"mcpServers,omitempty"`
	Servers    map[string]server `json:"servers,omitempty"`
	Inputs     []input           `json:"inputs,omitempty"`
}

// input is a value that VS Code asks for once and keeps in its secret storage.
type input struct {
	Type        string `json:"type"`
	ID          string `json:"id"`
	Description string `json:"description"`
	Password    bool   `json:"password"`
}

// configure returns what to do for a client, and the text to do it with.
func (s server) configure(client string, sh shell) (instruction, text string) {
	switch client {
	case "claude-code":
		// The name goes first: --env takes every word that follows it.
		text = "claude mcp add mail --scope user"
		for _, name := range s.variables() {
			text += " --env " + sh.quote(name+"="+s.Env[name])
		}
		return "Run this to add the server to Claude Code", text + " " + sh.endOfOptions + " " + sh.quote(s.Command)
	case "vscode":
		return whereFor[client], s.forVSCode()
	case "codex":
		// Without control characters, a JSON string is a TOML string too.
		text = fmt.Sprintf("[mcp_servers.mail]\ncommand = %s\n\n[mcp_servers.mail.env]", toJSON(s.Command))
		for _, name := range s.variables() {
			text += fmt.Sprintf("\n%s = %s", name, toJSON(s.Env[name]))
		}
		return whereFor[client], text
	}
	return whereFor[client], toJSON(settings{MCPServers: map[string]server{"mail": s}})
}

// expands reports whether the client would take a part of a value for a variable. None has an escape for that.
func (s server) expands(client string) bool {
	mark, expanding := map[string]string{"claude-code": "${", "cursor": "${", "vscode": "${", "gemini": "$"}[client]
	return expanding && strings.Contains(toJSON(s), mark)
}

func (s server) forVSCode() string {
	var inputs []input
	if s.Type, s.Env = "stdio", maps.Clone(s.Env); s.Env["IMAP_PASSWORD"] != "" {
		s.Env["IMAP_PASSWORD"] = "${input:mail-password}"
		inputs = []input{{Type: "promptString", ID: "mail-password", Description: "Mail password", Password: true}}
	}
	return toJSON(settings{Servers: map[string]server{"mail": s}, Inputs: inputs})
}

func (s server) variables() []string { return slices.Sorted(maps.Keys(s.Env)) }

func toJSON[T settings | server | string](value T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // these types always encode
	return strings.TrimSpace(text.String())
}
