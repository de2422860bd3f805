package office

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/markdown"
)

// openDocument reads a text, spreadsheet or presentation as it looks with all changes accepted.
type openDocument struct {
	archive    *archive
	styles     map[string]*node // by family and name
	counts     map[string]int   // by list style, the last number at the top level
	slides     int
	cellStrike string // the line through the text of the cell that is being read
}

func readOpenDocument(a *archive, main string, out *format.Output) error {
	if a.tree("META-INF/manifest.xml").first("encryption-data") != nil {
		return format.Protected("an OpenDocument file")
	}
	d := &openDocument{archive: a, styles: map[string]*node{}, counts: map[string]int{}}
	shared := a.tree("styles.xml")
	d.addStyles(shared)
	for n := range a.elements(main, "automatic-styles", "text", "presentation", "drawing") {
		switch n.name {
		case "automatic-styles":
			d.addStyles(n)
		case "spreadsheet":
			d.readSheets(a, main, out)
			return nil
		case "presentation", "drawing":
			d.blocks(n, out)
		case "text":
			d.blocks(n, out)
			for _, kind := range []string{"header", "footer"} {
				out.Field("Page "+kind, d.flat(shared.first("master-styles").first(kind), out))
			}
		}
	}
	return nil
}

func (d *openDocument) addStyles(root *node) {
	for _, kind := range []string{"style", "list-style"} {
		for style := range root.all(kind) {
			d.styles[cmp.Or(style.get("family"), "list")+" "+style.get("name")] = style
		}
	}
}

// property returns a setting of an element's style, or of one that it inherits from.
func (d *openDocument) property(n *node, family, group, name string) string {
	style := d.styles[family+" "+n.get("style-name")]
	for range 16 { // styles may form a ring
		if value := style.child(group).get(name); value != "" || style == nil {
			return value
		}
		style = d.styles[family+" "+style.get("parent-style-name")]
	}
	return ""
}

// strikeOf returns "none", the kind of line through an element's text, or "" if its style does not say.
func (d *openDocument) strikeOf(n *node, family string) string {
	const group = "text-properties"
	style := d.property(n, family, group, "text-line-through-style")
	return cmp.Or(style, d.property(n, family, group, "text-line-through-type"))
}

func (d *openDocument) isHidden(n *node) bool {
	switch n.name {
	case "p", "h":
		isUndisplayed := d.property(n, "paragraph", "text-properties", "display") == "none"
		return isUndisplayed || isTrue(n.child("hidden-paragraph").get("is-hidden"))
	case "span":
		return d.property(n, "text", "text-properties", "display") == "none"
	case "page":
		return d.property(n, "drawing-page", "drawing-page-properties", "visibility") == "hidden"
	case "table":
		return isFalse(d.property(n, "table", "table-properties", "display"))
	case "table-row", "table-column":
		return n.get("visibility") == "collapse"
	}
	return n.get("display") == "none" && n.name == "section" || isTrue(n.get("is-hidden"))
}

// isTitle goes by the built-in style, which has this name in every language.
func (d *openDocument) isTitle(p *node) bool {
	style := p.get("style-name")
	return style == "Title" || d.styles["paragraph "+style].get("parent-style-name") == "Title"
}

func (d *openDocument) flat(n *node, out *format.Output) string {
	return out.Flatten(func(inner *format.Output) { d.blocks(n, inner) })
}

func (d *openDocument) blocks(parent *node, out *format.Output) {
	if parent != nil {
		for _, n := range parent.children {
			d.block(n, out)
		}
	}
}

func (d *openDocument) block(n *node, out *format.Output) {
	if n.name == "page" {
		d.slides++
	}
	var frames []*node
	switch {
	case d.isHidden(n):
		out.Hide(n.content())
		if n.name == "page" {
			out.Remark("Slide %d is hidden, and left out.", d.slides)
		}
	case n.name == "deletion":
		for p := range n.all("p") {
			out.Hide(p.content())
		}
	case n.name == "change-info", strings.HasSuffix(n.name, "-source"):
	case n.name == "h", n.name == "p" && d.isTitle(n):
		out.Heading(n.number("outline-level", 1), d.inline(n, &frames, out))
	case n.name == "p":
		out.Paragraph(d.inline(n, &frames, out))
	case n.name == "list":
		d.list(n, "", nil, out)
	case n.name == "table":
		rows := odfTable{Table: format.Table{Out: out}}
		for row := range n.all("table-row") {
			d.addRow(&rows, row)
		}
		rows.end()
	case n.name == "page":
		out.Heading(2, fmt.Sprintf("Slide %d", d.slides))
		d.blocks(n, out)
	case n.name == "notes":
		out.Field("Speaker notes", d.flat(n, out))
	case n.name == "annotation":
		out.Paragraph(d.aside("comment", n, out))
	case n.name == "frame" && n.child("object") != nil:
		d.object(n, out)
	case n.name == "frame" && n.child("object-ole") != nil:
		out.Paragraph(format.EmbeddedObject)
	case n.name == "frame" && n.child("image") != nil && n.child("table") == nil:
		out.Paragraph(format.Picture(cmp.Or(n.child("desc").content(), n.child("title").content())))
	default:
		d.blocks(n, out)
	}
	for _, frame := range frames {
		d.block(frame, out)
	}
}

// objectIn returns the content of the object in a frame, or nil.
func (d *openDocument) objectIn(frame *node) *node {
	if frame.child("object") == nil {
		return nil
	}
	return d.archive.tree(path.Join(frame.child("object").get("href"), "content.xml"))
}

// formulaOf returns the source of an object that is a formula, or "".
func formulaOf(object *node) string {
	if object == nil || object.name != "math" {
		return ""
	}
	return object.first("annotation").content()
}

// object reads a formula by its source, and a chart by its titles and its table of data.
func (d *openDocument) object(frame *node, out *format.Output) {
	object := d.objectIn(frame)
	formula, chart := formulaOf(object), object.child("body", "chart")
	switch {
	case formula != "":
		out.Paragraph(formula)
	case chart != nil && chart.first("object") == nil:
		out.Remark("chart")
		d.blocks(chart, out)
	default:
		out.Paragraph(format.EmbeddedObject)
	}
}

func (d *openDocument) aside(kind string, n *node, out *format.Output) string {
	return "[" + kind + ": " + d.flat(n, out) + "]"
}

var lineBreaksAsSpaces = strings.NewReplacer("\n", " ")

// inline returns the text in n. Frames and shapes go to frames, to follow the paragraph.
func (d *openDocument) inline(n *node, frames *[]*node, out *format.Output) string {
	var text format.Runs
	family := map[bool]string{true: "text", false: "paragraph"}[n.name == "span"]
	struck := cmp.Or(d.strikeOf(n, family), d.cellStrike, "none") != "none"
	font := strings.TrimRight(d.property(n, family, "text-properties", "font-name"), "0123456789") // as in Symbol1
	// This is "super", "sub" or a signed percentage.
	position := d.property(n, family, "text-properties", "text-position")
	lowered := strings.HasPrefix(position, "sub") || strings.HasPrefix(position, "-")
	raised := strings.HasPrefix(position, "super") || strings.IndexAny(position, "123456789") == 0
	for _, child := range n.children {
		if d.isHidden(child) {
			out.Hide(child.content())
			continue
		}
		switch child.name {
		case "":
			look := format.Look{Struck: struck, Raised: raised, Lowered: lowered}
			text.Add(markdown.InFont(lineBreaksAsSpaces.Replace(child.text), font), look)
		case "s":
			text.WriteString(" ")
		case "tab":
			text.WriteString("\t")
		case "line-break":
			text.WriteString("\n")
		case "a":
			text.WriteString(format.Link(d.inline(child, frames, out), child.get("href")))
		case "fieldmark":
			text.WriteString(answerOf(child))
		case "note":
			text.WriteString(d.aside("footnote", child, out))
		case "annotation":
			text.WriteString(d.aside("comment", child, out))
		case "frame", "custom-shape", "g", "rect":
			const mostInSentence = 1000
			formula := formulaOf(d.objectIn(child))
			if formula != "" && len(formula) <= mostInSentence {
				text.WriteString(formula)
			} else {
				*frames = append(*frames, child)
			}
		default:
			text.Add(d.inline(child, frames, out), format.Look{})
		}
	}
	return text.String()
}

// answerOf reads one of Word's form fields, as LibreOffice keeps it.
func answerOf(field *node) string {
	kind := field.get("type")
	form := format.FormField{IsList: strings.HasSuffix(kind, "FORMDROPDOWN")}
	if !form.IsList && !strings.HasSuffix(kind, "FORMCHECKBOX") {
		return ""
	}
	for param := range field.all("param") {
		switch name := param.get("name"); {
		case name == "Dropdown_ListEntry":
			form.Choices = append(form.Choices, param.get("value"))
		case name == "Dropdown_Selected":
			form.Result = param.number("value", 0)
		case name == "Checkbox_Checked" && isTrue(param.get("value")):
			form.Result = 1
		}
	}
	return form.Answer()
}
