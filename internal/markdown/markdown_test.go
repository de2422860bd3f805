package markdown

import (
	"testing"

	"mcp-mail/internal/sanitize"

	"github.com/stretchr/testify/assert"
)

func TestFromPlainRemovesInvisibleCharacters(t *testing.T) {
	for name, c := range map[string]struct {
		source, want string
		hidden       int
	}{
		"controls":            {"a\x00b\x1b[2Jc\x7f\u009b", "ab[2Jc", 4},
		"tags":                {"pay\U000E0001\U000E0068\U000E0069\U000E007F now", "pay now", 4},
		"bidi overrides":      {"photo\u202egpj.exe\u202c \u2066x\u2069", "photogpj.exe x", 4},
		"zero width":          {"pa\u200bss\u200cwo\u200drd\u2060\ufeff", "password", 5},
		"soft hyphen, filler": {"Ver\u00adtrag\u034f\u3164", "Vertrag", 3},
		"selectors as data":   {"😀\ufe0f\ufe01\U000E0100\U000E0101", "😀\ufe0f", 3},
		"a run of joiners":    {"می\u200c\u200c\u200d\u200cخواهم", "می\u200cخواهم", 3},
		"joiner after emoji":  {"👍\u200dyes", "👍yes", 1},
		"line ends":           {"\r\na\r\nb\rc\u2028d\r\n\r\n", "a\nb\nc\nd", 0},
		"invalid bytes":       {"a\xffb", "a\ufffdb", 0},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, Text{Markdown: c.want, HiddenChars: c.hidden}, FromPlain(c.source))
		})
	}
}

func TestJoinersThatShapeTextStay(t *testing.T) {
	for name, text := range map[string]string{
		"Persian":      "می\u200cخواهم نامه\u200cها",
		"Hindi":        "क्\u200dष क्\u200cष",
		"Malayalam":    "അവന്\u200d വന്നു",
		"Sinhala":      "ශ්\u200dරී",
		"family":       "👨\u200d👩\u200d👧",
		"skin tone":    "👩🏽\u200d💻",
		"styled first": "❤\ufe0f\u200d🔥 🏳\ufe0f\u200d🌈",
		"arrow":        "🙂\u200d↔\ufe0f",
		"keycap, info": "1\ufe0f\u20e3 ℹ\ufe0f",
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, Text{Markdown: text}, FromPlain(text))
			assert.Equal(t, Text{Markdown: text}, FromHTML("<p>"+text+"</p>"))
			assert.Equal(t, text, sanitize.Line(text))
		})
	}
}

func TestTypedImagesCannotLoad(t *testing.T) {
	for source, want := range map[string]string{
		"![a](https://example.test/p)":         `!\[a](https://example.test/p)`,
		"!\u200b[a](https://example.test/p)":   `!\[a](https://example.test/p)`,
		"![a]\n\n[a]: https://example.test/p":  "!\\[a]\n\n[a]: https://example.test/p",
		"<IMG src=https://example.test/p>":     "< IMG src=https://example.test/p>",
		"<video/poster=//example.test/p>":      "< video/poster=//example.test/p>",
		"vec![1, 2] and <imgur@example.test>":  "vec![1, 2] and <imgur@example.test>",
		"    indented\n\n\n\ta < b && c > d_e": "    indented\n\n\n\ta < b && c > d_e",
	} {
		assert.Equal(t, want, FromPlain(source).Markdown)
	}
}

func TestTable(t *testing.T) {
	assert.Equal(t, "| Item |  |\n| --- | --- |\n| a\\|b | two lines |\n",
		Table([][]string{{"Item"}, {"a|b", "two\nlines"}}))
}
