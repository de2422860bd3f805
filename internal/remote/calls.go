package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const maxRequestBytes = 1 << 20

// calls serves MCP to the requests that the door has let in.
type calls struct {
	transport http.Handler
	log       *slog.Logger
}

func newCalls(tools Tools, log *slog.Logger) calls {
	return calls{server.NewStreamableHTTPServer(
		tools.Protocol(server.WithToolHandlerMiddleware(logCalls(log))),
		server.WithStateLess(true),
		server.WithDisableStreaming(true),
		server.WithDisableLocalhostProtection(true), // the door checks Host, also on other addresses
		server.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)),
	), log}
}

func (c calls) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		c.refuse(w, http.StatusRequestEntityTooLarge, "A request may have at most 1 MiB.")
		return
	}
	if err != nil {
		c.refuse(w, http.StatusRequestTimeout, "The request did not arrive whole and in time.")
		return
	}
	var head struct{ Method string }
	_ = json.Unmarshal(body, &head) // mcp-go answers what is malformed
	if head.Method == string(mcp.MethodNotificationCancelled) {
		w.WriteHeader(http.StatusAccepted) // without sessions, its id could be that of another client's call
		return
	}
	r.Header.Del(server.HeaderKeySessionID) // or two clients that make one up would share their ids
	r.Body = io.NopCloser(bytes.NewReader(body))
	c.transport.ServeHTTP(w, r)
}

// refuse gives the reason to the client too, since it has signed in.
func (c calls) refuse(w http.ResponseWriter, status int, reason string) {
	c.log.Warn("refused", "status", status, "reason", reason)
	http.Error(w, reason, status)
}

type subjectKey struct{}

func withSubject(ctx context.Context, subject string) context.Context {
	return context.WithValue(ctx, subjectKey{}, subject)
}

// logCalls writes one line for each call, with no argument and no mail.
func logCalls(log *slog.Logger) server.ToolHandlerMiddleware {
	return func(next server.ToolHandlerFunc) server.ToolHandlerFunc {
		return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			began := time.Now()
			result, err := next(ctx, request)
			if err == nil {
				log.Info("call", "subject", ctx.Value(subjectKey{}), "tool", request.Params.Name,
					"outcome", outcomeOf(ctx, result), "bytes", sizeOf(result), "ms", time.Since(began).Milliseconds())
			}
			return result, err
		}
	}
}

// outcomeOf returns ok, cancelled, or the code that an error begins with.
func outcomeOf(ctx context.Context, result *mcp.CallToolResult) string {
	switch {
	case ctx.Err() != nil:
		return "cancelled"
	case !result.IsError:
		return "ok"
	}
	code, _, _ := strings.Cut(mcp.GetTextFromContent(result.Content[0]), ":")
	return code
}

func sizeOf(result *mcp.CallToolResult) (size int) {
	for _, content := range result.Content {
		switch content := content.(type) {
		case mcp.TextContent:
			size += len(content.Text)
		case mcp.ImageContent:
			size += len(content.Data)
		case mcp.EmbeddedResource:
			file, _ := content.Resource.(mcp.BlobResourceContents)
			size += len(file.Blob)
		}
	}
	return size
}
