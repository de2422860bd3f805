package scenario

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/internal/fake"
)

func TestManyCallsShareOneConnection(t *testing.T) {
	inWorld(t, Scenario{}, "dovecot", func(t *testing.T, w *world) {
		var calls sync.WaitGroup
		for i := range 200 {
			calls.Go(func() {
				a, err := w.call(t.Context(), "get_message",
					fmt.Appendf(nil, `{"folder": "INBOX", "uid": %d, "uidvalidity": 1001}`, 1+i%19))
				assert.NoError(t, err)
				assert.Contains(t, string(a.Result), fmt.Sprintf(`"uid":%d,`, 1+i%19), a.failure)
			})
		}
		calls.Wait()
		assert.Equal(t, 1, w.hosts[0].Traffic().Connections)
	})
}

// startCall makes a call under an id that the test can cancel, and does not wait for it.
func (w *world) startCall(ctx context.Context, id, account string) <-chan string {
	answered := make(chan string, 1)
	go func() {
		response, _ := w.client.GetTransport().SendRequest(ctx, transport.JSONRPCRequest{
			JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(id), Method: "tools/call",
			Params: json.RawMessage(`{"name": "list_folders", "arguments": {"account": "` + account + `"}}`),
		})
		if response != nil {
			answered <- string(response.Result)
		}
	}()
	synctest.Wait()
	return answered
}

func (w *world) cancel(t *testing.T, id string) {
	var notification mcp.JSONRPCNotification
	require.NoError(t, json.Unmarshal([]byte(`{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": `+
		`{"requestId": "`+id+`"}}`), &notification))
	require.NoError(t, w.client.GetTransport().SendNotification(t.Context(), notification))
}

func TestFourOperationsInAll(t *testing.T) {
	s := Scenario{Accounts: []Account{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}, {Name: "e"}}}
	inWorld(t, s, "bare", func(t *testing.T, w *world) {
		var stalled []<-chan string
		for _, h := range w.hosts[:4] {
			require.NoError(t, h.Inject(fake.Fault{On: "LIST", Do: "stall"}))
			stalled = append(stalled, w.startCall(t.Context(), h.Name, h.Name))
		}
		fifth := w.startCall(t.Context(), "e", "e")
		time.Sleep(5 * time.Second)
		assert.Zero(t, w.hosts[4].Traffic().Connections, "the fifth waits for a place")

		w.cancel(t, "a")
		time.Sleep(time.Second)
		require.Len(t, fifth, 1, "a cancelled call gives up its place at once")
		assert.Contains(t, <-fifth, "INBOX")
		assert.Empty(t, stalled[0], "a cancelled call gets no response")
	})
}

func TestCallsForAStalledAccountHoldUpNoOther(t *testing.T) {
	inWorld(t, Scenario{Accounts: []Account{{Name: "slow"}, {Name: "quick"}}}, "bare", func(t *testing.T, w *world) {
		require.NoError(t, w.hosts[0].Inject(fake.Fault{On: "LIST", Do: "stall"}))
		w.startCall(t.Context(), "first", "slow")
		var waiting []<-chan string
		for i := range 10 {
			waiting = append(waiting, w.startCall(t.Context(), fmt.Sprint(i), "slow"))
		}
		other := w.startCall(t.Context(), "other", "quick")
		time.Sleep(time.Second)
		assert.Len(t, other, 1)
		assert.False(t, slices.ContainsFunc(waiting, func(c <-chan string) bool { return len(c) > 0 }),
			"one operation at a time")

		w.cancel(t, "first")
		for _, answered := range waiting {
			assert.Contains(t, <-answered, "INBOX")
		}
		assert.Equal(t, 2, w.hosts[0].Traffic().Connections, "cancelling closed the socket")
	})
}

func TestALaterPageDownloadsOnlyTheHeader(t *testing.T) {
	inWorld(t, Scenario{}, "dovecot", func(t *testing.T, w *world) {
		host := w.hosts[0]
		text := strings.Repeat("All work and no play.\n", 2000) + "The end."
		require.NoError(t, host.Change(fake.Change{Folder: "INBOX", Deliver: "Subject: Long\n\n" + text}))
		const message = `{"folder": "INBOX", "uid": 20, "uidvalidity": 1001, "body_offset": `
		w.mustCall(t, "get_message", message+"0}")
		time.Sleep(time.Minute)
		require.NoError(t, host.Change(fake.Change{Folder: "INBOX", UID: 20, Flags: []string{`\Flagged`}}))

		before := host.Traffic()
		page := string(w.mustCall(t, "get_message", message+"40000}").Result)
		assert.Contains(t, page, "The end.")
		assert.Contains(t, page, `"flagged":true`)
		assert.Less(t, host.Traffic().Since(before).Bytes, 1000)

		require.NoError(t, host.Change(fake.Change{Folder: "INBOX", Expunge: 20}))
		gone, err := w.call(t.Context(), "get_message", []byte(message+"40000}"))
		require.NoError(t, err)
		assert.Contains(t, gone.failure, "message_not_found")
	})
}

func TestLongCallsReportProgress(t *testing.T) {
	inWorld(t, Scenario{Settings: Settings{"request_timeout_seconds": 3}}, "bare", func(t *testing.T, w *world) {
		var reports atomic.Int32
		w.client.OnNotification(func(n mcp.JSONRPCNotification) {
			assert.Equal(t, "notifications/progress", n.Method)
			assert.Equal(t, "mine", n.Params.AdditionalFields["progressToken"])
			reports.Add(1)
		})
		require.NoError(t, w.hosts[0].Inject(fake.Fault{On: "LIST", Do: "stall", Times: 2}))
		w.mustCall(t, "list_folders", `{}`)
		assert.Zero(t, reports.Load(), "none unless asked for")

		_, err := w.client.CallTool(t.Context(),
			mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "list_folders", Meta: &mcp.Meta{ProgressToken: "mine"}}})
		require.NoError(t, err)
		time.Sleep(time.Minute)
		assert.EqualValues(t, 3, reports.Load(), "one a second, and none after the response")
	})
}

func TestClosingStdinEndsTheServerWithinASecond(t *testing.T) {
	inWorld(t, Scenario{Accounts: []Account{{Name: "busy"}, {Name: "idle"}}}, "bare", func(t *testing.T, w *world) {
		w.mustCall(t, "list_folders", `{"account": "idle"}`)
		require.NoError(t, w.hosts[0].Inject(fake.Fault{On: "LIST", Do: "stall"}))
		require.NoError(t, w.hosts[1].Inject(fake.Fault{On: "LOGOUT", Do: "stall"}))
		w.startCall(t.Context(), "1", "busy")
		time.Sleep(time.Second)

		start := time.Now()
		require.NoError(t, w.hangUp())
		assert.Less(t, time.Since(start), time.Second)
	})
}
