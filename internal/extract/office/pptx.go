package office

import (
	"fmt"
	"slices"

	"mcp-mail/internal/extract/format"
)

func readPPTX(a *archive, main string, out *format.Output) error {
	links, number := a.relationships(main), 0
	authors := map[string]string{}
	for _, list := range [][2]string{{"commentAuthors", "cmAuthor"}, {"authors", "author"}} {
		for author := range a.tree(links.ofKind(list[0])).all(list[1]) {
			authors[author.get("id")] = author.get("name")
		}
	}
	for entry := range a.tree(main).child("sldIdLst").all("sldId") {
		if number++; out.Full() {
			break
		}
		part := links[entry.get("r:id")].target
		root, s := a.tree(part), drawing{a, a.relationships(part)}
		if root == nil {
			return errMissingPart
		}
		if isFalse(root.get("show")) {
			out.Hide(root.content())
			out.Remark("Slide %d is hidden, and left out.", number)
			continue
		}
		heading := fmt.Sprintf("Slide %d", number)
		if title := s.placeholderText(root, out, isTitle); title != "" {
			heading += ": " + title
		}
		out.Heading(2, heading)
		s.shapes(root, out)
		out.EndList()
		out.Field("Speaker notes", s.placeholderText(a.tree(s.links.ofKind("notesSlide")), out, isNote))
		for _, comments := range s.links.allOfKind("comments") {
			s.comments(a.tree(comments), authors, out)
		}
	}
	return nil
}

// comments reads the older kind, which has plain text, and the newer, which has paragraphs and replies.
func (s drawing) comments(list *node, authors map[string]string, out *format.Output) {
	for comment := range list.all("cm") {
		for _, entry := range append([]*node{comment}, slices.Collect(comment.all("reply"))...) {
			text := out.Flatten(func(inner *format.Output) { s.paragraphs(entry.child("txBody"), false, inner) })
			out.Field(format.ByAuthor("Comment", authors[entry.get("authorId")]), text+entry.child("text").content())
		}
	}
}

func placeholder(shape *node) *node { return shape.child("nvSpPr", "nvPr", "ph") }

func isTitle(shape *node) bool {
	kind := placeholder(shape).get("type")
	return kind == "title" || kind == "ctrTitle"
}

// isNote leaves out what a notes page repeats: the slide, its number, the header and the footer.
func isNote(shape *node) bool {
	return placeholder(shape) == nil || placeholder(shape).get("type") == "body"
}

func (s drawing) placeholderText(root *node, out *format.Output, wanted func(*node) bool) string {
	return out.Flatten(func(inner *format.Output) {
		for shape := range root.all("sp") {
			if wanted(shape) && !isHiddenShape(shape) {
				s.paragraphs(shape, false, inner)
			}
		}
	})
}
