package scenario

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/internal/fake"
)

func TestMalformedCasesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"about: x\nsteps: [{call: a, expcet: 1}]":                   "expcet",
		"about: x\nsteps: [{call: a, expect: 1, wire: {trips: 1}}]": "trips",

		"about: x\nsteps:\n- {call: a, expect: 1}\n- {call: a}": "case.yaml:4: a call has exactly one of expect and error",

		"about: x\nsteps: [{call: a, expect: 1, advance: 1s}]":           "exactly one of call",
		"about: x\nsteps: [{call: a, error: b}, {heal: true, error: b}]": "belong to a call",
		"about: x\nsteps: [{advance: 1s}]":                               "at least one call",
		"about: x\nprofiles: []\nsteps: [{call: a, expect: 1}]":          "profiles",
	} {
		_, err := Parse("case.yaml", []byte(text))
		assert.ErrorContains(t, err, want, text)
	}
}

func TestWrongExpectationsFail(t *testing.T) {
	const search = "call: search_messages, with: {folder: INBOX, limit: 1}, "
	const word = "call: search_messages, with: {query: fees}, expect: {partial: false}, "
	for step, want := range map[string]string{
		word + "wire: {max_commands: 2}":                      "case.yaml:3: it sent",
		word + "wire: {max_text_searches: 0}":                 "text searches",
		search + "expect: {total: 3}":                         "case.yaml:3: result.total: want 3, got 19",
		search + `expect: {total: "19"}`:                      `want "19", got 19`,
		search + "expect: {nothing: null}":                    "no such field",
		search + "expect: {}":                                 "checks nothing",
		search + "expect: {total: {absent: true}}":            "want absent",
		search + "expect: {messages: []}":                     "want 0 elements, got 1",
		search + "expect: {messages: [{uid: 1}]}":             "result.messages[0].uid",
		search + "expect: {messages: {length: 2}}":            "want length",
		search + "expect: {messages: {contains: [{uid: 1}]}}": "want contains",
		search + "expect: {folder: {lacks: [BOX]}}":           "want lacks",
		search + "expect: {nothing: {lacks: [BOX]}}":          "no such field",
		search + "expect: {totl: {absent: true}}":             "result.totl: the schema has no such field",
		search + "expect: {messages: {lacks: [{subjcet: a}]}}": "result.messages[].subjcet: " +
			"the schema has no such field",
		search + "expect: {messages: {lacks: [{subject: {contians: [a]}}]}}": "unknown matcher contians",
		search + `expect: {messages: {lacks: [{uid: "19"}]}}`:                "the schema has no string here",
		search + "expect: {folder: {once: [Z]}}":                             "want once",
		search + "expect: {folder: {max_length: 4}}":                         "want max_length",
		search + "expect: {folder: {includes: [BOX]}}":                       "want includes",
		search + "error: timeout":                                            "want an error",
		search + "expect: {total: 19}, image: image/png":                     "want the image",
		search + "expect: {total: 19}, wire: {max_round_trips: 2}":           "round trips",
		search + "expect: {total: 19}, wire: {max_bytes: 10}":                "the server sent",
		search + "expect: {total: 19}, wire: {max_seconds: 0.01}":            "it took",
		search + "expect: {total: 19}, wire: {connections: 0}":               "opened 1 connections",
		search + "expect: {total: 19}, wire: {never: [EXAMINE]}":             `a command matches "EXAMINE"`,
		search + "expect: {total: 19}, wire: {sent: [STATUS]}":               `no command matches "STATUS"`,
		search + "expect: {total: 19}}\n- {fault: {on: NEVER, do: cut}":      "never struck",
		"call: get_message, expect: {uid: 1}":                                "the call failed",
		"call: get_message, error: timeout":                                  "want the code timeout",
		"call: next, expect: {uid: 1}":                                       "no next_call",
	} {
		s, err := Parse("case.yaml", []byte("about: x\nsteps:\n- {"+step+"}"))
		require.NoError(t, err)
		err = run(t, s, "bare")
		assert.ErrorContains(t, err, want, step)
		assert.ErrorContains(t, err, "IMAP commands to primary")
	}
}

func TestBudgetsOfCommandsHoldUpToTheirNumber(t *testing.T) {
	commands := make([]fake.Command, 3)
	assert.Empty(t, Wire{MaxCommands: new(3), MaxTextSearches: new(0)}.judge(fake.Traffic{}, commands, 0))
	assert.Equal(t, []string{"it sent 3 commands"}, Wire{MaxCommands: new(2)}.judge(fake.Traffic{}, commands, 0))
}

func TestEveryRunEndsWithTheAudit(t *testing.T) {
	stage := stageFor(t, "dovecot", false)
	stage.Dovecot = *onDovecot
	w, err := Scenario{}.start(t.Context(), stage)
	require.NoError(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(w.hosts[0].CA)
	conn, err := tls.Dial("tcp", fmt.Sprint("127.0.0.1:", w.hosts[0].Port), &tls.Config{RootCAs: roots})
	require.NoError(t, err)
	fmt.Fprintf(conn, "a LOGIN %q %q\r\nb SELECT INBOX\r\nc UID STORE 19 +FLAGS (\\Seen)\r\nd LOGOUT\r\n", fake.Username,
		fake.Password)
	_, _ = io.Copy(io.Discard, conn)
	_ = conn.Close()

	err = w.end()
	assert.ErrorContains(t, err, "not a read command")
	assert.Regexp(t, "the (mailbox|Maildir) changed", err)
}
