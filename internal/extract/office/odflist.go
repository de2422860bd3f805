package office

import (
	"cmp"
	"slices"
	"strings"

	"mcp-mail/internal/extract/format"
)

// list writes a list of an OpenDocument file. outer are the numerals of the items that it is nested in.
func (d *openDocument) list(n *node, style string, outer []string, out *format.Output) {
	style = cmp.Or(n.get("style-name"), style)
	depth := len(outer)
	level := d.numberedLevel(style, depth)
	number := level.number("start-value", 1) - 1
	if depth == 0 && (isTrue(n.get("continue-numbering")) || n.get("continue-list") != "") {
		number = d.counts[style]
	}
	numerals := func() []string { return append(slices.Clip(outer), format.Numeral(number, level.get("num-format"))) }
	for _, item := range n.children {
		isMarked := false
		for _, child := range item.children {
			switch {
			case child.name == "list":
				d.list(child, style, numerals(), out)
			case child.name == "p" && !isMarked:
				number, isMarked = item.number("start-value", number+1), true
				text := out.Flatten(func(inner *format.Output) { d.block(child, inner) })
				out.Item(depth, markerOf(level, numerals()), text)
			default:
				d.block(child, out)
			}
		}
	}
	if depth == 0 {
		d.counts[style] = number
	}
}

// numberedLevel returns nil where a style has bullets.
func (d *openDocument) numberedLevel(style string, depth int) *node {
	for level := range d.styles["list "+style].all("list-level-style-number") {
		if level.number("level", 0) == depth+1 && level.get("num-format") != "" {
			return level
		}
	}
	return nil
}

// markerOf shows as many of the numerals as the level asks for, as in clause 7.1.
func markerOf(level *node, numerals []string) string {
	if level == nil {
		return "-"
	}
	shown := min(max(level.number("display-levels", 1), 1), len(numerals))
	suffix := level.get("num-suffix")
	if shown == 1 {
		suffix = cmp.Or(suffix, ".")
	}
	return level.get("num-prefix") + strings.Join(numerals[len(numerals)-shown:], ".") + suffix
}
