package wire

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"time"
)

// Causes for which a connection is given up before any secret is sent.
var (
	ErrHandshake  = errors.New("the TLS handshake failed")
	ErrNoStartTLS = errors.New("the server does not offer STARTTLS")
	ErrPreauth    = errors.New("the server greeted with PREAUTH")
	ErrNotIMAP    = errors.New("the server's greeting is not IMAP")
)

// Open secures a socket and reads the greeting and the capabilities. imapclient's
// own STARTTLS would put TLS above the guard, so it gets a greeting afterwards.
func Open(ctx context.Context, socket net.Conn, secure *tls.Config, startTLS bool, options Options) (*Conn, error) {
	c := newConn(socket, options)
	stop := context.AfterFunc(ctx, func() { _ = c.Abort(ctx.Err()) })
	defer stop()
	handshake := func() error { return c.handshake(secure) }
	steps := []func() error{handshake, c.readGreeting, c.askCapabilities}
	if startTLS {
		steps = []func() error{c.readGreeting, c.askCapabilities, c.startTLS, handshake, c.askCapabilities}
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, c.Abort(err)
		}
	}
	c.forLibrary = nil
	c.tellLibrary("* OK [CAPABILITY %s] -", c.libraryCapabilities())
	return c, nil
}

func (c *Conn) handshake(secure *tls.Config) error {
	if c.frames.reader.Buffered() > 0 { // anyone on the path could have written it
		return fmt.Errorf("%w: the server sent data before it", ErrHandshake)
	}
	client := tls.Client(c.socket, secure)
	_ = c.socket.SetReadDeadline(time.Now().Add(c.options.Silence)) // it fails only on a closed socket
	err := client.Handshake()
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return ErrSilent
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrHandshake, err)
	}
	c.Conn = client
	c.capabilities, c.knowsCapabilities = nil, false // anyone on the path could have written those too
	return nil
}

func (c *Conn) readGreeting() error {
	c.pending = []*Command{NewCommand()} // the server owes the greeting like a reply
	response, err := c.frames.next()
	c.pending = nil
	if err != nil {
		return err
	}
	tag, rest := cutWord(response)
	kind, rest := cutWord(rest)
	switch {
	case tag != "*" || !isStatus(kind):
		return ErrNotIMAP
	case kind == "PREAUTH":
		return ErrPreauth
	case kind != "OK":
		return c.readStatus("BYE", rest)
	}
	return c.receive(response)
}

func (c *Conn) askCapabilities() error {
	if c.knowsCapabilities {
		return nil
	}
	s, err := c.exchange("CAPABILITY")
	if err == nil && !c.knowsCapabilities {
		return fmt.Errorf("the server did not list its capabilities: %s", s.Error())
	}
	return err
}

func (c *Conn) startTLS() error {
	if !c.Offers("STARTTLS") {
		return ErrNoStartTLS
	}
	s, err := c.exchange("STARTTLS")
	if err == nil && s.Kind != "OK" {
		return fmt.Errorf("%w: %s", ErrNoStartTLS, s.Error())
	}
	return err
}

// exchange runs a command before imapclient has the connection.
func (c *Conn) exchange(text string) (*Status, error) {
	cmd := NewCommand()
	c.Send(cmd, text)
	for cmd.Status == nil {
		if err := c.receiveNext(); err != nil {
			return nil, err
		}
	}
	return cmd.Status, nil
}
