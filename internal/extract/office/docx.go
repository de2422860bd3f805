package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/markdown"
)

// docx reads a Word document as it looks with all changes accepted.
type docx struct {
	archive *archive
	styles  map[string]*node
	lists   map[string]*format.List
	links   relationships // of the part being read
	cited   []citation
	counts  map[string]int // of citations, by kind

	fills       int // how many lie behind the text being read
	hasBackdrop func() bool
}

func readDOCX(a *archive, main string, out *format.Output) error {
	links := a.relationships(main)
	lists := readLists(a.tree(links.ofKind("numbering")))
	d := &docx{archive: a, styles: map[string]*node{}, lists: lists, links: links, counts: map[string]int{}}
	d.hasBackdrop = sync.OnceValue(func() bool { return hasBackdrop(a, main, links) })
	for style := range a.tree(links.ofKind("styles")).all("style") {
		d.styles[style.get("styleId")] = style
	}
	for block := range a.elements(main, "p", "tbl", "sectPr", "altChunk", "Fallback") {
		if out.Full() {
			return nil
		}
		d.block(block, out)
	}
	d.appendCited(a, links, out)
	return nil
}

func (d *docx) block(n *node, out *format.Output) {
	switch {
	case n == nil, n.name == "Fallback": // repeats the choice before it
	case n.name == "p":
		d.paragraph(n, out)
	case n.name == "tbl":
		d.within(d.isShaded(n), func() { d.table(n, out) })
	case n.name == "altChunk":
		d.embeddedText(n, out)
	case n.name == "chart", n.name == "relIds":
		drawing{d.archive, d.links}.graphic(n, out)
	case n.name == "headerReference", n.name == "footerReference":
		d.cite(n, n.get("r:id"))
	default:
		for _, child := range n.children {
			d.block(child, out)
		}
	}
}

// embeddedText reads a stretch of the document that is in another format, most often HTML.
func (d *docx) embeddedText(chunk *node, out *format.Output) {
	file, err := d.archive.file(d.links[chunk.get("r:id")].target)
	if err == nil {
		err = out.Budget.Spend(uint64(len(file.Data))) // many chunks may name one part
	}
	if err == nil {
		err = out.ReadPart(file, out)
	}
	if err != nil {
		out.Remark("Text in another format stands here, and could not be read.")
		out.Miss(format.PartlyDamaged)
	}
}

func (d *docx) table(n *node, out *format.Output) {
	rows := format.Table{Out: out}
	for row := range n.all("tr") {
		if row.child("trPr", "del") != nil {
			out.Hide(row.content())
			continue
		}
		cells := blanks(row.child("trPr", "gridBefore").number("val", 0))
		for cell := range row.all("tc") {
			d.within(isFilled(cell.child("tcPr", "shd")) || isFilled(row.child("tblPrEx", "shd")), func() {
				cells = append(cells, out.Flatten(func(inner *format.Output) { d.block(cell, inner) }))
			})
			cells = append(cells, blanks(cell.child("tcPr", "gridSpan").number("val", 1)-1)...)
		}
		rows.Add(cells)
	}
	rows.End()
}

func blanks(count int) []string { return make([]string, min(max(count, 0), format.MaxColumns)) }

// inherited returns a property of a style, or of one that it is based on.
func (d *docx) inherited(style string, path ...string) *node {
	for range 16 { // styles may form a ring
		if property := d.styles[style].child(path...); property != nil || d.styles[style] == nil {
			return property
		}
		style = d.styles[style].child("basedOn").get("val")
	}
	return nil
}

func (d *docx) paragraph(p *node, out *format.Output) {
	style := p.child("pPr", "pStyle").get("val")
	property := func(path ...string) *node { return cmp.Or(p.child(path...), d.inherited(style, path...)) }
	var boxes []*node
	var text string
	d.within(isFilled(property("pPr", "shd")), func() { text = d.inline(p, style, &boxes, out) })
	block := format.Block{
		Heading: d.headingLevel(style, property("pPr", "outlineLvl")),
		Depth:   property("pPr", "numPr", "ilvl").number("val", 0),
	}
	if p.child("pPr", "rPr", "del") == nil {
		block.Marker = d.lists[property("pPr", "numPr", "numId").get("val")].Next(block.Depth)
	}
	out.Block(block, text)
	for _, box := range append(boxes, p.child("pPr", "sectPr")) {
		d.within(true, func() { d.block(box, out) }) // a box has a fill of its own
	}
}

// headingLevel is 0 for body text. Built-in styles have English names in every language.
func (d *docx) headingLevel(style string, outline *node) int {
	name := strings.ToLower(d.styles[style].child("name").get("val"))
	if number, ok := strings.CutPrefix(name, "heading "); ok {
		if level, err := strconv.Atoi(number); err == nil {
			return level
		}
	}
	if name == "title" {
		return 1
	}
	const bodyText = 9
	return (outline.number("val", bodyText) + 1) % (bodyText + 1)
}

// inline returns the text in n. Text boxes, charts and SmartArt go to boxes, to follow the paragraph.
func (d *docx) inline(n *node, style string, boxes *[]*node, out *format.Output) string {
	var text format.Runs
	for _, child := range n.children {
		switch child.name {
		case "pPr", "rPr", "sdtPr", "instrText", "Fallback":
		case "t":
			text.WriteString(child.content())
		case "tab", "ptab":
			text.WriteString("\t")
		case "br", "cr":
			text.WriteString("\n")
		case "noBreakHyphen":
			text.WriteString("-")
		case "checkBox":
			var box format.FormField
			if isOn(cmp.Or(child.child("checked"), child.child("default"))) {
				box.Result = 1
			}
			text.WriteString(box.Answer())
		case "ddList":
			text.WriteString(choiceOf(child))
		case "sym":
			text.WriteString(symbolOf(child))
		case "oMath":
			text.WriteString(equation(child, func(n *node) bool { return d.isHidden(n, style) }, out))
		case "object", "contentPart":
			text.WriteString(format.EmbeddedObject)
		case "imagedata":
			text.WriteString(format.Picture(child.get("title")))
		case "txbxContent", "chart", "relIds":
			*boxes = append(*boxes, child)
		case "footnoteReference", "endnoteReference", "commentReference":
			text.WriteString("[" + d.cite(child, child.get("id")) + "]")
		case "hyperlink":
			text.WriteString(format.Link(d.inline(child, style, boxes, out), d.links[child.get("r:id")].target))
		default:
			if d.isHidden(child, style) {
				out.Hide(child.content())
				continue
			}
			if child.name == "drawing" && child.first("pic") != nil {
				text.WriteString(format.Picture(child.first("docPr").get("descr")))
			}
			struck := isOn(d.runProperty(child, style, "strike")) || isOn(d.runProperty(child, style, "dstrike"))
			var look format.Look
			content := d.inline(child, style, boxes, out)
			if child.child("t") != nil {
				look = lookOf(struck, d.runProperty(child, style, "vertAlign"))
				content = markdown.InFont(content, d.runProperty(child, style, "rFonts").get("ascii"))
			}
			text.Add(content, look)
		}
	}
	return text.String()
}

func choiceOf(list *node) string {
	form := format.FormField{IsList: true, Result: cmp.Or(list.child("result"), list.child("default")).number("val", 0)}
	for entry := range list.all("listEntry") {
		form.Choices = append(form.Choices, entry.get("val"))
	}
	return form.Answer()
}

func symbolOf(symbol *node) string {
	code, err := strconv.ParseUint(symbol.get("char"), 16, 16)
	if err != nil {
		return ""
	}
	return markdown.InFont(string(rune(code)), symbol.get("font"))
}

func (d *docx) isHidden(n *node, paragraphStyle string) bool {
	if n.name != "r" {
		return slices.Contains([]string{"del", "moveFrom"}, n.name)
	}
	return isOn(d.runProperty(n, paragraphStyle, "vanish")) || d.isUnseen(n, paragraphStyle)
}

func (d *docx) runProperty(run *node, paragraphStyle, name string) *node {
	runStyle := run.child("rPr", "rStyle").get("val")
	return cmp.Or(run.child("rPr", name), d.inherited(runStyle, "rPr", name), d.inherited(paragraphStyle, "rPr", name))
}

// isOn reads a switch, which is on by being there.
func isOn(property *node) bool { return property != nil && !isFalse(property.get("val")) }
