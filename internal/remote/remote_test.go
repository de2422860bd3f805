package remote

import (
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	official "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/internal/config"
	"mcp-mail/internal/fake"
)

const localURL = "http://localhost/mcp"

// running is a server whose connections are in memory, so that its clock can be virtual.
type running struct {
	*stage
	connections chan net.Conn
	closeOnce   sync.Once
	client      *http.Client
	terminate   func()
	ended       chan struct{}
}

func (r *running) Addr() net.Addr { return &net.TCPAddr{} }

func (r *running) Accept() (net.Conn, error) {
	if conn, isOpen := <-r.connections; isOpen {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (r *running) Close() error {
	r.closeOnce.Do(func() { close(r.connections) })
	return nil
}

func (r *running) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	r.connections <- far
	return near, nil
}

// RoundTrip signs in for a client that knows nothing of tokens.
func (r *running) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+fixedToken)
	return (&http.Transport{DialContext: r.dial, DisableKeepAlives: true}).RoundTrip(request)
}

func onVirtualClock(t *testing.T, test func(*testing.T, *running)) {
	synctest.Test(t, func(t *testing.T) {
		r := &running{stage: newStage(t), connections: make(chan net.Conn), ended: make(chan struct{})}
		r.client = &http.Client{Transport: r}
		settings, err := NewSettings(config.HTTPVariables{Token: fixedToken})
		require.NoError(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		r.terminate = cancel
		go func() {
			defer close(r.ended)
			assert.NoError(t, Serve(ctx, r, settings, r.product, r.log))
		}()
		test(t, r)
		cancel()
		<-r.ended
	})
}

// start sends a request, and returns once the server is waiting or done. The channel gets the response's body.
func (r *running) start(ctx context.Context, body string) <-chan string {
	answered := make(chan string, 1)
	go func() {
		defer close(answered)
		response, err := r.client.Do(post(localURL, "", body).WithContext(ctx))
		if err != nil {
			return
		}
		defer func() { _ = response.Body.Close() }()
		text, _ := io.ReadAll(response.Body)
		answered <- string(text)
	}()
	synctest.Wait()
	return answered
}

func (r *running) stall(t *testing.T) {
	require.NoError(t, r.mail.Inject(fake.Fault{On: "LIST", Do: "stall"}))
}

func TestTheOfficialClientCallsAndGetsProgress(t *testing.T) {
	onVirtualClock(t, func(t *testing.T, r *running) {
		reports := make(chan any, 100)
		options := &official.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, report *official.ProgressNotificationClientRequest) {
				reports <- report.Params.ProgressToken
			},
		}
		transport := &official.StreamableClientTransport{Endpoint: localURL, HTTPClient: r.client}
		client := official.NewClient(&official.Implementation{Name: "test"}, options)
		session, err := client.Connect(t.Context(), transport, nil)
		require.NoError(t, err)
		defer func() { assert.NoError(t, session.Close()) }()

		result, err := session.CallTool(t.Context(), &official.CallToolParams{Name: "list_folders"})
		require.NoError(t, err)
		assert.Contains(t, result.Content[0].(*official.TextContent).Text, "INBOX")

		r.stall(t)
		slow := &official.CallToolParams{Name: "list_folders", Meta: official.Meta{"progressToken": "mine"}}
		_, err = session.CallTool(t.Context(), slow)
		require.NoError(t, err)
		require.NotEmpty(t, reports)
		assert.Equal(t, "mine", <-reports)
	})
}

func TestOnlyLeavingCancelsACall(t *testing.T) {
	onVirtualClock(t, func(t *testing.T, r *running) {
		r.stall(t)
		ctx, leave := context.WithCancel(t.Context())
		stalled := r.start(ctx, listCall)
		<-r.start(t.Context(), `{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}`)
		waiting := r.start(t.Context(), listCall)
		require.Empty(t, stalled)
		require.Empty(t, waiting)

		leave()
		synctest.Wait()
		require.Len(t, waiting, 1, "the account is free at once")
		assert.Contains(t, <-waiting, "INBOX")
		assert.Contains(t, r.takeLog(), "outcome=cancelled")
	})
}

func TestASlowRequestIsCutOff(t *testing.T) {
	const head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\n"
	signedIn := head + "Authorization: Bearer " + fixedToken + "\r\nContent-Length: 99\r\n\r\n{"
	for _, beginning := range []string{head, head + "Content-Length: 99\r\n\r\n{", signedIn} {
		onVirtualClock(t, func(t *testing.T, r *running) {
			conn, _ := r.dial(t.Context(), "", "")
			_, err := io.WriteString(conn, beginning)
			require.NoError(t, err)
			require.NoError(t, conn.SetReadDeadline(time.Now().Add(readTimeout+time.Second)))
			_, err = io.ReadAll(conn)
			assert.NoError(t, err, "the server has hung up")
		})
	}
}

func TestShutdownWaitsForCallsButNotForEver(t *testing.T) {
	onVirtualClock(t, func(t *testing.T, r *running) {
		r.stall(t)
		ctx, leave := context.WithTimeout(t.Context(), shutdownGrace/2)
		defer leave()
		r.start(ctx, listCall)
		waiting := r.start(t.Context(), listCall)
		r.terminate()
		assert.Contains(t, <-waiting, "INBOX")
	})
	onVirtualClock(t, func(t *testing.T, r *running) {
		r.stall(t)
		stalled, began := r.start(t.Context(), listCall), time.Now()
		r.terminate()
		<-r.ended
		assert.Equal(t, shutdownGrace, time.Since(began))
		assert.False(t, strings.Contains(<-stalled, "INBOX"))
	})
}
