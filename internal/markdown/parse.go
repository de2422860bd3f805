package markdown

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Limits on HTML, far above real mail. docs/limits.md lists them.
const (
	maxHTMLBytes   = 4 << 20
	maxHTMLTags    = 200_000
	maxHTMLDepth   = 512 // deeper elements become siblings, as in a browser
	maxCopiedBytes = 64 << 20
)

// parse returns the tree of as much of a document as the limits allow, and whether that is less than all.
func parse(source string) (document *html.Node, cut bool) {
	source, cut = withinLimits(source)
	source = closeEmptyElements(source)
	if !copiesTooMuch(source) {
		document, err := html.ParseWithOptions(strings.NewReader(source), html.ParseOptionEnableScripting(false))
		if err == nil {
			return document, cut
		}
	}
	return parseUnclosed(source), cut
}

func withinLimits(source string) (string, bool) {
	end, tags := min(len(source), maxHTMLBytes), 0
	for i := range end {
		if source[i] == '<' {
			if tags++; tags > maxHTMLTags {
				return source[:i], true
			}
		}
	}
	return source[:end], end < len(source)
}

// rawTextElements take in all up to their end tag. Each comes with the pattern of its tags.
var rawTextElements = func() map[string]*regexp.Regexp {
	tags := map[string]*regexp.Regexp{}
	for name := range strings.FieldsSeq("title style script textarea iframe noembed noframes xmp template") {
		tags[name] = regexp.MustCompile(`<(/?)(?i:` + name + `)[\s/>]`)
	}
	return tags
}()

// closeEmptyElements gives XHTML's <title/> the end tag that HTML needs. Where
// one follows anyway, the text before it stays as hidden as it is in a browser.
func closeEmptyElements(source string) string {
	var out strings.Builder
	copied, at := 0, 0
	for tokens := html.NewTokenizer(strings.NewReader(source)); tokens.Next() != html.ErrorToken; {
		at += len(tokens.Raw())
		token := tokens.Token()
		if token.DataAtom == atom.Noscript { // as for the parser, with scripting off
			tokens.NextIsNotRawText()
		}
		if token.Type != html.SelfClosingTagToken || rawTextElements[token.Data] == nil {
			continue
		}
		if next := rawTextElements[token.Data].FindStringSubmatch(source[at:]); next == nil || next[1] == "" {
			tokens.NextIsNotRawText()
			out.WriteString(source[copied:at] + "</" + token.Data + ">")
			copied = at
		}
	}
	return out.String() + source[copied:]
}

// copiedElements are those whose attributes the parser copies while they are
// open: into each later paragraph, or for html and body into the first one.
var copiedElements = setOf(
	atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike,
	atom.Strong, atom.Tt, atom.U, atom.Html, atom.Body,
)

// copiesTooMuch estimates from above what the parser would copy, which is quadratic in unclosed tags.
func copiesTooMuch(source string) bool {
	const nodeBytes = 128
	open, openBytes, copied := map[atom.Atom][]int{}, 0, 0
	tokens := html.NewTokenizer(strings.NewReader(source))
	for copied <= maxCopiedBytes && tokens.Next() != html.ErrorToken {
		size := len(tokens.Raw()) + nodeBytes
		token := tokens.Token()
		tag := token.DataAtom
		switch sizes := open[tag]; {
		case !copiedElements[tag]:
			copied += openBytes
		case token.Type != html.EndTagToken && (tag == atom.Html || tag == atom.Body):
			open[tag] = []int{size + append(sizes, 0)[0]}
			copied += open[tag][0]
		case token.Type != html.EndTagToken:
			open[tag], openBytes = append(sizes, size), openBytes+size
		case len(sizes) > 0 && tag != atom.Html && tag != atom.Body:
			open[tag], openBytes = sizes[:len(sizes)-1], openBytes-sizes[len(sizes)-1]
		}
	}
	return copied > maxCopiedBytes
}

var (
	endedByNext  = setOf(atom.P, atom.Li, atom.Td, atom.Th, atom.Tr)
	voidElements = setOf(
		atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta,
		atom.Source, atom.Track, atom.Wbr,
	)
)

// parseUnclosed builds a tree for a document that the HTML parser refuses (over
// 512 open elements) or would blow up.
func parseUnclosed(source string) *html.Node {
	open := []*html.Node{{Type: html.DocumentNode}}
	for tokens := html.NewTokenizer(strings.NewReader(source)); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); token.Type {
		case html.TextToken:
			open[len(open)-1].AppendChild(&html.Node{Type: html.TextNode, Data: token.Data})
		case html.StartTagToken, html.SelfClosingTagToken:
			open = open[:min(len(open), maxHTMLDepth)]
			if last := open[len(open)-1]; last.DataAtom == token.DataAtom && endedByNext[last.DataAtom] {
				open = open[:len(open)-1]
			}
			element := &html.Node{Type: html.ElementNode, Data: token.Data, DataAtom: token.DataAtom, Attr: token.Attr}
			open[len(open)-1].AppendChild(element)
			if !voidElements[token.DataAtom] && token.DataAtom != atom.Head { // an unclosed head would hide all
				open = append(open, element)
			}
		case html.EndTagToken:
			for i := len(open) - 1; i > 0; i-- {
				if open[i].Data == token.Data {
					open = open[:i]
					break
				}
			}
		}
	}
	return open[0]
}
