package markdown

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcp-mail/internal/sanitize"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The converter's cost grows steeply with nesting, and it fuses the cells of
// layout tables. So it is given an outline: a shallow tree of only the elements
// that mean something in Markdown.

const (
	maxNesting         = 8 // of lists and quotes
	maxOutlineElements = 300_000

	// Attributes that are added to the tree. No sender can write a name with a space.
	whiteSpaceMark = "mark white-space"
	struckMark     = "mark struck"
	labelMark      = "mark label"
)

var (
	blockElements = setOf(
		atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Caption, atom.Center, atom.Dd, atom.Details,
		atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.H1,
		atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hr, atom.Li, atom.Main, atom.Nav, atom.Ol,
		atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Tr, atom.Ul,
	)
	headings   = setOf(atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6)
	containers = setOf(atom.Blockquote, atom.Ul, atom.Ol)
	spaced     = setOf(atom.Td, atom.Th, atom.Option, atom.Button, atom.Label)
	emphases   = map[atom.Atom]atom.Atom{
		atom.B: atom.B, atom.Strong: atom.B, atom.I: atom.I, atom.Em: atom.I,
		atom.Code: atom.Code,
	}

	safeTarget = regexp.MustCompile(`(?i)^(https?|mailto|tel|sms|ftps?|webcal|geo):|^[\w./?-][^:]*$`)
	emptyAlt   = regexp.MustCompile(`(?i)^(image|img|spacer|pixel|logo|icon|[^\pL\pN]*)$|\.(png|jpe?g|gif|webp|svg)$|` +
		`^(https?|cid|data):`)
	escapeTarget = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "[", "%5B", "]", "%5D",
		"|", "%7C")
	plainSpaces = strings.NewReplacer("\u00A0", " ", "\u2007", " ", "\u2800", " ")
)

// place is where in the outline content goes.
type place struct {
	parent  *html.Node
	nesting int
	oneLine bool // in a link, a heading or a data cell
	inCell  bool // of a data table, where a pipe would end it
	struck  bool
	lowered bool // in a subscript beside a number
	spacing whiteSpace
	marks   []atom.Atom // the open emphases and link
}

// outliner gathers adjacent text into one node, which the converter would do in quadratic time.
type outliner struct {
	text        strings.Builder
	owner       *html.Node
	elements    int
	endsInDigit bool
	// blocks holds the elements that have a block inside.
	blocks map[*html.Node]bool
}

// simplify returns the outline, and whether it stops short at maxOutlineElements.
func simplify(document *html.Node) (*html.Node, bool) {
	o := outliner{blocks: map[*html.Node]bool{}}
	o.findBlocks(document)
	root := &html.Node{Type: html.DocumentNode}
	o.children(document, place{parent: o.element(root, atom.Body)})
	o.flush()
	return root, o.full()
}

func (o *outliner) full() bool { return o.elements > maxOutlineElements }

func (o *outliner) findBlocks(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if o.findBlocks(child) {
			o.blocks[n] = true
		}
	}
	return o.blocks[n] || blockElements[n.DataAtom]
}

func (o *outliner) flush() {
	if o.text.Len() > 0 {
		text := hideBrackets.Replace(plainSpaces.Replace(o.text.String()))
		o.owner.AppendChild(&html.Node{Type: html.TextNode, Data: text})
		o.text.Reset()
	}
}

func (o *outliner) write(parent *html.Node, text string) {
	if o.owner != parent {
		o.flush()
	}
	o.owner = parent
	o.text.WriteString(text)
	if text != "" {
		o.endsInDigit = StartsWithDigit(text[len(text)-1:])
	}
}

func (o *outliner) element(parent *html.Node, tag atom.Atom, attributes ...html.Attribute) *html.Node {
	o.flush()
	o.elements++
	n := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String(), Attr: attributes}
	parent.AppendChild(n)
	return n
}

// separate ends a line (br) or a paragraph (p).
func (o *outliner) separate(at place, tag atom.Atom) {
	if at.oneLine {
		o.write(at.parent, " ")
		return
	}
	if o.owner == at.parent && strings.TrimSpace(o.text.String()) == "" && tag == atom.P {
		o.text.Reset()
	}
	if o.flush(); tag == atom.Br || at.parent.LastChild != nil && at.parent.LastChild.DataAtom != atom.P {
		o.element(at.parent, tag)
	}
}

func (o *outliner) children(n *html.Node, at place) {
	at.spacing = cmp.Or(whiteSpaces[valueOf(n, whiteSpaceMark)], at.spacing)
	_, at.struck = attribute(n, struckMark)
	for child := range n.ChildNodes() {
		o.add(child, at)
	}
}

func (o *outliner) add(n *html.Node, at place) {
	tag := n.DataAtom
	isInline := !o.blocks[n] && !blockElements[tag]
	isWithin := func(mark atom.Atom) bool { return slices.Contains(at.marks, mark) }
	switch mark := emphases[tag]; {
	case o.full():
	case at.struck && isInline && !isWithin(atom.Del) && !isWithin(atom.Code):
		o.addStruck(n, at)
	case n.Type == html.TextNode && at.lowered:
		o.addText(Subscript(n.Data), at)
	case n.Type == html.TextNode:
		o.addText(n.Data, at)
	case tag == atom.Br:
		o.separate(at, atom.Br)
	case tag == atom.Img:
		if alt := sanitize.Line(valueOf(n, "alt")); !emptyAlt.MatchString(alt) {
			o.addText(" "+alt+" ", at)
		}
	case tag == atom.Sup && StartsWithDigit(firstText(n)):
		o.write(at.parent, "^") // or 19 and 99 cents would read as 1999
		o.children(n, at)
	case tag == atom.Sub && !at.lowered && (o.endsInDigit || StartsWithDigit(firstText(n.NextSibling))):
		at.lowered = true
		o.children(n, at)
	case tag == atom.A && !isWithin(atom.A):
		o.addLink(n, at)
	case tag == atom.Code && keepsItsLines(n): // backticks would join them
		o.children(n, at)
	case mark != 0 && !o.blocks[n] && !isWithin(mark) && !isWithin(atom.Code):
		at.parent, at.marks = o.element(at.parent, mark), append(slices.Clip(at.marks), mark)
		o.children(n, at)
	case spaced[tag] || at.oneLine && blockElements[tag]:
		o.write(at.parent, " ")
		o.children(n, at)
		o.write(at.parent, " ")
	case blockElements[tag]:
		o.addBlock(n, at)
	default:
		o.children(n, at)
	}
}

func keepsItsLines(code *html.Node) bool {
	return code.Parent.DataAtom == atom.Pre || whiteSpaces[valueOf(code, whiteSpaceMark)] == keepsAll
}

// firstText returns the text that a node begins with.
func firstText(n *html.Node) string {
	for n != nil && n.Type != html.TextNode {
		n = n.FirstChild
	}
	if n == nil {
		return ""
	}
	return n.Data
}

// addStruck continues the run of struck text before it, if there is one. Markdown cannot strike out a block.
func (o *outliner) addStruck(n *html.Node, at place) {
	run := at.parent.LastChild
	if run == nil || run.DataAtom != atom.Del || o.owner == at.parent && o.text.Len() > 0 {
		if n.Type == html.TextNode && strings.TrimSpace(n.Data) == "" {
			o.addText(n.Data, at)
			return
		}
		run = o.element(at.parent, atom.Del)
	}
	at.parent, at.marks = run, append(slices.Clip(at.marks), atom.Del)
	o.add(n, at)
}

func (o *outliner) addText(text string, at place) {
	if at.inCell {
		text = strings.ReplaceAll(text, "|", `\|`)
	}
	if at.spacing == keepsAll && !at.oneLine {
		text = hideSpaces(text, len(at.marks) > 0)
	}
	for at.spacing >= keepsLines && strings.Contains(text, "\n") {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		o.write(at.parent, line)
		if o.separate(at, atom.Br); o.full() {
			return
		}
	}
	o.write(at.parent, text)
}

func (o *outliner) addBlock(n *html.Node, at place) {
	switch tag := n.DataAtom; {
	case tag == atom.Hr:
		o.element(at.parent, atom.Hr)
	case tag == atom.Table && isDataTable(n):
		o.addTable(n, at)
	case headings[tag]:
		at.parent, at.oneLine = o.element(at.parent, tag), true
		o.children(n, at)
	case containers[tag] && at.nesting < maxNesting:
		if tag == atom.Ol && labelItems(n) {
			tag = atom.Ul
		}
		start := html.Attribute{Key: "start", Val: strconv.Itoa(numberIn(n, "start", maxListNumber))}
		at.parent = o.element(at.parent, tag, start)
		at.nesting++
		o.children(n, at)
	case tag == atom.Li && (at.parent.DataAtom == atom.Ul || at.parent.DataAtom == atom.Ol):
		at.parent = o.element(at.parent, tag, html.Attribute{Key: labelMark, Val: valueOf(n, labelMark)})
		o.children(n, at)
	default:
		o.addParagraph(n, at)
	}
}

func (o *outliner) addParagraph(n *html.Node, at place) {
	o.separate(at, atom.P)
	o.children(n, at)
	o.separate(at, atom.P)
}

func (o *outliner) addLink(n *html.Node, at place) {
	target := escapeTarget.Replace(sanitize.Line(valueOf(n, "href")))
	at.marks = append(slices.Clip(at.marks), atom.A)
	label := strings.TrimSpace(textOf(n))
	switch {
	case !safeTarget.MatchString(target), label == strings.TrimPrefix(target, "mailto:"):
		o.children(n, at)
	case label == "" && !hasImage(n): // nothing to see or click
		o.children(n, at)
	case o.blocks[n] && len(label) > 200: // a whole card is the link
		o.children(n, at)
		o.write(at.parent, " <"+target+"> ")
	default:
		link := at
		link.parent, link.oneLine = o.element(at.parent, atom.A, html.Attribute{Key: "href", Val: target}), true
		o.children(n, link)
		if o.flush(); strings.TrimSpace(textOf(link.parent)) == "" {
			at.parent.RemoveChild(link.parent)
			o.write(o.element(at.parent, atom.Span), " <"+target+"> ") // the span keeps text nodes apart
		}
	}
}

func hasImage(n *html.Node) bool {
	for descendant := range n.Descendants() {
		if descendant.DataAtom == atom.Img || descendant.DataAtom == atom.Svg {
			return true
		}
	}
	return false
}

// numberIn reads an attribute that counts from one.
func numberIn(n *html.Node, name string, most int) int {
	number, _ := strconv.Atoi(valueOf(n, name)) // anything else is one
	return min(max(number, 1), most)
}
