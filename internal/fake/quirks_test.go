package fake

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var quirkyMail = `From: =?utf-8?q?H=C3=A9l=C3=A8ne?= <hm@example.test>
Subject: Report
Message-ID: <abc+def@example.test>
References: <parent@example.test>
Delivered-To: first@example.test
Delivered-To: second@example.test
Content-Type: multipart/mixed; boundary=outer

--outer
Content-Type: text/html; charset=utf-8

<p style="margin:0">The invoice: PO x-ray 10:30 l'échéance İzmir 明日は東京で会議 AT&amp;T
<a href="https://example.test/harbour">link</a></p>
--outer
Content-Type: message/rfc822
Content-Disposition: attachment; filename=forwarded.eml

From: zed@example.test
Content-Type: multipart/mixed; boundary=inner

--inner

Inside.
--inner--
--outer
Content-Type: message/rfc822

Subject: Single

` + strings.Repeat("filler ", wordsIndexed) + `farewell
--outer
Content-Type: text/plain; charset=ks_c_5601-1987
Content-Transfer-Encoding: quoted-printable

=C8=B8=C0=C7=B7=CF minutes
--outer--
`

// replyTo returns what a bare server with the quirks answers to a command in a folder.
func replyTo(t *testing.T, folder, command string, quirks ...Quirk) string {
	t.Helper()
	box, err := Load(fstest.MapFS{
		"INBOX/1.eml":  {Data: []byte(quirkyMail)},
		"mailbox.yaml": {Data: []byte(`folders: {Empty: {}}`)},
	})
	require.NoError(t, err)
	profile, err := ProfileNamed("bare", quirks...)
	require.NoError(t, err)
	server, err := Start(Options{Mailbox: box, Profile: profile, InMemory: true})
	require.NoError(t, err)
	defer server.Close()
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(server.CA)
	conn := tls.Client(server.Dial(), &tls.Config{RootCAs: roots, ServerName: "127.0.0.1"})
	fmt.Fprintf(conn, "a LOGIN %q %q\r\nb EXAMINE %s\r\nc %s\r\nz LOGOUT\r\n", Username, Password, folder, command)
	text, _ := io.ReadAll(conn) // the server hangs up without ending TLS
	return string(text)
}

func TestQuirksChangeWhatASearchFinds(t *testing.T) {
	for _, c := range []struct {
		quirk       Quirk
		loses, adds []string // keys that find the mail only without the quirk, and only with it
	}{
		{quirk: FewCharsets, loses: []string{`BODY "회의록"`}},
		{quirk: SkipsOddCharsets, loses: []string{`BODY minutes`}},
		{quirk: DecomposesAccents, loses: []string{`BODY izmir`}, adds: []string{`FROM He`}},
		{quirk: IgnoresAccents, adds: []string{`FROM helene`, `BODY echeance`}},
		{quirk: AttachedHeaders, adds: []string{`FROM zed`, `SUBJECT Single`}},
		{
			quirk: FragmentIndex,
			loses: []string{`BODY PO`, `BODY x-ray`, `BODY 10:30`, `BODY "東京"`, `FROM "@"`},
			adds:  []string{`BODY "invoice the"`, `FROM zz@example.test`},
		},
		{quirk: IndexesFewFields, loses: []string{`HEADER References parent`, `HEADER Message-ID abc`, `TEXT forwarded`}},
		{quirk: NotFindsNothing, loses: []string{`NOT TEXT walrus`, `NOT OR FROM walrus TO walrus`}},
		{
			quirk: WordIndex,
			loses: []string{`BODY voice`, `BODY "échéance"`, `BODY "東京で"`, `BODY farewell`},
			adds:  []string{`BODY invoices`},
		},
		{quirk: IndexesBareText, loses: []string{`BODY margin`, `BODY harbour`}, adds: []string{`BODY "AT&T"`}},
		{quirk: FirstFieldOnly, loses: []string{`HEADER Delivered-To second`}, adds: []string{`HEADER List-Id ""`}},
		{quirk: MatchesRawBytes, adds: []string{`BODY forwarded`}},
		{quirk: NothingPastTheEnd, loses: []string{`UID 99:*`}},
	} {
		finds := func(key string, quirks ...Quirk) bool {
			reply := replyTo(t, "INBOX", "UID SEARCH CHARSET UTF-8 "+key, quirks...)
			require.Contains(t, reply, "c OK", key)
			return strings.Contains(reply, "* SEARCH 1")
		}
		assert.True(t, finds(`TEXT invoice SUBJECT report`, c.quirk), c.quirk)
		for _, key := range c.loses {
			assert.True(t, finds(key) && !finds(key, c.quirk), "%s must lose %s", c.quirk, key)
		}
		for _, key := range c.adds {
			assert.True(t, !finds(key) && finds(key, c.quirk), "%s must add %s", c.quirk, key)
		}
	}
}

func TestAttachedMailAsAMultipart(t *testing.T) {
	reply := replyTo(t, "INBOX", "UID FETCH 1 (BODYSTRUCTURE BODY.PEEK[2.1] BODY.PEEK[3.1]<0.15>)", AttachedAsMultipart)
	assert.Contains(t, reply, `) "rfc822" NIL ("attachment" ("filename" "forwarded.eml"))`)
	assert.Contains(t, reply, "BODY[2.1] {7}\r\nInside.")
	assert.Contains(t, reply, "{15}\r\nSubject: Single")
}

func TestUIDsRefusedInAnEmptyFolder(t *testing.T) {
	assert.Contains(t, replyTo(t, "Empty", "UID SEARCH UID *", RefusesUIDsIfEmpty), "c NO no such message")
	assert.Contains(t, replyTo(t, "Empty", "UID SEARCH ALL", RefusesUIDsIfEmpty), "c OK")
	assert.Contains(t, replyTo(t, "INBOX", "UID SEARCH UID *", RefusesUIDsIfEmpty), "* SEARCH 1")
}

func TestAMisspeltQuirkIsAnError(t *testing.T) {
	_, err := ProfileNamed("bare", WholeWords, "whole-word")
	assert.ErrorContains(t, err, `unknown quirk "whole-word"`)
}

func TestEveryQuirkIsKnownAndDocumented(t *testing.T) {
	source, err := os.ReadFile("profile.go")
	require.NoError(t, err)
	page, err := os.ReadFile("../../docs/quirks.md")
	require.NoError(t, err)
	for _, match := range regexp.MustCompile(`Quirk = "(.*?)"`).FindAllStringSubmatch(string(source), -1) {
		assert.Contains(t, knownQuirks, Quirk(match[1]))
		assert.True(t, strings.Contains(string(page), "`"+match[1]+"`"), "docs/quirks.md lacks %s", match[1])
	}
}
