package scenario

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"mcp-mail/internal/fake"
)

var exhaustive = flag.Bool("exhaustive", false, "run every case of the slowest tests, and not a sample")

// isSampled takes one of every few cases. -seeds takes others.
func isSampled(number, every int) bool { return *exhaustive || (number+int(*seeds))%every == 0 }

// inWorld runs a test against a scenario's servers on the virtual clock, which also fails it if a goroutine is left
// behind.
func inWorld(t *testing.T, s Scenario, profile string, test func(*testing.T, *world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w, err := s.start(t.Context(), stageFor(t, profile, true))
		defer func() {
			if err := w.end(); err != nil || t.Failed() {
				t.Error(err, "\n", w.transcript())
			}
		}()
		require.NoError(t, err)
		test(t, w)
	})
}

func (w *world) mustCall(t *testing.T, tool, arguments string) answer {
	t.Helper()
	a, err := w.call(t.Context(), tool, json.RawMessage(arguments))
	require.NoError(t, err)
	return a
}

// admitsGap reports whether a result says that something is missing from it.
func (a answer) admitsGap() bool {
	text := string(a.Result)
	isIn := func(mark string) bool { return strings.Contains(text, mark) }
	marks := []string{`"partial":true`, `"error":"`, `"scan_truncated":true`, "Other spellings", "not be confirmed"}
	return a.failure != "" || slices.ContainsFunc(marks, isIn)
}

var nowField = regexp.MustCompile(`"now":"[^"]*"`)

// timeless returns the error, or the result without the time of the call.
func (a answer) timeless() string { return a.failure + nowField.ReplaceAllString(string(a.Result), "") }

// requireHonest checks what a call gave under a fault against what it gives without.
func requireHonest(t *testing.T, right, got answer, action string) {
	t.Helper()
	isRepeated := action == "cut" || action == "bye" || action == "cut-short"
	switch {
	case isRepeated || !got.admitsGap():
		require.Equal(t, right.timeless(), got.timeless())
	case got.failure != "":
		require.Regexp(t, passingFailure, got.failure)
	default:
		var whole, part any
		require.NoError(t, json.Unmarshal(right.Result, &whole))
		require.NoError(t, json.Unmarshal(got.Result, &part))
		require.True(t, isPartOf(whole, part), "%s\nis no part of\n%s", got.Result, right.Result)
	}
}

// passingFailure matches the errors that claim nothing about the mailbox.
var passingFailure = regexp.MustCompile(`^(server_error|timeout|auth_failed):`)

// isPartOf reports whether decoded JSON says nothing that the whole does not, apart from what is missing.
func isPartOf(whole, part any) bool {
	switch part := part.(type) {
	case map[string]any:
		fields, _ := whole.(map[string]any)
		for name, value := range part {
			if !fieldIsPartOf(name, fields[name], value) {
				return false
			}
		}
		return fields != nil
	case []any:
		rest, _ := whole.([]any)
		for _, element := range part { // in the same order, and each once
			i := slices.IndexFunc(rest, func(candidate any) bool { return isPartOf(candidate, element) })
			if i < 0 {
				return false
			}
			rest = rest[i+1:]
		}
		return true
	}
	return whole == part
}

func fieldIsPartOf(name string, whole, part any) bool {
	switch name {
	case "now", "note", "total_exact", "partial", "errors", "sort_complete", "scan_truncated", "preview_note",
		"body_note":
		return true
	case "authentication":
		return part == nil || isPartOf(whole, part)
	case "error":
		return passingFailure.MatchString(part.(string))
	case "awaiting", "latest", "people": // they go by the members that could be read
		return true
	case "matched", "total", "total_groups", "count", "unread":
		return part.(float64) <= whole.(float64)
	case "markdown", "quotes_removed": // in a thread, the history of a member that is missing stays
		return name == "quotes_removed" || strings.HasPrefix(part.(string), whole.(string))
	case "preview":
		return part == whole || part == ""
	}
	return isPartOf(whole, part)
}

func TestIsPartOf(t *testing.T) {
	const right = `{"total": 2, "messages": [{"uid": 1}, {"uid": 2}]}`
	for text, want := range map[string]bool{
		`{"total": 1, "partial": true, "messages": [{"uid": 2}]}`: true,
		`{"total": 3}`:                                                 false,
		`{"messages": [{"uid": 3}]}`:                                   false,
		`{"messages": [{"uid": 2}, {"uid": 1}]}`:                       false,
		`{"messages": [{"uid": 1}, {"uid": 1}]}`:                       false,
		`{"messages": [{"uid": 1, "error": "message_not_found: no"}]}`: false,
	} {
		var whole, part any
		require.NoError(t, errors.Join(json.Unmarshal([]byte(right), &whole), json.Unmarshal([]byte(text), &part)))
		require.Equal(t, want, isPartOf(whole, part), text)
	}
}

// Each fault strikes each command that a tool sends, from the greeting on.
func TestFaultAtEveryCommand(t *testing.T) {
	const fees = `"folder": "INBOX", "uid": 4, "uidvalidity": 1001`
	s := Scenario{
		Accounts: []Account{{Folders: []string{"INBOX", "Sent"}}},
		Settings: Settings{"max_message_bytes": 500_000},
	}
	for tool, arguments := range map[string]string{
		"list_folders":       `{"counts": true}`,
		"search_messages":    `{"subject": "fees", "sort_by": "received_at", "preview": true}`,
		"count_messages":     `{"subject": "fees", "group_by": "sender"}`,
		"list_conversations": `{"subject": "key"}`,
		"get_message":        `{` + fees + `}`,
		"get_messages":       `{"messages": [{` + fees + `}, {"folder": "Sent", "uid": 6, "uidvalidity": 1002}]}`,
		"get_thread":         `{` + fees + `, "all_folders": true, "bodies": true}`,
		"get_attachment":     `{` + fees + `, "index": 0}`,
		"read_attachment":    `{` + fees + `, "index": 0}`,
	} {
		for _, profile := range []string{"bare", "dovecot"} {
			t.Run(tool+"/"+profile, func(t *testing.T) {
				t.Parallel()
				var right answer
				var commands int
				inWorld(t, s, profile, func(t *testing.T, w *world) {
					right, commands = w.mustCall(t, tool, arguments), len(w.hosts[0].Commands())
					require.False(t, right.admitsGap())
				})
				for place := range commands + 1 {
					for i, action := range []string{"cut", "bye", "no", "bad", "stall", "drip", "cut-short", "flood"} {
						if !isSampled(place+i, 4) {
							continue
						}
						t.Run(fmt.Sprint(action, "-", place), func(t *testing.T) {
							inWorld(t, s, profile, func(t *testing.T, w *world) {
								require.NoError(t, w.hosts[0].Inject(fake.Fault{Skip: place, Do: action}))
								start := time.Now()
								got := w.mustCall(t, tool, arguments)
								require.LessOrEqual(t, time.Since(start), w.settings.CallTimeout)
								requireHonest(t, right, got, action)
								got = w.mustCall(t, tool, arguments)
								require.Equal(t, right.timeless(), got.timeless(), "the next call")
							})
						})
					}
				}
			})
		}
	}
}

// A reset needs a real socket.
func TestResetAtEveryCommand(t *testing.T) {
	for place := range 14 {
		s, err := Parse("reset", fmt.Appendf(nil,
			`{about: A reset., accounts: [{folders: [INBOX, Sent]}], steps: [{fault: {do: reset, skip: %d}},
  {call: search_messages, with: {subject: fees, preview: true, sort_by: uid}, expect: {partial: false, messages: `+
				`[{uid: 4}, {uid: 6}]}}]}`, place))
		require.NoError(t, err)
		require.NoError(t, run(t, s, "bare"))
	}
}

// On a real socket, a reset at the greeting can reach the dial itself.
func TestAFailedDialIsRepeated(t *testing.T) {
	inWorld(t, Scenario{}, "bare", func(t *testing.T, w *world) {
		w.hosts[0].tamper = func(conn net.Conn) (net.Conn, error) {
			w.hosts[0].tamper = nil
			return nil, errors.Join(&net.OpError{Op: "dial", Err: syscall.ECONNRESET}, conn.Close())
		}
		require.Contains(t, string(w.mustCall(t, "list_folders", `{}`).Result), "INBOX")
	})
}
