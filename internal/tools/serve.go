package tools

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/version"
)

// mcp-go's own stdio loop has a few workers, which calls that wait for one account
// would fill, and it waits for them without a deadline when stdin closes.

const (
	maxRequestBytes = 16 << 20
	progressEvery   = time.Second
	// Once stdin closes, running calls get finishGrace to end and abortGrace to stop.
	// With LOGOUT, that is under a second.
	finishGrace = 500 * time.Millisecond
	abortGrace  = 100 * time.Millisecond
)

var errCancelledByClient = errors.New("the client cancelled the request")

// session is one client on a pair of streams.
type session struct {
	protocol *server.MCPServer
	log      *slog.Logger
	requests sync.WaitGroup
	cancels  sync.Map // context.CancelCauseFunc by request id

	writing sync.Mutex
	out     io.Writer
}

// Serve speaks MCP until in ends or ctx does, and then logs out of every account.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer, options ...server.ServerOption) error {
	defer s.Close()
	c := s.newSession(out, options)
	calls, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	defer c.finish(abort)

	lines, readErr := readLines(calls, in)
	for {
		select {
		case line := <-lines:
			c.dispatch(calls, line)
		case err := <-readErr:
			return err
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *Server) newSession(out io.Writer, options []server.ServerOption) *session {
	options = append(options, server.WithInstructions(instructions), server.WithToolCapabilities(false))
	c := &session{out: out, log: s.log, protocol: server.NewMCPServer("mcp-mail", version.String(), options...)}
	for _, t := range s.tools {
		c.protocol.AddTool(t.Tool, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			if meta := request.Params.Meta; meta != nil && meta.ProgressToken != nil {
				stop := c.reportProgress(meta.ProgressToken)
				defer stop()
			}
			return s.Call(ctx, t.Name, request.Params.RawArguments), nil
		})
	}
	return c
}

// finish gives the running requests a moment to end, and then aborts them.
func (c *session) finish(abort func()) {
	ended := make(chan struct{})
	go func() {
		c.requests.Wait()
		close(ended)
	}()
	for _, grace := range []time.Duration{finishGrace, abortGrace} {
		select {
		case <-ended:
		case <-time.After(grace):
			abort()
		}
	}
}

func readLines(ctx context.Context, in io.Reader) (<-chan []byte, <-chan error) {
	lines, ended := make(chan []byte), make(chan error, 1)
	go func() {
		scanner := bufio.NewScanner(in)
		scanner.Buffer(nil, maxRequestBytes)
		for scanner.Scan() {
			select {
			case lines <- bytes.Clone(scanner.Bytes()):
			case <-ctx.Done():
				return
			}
		}
		if err := scanner.Err(); err != nil {
			ended <- fmt.Errorf("reading a request (at most %d bytes) from stdin: %w", maxRequestBytes, err)
		}
		close(ended)
	}()
	return lines, ended
}

// dispatch runs each request on its own, and never blocks the reading of the next.
func (c *session) dispatch(ctx context.Context, line []byte) {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	if len(line) == 0 {
		return
	}
	var head struct {
		ID     json.RawMessage
		Method string
		Params struct{ RequestID json.RawMessage }
	}
	_ = json.Unmarshal(line, &head) // mcp-go answers what is malformed
	if head.Method == "notifications/cancelled" {
		if cancel, running := c.cancels.Load(string(head.Params.RequestID)); running {
			cancel.(context.CancelCauseFunc)(errCancelledByClient)
		}
		return
	}
	ctx, cancel := context.WithCancelCause(ctx)
	var notices notices
	if head.Method == string(mcp.MethodSubscriptionsListen) {
		notices = make(chan mcp.JSONRPCNotification, 1)
		ctx = c.protocol.WithContext(ctx, notices)
	}
	c.cancels.Store(string(head.ID), cancel)
	c.requests.Go(func() {
		defer cancel(nil)
		response := c.handle(ctx, line, head.ID)
		c.cancels.Delete(string(head.ID))
		if len(notices) > 0 {
			c.send(<-notices)
		}
		if response != nil && !errors.Is(context.Cause(ctx), errCancelledByClient) {
			c.send(response)
		}
	})
}

// notices is the session that mcp-go needs to acknowledge a subscription. Nothing here ever changes, so the
// subscription ends at once.
type notices chan mcp.JSONRPCNotification

func (notices) Initialize()                                           {}
func (notices) Initialized() bool                                     { return true }
func (notices) SessionID() string                                     { return "stdio" }
func (n notices) NotificationChannel() chan<- mcp.JSONRPCNotification { return n }

// handle keeps a panic outside a tool, such as in the protocol's library, to its own request.
func (c *session) handle(ctx context.Context, line []byte, id json.RawMessage) (response mcp.JSONRPCMessage) {
	caught := failure.Catch(func() { response = c.protocol.HandleMessage(ctx, line) })
	if caught == nil {
		return response
	}
	c.log.Error(PanicMessage, "cause", caught)
	if id == nil { // a notification gets no response
		return nil
	}
	return mcp.NewJSONRPCError(mcp.NewRequestId(id), mcp.INTERNAL_ERROR, "the request could not be completed", nil)
}

func (c *session) send(message any) {
	c.writing.Lock()
	defer c.writing.Unlock()
	_ = json.NewEncoder(c.out).Encode(message) // a client that has gone also closes stdin
}

// reportProgress tells the client that a call is alive. Nothing is sent once stop has returned.
func (c *session) reportProgress(token mcp.ProgressToken) (stop func()) {
	type progress struct {
		Token    mcp.ProgressToken `json:"progressToken"`
		Progress int               `json:"progress"`
		Message  string            `json:"message"`
	}
	type notification struct {
		JSONRPC string   `json:"jsonrpc"`
		Method  string   `json:"method"`
		Params  progress `json:"params"`
	}
	done := make(chan struct{})
	go func() {
		for seconds := 1; ; seconds++ {
			select {
			case <-time.After(progressEvery):
				report := progress{token, seconds, fmt.Sprintf("Reading the mailbox, %d s", seconds)}
				c.send(notification{mcp.JSONRPC_VERSION, "notifications/progress", report})
			case <-done:
				return
			}
		}
	}()
	return func() { done <- struct{}{} }
}
