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
)

// mcp-go's own stdio loop has a few workers, which calls that wait for one account
// would fill, and it waits for them without a deadline when stdin closes.

const (
	maxRequestBytes = 16 << 20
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
	c := &session{out: out, log: s.log, protocol: s.Protocol(options...)}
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
	c.cancels.Store(string(head.ID), cancel)
	c.requests.Go(func() {
		defer cancel(nil)
		notices, flush := c.forwardNotices()
		response := c.handle(c.protocol.WithContext(ctx, notices), line, head.ID)
		c.cancels.Delete(string(head.ID))
		flush()
		if response != nil && !errors.Is(context.Cause(ctx), errCancelledByClient) {
			c.send(response)
		}
	})
}

// forwardNotices sends what a request has to say before its response, until flush returns.
func (c *session) forwardNotices() (_ notices, flush func()) {
	pending := make(notices, 1)
	var forwarding sync.WaitGroup
	forwarding.Go(func() {
		for notice := range pending {
			c.send(notice)
		}
	})
	return pending, func() {
		close(pending)
		forwarding.Wait()
	}
}

// notices is the session through which mcp-go reports one request's progress, or acknowledges a subscription.
type notices chan mcp.JSONRPCNotification

func (notices) Initialize()                                           {}
func (notices) Initialized() bool                                     { return true }
func (notices) SessionID() string                                     { return "" }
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
