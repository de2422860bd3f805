package markdown

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// In these samples TEXT stands for the text in question.

func styled(style string) string { return `<div style="` + style + `">TEXT</div>` }

func TestHiddenTextIsLeftOutAndCounted(t *testing.T) {
	for _, source := range []string{
		styled("display:none"),
		styled("DISPLAY : None !important; display:block"),
		styled(`display/**/:n\6f ne`),
		styled("visibility:hidden"),
		styled("visibility:collapse"),
		styled("opacity:0"),
		styled("opacity:.01"),
		styled("opacity:0%"),
		styled("font-size:0"),
		styled("font-size:1px"),
		styled("font-size:0.01em"),
		styled("font:0/0 a"),
		styled("max-height:0;overflow:hidden"),
		styled("height:0;min-height:0;overflow:hidden"),
		styled("width:0px;overflow:hidden"),
		styled("position:absolute;left:-9999px"),
		styled("position:fixed;top:-100em"),
		styled("text-indent:-9999px"),
		styled("margin-left:-9999px"),
		styled("position:absolute;clip:rect(0,0,0,0)"),
		styled("clip-path:inset(100%)"),
		styled("transform:scale(0)"),
		styled("color:#fff"),
		styled("color:#FEFEFE;background:none"),
		styled("color:transparent"),
		styled("color:rgba(0,0,0,0)"),
		styled("color:hsl(0,0%,100%)"),
		styled("color:navy;background:rgb(0, 0, 128) no-repeat"),
		`<div hidden><p style="display:block">TEXT</p></div>`,
		`<div style="opacity:0"><p style="opacity:1">TEXT</p></div>`,
		`<div style="font-size:0"><p style="font-size:2em">TEXT</p></div>`,
		`<font color=white>TEXT</font>`,
		`<div bgcolor=black style="color:white">TEXT</div>`,
		`<table bgcolor="#123456"><tr><td><font color="123456">TEXT</font></table>`,
		`<a href="https://example.test" style="color:#fff">TEXT</a>`,
		`<a href="https://example.test"><span style="font-size:0">TEXT</span></a>`,
		`<!--TEXT-->`,
		`<template>TEXT</template>`,
		`<img src="https://example.test/o" width=1 height=1 alt="TEXT">`,
		`<img src="https://example.test/o" style="width:0" alt="TEXT">`,
		`<style>@media (max-width:600px){img{width:100%!important;height:auto!important}}</style>` +
			`<img src=o width=1 height=1 alt="TEXT">`,
		`<div style="display:none"><img src=o alt="TEXT"></div>`,
		`<style>.a,.pre{display:none}</style><div class="x Pre">TEXT</div>`,
		`<div id=a>TEXT</div><style><!-- /* } */ div#a{font-size:0} --></style>`,
		`<style>@import "x";@media screen{span.a{opacity:0}}</style><span class=a>TEXT</span>`,
		`<style>.a{display:none!important}</style><div class=a style="display:block">TEXT</div>`,
		`<style>.a{color:#333}.b{background-color:#333}</style><div class=b><i class=a>TEXT</i></div>`,
		`<style>.a .b{display:none}</style><div class=a><p><span class=b>TEXT</span></p></div>`,
		`<style>div > p + P[data-x="Y"]:not(.z){display:none}</style><div><p></p><p data-x=Y>TEXT</p></div>`,
		`<style>i ~ span:nth-child(3){opacity:0}</style><div><i hidden></i><b></b><span>TEXT</span></div>`,
		`<style>div:has(b), q{display:none}</style><div><b>TEXT</b></div>`,
		`<style>.a{display:none}` + strings.Repeat(".a{color:red}", 40) + `</style><div class=a>TEXT</div>`,
		`<style>[hidden]{display:none}</style><div hidden>TEXT</div>`,
		`<style>.a{display:none}.a:hover{display:block}</style><div class=a>TEXT</div>`,
		`<style>@media (max-width:600px){.a{display:block}}</style><div class=a style="display:none">TEXT</div>`,
	} {
		t.Run(source, func(t *testing.T) {
			assert.Equal(t, Text{Markdown: "Before\n\nAfter", HiddenChars: len("TEXT")},
				FromHTML("<p>Before</p>"+source+"<p>After</p>"))
		})
	}
}

func TestTextThatMayShowStays(t *testing.T) {
	for _, source := range []string{
		styled("opacity:0.6;font-size:9px;color:#ccc"),
		styled("display:none;display:block"),
		styled("height:0"),
		styled("line-height:0;mso-hide:all"),
		styled("height:0;padding-bottom:56%;overflow:hidden"),
		styled("left:-9999px"),
		styled("position:relative;left:-10px;margin-top:-40px"),
		styled("color:none"),
		styled("color:var(--ink, #fff)"),
		styled("color:#fff;background:#06c"),
		styled("color:#fff;background:#fff url(hero.jpg)"),
		styled("color:#fff;background:url(https://example.test/" + strings.Repeat("a", 300) + ");background-color:#fff"),
		styled("color:#fff;background-image:linear-gradient(red,blue)"),
		styled("color:#fff;background-color:rgba(0,0,0,.5)"),
		styled("color:#fff;text-shadow:0 0 2px #000"),
		styled("color:transparent;background:linear-gradient(red,blue);-webkit-background-clip:text"),
		styled("background:#000"),
		`<div style="font-size:0"><div style="display:inline-block;font-size:14px">TEXT</div></div>`,
		`<div style="font-size:0"><p style="font:bold 1rem/1.4 Arial">TEXT</p></div>`,
		`<div style="font-size:0"><p style="font-size:medium">TEXT</p></div>`,
		`<div style="font-size:0"><table><tr><td>TEXT</table></div>`,
		`<style>.column p{font-size:14px}</style><div class=column style="font-size:0"><p>TEXT</p></div>`,
		`<div style="visibility:hidden"><p style="visibility:visible">TEXT</p></div>`,
		`<table><tr><td style="max-width:0;overflow:hidden;text-overflow:ellipsis">TEXT</table>`,
		`<table><tr><td background="hero.jpg"><font color=white>TEXT</font></table>`,
		`<table><tr><td bgcolor="#0066cc"><a href="https://example.test" style="color:#fff">TEXT</a></table>`,
		`<body bgcolor=black text=white>TEXT`,
		`<font color=white><a href="https://example.test">TEXT</a></font>`,
		`<div color=white aria-hidden=true>TEXT</div>`,
		`<div hidden style="display:block">TEXT</div>`,
		`<style>@media (max-width:600px){.wide{display:none!important}}</style><div class=wide>TEXT</div>`,
		`<style>.phone{display:none}@media (max-width:600px){.phone{display:block}}</style><div class=phone>TEXT</div>`,
		`<style>@media (max-width:600px){.phone{display:block!important;max-height:none!important}}</style>` +
			`<div class=phone style="display:none;max-height:0;overflow:hidden">TEXT</div>`,
		`<style media=print>div{display:none}</style><div>TEXT</div>`,
		`<style>.menu .a{display:none}p.a{display:none}.a.b{display:none}.a::before{display:none}</style>` +
			`<div class=a>TEXT</div>`,
		`<style>#b{display:block}.a{display:none}</style><div class=a id=b>TEXT</div>`,
		`<style>.hero td{background:#000}</style><table class=hero><tr><td style="color:#fff">TEXT</table>`,
		`<!--[if mso]><table><tr><td><![endif]--><!--[if !mso]><!-->TEXT<!--<![endif]-->`,
		`<noscript>TEXT</noscript>`,
		`<img src=a width=600 height=1 style="height:auto" alt="TEXT">`,
		`<div style="font-size:0"><img src=a width="100%" alt="TEXT"></div>`,
	} {
		t.Run(source, func(t *testing.T) {
			text := FromHTML(source)
			assert.Contains(t, text.Markdown, "TEXT")
			assert.Zero(t, text.HiddenChars)
		})
	}
}

func TestASelectorCannotTakeForEver(t *testing.T) {
	selector := "q " + strings.Repeat("div ", 12)
	text := FromHTML("<style>" + selector + "{display:none}</style>" + strings.Repeat("<div>", 200) + "TEXT")
	assert.Equal(t, Text{Shortened: true}, text)
}
