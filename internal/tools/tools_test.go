package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/internal/config"
	"mcp-mail/internal/extract"
	"mcp-mail/internal/imapread"
)

func unconnected() *Server {
	cfg := config.Config{Settings: config.Defaults(), Accounts: []config.Account{{Name: "primary"}}}
	return New(cfg, extract.New(""), imapread.Options{Log: slog.New(slog.DiscardHandler)})
}

func TestRulesForAllTools(t *testing.T) {
	total := 0
	for _, tool := range allTools() {
		hints := tool.Annotations
		assert.True(t, *hints.ReadOnlyHint && *hints.IdempotentHint, tool.Name)
		assert.False(t, *hints.DestructiveHint || *hints.OpenWorldHint, tool.Name)
		assert.NotRegexp(t, `"type":\[|anyOf|oneOf|\$ref|"type":"array"(,"description":"[^"]*")?}`,
			string(tool.RawInputSchema), tool.Name)
		assert.Equal(t, strings.HasSuffix(tool.Name, "_attachment"), tool.RawOutputSchema == nil, tool.Name)
		total += len(tool.Name) + len(tool.Description) + len(tool.RawInputSchema)
	}
	assert.Less(t, total, 13_000)
	assert.LessOrEqual(t, len(instructions), 1000)
}

func TestLongTermIsRefused(t *testing.T) {
	arguments := json.RawMessage(`{"sender": "` + strings.Repeat("é", 1001) + `"}`)
	result := unconnected().Call(t.Context(), "search_messages", arguments)
	assert.True(t, result.IsError)
	assert.Contains(t, string(encode(result)), "invalid_argument: sender is longer than 1000 characters")
}

func TestMalformedLinesDoNotEndTheSession(t *testing.T) {
	var out bytes.Buffer
	in := "\uFEFF{not json\r\n\r\n" +
		`{"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": {"name": "list_accounts"}}`
	require.NoError(t, unconnected().Serve(t.Context(), strings.NewReader(in), &out))
	assert.Equal(t, 2, strings.Count(out.String(), "\n"))
	assert.Contains(t, out.String(), `"code":-32700`)
	assert.Contains(t, out.String(), `"name":"primary"`)
}

func TestASubscriptionIsAcknowledgedAndEnds(t *testing.T) {
	var out bytes.Buffer
	in := `{"jsonrpc": "2.0", "id": 7, "method": "subscriptions/listen", "params": {"_meta": {` +
		`"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}},` +
		`"notifications": {"toolsListChanged": true}}}`
	require.NoError(t, unconnected().Serve(t.Context(), strings.NewReader(in), &out))
	assert.Regexp(t, `^.*subscriptions/acknowledged.*\n.*"id":7,"result".*\n$`, out.String())
}

func TestACancelledCallIsNotLoggedAsAFailure(t *testing.T) {
	var logged bytes.Buffer
	log := slog.New(slog.NewTextHandler(&logged, &slog.HandlerOptions{Level: slog.LevelDebug}))
	ctx, cancel := context.WithCancel(t.Context())
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		cancel()
		return nil, ctx.Err()
	}
	cfg := config.Config{Settings: config.Defaults(), Accounts: []config.Account{{Name: "primary"}}}
	New(cfg, extract.New(""), imapread.Options{Log: log, Dial: dial}).Call(ctx, "search_messages", nil)
	assert.Contains(t, logged.String(), "a call was cancelled")
	assert.NotRegexp(t, "timeout|WARN", logged.String())
}
