package office

import (
	"cmp"
	"slices"
	"strconv"

	"mcp-mail/internal/extract/format"
)

// looks are the styles of a workbook that change what a cell says, and that excelize's values lack.
type looks struct {
	isStruck map[int]bool         // by the index of a cell's style
	marked   map[string]string    // the shared strings with struck or raised parts, by their index
	formats  map[int]numberFormat // by the index of a cell's style
}

func readLooks(a *archive, links relationships) looks {
	found := looks{isStruck: map[int]bool{}, marked: map[string]string{}, formats: map[int]numberFormat{}}
	styles := a.tree(links.ofKind("styles"))
	fonts := slices.Collect(styles.child("fonts").all("font"))
	codes := map[int]string{}
	for custom := range styles.child("numFmts").all("numFmt") {
		codes[custom.number("numFmtId", -1)] = custom.get("formatCode")
	}
	for i, style := range slices.Collect(styles.child("cellXfs").all("xf")) {
		id := style.number("numFmtId", 0)
		found.formats[i] = numberFormat{id, codes[id]}
		if font := style.number("fontId", -1); font >= 0 && font < len(fonts) {
			found.isStruck[i] = isOn(fonts[font].child("strike"))
		}
	}
	if part := links.ofKind("sharedStrings"); a.has(part) {
		index := 0
		for n := range a.elements(part, "si") {
			if n.name != "si" {
				continue
			}
			if text, isMarked := markedText(n); isMarked {
				found.marked[strconv.Itoa(index)] = text
			}
			index++
		}
	}
	return found
}

func markedText(n *node) (_ string, isMarked bool) {
	var text format.Runs
	for run := range n.all("r") {
		struck := isOn(run.child("rPr", "strike"))
		look := lookOf(struck, run.child("rPr", "vertAlign"))
		text.Add(run.child("t").content(), look)
		isMarked = isMarked || look != format.Look{}
	}
	return text.String(), isMarked
}

func (s *sheet) noteLook(n *node, at cell) {
	text, isMarked := markedText(n.child("is"))
	if n.get("t") == "s" {
		text, isMarked = s.looks.marked[n.child("v").content()]
	}
	if isMarked {
		s.marked[at] = text
	}
	if s.looks.isStruck[n.number("s", 0)] {
		s.struck[at] = true
	}
}

func (s *sheet) withLook(text string, at cell) string {
	text = cmp.Or(s.marked[at], text)
	if s.struck[at] {
		return format.Struck(text)
	}
	return text
}

// lookOf returns the look of a run of Word or Excel, whose vertAlign says where on the line it stands.
func lookOf(isStruck bool, vertAlign *node) format.Look {
	position := vertAlign.get("val")
	return format.Look{Struck: isStruck, Raised: position == "superscript", Lowered: position == "subscript"}
}
