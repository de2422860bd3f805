package wire

import (
	"errors"
	"os"
	"time"
)

// The causes when a server owed a reply and sent nothing.
var (
	ErrSilent = errors.New("the server fell silent")
	ErrSlow   = errors.New("the server was too slow for an optional command")
)

// timedReader gives each read from the socket its deadline.
type timedReader struct{ c *Conn }

func (r timedReader) Read(p []byte) (int, error) {
	r.c.setDeadline()
	n, err := r.c.Conn.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return n, r.c.timeoutCause()
	}
	r.c.Hurry(0)
	return n, err
}

// Hurry shortens the wait for the server's next bytes.
func (c *Conn) Hurry(wait time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hurry = min(wait, c.options.Silence)
}

// setDeadline gives the server time for its next bytes, if it owes any.
func (c *Conn) setDeadline() {
	c.mu.Lock()
	defer c.mu.Unlock()
	var deadline time.Time
	awaited := c.awaited()
	switch {
	case awaited == nil:
	case c.hurry > 0:
		deadline = time.Now().Add(c.hurry)
	case awaited.Patience > 0:
		deadline = time.Now().Add(awaited.Patience)
	default:
		deadline = time.Now().Add(c.options.Silence)
	}
	_ = c.socket.SetReadDeadline(deadline) // it fails only on a closed socket, as will the read
}

func (c *Conn) timeoutCause() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	awaited := c.awaited()
	if awaited != nil && awaited.Optional && c.hurry == 0 {
		return ErrSlow
	}
	return ErrSilent
}

// awaited returns the command that the server is most likely working on, or nil. A search that has its matches is
// passed over, since Dovecot completes it only together with the commands that follow.
func (c *Conn) awaited() *Command {
	unclaimed := len(c.untagged)
	for _, cmd := range c.running() {
		switch {
		case cmd.Matches != nil:
		case cmd.name == nameSearch && unclaimed > 0:
			unclaimed--
		default:
			return cmd
		}
	}
	if len(c.pending) > 0 {
		return c.pending[0]
	}
	return nil
}

// SetReadDeadline ignores imapclient, which would overwrite the connection's own deadline.
func (c *Conn) SetReadDeadline(time.Time) error { return nil }

// SetWriteDeadline does nothing: a write that hangs ends with the silence that follows it.
func (c *Conn) SetWriteDeadline(time.Time) error { return nil }
