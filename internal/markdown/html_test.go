package markdown

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

type conversions map[string]struct{ source, want string }

func (cases conversions) run(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			text := FromHTML(c.source)
			assert.Equal(t, c.want, text.Markdown)
			assert.False(t, text.Shortened)
		})
	}
}

func TestText(t *testing.T) {
	conversions{
		"structure": {
			`<h2>Plan</h2><p>One<br>two</p><hr><ol start=3><li>a<ul><li>b</ul><li>c</ol>`,
			"## Plan\n\nOne\ntwo\n\n---\n\n3. a\n\n   - b\n4. c",
		},

		"emphasis": {`<b>bold </b>or <em>soft</em> <s>9.00</s> <code>a&lt;b</code>`, "**bold** or *soft* ~~9.00~~ `a<b`"},

		"bold around paragraphs": {`<b><p>one</p><p>two</p></b>`, "one\n\ntwo"},
		"no escaping": {
			`first_last@example.test 2*3 [x] &lt;kim@example.test&gt; R&amp;D`,
			"first_last@example.test 2*3 [x] <kim@example.test> R&D",
		},
		"entities decode once": {`&amp;lt;b&amp;gt; &amp;amp;`, "&lt;b&gt; &amp;"},
		"head":                 {`<head><title>T</title><style>p{margin:0}</style></head><script>go()</script>Hi`, "Hi"},
		"quote":                {`<blockquote>a<br>b<blockquote>c</blockquote></blockquote>d`, "> a\n> b\n>\n> > c\n\nd"},
		"pre":                  {"<pre>one\ntwo</pre>", "one\ntwo"},
		"pre-wrap":             {"<div style='white-space:pre-wrap'>one\ntwo</div>", "one\ntwo"},

		"spans as blocks": {`<span style="display:block">Total</span><span style="display:block">12</span>`, "Total 12"},

		"spans inside a word": {`<span>Ro</span><font face=Arial>bin</font>`, "Robin"},
		"raised digits":       {`$19<sup>99</sup> on the 3<sup>rd</sup>`, "$19^99 on the 3rd"},
		"preview padding":     {`Sale` + strings.Repeat(`&nbsp;&zwnj;&#847;&#8199;&shy;`, 50) + `<p>Hi`, "Sale\n\nHi"},
		"Word": {
			`<p class=MsoNormal>Hi<o:p></o:p></p><p class=MsoNormal><o:p>&nbsp;</o:p></p><p><![if !supportLists]>1. ` +
				`<![endif]>Go</p>`, "Hi\n\n1. Go",
		},
	}.run(t)
}

func TestStruckText(t *testing.T) {
	conversions{
		"inline style": {`<span style="text-decoration: line-through">9.00</span> 7.00`, "~~9.00~~ 7.00"},
		"class": {
			`<style>.old{text-decoration-line:underline line-through}</style>` +
				`<p class=old>on <b>Monday</b> <i>at</i> 9</p>Tuesday`, "~~on **Monday** *at* 9~~\n\nTuesday",
		},
		"marked twice": {`<s style="text-decoration:line-through">a <del>b</del></s>`, "~~a b~~"},
		"around blocks": {
			`<del><p>one</p> <ul><li>two<br>three</ul></del>four`, "~~one~~\n\n- ~~two~~\n  ~~three~~\n\nfour",
		},
		"row": {
			`<table><tr><th>Item<th>Qty<tr style="text-decoration:line-through"><td>Widget<td>2</table>`,
			"| Item | Qty |\n|---|---|\n| ~~Widget~~ | ~~2~~ |",
		},
		"raised digits": {`<span style="text-decoration:line-through">$19<sup>99</sup></span>`, "~~$19^99~~"},
		"link": {
			`<a href="https://example.test" style="text-decoration:line-through">Pay</a>`, "[~~Pay~~](https://example.test)",
		},
		"overridden": {`<style>p{text-decoration:line-through}</style><p style="text-decoration:none">a</p>`, "a"},
	}.run(t)
}

func TestSelfClosedElements(t *testing.T) {
	cases := conversions{
		"before a whole one": {`<script src="a"/><p>Hi</p><script>go()</script>`, "Hi"},
		"closed after all":   {`<style/>p{display:none}</STYLE><p>secret</p>Hi`, "Hi"},
		"inside raw text":    {`<title><title/>secret<title></title>Hi`, "Hi"},
		"inside noscript":    {`<body><noscript><iframe src="a"/></noscript>Hi`, "Hi"},
	}
	for _, name := range strings.Fields("title TITLE style script textarea iframe noembed noframes xmp template") {
		cases[name] = struct{ source, want string }{
			"<head><" + name + "/><" + name + ` id="a" /></head><b>Hi</b>`,
			"**Hi**",
		}
	}
	cases.run(t)
}

func TestPreformattedText(t *testing.T) {
	conversions{
		"columns": {"<pre>  Qty   Item\n    2   Widget  \n\tend</pre>", "  Qty   Item\n    2   Widget\n\tend"},
		"pre-wrap": {
			"<div style='white-space:pre-wrap'>if a:\n <span> </span>&nbsp; <b>go </b>on</div>", "if a:\n    **go** on",
		},
		"in a quote":    {"<blockquote><pre>a\n  b</pre></blockquote>", "> a\n>   b"},
		"in bold":       {"<pre><b>a   b</b></pre>", "**a   b**"},
		"in code":       {"<pre><code>if a:\n    go()\n</code></pre>", "if a:\n    go()"},
		"pre-line":      {"<div style='white-space:pre-line'>a   b\n  c</div>", "a b\nc"},
		"normal inside": {"<pre>a  b<div style='white-space:normal'>c  \n d</div></pre>", "a  b\n\nc d"},
		"only spaces":   {"<pre>  \n </pre><p>a</p><pre>  </pre>", "a"},
	}.run(t)
}

func TestListLabels(t *testing.T) {
	conversions{
		"letters": {`<ol type=a start=2><li>x<li><p>y</p></ol>`, "- b. x\n- c. y"},
		"roman":   {`<ol type=I start=13><li>x<li>y</ol>`, "- XIII. x\n- XIV. y"},
		"values":  {`<ol><li>x<li value=7>y<li>z</ol>`, "- 1. x\n- 7. y\n- 8. z"},
		"in step": {`<ol type=1><li value=1>x<li value=2>y</ol>`, "1. x\n2. y"},
		"nested":  {`<ol><li>x<ol type=A><li>y</ol></ol>`, "1. x\n\n   - A. y"},
	}.run(t)
}

func TestTables(t *testing.T) {
	conversions{
		"data": {`<table><tr><th>Item<th>Qty<tr><td>Widget<td>2</table>`, "| Item | Qty |\n|---|---|\n| Widget | 2 |"},
		"lines and pipes in cells": {
			`<table><caption>Order</caption><tr><td>a<br>b<td><p>c</p><p>d</p><tr>` +
				`<td>e|f<td>g</table>`,
			"Order\n\n| a b | c d |\n|---|---|\n| e\\|f | g |",
		},
		"spans keep their columns": {
			`<table><tr><td rowspan=2>Mon<td>9<td>Yoga<tr><td>11<td>Swim<tr>` +
				`<td colspan=2>Total<td>2</table>`,
			"| Mon | 9 | Yoga |\n|---|---|---|\n|  | 11 | Swim |\n| Total |  | 2 |",
		},
		"one row":      {`<table><tr><td>Widget</td><td>2</td><td>10.00</td></tr></table>`, "Widget 2 10.00"},
		"one column":   {`<table><tr><td>Hello<tr><td>Goodbye</table>`, "Hello\n\nGoodbye"},
		"presentation": {`<table role=presentation><tr><td>a<td>b<tr><td>c<td>d</table>`, "a b\n\nc d"},
		"data inside layout": {
			`<table><tr><td><h1>Bill</h1><td>Menu<tr><td><table><tr><td>Gas<td>12<tr>` +
				`<td>Power<td>30</table><td>Ad</table>`,
			"# Bill\n\nMenu\n\n| Gas | 12 |\n|---|---|\n| Power | 30 |\n\nAd",
		},
		"columns of prose": {
			`<table><tr><td>a<td>b<tr><td>c<td>` + strings.Repeat("d", 400) + `</table>`,
			"a b\n\nc " + strings.Repeat("d", 400),
		},
	}.run(t)
}

func TestLinksAndImages(t *testing.T) {
	conversions{
		"only in href": {
			`Please<a href="https://example.test/ok"> confirm </a>today`, "Please [confirm](https://example.test/ok) today",
		},
		"query as written": {
			`<a href="https://example.test/?t=a+b/c==&amp;u=%7e;v">Reset</a>`,
			"[Reset](https://example.test/?t=a+b/c==&u=%7e;v)",
		},
		"brackets in target": {`<a href="https://example.test/a (b)">x</a>`, "[x](https://example.test/a%20%28b%29)"},
		"label is the target": {
			`<a href="https://example.test/a_b">https://example.test/a_b</a> <a ` +
				`href="mailto:k@example.test">k@example.test</a>`, "https://example.test/a_b k@example.test",
		},
		"misleading label": {
			`<a href="https://other.test">https://example.test</a>`, "[https://example.test](https://other.test)",
		},
		"button": {
			`<a href="https://example.test"><table><tr><td>Pay<td>now</table></a>`, "[Pay now](https://example.test)",
		},
		"image as label": {
			`<a href="https://example.test"><img src="https://example.test/i.png" alt="Track it"></a>`,
			"[Track it](https://example.test)",
		},
		"image without alt": {
			`See<a href="https://example.test"><img src="https://example.test/i.png"></a>now`,
			"See <https://example.test> now",
		},
		"nothing to click": {`a<a href="https://example.test"> <img src=x width=1 height=1></a>b`, "a b"},
		"javascript": {
			"<a href=' JaVa\tScRiPt:go()'>a</a> <a href='&#106;avascript:go()'>b</a> <a href='vbscript:x'>c</a>", "a b c",
		},
		"data":              {`<a href="data:text/html,x">a</a><img src="data:image/png;base64,AAAA">`, "a"},
		"anchor":            {`<a href="#top">Top</a> <a name=end>End</a>`, "Top End"},
		"alt":               {`<img src="https://example.test/c.png" alt="Sales by month">`, "Sales by month"},
		"alt in any script": {`<img src=a alt="送料無料"><img src=b alt="Скидка">`, "送料無料 Скидка"},
		"alt without meaning": {
			`a<img src=a alt=spacer><img src=b alt="image001.png"><img src=c alt="*">` +
				`<img src=d alt="https://example.test/d">`, "a",
		},
		"other loaders": {
			`<div style="background:url(https://example.test/b)"><video poster="https://example.test/p"></video><svg>` +
				`<image href="https://example.test/s"/></svg>a`, "a",
		},
		"image by accident": {`Wow!<a href="https://example.test/p">x</a>`, `Wow!\[x](https://example.test/p)`},
		"typed image":       {`&lt;img src=https://example.test/p&gt;`, "< img src=https://example.test/p>"},
	}.run(t)
}

func numbered(format string, count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

func TestHostileShapesKeepTheirTextAndSize(t *testing.T) {
	for name, middle := range map[string]string{
		"unclosed fonts": strings.Repeat("<font color=red>x ", 2000),
		"nested quotes":  strings.Repeat("<blockquote>x", 2000),
		"nested lists":   strings.Repeat("<ul><li>x", 200),
		"huge spans":     "<table>" + strings.Repeat("<tr><td colspan=1000 rowspan=1000>a<td>b", 3) + "</table>",

		"one wide row": "<table><tr>" + strings.Repeat("<td>a", 60) + strings.Repeat("<tr><td>a<td>b", 500) + "</table>",

		"link reopened": "<div><a href='https://example.test/" + strings.Repeat("a", 50_000) + "'>a</div>" +
			strings.Repeat("<p>x</p>", 2000),
		"attributes piling up": numbered("<body a%d>", 3000),
	} {
		t.Run(name, func(t *testing.T) {
			text := FromHTML("<head><title>T</title><p>first</p>" + middle + "<div hidden>secret</div><p>last</p>")
			assert.True(t, strings.HasPrefix(text.Markdown, "first") && strings.HasSuffix(text.Markdown, "last"))
			assert.NotContains(t, text.Markdown, "secret")
			assert.Less(t, len(text.Markdown), 4*len(middle))
			assert.False(t, text.Shortened)
		})
	}
}

func TestPastALimitTheTextIsShortenedAndSaysSo(t *testing.T) {
	rules := strings.Repeat("p{top:0;left:0;right:0;bottom:0;width:9px;height:9px;color:red;opacity:1}", 512)
	for name, middle := range map[string]string{
		"bytes":    "<!--" + strings.Repeat("x", maxHTMLBytes) + "-->",
		"tags":     strings.Repeat("</i>", maxHTMLTags),
		"elements": "<pre>" + strings.Repeat("\n", maxOutlineElements+1) + "</pre>",
		"styles": "<style>" + strings.ReplaceAll(rules, "p{", "br.other.a{") + "</style>" +
			strings.Repeat("<br class=a>", maxStyleSteps/(8*32)+1),
	} {
		t.Run(name, func(t *testing.T) {
			text := FromHTML("<p>first</p>" + middle + "<p>last</p>")
			assert.Equal(t, "first", text.Markdown)
			assert.True(t, text.Shortened)
		})
	}
}
