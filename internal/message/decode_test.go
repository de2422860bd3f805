package message

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDecodeText(t *testing.T) {
	long := strings.Repeat("Plain words. ", 300)
	for name, c := range map[string]struct{ label, data, want string }{
		"UTF-8":                    {"UTF8", "Grüße", "Grüße"},
		"Windows labelled Latin-1": {"iso-8859-1", "\x93caf\xe9\x94 \x80", "“café” €"},
		"Latin-9":                  {"iso-8859-15", "\xa4", "€"},
		"KOI8-R":                   {"koi8-r", "\xcd\xc9\xd2", "мир"},
		"Windows-1251":             {"cp1251", "\xec\xe8\xf0", "мир"},
		"Shift JIS":                {"Shift_JIS", "\x93\xfa\x96\x7b", "日本"},
		"ISO-2022-JP":              {"iso-2022-jp", "\x1b$BF|K\\\x1b(B", "日本"},
		"EUC-JP":                   {"euc-jp", "\xc6\xfc\xcb\xdc", "日本"},
		"GBK labelled GB2312":      {"gb2312", "\xd6\xd0\xe9\x46", "中镕"},
		"Big5":                     {"big5", "\xa4\xa4\xa4\xe5", "中文"},
		"Outlook's Korean":         {"ks_c_5601-1987", "\xc7\xd1\xb1\xdb", "한글"},
		"UTF-16":                   {"utf-16", "\xfe\xff\x00h\x00\xe9", "hé"},
		"byte order mark":          {"utf-8", "\ufeffhi", "hi"},
		"broken UTF-8":             {"utf-8", "a\xffb", "a\ufffdb"},
		"decoded once":             {"utf-8", `<meta charset="koi8-r">Ã©`, `<meta charset="koi8-r">Ã©`},
		"no label, Latin-1":        {"", "caf\xe9", "café"},
		"no label, last character": {"", "café", "café"},
		"no label, late UTF-8":     {"", long + "Grüße " + long, long + "Grüße " + long},
		"no label, late Latin-1":   {"", long + "Gr\xfc\xdfe", long + "Grüße"},
		"no label, long UTF-8":     {"", "a" + strings.Repeat("日本", 900), "a" + strings.Repeat("日本", 900)},
		"no label but in the HTML": {
			"", "<meta charset=koi8-r>" + long + "\xcd\xc9\xd2", "<meta charset=koi8-r>" + long + "мир",
		},
		"UTF-8 labelled ASCII": {"US-ASCII", "Grüße", "Grüße"},
		"invented label":       {"x-unknown; \"", "Grüße", "Grüße"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, DecodeText([]byte(c.data), c.label)) })
	}
}

func TestTransferEncodings(t *testing.T) {
	long := strings.Repeat("word ", 2000)
	for name, c := range map[string]struct{ encoding, data, want string }{
		"base64":              {"BASE64", "AP8K\r\nDQ==\r\n", "\x00\xff\n\r"},
		"no padding":          {"base64", "SGk", "Hi"},
		"too much padding":    {"base64", "SGk===\r\n=", "Hi"},
		"padded each line":    {"base64", "SGk=\r\nIQ==\r\n", "Hi!"},
		"stray bytes":         {"base64;", "\r\n SG!Vs \x00\r\n\r\nbG8=", "Hello"},
		"cut":                 {"base64", "SGVsb", "Hel"},
		"list footer":         {"base64", "SGk=\r\n-- \r\nThe list", "Hi"},
		"disclaimer":          {"base64", "SGVs\r\n\r\nThis mail is private.", "Hel"},
		"quoted-printable":    {"Quoted-Printable", "caf=C3=a9 =\r\nau= \nlait=20 \r\nend=", "café aulait \r\nend"},
		"stray equals signs":  {"quoted printable", "a=b =G1 ==3D 1=2", "a=b =G1 == 1=2"},
		"raw control bytes":   {"quoted-printable", "\x1b$B\x00\xe9", "\x1b$B\x00\xe9"},
		"a very long line":    {"quoted-printable", long + "=C3=A9", long + "é"},
		"uuencode":            {"x-uuencode", "begin 644 a.txt\r\n%2&5L;&\\`\r\n`\r\nend\r\n", "Hello"},
		"unknown is verbatim": {"8bits", "a=41\r\n", "a=41\r\n"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, string(decodeTransfer([]byte(c.data), c.encoding))) })
	}
}
