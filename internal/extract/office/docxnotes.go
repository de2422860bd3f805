package office

import (
	"strconv"
	"strings"

	"mcp-mail/internal/extract/format"
)

// citation is a reference from the text to a footnote, endnote, comment, header or footer.
type citation struct{ kind, id, label string }

// cite records a reference, and returns its label.
func (d *docx) cite(reference *node, id string) string {
	kind := strings.TrimSuffix(reference.name, "Reference")
	d.counts[kind]++
	label := kind + " " + strconv.Itoa(d.counts[kind])
	d.cited = append(d.cited, citation{kind, id, label})
	return label
}

func (d *docx) appendCited(a *archive, links relationships, out *format.Output) {
	type note struct {
		content *node
		links   relationships
	}
	notes := map[string]note{}
	for _, kind := range []string{"footnote", "endnote", "comment"} {
		part := links.ofKind(kind + "s")
		partLinks := a.relationships(part)
		for content := range a.tree(part).all(kind) {
			notes[kind+content.get("id")] = note{content, partLinks}
		}
	}
	written := format.NewNotes(out)
	for _, cited := range d.cited {
		found, label := notes[cited.kind+cited.id], cited.label
		if cited.kind == "header" || cited.kind == "footer" {
			part := links[cited.id].target
			found, label = note{a.tree(part), a.relationships(part)}, "page "+cited.kind
		} else {
			label = format.ByAuthor(label, found.content.get("author"))
		}
		d.links = found.links
		written.Write(label, out.Flatten(func(inner *format.Output) { d.block(found.content, inner) }))
	}
}
