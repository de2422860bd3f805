package message

import (
	"encoding/base64"
	"mime"
	"mime/quotedprintable"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"mcp-mail/internal/sanitize"

	"github.com/stretchr/testify/require"
)

var unsafeText = regexp.MustCompile(`(?is)[\x00-\x08\x0B-\x1F\x7F-\x{9F}\x{200B}\x{202A}-\x{202E}` +
	`\x{2066}-\x{2069}\x{FEFF}\x{E0000}-\x{E007F}]|!\[.*\][(:]|<img[\s/]`)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"From: \"=?utf-8?q?a=22?=\" <a@b> (c)\nSubject: =?big5?B?pKQ?= \xe9\nReferences: <a@b>\nAuthentication-Results: " +
			"mx; spf=pass (a)\n\nHi",
		multipart("mixed", multipart("alternative", plain(""), rich("<p hidden>a<img src=b>")),
			"Content-ID: <a>\n"+leaf("a/b; name*0*=utf-8''%E2%80; name*1*=%AE", "x")),
		"Content-Transfer-Encoding: quoted-printable\n" + leaf("text/plain; charset=utf-16; format=flowed", "a=00 =\n=00"),
		"Content-Transfer-Encoding: uuencode\n\nbegin 644 a\n#86)C\nend",
		leaf("application/pkcs7-mime", string(signed(f, plain("Hi")))),
	} {
		f.Add([]byte(seed), false)
	}
	f.Fuzz(func(t *testing.T, raw []byte, cut bool) {
		original := string(raw)
		header, root := Parse(raw, cut)
		lines := append(header.IDs("References"), header.Text("Subject"), header.Addresses("From"), header.Sender())
		if a := header.Authentication(); a != nil {
			lines = append(lines, a.By, a.SPF, a.DKIM, a.DMARC)
		}
		sections := map[string]bool{}
		for _, p := range root.Attachments() {
			require.False(t, sections[p.Section], "two parts are numbered %s", p.Section)
			sections[p.Section] = true
			require.True(t, p.Cut || p.DecodedSize() == len(p.Bytes()))
			lines = append(lines, p.Filename, p.Type, p.ContentID)
		}
		require.NotContains(t, strings.Join(lines, ""), "\n")
		for _, text := range append(lines, root.Body().Markdown) {
			require.True(t, utf8.ValidString(text), "%q", text)
			require.NotRegexp(t, unsafeText, text)
		}
		require.Equal(t, original, string(raw), "the input may be in a cache")
	})
}

// FuzzEncodings holds that the repairs leave well-formed input as it was.
func FuzzEncodings(f *testing.F) {
	f.Add("Grüße =?a?q?b?= _ 日本 \r\n--\x00 ")
	f.Add(strings.Repeat("é= ", 400))
	f.Fuzz(func(t *testing.T, content string) {
		require.Equal(t, content, string(decodeTransfer([]byte(base64.StdEncoding.EncodeToString([]byte(content))),
			"base64")))

		var encoded strings.Builder
		writer := quotedprintable.NewWriter(&encoded)
		writer.Binary = true
		_, err := writer.Write([]byte(content))
		require.NoError(t, err)
		require.NoError(t, writer.Close())
		require.Equal(t, content, string(decodeTransfer([]byte(encoded.String()), "quoted-printable")))

		if subject := "é" + content; utf8.ValidString(subject) {
			for _, encoder := range []mime.WordEncoder{mime.BEncoding, mime.QEncoding} {
				require.Equal(t, sanitize.Line(subject), Header{{"Subject", encoder.Encode("utf-8", subject)}}.Text("Subject"))
			}
		}
	})
}

func FuzzParseDate(f *testing.F) {
	f.Add("Mon, 2 Mar 2026 09:14:05 -0330 (NST)", uint32(0), int16(0))
	f.Add("2-March-99 9:14 EST", uint32(1772442845), int16(-30))
	f.Add("9999-12-31T23:00:00+01:00", uint32(1<<32-1), int16(765))
	f.Fuzz(func(t *testing.T, value string, seconds uint32, zoneMinutes int16) {
		date := ParseDate(value)
		_, err := date.MarshalJSON()
		require.NoError(t, err)
		require.Equal(t, time.UTC, date.Location())

		instant := time.Unix(int64(seconds), 0)
		written := instant.In(time.FixedZone("", int(zoneMinutes)%(24*60)*60)).Format(time.RFC1123Z)
		require.Equal(t, instant.UTC(), ParseDate(written), written)
	})
}
