package imapread

import (
	"cmp"
	"context"
	"time"

	"github.com/emersion/go-imap/v2/imapclient"

	"mcp-mail/internal/auth"
	"mcp-mail/internal/wire"
)

// logoutTimeout lets the process exit within a second, whatever the server does.
const logoutTimeout = 250 * time.Millisecond

// connection is one signed-in IMAP connection.
type connection struct {
	wire       *wire.Conn
	client     *imapclient.Client
	lastUsed   time.Time
	lastAnswer time.Time // when a command last completed, or else when the batch began
	busy       bool      // commands are in flight

	askedCapabilities, identified bool
	owesEnable                    bool  // see window.go
	window                        error // the open folder shows only its newest mail

	openFolder opening // its UIDVALIDITY is 0 if no folder is known to be open
}

func newConnection(guarded *wire.Conn) *connection {
	c := &connection{wire: guarded, lastUsed: time.Now()}
	c.client = imapclient.New(readerFirst{guarded, c}, nil)
	return c
}

// readerFirst holds a failed write back until imapclient's reader has stopped. Otherwise both would fail the
// pending commands, which is a data race.
type readerFirst struct {
	*wire.Conn
	c *connection
}

func (r readerFirst) Write(p []byte) (int, error) {
	n, err := r.Conn.Write(p)
	if err != nil {
		select {
		case <-r.c.client.Closed():
		case <-time.After(logoutTimeout):
		}
	}
	return n, err
}

// idleFor goes by the wall clock too, since the monotonic one stands still while the machine sleeps.
func (c *connection) idleFor() time.Duration {
	return max(time.Since(c.lastUsed), time.Since(c.lastUsed.Round(0)))
}

// closeWhenDone closes the socket as soon as ctx ends, until stop is called.
func (c *connection) closeWhenDone(ctx context.Context) (stop func() bool) {
	return context.AfterFunc(ctx, func() { _ = c.wire.Abort(ctx.Err()) })
}

// login returns the server's refusal, or else why the connection ended.
func (c *connection) login(username string, secret auth.Secret) error {
	exchange, err := secret.Exchange(username, c.wire.Offers)
	if err != nil {
		return err
	}
	if err := c.client.WaitGreeting(); err != nil {
		return cmp.Or(c.wire.Err(), err)
	}
	cmd := wire.NewCommand()
	c.wire.Expect(cmd)
	if exchange != nil {
		err = c.client.Authenticate(exchange)
	} else {
		err = c.client.Login(username, secret.Value).Wait()
	}
	if err == nil {
		return nil
	}
	select {
	case <-cmd.Done():
		return cmp.Or(cmd.Refusal(), err)
	default:
		return cmp.Or(c.wire.Err(), err)
	}
}

func (c *connection) logout() {
	if c.wire.Err() == nil {
		ctx, cancel := context.WithTimeout(context.Background(), logoutTimeout)
		defer cancel()
		c.closeWhenDone(ctx)
		_ = c.client.Logout().Wait() // the connection is closed either way
	}
	c.close()
}

func (c *connection) close() { _ = c.client.Close() } // its error repeats why the connection ended
