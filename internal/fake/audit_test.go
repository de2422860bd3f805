package fake

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// misbehave sends commands after a login, and returns the replies and what the audit makes of them.
func misbehave(t *testing.T, commands string, allowed ...string) (replies, findings string) {
	t.Helper()
	box, err := Load(fstest.MapFS{
		"INBOX/1.eml": {Data: []byte("Subject: One\n\nText.\n")}, "INBOX/2.eml": {Data: []byte("Subject: Two\n\nText.\n")},
		"Été/1.eml":    {Data: []byte("Subject: Three\n\nText.\n")},
		"mailbox.yaml": {Data: []byte(`folders: {INBOX: {messages: {2.eml: {flags: ['\Deleted']}}}}`)},
	})
	require.NoError(t, err)
	profile, err := ProfileNamed("dovecot")
	require.NoError(t, err)
	server, err := Start(Options{Mailbox: box, Profile: profile, InMemory: true})
	require.NoError(t, err)
	defer server.Close()
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(server.CA)
	conn := tls.Client(server.Dial(), &tls.Config{RootCAs: roots, ServerName: "127.0.0.1"})
	fmt.Fprintf(conn, "a LOGIN %q %q\r\nb %s\r\nz LOGOUT\r\n", Username, Password,
		strings.ReplaceAll(commands, "; ", "\r\nc "))
	text, _ := io.ReadAll(conn) // the server hangs up without ending TLS
	return string(text), strings.Join(server.Audit(allowed), "\n")
}

func TestAuditPassesReads(t *testing.T) {
	replies, findings := misbehave(t, `STATUS "&AMk-t&AOk-" (MESSAGES); EXAMINE INBOX; UID SEARCH TEXT {14+}`+"\r\n"+
		`x STORE BODY[]; UID FETCH 1 (RFC822.SIZE BODY.PEEK[])`, "INBOX", "Été")
	assert.Contains(t, replies, "Subject: One")
	assert.Empty(t, findings)
}

func TestAuditCatchesEveryForbiddenCommand(t *testing.T) {
	for commands, changes := range map[string]bool{
		`SELECT INBOX`:                             false,
		`select INBOX`:                             false,
		`EXAMINE INBOX; CLOSE`:                     false,
		`EXAMINE INBOX; EXPUNGE`:                   true,
		`EXAMINE INBOX; UID EXPUNGE 2`:             true,
		`EXAMINE INBOX; STORE 1 +FLAGS (\Seen)`:    true,
		`EXAMINE INBOX; UID STORE 1 FLAGS (\Seen)`: true,
		`EXAMINE INBOX; COPY 1 INBOX`:              true,
		`EXAMINE INBOX; UID COPY 1 INBOX`:          true,
		`EXAMINE INBOX; MOVE 1 "&AMk-t&AOk-"`:      true,
		`EXAMINE INBOX; UID MOVE 1 "&AMk-t&AOk-"`:  true,
		"APPEND INBOX {4+}\r\nText":                true,
		`CREATE New`:                               true,
		`DELETE "&AMk-t&AOk-"`:                     true,
		`RENAME "&AMk-t&AOk-" Winter`:              true,
		`SUBSCRIBE INBOX`:                          false,
		`ENABLE UIDONLY QRESYNC`:                   false,
		`ENABLE CONDSTORE`:                         false,
		`STORE 1 +FLAGS (\Seen)`:                   false, // the server rejects it, as no folder is open
	} {
		_, findings := misbehave(t, commands)
		assert.Contains(t, findings, "not a read command", commands)
		assert.Equal(t, changes, strings.Contains(findings, "the mailbox changed"), commands)
	}
}

func TestAuditCatchesFetchesWithoutPeek(t *testing.T) {
	for _, items := range []string{
		"BODY[]", "(UID body[TEXT])", "(BODY.PEEK[1] BODY[HEADER])", "RFC822", "(RFC822.TEXT)",
		"BINARY[1]",
	} {
		_, findings := misbehave(t, "EXAMINE INBOX; UID FETCH 1 "+items)
		assert.Contains(t, findings, "fetch without PEEK", items)
	}
	_, findings := misbehave(t, "SELECT INBOX; UID FETCH 1 BODY[]")
	assert.Contains(t, findings, "the mailbox changed")
}

func TestAuditCatchesOtherFolders(t *testing.T) {
	for _, command := range []string{`EXAMINE "&AMk-t&AOk-"`, `STATUS "&AMk-t&AOk-" (MESSAGES)`, `EXAMINE INBOX/Child`} {
		_, findings := misbehave(t, command, "INBOX")
		assert.Contains(t, findings, "outside the allow-list", command)
	}
}

func TestDovecotProfileSendsRowsBeforeTaggedReplies(t *testing.T) {
	replies, _ := misbehave(t, "EXAMINE INBOX; UID FETCH 1 FLAGS; UID FETCH 2 FLAGS")
	assert.Less(t, strings.Index(replies, "* 2 FETCH"), strings.Index(replies, "c OK"))
	assert.Contains(t, replies, "* 2 FETCH")
}

func TestNoSearchKeyIsIgnored(t *testing.T) {
	for keys, want := range map[string]string{
		"LARGER 1000":                     "* SEARCH\r\nc OK",
		"SMALLER 5":                       "* SEARCH\r\nc OK",
		"BODY One":                        "* SEARCH\r\nc OK",
		"BODY Text":                       "* SEARCH 1 2\r\nc OK",
		"SENTSINCE 1-Jan-2026":            "c BAD",
		"NOT (OR SEEN SENTON 1-Jan-2026)": "c BAD",
		"2":                               "c BAD",
		"X-UNKNOWN":                       "c BAD",
	} {
		replies, _ := misbehave(t, "EXAMINE INBOX; UID SEARCH "+keys)
		assert.Contains(t, replies, want, keys)
	}
}

func TestGenerateTakesFewFolders(t *testing.T) {
	generated := func(scale string) (Mailbox, error) {
		return Load(fstest.MapFS{manifestName: {Data: []byte("generate: {" + scale + "}")}})
	}
	box, err := generated("messages: 50, folders: 1")
	require.NoError(t, err)
	assert.Len(t, box.Folders[0].Messages, 50)
	_, err = generated("messages: 50")
	assert.ErrorContains(t, err, "at least one")
}
