package scenario

import (
	"net"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// treacherous is a connection that panics once it is armed.
type treacherous struct {
	net.Conn
	onRead, onWrite atomic.Bool
}

func (c *treacherous) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if c.onRead.Swap(false) {
		panic("in the goroutine that reads replies")
	}
	return n, err
}

func (c *treacherous) Write(p []byte) (int, error) {
	if c.onWrite.Swap(false) {
		panic("in the goroutine that sends commands")
	}
	return c.Conn.Write(p)
}

func TestAPanicCostsOneCallAndFailsTheScenario(t *testing.T) {
	// With one account named, the call's own goroutine sends the commands. With all, each has another.
	for _, arguments := range []string{`{"account": "home"}`, `{}`} {
		for _, reading := range []bool{true, false} {
			synctest.Test(t, func(t *testing.T) {
				s := Scenario{Accounts: []Account{{Name: "home"}, {Name: "work"}}}
				w, err := s.start(t.Context(), stageFor(t, "bare", true))
				require.NoError(t, err)
				var conn treacherous
				w.hosts[0].tamper = func(plain net.Conn) (net.Conn, error) {
					conn.Conn, w.hosts[0].tamper = plain, nil
					return &conn, nil
				}
				right := w.mustCall(t, "count_messages", arguments)

				conn.onRead.Store(reading)
				conn.onWrite.Store(!reading)
				assert.Contains(t, w.mustCall(t, "count_messages", arguments).failure, "server_error:")
				assert.Equal(t, right, w.mustCall(t, "count_messages", arguments))
				assert.ErrorContains(t, w.end(), "the server panicked")
			})
		}
	}
}
