package wire

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	"mcp-mail/internal/failure"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// scripted is a server that says its piece and hangs up.
type scripted struct {
	net.Conn
	says   io.Reader
	heard  bytes.Buffer
	closed bool
}

func (s *scripted) Read(p []byte) (int, error)      { return s.says.Read(p) }
func (s *scripted) Write(p []byte) (int, error)     { return s.heard.Write(p) }
func (s *scripted) SetReadDeadline(time.Time) error { return nil }
func (s *scripted) Close() error                    { s.closed = true; return nil }

func connTo(says io.Reader, trace io.Writer) (*Conn, *scripted) {
	server := &scripted{says: says}
	log := slog.New(slog.NewTextHandler(trace, &slog.HandlerOptions{Level: slog.LevelDebug}))
	return newConn(server, Options{Silence: time.Minute, Secret: "hunter2", Log: log}), server
}

// exchanged is what became of some pipelined commands, which have the tags W1, W2 and so on.
type exchanged struct {
	replies    []Reply
	rows       []Row
	forLibrary string
	err        error
}

func exchange(says string, commands ...string) (e exchanged) {
	c, _ := connTo(strings.NewReader(says), io.Discard)
	var sent []*Command
	for _, text := range commands {
		cmd := NewCommand()
		cmd.Folder = "a b"
		if strings.HasPrefix(text, "UID FETCH") {
			cmd.Wants = func(uid uint32) bool { return uid == 7 }
			cmd.OnRow = func(row Row) { e.rows = append(e.rows, row) }
		}
		c.Send(cmd, text)
		sent = append(sent, cmd)
	}
	forLibrary, err := io.ReadAll(c)
	e.forLibrary, e.err = string(forLibrary), err
	for _, cmd := range sent {
		cmd.Status = nil
		e.replies = append(e.replies, cmd.Reply)
	}
	return e
}

const (
	examine = "EXAMINE INBOX"
	search  = "UID SEARCH ALL"
	list    = `LIST "" *`
	status  = `STATUS "a b" (UNSEEN)`
	fetch   = "UID FETCH 7 (UID)"
)

func found(ranges ...Range) Reply { return Reply{Matches: []Matches{{Ranges: ranges}}} }

var replies = []struct {
	command, says string
	want          Reply
}{
	{search, "* SEARCH 9 0 3 4 ", found(Range{9, 9}, Range{3, 4})},
	{search, "* SEARCH 9 x", Reply{Garbled: true}},
	{search, "*SEARCH 9", Reply{Garbled: true}},
	{search, "* NO No index {3}", Reply{Garbled: true}},
	{search, `* ESEARCH (TAG "W1") UID X-FLAG ALL 5:3,9 X-LIST (1 2)`, found(Range{3, 5}, Range{9, 9})},
	{search, `* ESEARCH (TAG "W1") ALL 1:3`, Reply{Garbled: true}},
	{search, `* ESEARCH (TAG "other") UID ALL 1`, Reply{Garbled: true}},
	{search, "* NO [MESSAGELIMIT 1000 23] More", Reply{Limited: true, LimitedAt: 23}},
	{examine, "* FLAGS (100% a]b)\r\n* XYZZY\r\n* 2 EXISTS\n* OK [UIDVALIDITY 5]",
		Reply{UIDValidity: 5, Exists: 2, News: true}},
	{list, `* LIST (\Sent) "|" R&D`, Reply{Folders: []Folder{{"R&D", "|", []string{`\Sent`}}}}},
	{list, `* LIST () "\" Sent Items`, Reply{Folders: []Folder{{Name: "Sent Items", Delimiter: `\`}}}},
	{list, "* LIST () NIL {5}\r\ninbox", Reply{Folders: []Folder{{Name: "INBOX"}}}},
	{list, "* LIST ()", Reply{Garbled: true}},
	{status, "* STATUS a b (UNSEEN 1 X NIL)", Reply{Counts: Counts{"UNSEEN": 1}}},
	{status, "* STATUS other (UNSEEN 1)", Reply{}},
	{fetch, "* 1 FETCH (UID 7 FLAGS (x))", Reply{News: true}},
	{fetch, "* 1 FETCH (UID 7)", Reply{Garbled: true}},
	{fetch, "* 1 FETCH (UID 8 RFC822.SIZE 5)\r\n* 1 FETCH (UID 7 RFC822.SIZE 5)", Reply{Garbled: true}},
	{fetch, "* 1 FETCH (RFC822.SIZE 5)", Reply{Garbled: true}},
	{fetch, "* 1 FETCH (UID 7 RFC822.SIZE", Reply{Garbled: true}},
	{fetch, "* 1 FETCH (UID 8 RFC822.SIZE 5)", Reply{}},
}

func TestOddResponsesAreReadOrMarked(t *testing.T) {
	for _, c := range replies {
		got := exchange(c.says+"\r\nW1 OK\r\n", c.command)
		assert.Equal(t, []Reply{c.want}, got.replies, c.says)
		assert.Empty(t, got.rows, c.says)
	}
}

var rows = map[string]Row{
	"* 1 FETCH (UID 7 BODY[] NIL)": {UID: 7},
	"* 1 FETCH (FLAGS (x))\r\n* 1 FETCH (BODY[2]<0> {2}\r\nhi X-NEW (1) UID 7)": {
		UID: 7, Flags: []string{"x"}, HasFlags: true, Sections: map[string][]byte{"2": []byte("hi")},
	},
	`* 1 FETCH (UID 7 INTERNALDATE "00-Jan-0000 00:00:00 +0000" BODY[HEADER.FIELDS ("To")] "a"b\\")`: {
		UID: 7, Header: []byte(`a"b\`), HasHeader: true,
	},
}

func TestRowsAreJoinedAndRead(t *testing.T) {
	for says, want := range rows {
		assert.Equal(t, []Row{want}, exchange(says+"\r\nW1 OK\r\n", fetch).rows, says)
	}
	assert.Empty(t, exchange("* 1 FETCH (UID 7 BODY[1] {9}\r\ncut", fetch).rows)
}

func TestResponsesReachOnlyTheirOwnCommands(t *testing.T) {
	says := "junk\r\n* SEARCH 1\r\nW1 OK\r\nW2 OK\r\n" +
		"* ESEARCH (TAG \"W4\") UID ALL 4\r\n* ESEARCH (TAG \"W3\") UID ALL 3\r\nW3 OK\r\nW4 OK\r\n"
	first := found(Range{1, 1})
	first.Garbled = true
	want := []Reply{first, {}, found(Range{3, 3}), found(Range{4, 4})}
	assert.Equal(t, want, exchange(says, search, examine, search, search).replies)
}

func TestTheLibraryLearnsNoCapabilityThatItWouldMisuse(t *testing.T) {
	got := exchange("* CAPABILITY IMAP4rev2 LITERAL+\r\n")
	assert.Equal(t, "* CAPABILITY IMAP4rev1 LITERAL+\r\n", got.forLibrary)
}

func TestLongLiteralIsCutToWhatWasExpected(t *testing.T) {
	got := exchange("* 1 FETCH (UID 7 BODY[] {100000}\r\n"+strings.Repeat("x", 100_000)+")\r\nW1 OK\r\n", fetch)
	assert.Len(t, got.rows[0].Sections[""], defaultKeep)
}

func TestFloodsEndTheConnection(t *testing.T) {
	for _, says := range []string{
		"* 1 FETCH (BODY[] {4000000000}\r\n",
		"* 1 FETCH (BODY[] {99999999999999999999999}\r\n",
		strings.Repeat("x", maxLineBytes+1),
	} {
		assert.ErrorIs(t, exchange(says).err, ErrFlood)
	}
}

func TestRefusedCommandClosesTheSocket(t *testing.T) {
	c, server := connTo(strings.NewReader(""), io.Discard)
	_, err := c.Write([]byte("a SELECT INBOX\r\n"))
	require.ErrorIs(t, err, ErrRefused)
	_, err = c.Write([]byte("b NOOP\r\n"))
	assert.ErrorIs(t, err, ErrRefused)
	assert.True(t, server.closed)
	assert.Empty(t, server.heard.String())
}

func TestTraceMasksSecretsAndMail(t *testing.T) {
	var trace bytes.Buffer
	says := "a NO hunter2 is wrong\r\n* 1 FETCH (UID 7 BODY[] {7}\r\nprivate BODYSTRUCTURE (\"private.pdf\"))\r\n"
	c, _ := connTo(strings.NewReader(says), &trace)
	_, err := c.Write([]byte("a LOGIN \"robin\" \"hunter2\"\r\nb UID SEARCH SUBJECT \"private\"\r\n"))
	require.NoError(t, err)
	_, _ = io.ReadAll(c)
	assert.Regexp(t, `(?s)a LOGIN.*UID SEARCH SUBJECT.*is wrong.*1 FETCH`, trace.String())
	assert.NotRegexp(t, "hunter2|robin|private", trace.String())
}

// Whatever a server says, nothing panics, and every range of UIDs is sound.
func FuzzResponses(f *testing.F) {
	for _, c := range replies {
		f.Add(c.says + "\r\nW1 OK\r\n")
	}
	for says := range rows {
		f.Add(says + "\r\nW2 OK\r\n")
	}
	f.Fuzz(func(t *testing.T, says string) {
		got := exchange(says, search, fetch, list, status, examine)
		_, panicked := errors.AsType[*failure.Panic](got.err)
		require.False(t, panicked, got.err)
		for _, matches := range got.replies[0].Matches {
			for _, r := range matches.Ranges {
				require.True(t, 0 < r.First && r.First <= r.Last, r)
			}
		}
		for _, row := range got.rows {
			require.EqualValues(t, 7, row.UID)
		}
	})
}
