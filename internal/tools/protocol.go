package tools

import (
	"context"
	"fmt"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcp-mail/internal/version"
)

const progressEvery = time.Second

// Protocol returns the tools as an MCP server, for either transport.
func (s *Server) Protocol(options ...server.ServerOption) *server.MCPServer {
	options = append(options, server.WithInstructions(instructions), server.WithToolCapabilities(false))
	protocol := server.NewMCPServer("mcp-mail", version.String(), options...)
	for _, t := range s.tools {
		protocol.AddTool(t.Tool, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			if meta := request.Params.Meta; meta != nil && meta.ProgressToken != nil {
				stop := reportProgress(ctx, protocol, meta.ProgressToken)
				defer stop()
			}
			return s.Call(ctx, t.Name, request.Params.RawArguments), nil
		})
	}
	return protocol
}

// CallTimeout is the longest that a call can take.
func (s *Server) CallTimeout() time.Duration { return s.settings.CallTimeout }

// reportProgress tells the client that a call is alive. Nothing is sent once stop has returned.
func reportProgress(ctx context.Context, protocol *server.MCPServer, token mcp.ProgressToken) (stop func()) {
	done := make(chan struct{})
	go func() {
		for seconds := 1; ; seconds++ {
			select {
			case <-time.After(progressEvery):
				// A client that is slow to read misses a report, and no more.
				_ = protocol.SendNotificationToClient(ctx, string(mcp.MethodNotificationProgress), map[string]any{
					"progressToken": token,
					"progress":      seconds,
					"message":       fmt.Sprintf("Reading the mailbox, %d s", seconds),
				})
			case <-done:
				return
			}
		}
	}()
	return func() { done <- struct{}{} }
}
