package office

import (
	"cmp"
	"fmt"

	"mcp-mail/internal/extract/format"
)

// drawing reads the shapes on a slide or a sheet, in the order that Office reads them aloud.
type drawing struct {
	archive *archive
	links   relationships
}

func isHiddenShape(n *node) bool {
	for _, child := range n.children {
		if isTrue(child.child("cNvPr").get("hidden")) {
			return true
		}
	}
	return false
}

func (s drawing) shapes(parent *node, out *format.Output) {
	for _, n := range parent.children {
		switch {
		case isHiddenShape(n):
			out.Hide(n.content())
		case n.name == "AlternateContent" && n.first("contentPart") != nil:
			out.Remark("handwriting, not read")
		case n.name == "Fallback", isTitle(n), placeholder(n).get("type") == "sldNum":
		case n.name == "sp":
			kind := placeholder(n).get("type")
			s.paragraphs(n, placeholder(n) != nil && (kind == "" || kind == "body" || kind == "obj"), out)
		case n.name == "pic":
			out.Paragraph(format.Picture(n.first("cNvPr").get("descr")))
		case n.name == "chart", n.name == "relIds":
			s.graphic(n, out)
		case n.name == "oleObj":
			out.Paragraph(format.EmbeddedObject)
		case n.name == "tbl":
			s.table(n, out)
		default:
			s.shapes(n, out)
		}
	}
}

// graphic reads a chart or SmartArt, each of which has a part of its own.
func (s drawing) graphic(reference *node, out *format.Output) {
	root := s.archive.tree(s.links[cmp.Or(reference.get("r:id"), reference.get("r:dm"))].target)
	switch {
	case root == nil:
		out.Remark("A chart or diagram stands here, whose data the file lacks.")
	case reference.name == "chart":
		s.chart(root, out)
	default:
		s.paragraphs(root, true, out)
	}
}

func (s drawing) table(n *node, out *format.Output) {
	rows := format.Table{Out: out}
	for row := range n.all("tr") {
		var cells []string
		for cell := range row.all("tc") {
			if isTrue(cell.get("hMerge")) || isTrue(cell.get("vMerge")) { // its neighbour covers it
				out.Hide(cell.content())
				cells = append(cells, "")
				continue
			}
			cells = append(cells, out.Flatten(func(inner *format.Output) { s.paragraphs(cell, false, inner) }))
		}
		rows.Add(cells)
	}
	rows.End()
}

// paragraphs adds a shape's text. bulleted is what its layout gives a paragraph that says nothing itself.
func (s drawing) paragraphs(shape *node, bulleted bool, out *format.Output) {
	var counts [format.ListLevels]int
	for p := range shape.all("p") {
		var text format.Runs
		for _, run := range p.children {
			if run.name == "br" {
				text.WriteString("\n")
			}
			if math := run.first("oMath"); math != nil {
				text.WriteString(equation(math, func(*node) bool { return false }, out))
			}
			style := run.child("rPr")
			struck := cmp.Or(style.get("strike"), "noStrike") != "noStrike"
			baseline := style.number("baseline", 0)
			target := s.links[style.child("hlinkClick").get("r:id")].target
			look := format.Look{Struck: struck, Raised: baseline > 0, Lowered: baseline < 0}
			text.Add(format.Link(run.child("t").content(), target), look)
		}
		properties := p.child("pPr")
		depth := min(max(properties.number("lvl", 0), 0), format.ListLevels-1)
		clear(counts[depth+1:])
		switch numbered := properties.child("buAutoNum"); {
		case numbered != nil:
			out.Item(depth, fmt.Sprintf("%d.", numbered.number("startAt", 1)+counts[depth]), text.String())
			counts[depth]++
		case properties.child("buChar") != nil, bulleted && properties.child("buNone") == nil:
			out.Item(depth, "-", text.String())
		default:
			out.Paragraph(text.String())
		}
	}
}
