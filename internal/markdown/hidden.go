package markdown

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"mcp-mail/internal/sanitize"
)

// Text is removed only where it is certainly hidden. In doubt it stays. look.go and box.go say what hides it.

var notText = setOf(atom.Head, atom.Style, atom.Script, atom.Title)

// pruneHidden removes what a person would not see, and returns how many characters that was. Past maxStyleSteps it
// cannot tell, and cuts the document short.
func pruneHidden(document *html.Node) (hidden int, cut bool) {
	p := pruner{styles: stylesOf(document)}
	hidden = p.prune(document, look{fontSize: defaultFontSize, paper: white})
	return hidden, p.isCut
}

type pruner struct {
	styles map[*html.Node]style
	isCut  bool
}

func (p *pruner) prune(parent *html.Node, inherited look) (hidden int) {
	for _, n := range slices.Collect(parent.ChildNodes()) {
		if _, hasStyle := p.styles[n]; n.Type == html.ElementNode && !hasStyle {
			p.isCut = true
		}
		switch {
		case p.isCut:
			parent.RemoveChild(n)
		case n.Type == html.TextNode:
			hidden += pruneText(n, inherited)
		case n.Type == html.CommentNode:
			hidden += commentLength(n.Data)
			parent.RemoveChild(n)
		case n.Type != html.ElementNode || notText[n.DataAtom]:
			parent.RemoveChild(n)
		default:
			hidden += p.pruneElement(n, inherited)
		}
	}
	return hidden
}

func pruneText(n *html.Node, inherited look) (hidden int) {
	if !inherited.hidesText() {
		n.Data, hidden = sanitize.Visible(InFont(n.Data, inherited.font))
		return hidden
	}
	hidden = visibleLength(n.Data)
	if hidden > 0 { // white space stays, to part the words around it
		n.Data = ""
	}
	return hidden
}

// commentLength does not count markup for Outlook, which is no text.
func commentLength(comment string) int {
	if strings.HasPrefix(comment, "[if") || strings.Contains(comment, "[endif]") {
		return 0
	}
	return visibleLength(comment)
}

func (p *pruner) pruneElement(n *html.Node, inherited look) (hidden int) {
	s := p.styles[n]
	own := inherited.within(n, s)
	if n.DataAtom == atom.Img && isUnseenImage(n, s, own) {
		hidden += visibleLength(valueOf(n, "alt"))
		own.gone = true
	}
	hiddenInside := p.prune(n, own)
	if n.DataAtom == atom.A && hiddenInside > 0 && own.hidesText() {
		n.Attr = nil // or its target would stand in for the hidden text
	}
	if own.gone {
		n.Parent.RemoveChild(n)
	} else {
		keepLayout(n, s, own)
	}
	return hidden + hiddenInside
}

func isUnseenImage(image *html.Node, s style, own look) bool {
	showsOnlyItsText := valueOf(image, "src") == ""
	return own.gone || own.invisible || isPixel(image, s) || showsOnlyItsText && own.hidesText()
}

func isPixel(image *html.Node, s style) bool {
	side := func(name string) float64 {
		// A rule for phones that stretches all images does not make it a picture.
		if s[name] == "" || s[name] == inDoubt {
			return pixels(valueOf(image, name), defaultFontSize, pageWidth)
		}
		return s.pixels(name)
	}
	return side("width") <= 2 || side("height") <= 2
}

// keepLayout writes into the tree the styles without which words would fuse, or mean something else.
func keepLayout(n *html.Node, s style, own look) {
	if value := s["white-space"]; whiteSpaces[value] != 0 {
		n.Attr = append(n.Attr, html.Attribute{Key: whiteSpaceMark, Val: value})
	} else if n.DataAtom == atom.Pre { // mail programs wrap prose in it, so it is no code block
		n.Attr = append(n.Attr, html.Attribute{Key: whiteSpaceMark, Val: "pre"})
	}
	if own.struck {
		n.Attr = append(n.Attr, html.Attribute{Key: struckMark})
	}
	display := s["display"]
	isShownAsBlock := display == "block" || display == "flex" || strings.HasPrefix(display, "table")
	if isShownAsBlock && !blockElements[n.DataAtom] && !isCell(n) {
		n.Parent.InsertBefore(&html.Node{Type: html.TextNode, Data: " "}, n)
		n.Parent.InsertBefore(&html.Node{Type: html.TextNode, Data: " "}, n.NextSibling)
	}
}

func visibleLength(text string) int {
	return utf8.RuneCountInString(strings.Join(strings.Fields(text), " "))
}
