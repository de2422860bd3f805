package message

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestParseHeader(t *testing.T) {
	want := Header{{"To", "kim"}, {"Subject", "a b"}}
	for name, c := range map[string]struct{ raw, body string }{
		"folded":          {"To: kim\r\nSubject: a\r\n b\r\n\r\nHi", "Hi"},
		"bare line feeds": {"To:kim\nSubject : a b\n\n indented", " indented"},
		"mbox line":       {"From kim@example.test Mon Mar  2 09:14:00 2026\nTo: kim\nSubject: a b\n\nHi", "Hi"},
		"byte order mark": {"\ufeffTo: kim\nSubject: a b\n\nHi", "Hi"},
		"a line of junk":  {"To: kim\nnot folded\nSubject: a b\n\nHi", "Hi"},
		"no blank line": {
			"To: kim\nSubject: a b\nHi Kim,\nhttps://example.test\n\nBye", "Hi Kim,\nhttps://example.test\n\nBye",
		},
		"no body":             {"To: kim\nSubject: a b", ""},
		"a field in the body": {"To: kim\nSubject: a b\n\nCc: sam", "Cc: sam"},
	} {
		t.Run(name, func(t *testing.T) {
			header, body := ParseHeader([]byte(c.raw))
			assert.Equal(t, want, header)
			assert.Equal(t, c.body, string(body))
		})
	}
}

func TestText(t *testing.T) {
	for value, want := range map[string]string{
		"=?UTF-8?B?R3LDvMOfZQ==?= aus =?iso-8859-1?q?K=F6ln_1?=":        "Grüße aus Köln 1",
		"=?utf-8?q?caf=C3?=\t=?UTF-8?b?qQ?=":                            "café",
		"=?iso-8859-1?q?=E9?= =?koi8-r?q?=CD?=":                         "éм",
		"=?iso-2022-jp?B?GyRCRnwbKEI=?= =?iso-2022-jp?B?GyRCS1wbKEI=?=": "日本",
		"Re:=?utf-8*fr?Q?pr=C3=AAt? oui?=!":                             "Re:prêt? oui!",
		"=?invented?Q?caf=C3=A9?=":                                      "café",
		"=?utf-8?q?=3D=3Futf-8=3Fq=3Fa=3F=3D?=":                         "=?utf-8?q?a?=",
		"=?utf-8?q?a=0D=0AFrom:_b=E2=80=AE?=":                           "a From: b",
		"=?utf-8?x?what?= 1=?2":                                         "=?utf-8?x?what?= 1=?2",
		"raw café":                                                      "raw café",
		"raw caf\xe9":                                                   "raw café",
	} {
		assert.Equal(t, want, Header{{"SUBJECT", value}}.Text("Subject"))
	}
}

func TestAddresses(t *testing.T) {
	for _, c := range []struct{ value, shown, sender string }{
		{value: `Kim Lee <Kim@Example.test>`, sender: "kim@example.test"},
		{value: `Lee, Kim <kim@example.test>`, sender: "kim@example.test"},
		{value: `kim@example.test; sam@example.test`, sender: "kim@example.test"},
		{value: `kim@example.test (Kim <boss@example.test>)`, sender: "kim@example.test"},
		{value: `Kim <kim(home)@example.test>`, sender: "kim@example.test"},
		{value: `"Boss <boss@example.test>" <kim@example.test>`, sender: "kim@example.test"},
		{value: `Jörg <jörg@example.test>`, sender: "jörg@example.test"},
		{value: `undisclosed-recipients:;`, sender: "undisclosed-recipients:;"},
		{value: `MAILER-DAEMON`, sender: "mailer-daemon"},
		{`=?utf-8?q?L=C3=A9e=2C_Kim?= <kim@example.test>`, `"Lée, Kim" <kim@example.test>`, "kim@example.test"},
		{`"=?utf-8?q?L=C3=A9e=2C_Kim?=" <kim@example.test>`, `"Lée, Kim" <kim@example.test>`, "kim@example.test"},
		{`=?utf-8?q?Kim_<kim@example.test>?=`, `Kim <kim@example.test>`, "kim@example.test"},
		{`=?koi8-r?q?<boss@example.test>?= kim@example.test`, `"<boss@example.test>" kim@example.test`, "kim@example.test"},
		{
			`=?utf-8?q?=22B=22_<b@example.test>=2C?= <kim@example.test>`, `"\"B\" <b@example.test>," <kim@example.test>`,
			"kim@example.test",
		},
		{
			`"=?utf-8?q?B=22_<b@example.test>?=" <kim@example.test>`, `"B\" <b@example.test>" <kim@example.test>`,
			"kim@example.test",
		},
	} {
		t.Run(c.value, func(t *testing.T) {
			header := Header{{"From", c.value}}
			assert.Equal(t, cmp.Or(c.shown, c.value), header.Addresses("From"))
			assert.Equal(t, c.sender, header.Sender())
		})
	}
	assert.Equal(t, "a@example.test, b@example.test",
		Header{{"To", "a@example.test"}, {"To", ""}, {"to", "b@example.test"}}.Addresses("To"))
}

func TestIDs(t *testing.T) {
	for value, want := range map[string][]string{
		"<a@x>,<b@x> (why) <c @x>": {"<a@x>", "<b@x>", "<c@x>"},
		"a@x, b@x":                 {"a@x", "b@x"},
		"12345":                    {"12345"},
		"<a\u202e\xff@x>":          {"<a\ufffd@x>"},
		"Your mail of Monday":      nil,
		"<>":                       nil,
	} {
		assert.Equal(t, want, Header{{"References", value}}.IDs("References"), value)
	}
}

func TestParseDate(t *testing.T) {
	for value, want := range map[string]string{
		"Mon, 2 Mar 2026 09:14:05 +0100":           "2026-03-02 08:14:05",
		"Mon, 02 Mar 2026 09:14:05 -0330 (NST)":    "2026-03-02 12:44:05",
		"2 Mar 2026 09:14:05 -0030":                "2026-03-02 09:44:05",
		"2 Mar 2026 09:14 -0000":                   "2026-03-02 09:14:00",
		"Mon, 2 Mar 2026 22:14:05 EST":             "2026-03-03 03:14:05",
		"2 mar 26 9:14:05 pdt":                     "2026-03-02 16:14:05",
		"2 Mar 99 09:14:05 UT":                     "1999-03-02 09:14:05",
		"2 Mar 103 09:14:05 A":                     "2003-03-02 09:14:05",
		"Monday, 02-March-2026 09:14:05 GMT+01:00": "2026-03-02 08:14:05",
		"Fri, 2 Mar 2026 09(hour) : 14 : 05 GMT":   "2026-03-02 09:14:05",
		"31 Dec 2016 23:59:60 +0000":               "2016-12-31 23:59:59",
		"2026-03-02T09:14:05+01:00":                "2026-03-02 08:14:05",
	} {
		date := ParseDate(value)
		assert.Equal(t, want, date.Format(time.DateTime), value)
		assert.Equal(t, time.UTC, date.Location(), value)
	}
	for _, value := range []string{
		"", "yesterday", "2 Mar 2026 09:14:05", "2 Mar 2026 09:14:05 IST", "2 Mar 2026 09:14:05 (GMT)",
		"2 Mar 2026 09:14:05 +2500",
		"30 Feb 2026 09:14:05 GMT", "2 Mar 2026 24:14:05 GMT", "2 Mar 2026 09:61:05 GMT", "2 Foo 2026 09:14:05 GMT",
		"31 Dec 9999 23:00:00 -0500", "9999-12-31T23:00:00-05:00", "0000-01-01T00:00:00+01:00",
	} {
		assert.Zero(t, ParseDate(value), value)
	}
}

func TestAuthentication(t *testing.T) {
	for value, want := range map[string]Authentication{
		"mx.example.test; dkim=pass header.i=@example.test; spf=softfail (no; really) smtp.mailfrom=a@example.test; " +
			"dmarc=FAIL (p=NONE)": {
			"mx.example.test", "softfail", "pass", "fail",
		},
		"spf=pass (sender IP is 192.0.2.1) smtp.mailfrom=example.test; " +
			"dkim=none (not signed);dmarc=bestguesspass action=none": {
			"", "pass", "none", "bestguesspass",
		},

		"mx.example.test 1; dkim=fail; dkim/1 = pass; dkim=neutral": {By: "mx.example.test", DKIM: "pass"},

		`mx.example.test; spf=fail (a \); dmarc=pass) smtp.mailfrom="; dkim=pass"@example.test; arc=pass (spf=pass (x); ` +
			`dkim=pass)`: {
			By: "mx.example.test", SPF: "fail",
		},
		"mx.example.test; none": {By: "mx.example.test"},
	} {
		forged := Field{"Authentication-Results", "forged.test; spf=pass; dkim=pass; dmarc=pass"}
		assert.Equal(t, &want, Header{{"Authentication-Results", value}, forged}.Authentication())
	}
	assert.Nil(t, Header{{"ARC-Authentication-Results", "i=1; mx.example.test; spf=pass"}}.Authentication())
}

func TestOnlyTheProvidersOwnFieldsAreMerged(t *testing.T) {
	const field = "Authentication-Results: "
	for name, c := range map[string]struct {
		lines []string
		want  Authentication
	}{
		"a field for each method": {
			[]string{
				field + "in.example.test; dkim=pass", field + "in.example.test; dmarc=fail",
				field + "in.example.test; spf=fail",
			},
			Authentication{"in.example.test", "fail", "pass", "fail"},
		},
		"hosts of one domain": {
			[]string{
				field + "bimi.example.test; bimi=none", "X-Info: none", field + "dmarc.example.test; dmarc=pass",
				field + "SPF.example.test; spf=pass",
			},
			Authentication{By: "bimi.example.test", SPF: "pass", DMARC: "pass"},
		},
		"below a Received": {
			[]string{
				"Received: by us", field + "in.example.test; spf=fail", "Received: from them",
				field + "in.example.test; dmarc=pass",
			},
			Authentication{By: "in.example.test", SPF: "fail"},
		},
		"among the sender's fields": {
			[]string{field + "in.example.test; spf=fail", "Reply-To: a@example.test", field + "in.example.test; dmarc=pass"},
			Authentication{By: "in.example.test", SPF: "fail"},
		},
		"below another name": {
			[]string{field + "in.co.uk; spf=fail", field + "other.co.uk; dkim=pass", field + "in.co.uk; dmarc=pass"},
			Authentication{By: "in.co.uk", SPF: "fail"},
		},
		"a better verdict further down": {
			[]string{field + "in.example.test; dkim=none", field + "in.example.test; dkim=pass"},
			Authentication{By: "in.example.test", DKIM: "none"},
		},
		"below a whole answer": {
			[]string{field + "in.example.test; spf=fail; dmarc=fail", field + "in.example.test; dkim=pass"},
			Authentication{By: "in.example.test", SPF: "fail", DMARC: "fail"},
		},
		"without names": {[]string{field + "spf=fail", field + "dmarc=pass"}, Authentication{SPF: "fail"}},
	} {
		header, _ := ParseHeader([]byte(strings.Join(c.lines, "\r\n") + "\r\n\r\n"))
		assert.Equal(t, &c.want, header.Authentication(), name)
	}
}

func TestStripQuotesKnowsAReplyByItsHeader(t *testing.T) {
	const body = "Yes.\n\nKim wrote:\n> Coming?"
	for name, want := range map[string]string{"In-Reply-To": "Yes.", "References": "Yes.", "Message-ID": body} {
		stripped, _ := Header{{name, "<a@example.test>"}, {"To", "kim@example.test"}}.StripQuotes(body)
		assert.Equal(t, want, stripped, name)
	}
}
