package message

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func leaf(contentType, content string) string {
	return "Content-Type: " + contentType + "\r\n\r\n" + content
}

func plain(text string) string { return leaf("text/plain", text) }
func rich(text string) string  { return leaf("text/html", text) }

func multipart(subtype string, parts ...string) string {
	boundary := fmt.Sprint("b", len(strings.Join(parts, ""))) // longer contents, so never that of a child
	return leaf("multipart/"+subtype+"; boundary="+boundary,
		"--"+boundary+"\r\n"+strings.Join(parts, "\r\n--"+boundary+"\r\n")+"\r\n--"+boundary+"--\r\n")
}

func parse(raw string) *Part {
	_, root := Parse([]byte(raw), false)
	return root
}

func describe(parts []*Part) (lines []string) {
	for _, p := range parts {
		lines = append(lines, strings.TrimSpace(p.Section+" "+p.Type+" "+p.Filename))
	}
	return lines
}

func TestBoundaries(t *testing.T) {
	for name, c := range map[string]struct{ parameters, body string }{
		"preamble and epilogue": {`boundary="b"`, "MIME\n--b\n\none\n--b \t\n\ntwo\n--b--\nbye"},
		"never closed":          {`boundary=b`, "--b\n\none\n--b\n\ntwo"},
		"ends on a delimiter":   {`boundary=b`, "--b\n\none\n--b\n\ntwo\n--b\n"},
		"unquoted equals sign":  {`boundary=--=_a`, "----=_a\n\none\n----=_a\n\ntwo\n----=_a--"},
		"junk parameter":        {`; junk; BOUNDARY = "a b"`, "--a b\n\none\n--a b\n\ntwo\n--a b--"},
		"inner extends outer": {
			`boundary=b`, "--b\nContent-Type: multipart/mixed; boundary=b-1\n\n--b-1\n\none\n--b-1--\n--b\n\ntwo\n--b--",
		},
		"inner never closed": {
			`boundary=b`, "--b\nContent-Type: multipart/mixed; boundary=c\n\n--c\n\none\n--b\n\ntwo\n--b--",
		},
		"wrong one declared":   {`boundary=x`, "--b\nContent-Type: text/plain\n\none\n--b\n\ntwo\n--b--"},
		"parts with no header": {`boundary=b`, "--b\none\n--b\n--b\ntwo\n--b--"},
		"no parts at all":      {`boundary=b`, "one\n\ntwo"},
	} {
		t.Run(name, func(t *testing.T) {
			body := parse(leaf("multipart/mixed; "+c.parameters, c.body)).Body()
			assert.Equal(t, "one\n\ntwo", body.Markdown)
			assert.False(t, body.Shortened)
		})
	}
	assert.Equal(t, "a --b\n--by",
		parse(leaf("multipart/mixed; boundary=b", "--b\n\na --b\n--by\n--b--")).Body().Markdown)
}

func TestFilenames(t *testing.T) {
	for parameters, want := range map[string]string{
		`filename="a; \"b\".pdf"`:                                      `a; "b".pdf`,
		`filename=My report.pdf; size=3`:                               "My report.pdf",
		`filename="C:\scans\a.pdf`:                                     `C:\scans\a.pdf`,
		`filename="cv.pdf"; filename*=UTF-8''r%C3%A9sum%C3%A9.pdf`:     "résumé.pdf",
		`filename*=iso-8859-1'de'M%E4rz%20100%.pdf`:                    "März 100%.pdf",
		`filename*1*=%A9; filename*0*=utf-8''caf%C3; filename*2=%.pdf`: "café%.pdf",
		`filename="=?utf-8?B?5pel?= =?utf-8?B?5pys?=.pdf"`:             "日本.pdf",
		`filename*0="=?utf-8?Q?caf=C3"; filename*1="=A9.pdf?="`:        "café.pdf",
		"filename=\"caf\xe9.pdf\"":                                     "café.pdf",
		"filename=\"photo\u202egpj.exe\"":                              "photogpj.exe",
		`filename="100%25.pdf"`:                                        "100%25.pdf",
		`filename=""`:                                                  "from type.pdf",
	} {
		assert.Equal(t, want, parse("Content-Disposition: attachment; "+parameters+"\r\n"+
			leaf(`application/pdf; name="from type.pdf"`, "")).Filename)
	}
}

func TestAttachments(t *testing.T) {
	attachedMail := "Subject: Inner\r\n" + multipart("mixed", plain("inner"), leaf("image/png", "x"))
	root := parse(multipart("mixed",
		multipart("alternative", plain("Hi"),
			multipart("related", rich("Hi"), "Content-ID: <logo@x>\r\n"+leaf("image/png", "x")), leaf("text/calendar", "x")),
		"Content-Disposition: inline\r\n"+leaf("application/pdf", "%PDF\r\n"),
		leaf("text/plain; name=notes.txt", "notes"),
		"Content-Disposition: ATTACHMENT\r\n"+rich("page"),
		leaf("message/rfc822", attachedMail),
		leaf("pdf; name=a.pdf", "x"),
		multipart("digest", "\r\n"+attachedMail),
	))
	attachments := root.Attachments()
	require.Equal(t, []string{
		"1.2.2 image/png", "1.3 text/calendar", "2 application/pdf", "3 text/plain notes.txt", "4 text/html",
		"5 message/rfc822", "6 application/octet-stream a.pdf", "7.1 message/rfc822",
	}, describe(attachments))
	assert.Equal(t, "logo@x", attachments[0].ContentID)
	assert.Equal(t, "%PDF\r\n", string(attachments[2].Bytes()))
	assert.Equal(t, attachedMail, string(attachments[5].Bytes()))
	assert.Equal(t, "Hi", root.Body().Markdown)

	assert.Equal(t, []string{"1 application/pdf"}, describe(parse(leaf("application/pdf", "x")).Attachments()))
}

func TestDecodedSizeIsAnEstimateUntilLoaded(t *testing.T) {
	p := NewPart("1", Description{Type: "image/png", Encoding: "BASE64"})
	p.Size = 7800
	assert.Equal(t, 5700, p.DecodedSize())
	p.Load([]byte("SGk="), false)
	assert.Equal(t, 2, p.DecodedSize())
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string {
		raw := plain("last")
		for range depth - 1 {
			raw = multipart("mixed", raw)
		}
		return multipart("mixed", plain("first"), raw)
	}
	wide := func(parts int) string {
		return leaf("multipart/mixed; boundary=b",
			"--b\n\nfirst\n"+strings.Repeat("--b\n\n\n", parts-2)+"--b\n\nlast\n--b--")
	}
	padded := func(size int) string {
		return "X-Padding: " + strings.Repeat("x", size) + "\r\n" + plain("first\n\nlast")
	}
	for name, c := range map[string]struct{ within, past string }{
		"depth":  {nested(MaxDepth), nested(MaxDepth + 1)},
		"parts":  {wide(MaxParts), wide(MaxParts + 1)},
		"header": {padded(MaxHeaderBytes - 100), padded(MaxHeaderBytes)},
	} {
		t.Run(name, func(t *testing.T) {
			within, past := parse(c.within).Body(), parse(c.past).Body()
			assert.Equal(t, "first\n\nlast", within.Markdown)
			assert.False(t, within.Shortened)
			assert.Contains(t, past.Markdown, "first")
			assert.True(t, past.Shortened)
		})
	}
}

func TestACutMailSaysSo(t *testing.T) {
	raw := multipart("mixed", leaf("text/plain; charset=utf-8", "one é"), leaf("image/png", "pixels"), plain("two"))
	for end, want := range map[int]string{strings.Index(raw, "é") + 1: "one", strings.Index(raw, "xels"): "one é"} {
		_, root := Parse([]byte(raw[:end]), true)
		assert.Equal(t, want, root.Body().Markdown)
		assert.True(t, root.Body().Shortened)
	}
}
