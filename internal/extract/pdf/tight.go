package pdf

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A number may stand no further from the next cell than words do. Then only the other rows tell them apart: a cell begins or ends there
// at just that place, and next to none of their words crosses it.

// edges are where the cells of a table begin and end, in order.
type edges struct {
	starts, ends []float64
	texts        []box // the cells that are no numbers, also of the tables before, which this one may continue
	words        []box
	rows         int
}

// These bound the work, which grows with the square of a table's words.
const maxTightWords, maxTextCells = 5000, 100

// textCellsOf returns the cells that begin without a digit, apart from a row's first.
func textCellsOf(lines []line) (cells []box) {
	for _, l := range lines {
		for _, p := range l.phrases[1:] {
			if !p.words[0].hasDigit() {
				cells = append(cells, p.box)
			}
		}
	}
	return cells[:min(len(cells), maxTextCells)]
}

func withTightCellsParted(lines []line, texts []box) []line {
	e := edges{texts: texts, rows: len(lines)}
	for _, l := range lines {
		for i, p := range l.phrases {
			if i > 0 {
				e.starts = append(e.starts, p.left)
			}
			if i < len(l.phrases)-1 {
				e.ends = append(e.ends, p.right)
			}
			for _, w := range p.words {
				e.words = append(e.words, w.box)
			}
		}
	}
	if len(e.words) > maxTightWords {
		return lines
	}
	parted := slices.Clone(lines)
	for i, l := range lines {
		parted[i].phrases = nil
		for _, p := range l.phrases {
			areApart := func(before, after word) bool { return e.part(before, after, p.right) }
			parted[i].phrases = append(parted[i].phrases, p.cutWhere(areApart)...)
		}
	}
	return parted
}

// thousands is a number that is written with a space, as in 1 234,56.
var thousands = regexp.MustCompile(`\d \d{3}([.,]\d+)?$`)

// part reports whether a cell ends between two words of a phrase, which ends at right.
func (e edges) part(before, after word, right float64) bool {
	isAt := func(x float64) func(float64) bool {
		return func(edge float64) bool { return math.Abs(edge-x) < after.height()/30 }
	}
	followsNumber := number.MatchString(before.text)
	linesUp := slices.ContainsFunc(e.starts, isAt(after.left)) || followsNumber && slices.ContainsFunc(e.ends, isAt(before.right))
	// The last digits of 1 234 line up with 950 too, and with a head that is as wide and set to the right.
	mayBeOneNumber := thousands.MatchString(before.text + " " + after.text)
	beginsUnderText := followsNumber && slices.ContainsFunc(e.texts, func(cell box) bool {
		return isAt(after.left)(cell.left) && math.Abs(cell.right-right) > after.height()/10
	})
	isAtEdge := linesUp && !mayBeOneNumber || beginsUnderText
	isProse := !before.hasDigit() && !after.hasDigit() // such as a head over several columns
	isSign := !strings.ContainsFunc(before.text, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N) })
	if !isAtEdge || isProse || isSign || after.isJoined || after.left < before.right {
		return false
	}
	gap, crossing := (before.right+after.left)/2, 0
	for _, w := range e.words {
		if w.left < gap && w.right > gap {
			crossing++
		}
	}
	return crossing <= e.rows/10
}

// cutWhere parts a phrase between some of its words.
func (p phrase) cutWhere(areApart func(before, after word) bool) (parts []phrase) {
	for i, w := range p.words {
		if i == 0 || areApart(p.words[i-1], w) {
			parts = append(parts, phrase{box: w.box})
		}
		part := &parts[len(parts)-1]
		part.box, part.words = part.union(w.box), append(part.words, w)
	}
	return parts
}
