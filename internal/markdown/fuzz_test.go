package markdown

import (
	"html"
	"regexp"
	"testing"
	"unicode/utf8"

	"mcp-mail/internal/sanitize"

	"github.com/stretchr/testify/require"
)

var (
	neverShown = regexp.MustCompile(`[\x00-\x08\x0B-\x1F\x7F-\x{9F}\x{AD}\x{200B}\x{202A}-\x{202E}` +
		`\x{2060}-\x{2069}\x{FDD0}-\x{FDEF}\x{FEFF}\x{E0000}-\x{E007F}]`)
	loadsImage = regexp.MustCompile(`(?is)!\[.*\][(:]|<img[\s/]`)
)

func requireSafe(t *testing.T, text string) {
	require.True(t, utf8.ValidString(text))
	require.NotRegexp(t, neverShown, text)
	require.NotRegexp(t, loadsImage, text)
}

func FuzzFromHTML(f *testing.F) {
	for _, seed := range []string{
		`<style>.a{display:none}@media (x){p>b{color:rgb(1,2,3)}}</style><p class=a>x<b style="font:0/0 a">y`,
		`<table><caption>c<tr><th colspan=2>a<td rowspan=2>b<tr><td><a href=//x><img src=y></a><td>|</table>`,
		"<blockquote><ol start=2><li><pre>a\nb</pre><h1><code>&#x202e;&#xfdd0;\xff</code></h1></ol>",
		`!<a href="https://example.test">x</a>&lt;im<i></i>g src=x><sup>2</sup><svg><desc>d`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		requireSafe(t, FromHTML(source).Markdown)
		requireSafe(t, FromPlain(source).Markdown)
		requireSafe(t, sanitize.Line(source))

		value := html.EscapeString(source)
		require.Equal(t, "Hi", FromHTML(`Hi<img src="`+value+`"><div hidden>`+value+`</div>`).Markdown)
		require.Equal(t, "Hi", FromHTML(`<a href="javascript:`+value+`">Hi</a>`).Markdown)
	})
}

func FuzzChoose(f *testing.F) {
	f.Add("See https://example.test/a", "See [it](https://example.test/a)", false, true)
	f.Add("Please open this mail in a program that can show its pictures and its colours.", "Code 482913", false, false)
	f.Fuzz(func(t *testing.T, plainText, richText string, isPlainCut, isRichCut bool) {
		chosen := Choose(Text{Markdown: plainText, Shortened: isPlainCut}, Text{Markdown: richText, Shortened: isRichCut})
		both := FromPlain(richText + "\n\n" + plainText).Markdown // where the HTML has just a word or two of its own
		require.Contains(t, []string{plainText, richText, both}, chosen.Markdown)
		require.Equal(t, plainText+richText == "", chosen.Markdown == "")
	})
}
