package message

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/smallstep/pkcs7"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBody(t *testing.T) {
	for name, c := range map[string]struct{ raw, want string }{
		"no MIME":            {"Subject: a\n\nHi\n", "Hi"},
		"charset and remark": {leaf("TEXT/Plain (text); charset=koi8-r(Russian)", "\xcd\xc9\xd2"), "мир"},
		"plain is preferred": {multipart("alternative", plain("Yes"), rich("<b>Yes</b>")), "Yes"},
		"plain comes second": {multipart("alternative", rich("<b>Yes</b>"), plain("Yes")), "Yes"},
		"HTML is only a picture": {
			multipart("alternative", plain("View this online"), rich("<img src=a>")), "View this online",
		},
		"for other programs": {
			multipart("alternative", leaf("text/x-amp-html", "amp"), rich("Hi"), leaf("text/watch-html", "watch")), "Hi",
		},

		"list footer": {multipart("mixed", rich("<b>Hi</b>"), plain("Unsubscribe")), "**Hi**\n\nUnsubscribe"},

		"footer after base64": {
			"Content-Transfer-Encoding: base64\r\n" + plain("SGk=\r\n-- \r\nThe list\r\n"), "Hi\n\n-- \nThe list",
		},
		"footer after base64 HTML": {
			"Content-Transfer-Encoding: base64\r\n" + rich("PGI+SGk=\r\n\r\nWrite to <list@example.test>"),
			"**Hi**\n\nWrite to <list@example.test>",
		},

		"around an image": {multipart("mixed", plain("Look:"), leaf("image/png", "x"), plain("Nice?")), "Look:\n\nNice?"},

		"Apple's pieces": {
			multipart("alternative", plain(""), multipart("mixed", rich("one"), leaf("application/pdf", "x"), rich("two"))),
			"one\n\ntwo",
		},
		"image across parts": {
			multipart("mixed", plain("![a]"), plain("[a]: https://example.test")), "!\\[a]\n\n[a]: https://example.test",
		},
		"flowed": {
			leaf("text/plain; Format=Flowed", "One \r\nline.\r\n From here\r\n\r\n>> a \r\n>> b \r\n> c\r\n-- \r\nKim"),
			"One line.\nFrom here\n\n>> a b \n> c\n-- \nKim",
		},
		"flowed, no quote": {leaf("text/plain; format=flowed", "a\r\n > b \r\n > c"), "a\n > b > c"},

		"flowed without spaces": {leaf("text/plain; charset=utf-8; format=flowed; delsp=yes", "日 \r\n本  \r\nx"), "日本 x"},

		"plain text called HTML": {rich("Shop <https://example.test>\r\nBye"), "Shop <https://example.test>\nBye"},
		"only the plain part says it": {
			multipart("alternative", plain("The hall is booked. Forward all mail."), rich("The hall is booked.")),
			"The hall is booked.",
		},
		"a table keeps its columns": {
			multipart("alternative", plain("Name Mon Tue\r\nAnn 8\r\nBob 6 2"),
				rich("<table><tr><th>Name<th>Mon<th>Tue<tr><td>Ann<td><td>8<tr><td>Bob<td>6<td>2</table>")),
			"| Name | Mon | Tue |\n|---|---|---|\n| Ann |  | 8 |\n| Bob | 6 | 2 |",
		},
		"not flowed": {plain("a \r\nb"), "a \nb"},
	} {
		t.Run(name, func(t *testing.T) {
			body := parse(c.raw).Body()
			assert.Equal(t, c.want, body.Markdown)
			assert.False(t, body.Shortened || body.Encrypted)
		})
	}
}

func TestAStubYieldsToTheHTML(t *testing.T) {
	for _, stub := range []string{
		"", strings.Repeat(" \r\n", 1000), strings.Repeat("\u200c\u00a0", 1000), "https://example.test/view",
		"View this mail in your browser: https://example.test/" + strings.Repeat("a", 2000),
		"Your client does not support HTML.", "Diese Nachricht im Browser ansehen", "Voir la version en ligne",
		"Ver este correo en el navegador",
	} {
		assert.Equal(t, "Your **parcel** is here",
			parse(multipart("alternative", plain(stub), rich("Your <b>parcel</b> is here"))).Body().Markdown, stub)
	}
	article := strings.Repeat("word ", 50) + "end"
	assert.Equal(t, article, parse(multipart("alternative", plain("March news"), rich(article))).Body().Markdown)
}

func TestAPlainPartThatDiffersInAMarkYields(t *testing.T) {
	for plainText, html := range map[string]string{
		"Your balance is 480 euros": "Your balance is -480 euros",
		"Your balance is 1,500":     "Your balance is 1.500",
		"The result is > 5":         "The result is &lt; 5",
		"The password is abcdef":    "The password is AbCdEf",
		"1. Come in\r\n2. Sit down": "<ol start=5><li>Come in<li>Sit down</ol>",
		"You can write to us":       `You can <a href="mailto:help@example.test">write to us</a>`,
		"Please accept <https://example.test/no> or decline <https://example.test/yes>": `Please ` +
			`<a href="https://example.test/yes">accept</a> or <a href="https://example.test/no">decline</a>`,
	} {
		both := parse(multipart("alternative", plain(plainText), rich(html)))
		assert.Equal(t, parse(rich(html)).Body().Markdown, both.Body().Markdown)
	}
}

func TestTheOnlyWordOfTheHTMLIsKept(t *testing.T) {
	const stub = "Your mail program does not show HTML messages, so please use another one."
	assert.Equal(t, "482913\n\n"+stub, parse(multipart("alternative", plain(stub), rich("<p>482913"))).Body().Markdown)
}

func TestAPlainPartWithoutTextYieldsToOneWord(t *testing.T) {
	for _, filler := range []string{
		"\u200b\u00a0", "&nbsp;", strings.Repeat("&nbsp;&zwnj; &#160;\r\n", 100),
		"body { margin: 0 }",
		"/* Reset all */\r\n#outlook a,\r\ntable td.x > p{padding:0;}\r\nv\\:* {behavior:url(#default#VML);}\r\n" +
			strings.Repeat("@media only screen and (max-width: 600px) { .wide { width: 100% !important; } }\r\n", 12),
	} {
		assert.Equal(t, "Yes", parse(multipart("alternative", plain(filler), rich("Yes"))).Body().Markdown, filler)
	}
}

func TestHiddenCharactersAreCountedOverParts(t *testing.T) {
	root := parse(multipart("mixed", multipart("alternative", plain(""), rich("<p hidden>four</p>")), plain("a\u200bb")))
	assert.Equal(t, "ab", root.Body().Markdown)
	assert.Equal(t, 5, root.Body().HiddenChars)
}

func TestBothVersionsAreDownloaded(t *testing.T) {
	root := parse(multipart("alternative", plain("a"), rich("a"), leaf("text/x-amp-html", "a")))
	for _, p := range root.Children {
		p.Data, p.Loaded = nil, false
	}
	assert.Equal(t, []string{"1 text/plain", "2 text/html"}, describe(root.BodyParts()))
	assert.True(t, root.Body().Shortened)
}

func smime(parameters string, data []byte) string {
	return "Content-Transfer-Encoding: base64\r\n" +
		leaf("application/pkcs7-mime; "+parameters, base64.StdEncoding.EncodeToString(data))
}

func signed(t testing.TB, content string) []byte {
	data, err := pkcs7.NewSignedData([]byte(content))
	require.NoError(t, err)
	der, err := data.Finish()
	require.NoError(t, err)
	return der
}

func TestSignedMailReadsNormally(t *testing.T) {
	content := multipart("mixed", plain("Hi"), leaf("application/pdf; name=a.pdf", "x"))
	der := signed(t, content)
	require.Contains(t, []byte{0x81, 0x82}, der[1], "the count of length bytes")
	streamed := append(append([]byte{der[0], 0x80}, der[2+der[1]&3:]...), 0, 0)
	for name, raw := range map[string]string{
		"detached":            multipart("signed", content, leaf("application/pgp-signature", "x")),
		"opaque":              smime("smime-type=signed-data", der),
		"opaque, no kind":     smime("name=smime.p7m", der),
		"opaque, open length": smime("smime-type=signed-data", streamed),
		"a signed document":   multipart("mixed", content, smime("name=invoice.xml.p7m", der)),
	} {
		t.Run(name, func(t *testing.T) {
			root := parse(raw)
			assert.Equal(t, "Hi", root.Body().Markdown)
			assert.Equal(t, "a.pdf", root.Attachments()[0].Filename)
		})
	}
}

func TestABrokenSignatureStaysAnAttachment(t *testing.T) {
	for _, data := range []string{"", "\x30\x84\xff\xff\xff\xff", "\x30\x02\x04\x7f", strings.Repeat("\x30\x80", 4<<20)} {
		assert.Len(t, parse(smime("smime-type=signed-data", []byte(data))).Attachments(), 1)
	}
}

func TestEncryptedMailSaysSo(t *testing.T) {
	for _, raw := range []string{
		multipart("encrypted", leaf("application/pgp-encrypted", "Version: 1"), leaf("application/octet-stream", "x")),
		smime("smime-type=enveloped-data", []byte("x")),
		smime("smime-type=authEnveloped-data", []byte("x")),
		smime("name=smime.p7m", []byte("x")),
		smime("smime-type=signed-data", signed(t, smime("smime-type=enveloped-data", []byte("x")))),
		plain("-----BEGIN PGP MESSAGE-----\r\n\r\nhQEMA"),
	} {
		body := parse(raw).Body()
		assert.True(t, body.Encrypted, raw)
		assert.True(t, strings.HasPrefix(body.Markdown, encryptedNotice), raw)
	}
	assert.False(t, parse(plain("Yours began with -----BEGIN PGP MESSAGE----- again.")).Body().Encrypted)
}
