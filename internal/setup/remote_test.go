package setup

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARemoteAddress(t *testing.T) {
	const address = "https://mail.example.test/mcp"
	for client, want := range map[string]string{
		"claude-ai":      "auth_callback",
		"claude-desktop": "custom connector",
		"chatgpt":        "developer mode",
		"claude-code":    "--transport http --scope user mail '" + address + "'",
		"cursor":         `"url": "` + address,
		"vscode":         `"type": "http"`,
		"codex":          `url = "` + address,
		"gemini":         `"httpUrl": "` + address,
	} {
		for _, chosen := range []string{client, ""} {
			var out strings.Builder
			require.NoError(t, Run(t.Context(), Options{Address: address, Client: chosen}, &out))
			assert.Contains(t, out.String(), want)
			assert.NotContains(t, out.String(), "IMAP_")
		}
	}
	assert.ErrorContains(t, Run(t.Context(), Options{Address: "http://mail.example.test/mcp"}, io.Discard), "https")
	assert.ErrorContains(t, Run(t.Context(), Options{Address: "a@example.test", Client: "chatgpt"}, io.Discard), "remote")
}
