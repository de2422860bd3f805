package setup

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"mcp-mail/internal/remote"
)

// WebClients run in their makers' clouds, so they reach only a remote server.
var WebClients = []string{"claude-ai", "chatgpt"}

const yourToken = "YOUR_TOKEN"

// printRemote prints how one client, or else each, reaches a server that is already running.
func printRemote(address, client string, out io.Writer) error {
	if err := remote.CheckAddress(address); err != nil {
		return fmt.Errorf("the server's address %w", err)
	}
	clients := slices.Concat(WebClients, Clients)
	if client != "" {
		clients = []string{client}
	}
	var paragraphs []string
	for _, client := range clients {
		paragraphs = append(paragraphs, remoteSteps(address, client, shellOfSystem())...)
	}
	paragraphs = append(paragraphs, "Where "+yourToken+" stands, put the server's MCP_MAIL_HTTP_TOKEN. If the server "+
		"has an issuer instead, leave that header out, and the client asks you to sign in. docs/remote.md has the rest.")
	_, err := fmt.Fprintln(out, strings.Join(paragraphs, "\n\n"))
	return err
}

func remoteSteps(address, client string, sh shell) []string {
	const needsIssuer = "It signs in through an issuer, and cannot send a fixed token."
	header := map[string]string{"Authorization": "Bearer " + yourToken}
	entry := func(s server) map[string]server { return map[string]server{"mail": s} }
	switch client {
	case "claude-code":
		return []string{
			"Run this to add the server to Claude Code:",
			"claude mcp add --transport http --scope user mail " + sh.quote(address) +
				" --header " + sh.quote("Authorization: Bearer "+yourToken),
		}
	case "cursor":
		return []string{whereFor[client] + ":", toJSON(settings{MCPServers: entry(server{URL: address, Headers: header})})}
	case "vscode":
		return []string{
			whereFor[client] + ":", toJSON(settings{Servers: entry(server{Type: "http", URL: address, Headers: header})}),
		}
	case "codex":
		return []string{
			whereFor[client] + ". With an issuer, then run `codex mcp login mail`:",
			fmt.Sprintf("[mcp_servers.mail]\nurl = %s\nhttp_headers = { Authorization = %s }",
				toJSON(address), toJSON(header["Authorization"])),
		}
	case "gemini":
		return []string{
			whereFor[client] + ":", toJSON(settings{MCPServers: entry(server{HTTPURL: address, Headers: header})}),
		}
	case "chatgpt":
		return []string{
			"In ChatGPT, switch on developer mode in the settings, and create an app with OAuth and this address. " +
				"Allow the callback address that it shows at your issuer. " + needsIssuer,
			address,
		}
	}
	name := map[string]string{"claude-ai": "claude.ai, for its phone apps too,", "claude-desktop": "Claude Desktop,"}
	return []string{
		"In " + name[client] + " add a custom connector with this address. Under its advanced settings, give the client " +
			"id and secret from your issuer, where https://claude.ai/api/mcp/auth_callback must be allowed. " + needsIssuer,
		address,
	}
}
