package markdown

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// In pixels.
const (
	defaultFontSize = 16
	smallestLegible = 2
)

var (
	notShown       = setOf(atom.Template, atom.Iframe, atom.Noembed, atom.Noframes, atom.Datalist, atom.Desc)
	struckElements = setOf(atom.S, atom.Del, atom.Strike)
	takesBgcolor   = []atom.Atom{atom.Body, atom.Table, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th}

	fontShorthandSize = regexp.MustCompile(`(?:^|\s)([\d.]+[a-z%]+|0)(?:[/\s]|$)`)
)

// look is what an element's text inherits.
type look struct {
	gone       bool // nothing inside can show
	invisible  bool
	struck     bool
	font       string
	fontSize   float64
	ink, paper colour
}

func (l look) hidesText() bool {
	return l.gone || l.invisible || l.fontSize < smallestLegible || l.ink.vanishesOn(l.paper)
}

// within returns the look inside an element.
func (l look) within(n *html.Node, s style) look {
	_, hasHiddenAttribute := attribute(n, "hidden")
	isMarkedHidden := hasHiddenAttribute && s["display"] == ""
	l.gone = l.gone || notShown[n.DataAtom] || isMarkedHidden || s.removesBox(isCell(n))

	decoration := cmp.Or(s["text-decoration-line"], s["text-decoration"])
	l.struck = l.struck || struckElements[n.DataAtom] || strings.Contains(decoration, "line-through")
	if visibility := s["visibility"]; visibility != "" && visibility != "inherit" {
		l.invisible = visibility == "hidden" || visibility == "collapse"
	}
	l.font = cmp.Or(s["font-family"], valueOn(n, "face", atom.Font), l.font)
	l.fontSize = fontSizeOf(n, s, l.fontSize)
	l.ink = inkOf(n, s, l.ink)
	l.paper = paperOf(n, s, l.paper)
	return l
}

// valueOn returns one of HTML's old attributes for looks, which work on some elements only.
func valueOn(n *html.Node, name string, elements ...atom.Atom) string {
	if !slices.Contains(elements, n.DataAtom) {
		return ""
	}
	return valueOf(n, name)
}

func fontSizeOf(n *html.Node, s style, inherited float64) float64 {
	size := s["font-size"]
	if size == "" && s["font"] != "" {
		size = inDoubt
		if match := fontShorthandSize.FindStringSubmatch(s["font"]); match != nil {
			size = match[1]
		}
	}
	// A table starts from the default size in the quirks mode that mail is shown in.
	startsAnew := n.DataAtom == atom.Table || valueOn(n, "size", atom.Font) != ""
	switch {
	case size == "" && startsAnew:
		return defaultFontSize
	case size == "", size == "inherit":
		return inherited
	}
	if own := pixels(size, inherited, inherited); !math.IsNaN(own) {
		return own
	}
	return defaultFontSize
}

func inkOf(n *html.Node, s style, inherited colour) colour {
	if cmp.Or(s["background-clip"], s["-webkit-background-clip"]) == "text" { // the background paints the letters
		return colour{}
	}
	ink := cmp.Or(s["color"], valueOn(n, "color", atom.Font), valueOn(n, "text", atom.Body))
	isLink := valueOn(n, "href", atom.A) != "" // it has the mail program's colour, unless it names one
	if ink == "inherit" || ink == "" && !isLink {
		return inherited
	}
	return parseColour(ink)
}

func paperOf(n *html.Node, s style, inherited colour) colour {
	if mayLieOnAPicture(n, s) {
		return colour{}
	}
	paper := cmp.Or(s["background-color"], s["background"], valueOn(n, "bgcolor", takesBgcolor...))
	if slices.Contains([]string{"", "none", "inherit", "initial", "unset"}, paper) {
		return inherited
	}
	own := parseColour(paper)
	if isTransparent := own.known && own.A == 0; isTransparent {
		return inherited
	}
	own.known = own.known && own.A == 255
	return own
}

// mayLieOnAPicture reports whether something else than a plain colour may be behind an element's text.
func mayLieOnAPicture(n *html.Node, s style) bool {
	isSet := func(property string) bool { return cmp.Or(s[property], "none") != "none" }
	background := s["background"]
	hasImage := strings.Contains(background, "url(") || strings.Contains(background, "gradient") ||
		isSet("background-image") || valueOf(n, "background") != ""
	isOutlookShape := strings.HasPrefix(n.Data, "v:")
	return hasImage || background == inDoubt || isSet("text-shadow") || s["position"] == "absolute" || isOutlookShape
}
