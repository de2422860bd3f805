package pdf

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A PDF has no tables, only phrases that stand side by side. This file finds the lines that belong to one table, also
// after a page break. columns.go and fixed.go write them.

// Distances are in heights of a line.
const (
	maxRowGap      = 2.5
	wrapGap        = 0.5 // a wrapped cell goes on within this
	maxInterludes  = 3   // titles and full-width lines between two rows
	maxHeadingRows = 4
)

const (
	edgeTolerance       = 1.5 // points
	rememberedTables    = 6   // a page's head and foot may be tables too
	rememberedRows      = 40
	maxSentencesBetween = 8 // lines of small print at the foot of a page; more end a table
)

// table is some lines that share their columns.
type table struct {
	headings  []line
	earlier   []line // rows that have been written, but still show where the columns are
	rows      []line
	page      int
	sentences int // lines of prose that came before it
}

func (t table) lines() []line { return slices.Concat(t.headings, t.earlier, t.rows) }

// tableLength returns how many of the first lines form a table. The first is taken for granted.
func tableLength(lines []line) int {
	length, interludes, widestGap := 1, 0, 0.0
	fullest := lines[0]
	for i := 1; i < len(lines) && interludes <= maxInterludes; i++ {
		l := lines[i]
		gap := l.gapBelow(lines[i-1])
		widestGap = max(widestGap, gap)
		if gap > maxRowGap {
			break
		}
		if !l.isRow() {
			isWrapped := gap < wrapGap && len(overlapped(fullest.boxes(), l.box)) <= 1
			if !isWrapped {
				interludes++
			}
			if length == i && l.endsCellOf(lines[:i], isWrapped) {
				length++
			}
			continue
		}
		if isSetApart(lines, length, widestGap) && startsAnew(lines[i:], lines[:length]) {
			break
		}
		length, interludes, widestGap = i+1, 0, 0
		if len(l.phrases) > len(fullest.phrases) {
			fullest = l
		}
	}
	return length
}

// isRow reports whether the line has several cells.
func (l line) isRow() bool { return len(l.phrases) > 1 }

// gapBelow returns the white between a line and the one above it.
func (l line) gapBelow(above line) float64 { return (above.bottom - l.top) / l.height() }

// endsCellOf reports whether a lone phrase under a table's last row still belongs to it.
func (l line) endsCellOf(rows []line, isWrapped bool) bool {
	if l.left > rows[0].phrases[0].right {
		return isWrapped || l.hasValue() && shareLinedUp([]line{l}, rows) == 1
	}
	isAsWide := func(row line) bool { return row.phrases[0].width() >= l.width() }
	text := l.phrases[0].label()
	endsSentence := !l.phrases[0].startsSmall() && strings.ContainsAny(text[len(text)-1:], ".:")
	if endsSentence && !slices.ContainsFunc(rows, isAsWide) {
		return false
	}
	return isWrapped && (len(rows) > 1 || len(rows[0].phrases) > 2 || rows[0].hasValue())
}

// isSetApart reports whether the gap after the first lines is wider than those between rows.
func isSetApart(lines []line, length int, gap float64) bool {
	usual := 0.0
	if length > 1 {
		usual = lines[length-1].gapBelow(lines[length-2])
	} else if len(lines) > 2 {
		usual = lines[2].gapBelow(lines[1])
	}
	return gap > max(0.7, usual+0.5)
}

// startsAnew reports whether some lines that are set apart from a table begin another.
func startsAnew(next, rows []line) bool {
	first := next[0]
	hasValues := slices.ContainsFunc(rows, line.hasValue)
	switch {
	case hasValues && headsValues(next):
		return true
	case shareLinedUp(next[:1], rows) > 0.6:
		return false
	case !hasValues && len(rows) <= maxHeadingRows: // they are headings, unless they are too few
		return len(first.phrases) > mostCells(inCells(rows))
	case !first.hasValue(), len(first.phrases) > mostCells(rows):
		return true
	}
	total := line{phrases: first.phrases[len(first.phrases)-1:]}
	return hasValues && shareLinedUp([]line{total}, rows) == 0
}

// headsValues reports whether the first line is words, of which one stands over a number.
func headsValues(lines []line) bool {
	if lines[0].hasValue() {
		return false
	}
	below := lines[1:min(len(lines), 1+maxHeadingRows)]
	at := slices.IndexFunc(below, line.hasValue)
	if at < 0 {
		return false
	}
	isHeaded := func(p phrase) bool { return p.isValue() && overlapped(lines[0].boxes(), p.box) != nil }
	return slices.ContainsFunc(below[at].phrases, isHeaded) || len(lines[0].phrases) >= mostCells(below)
}

// tableOf returns some lines as a table. If they go on with an earlier one, it has that one's headings.
func (l *layout) tableOf(lines []line) table {
	lines = inCells(lines)
	count := headingRows(lines)
	t := table{headings: lines[:count], rows: lines[count:], page: l.pages, sentences: l.sentences}
	for _, earlier := range slices.Backward(l.tables) {
		switch {
		case !t.linesUpWith(earlier):
			continue
		case len(earlier.headings) > 0 && earlier.headings[0].isRepeatedBy(lines[0]):
		case l.hasOwnHeadings(lines, earlier):
			return t
		default:
			t.headings, t.rows = earlier.headings, lines
		}
		t.earlier = slices.Concat(earlier.earlier, earlier.rows)
		t.earlier = t.earlier[max(0, len(t.earlier)-rememberedRows):]
		return t
	}
	return t
}

// inCells parts the phrases of a table wherever they have more than a space.
func inCells(lines []line) []line {
	areApart := func(before, after word) bool {
		isItem := before.isListMarker() && !after.hasDigit()
		return after.isAloof && !isItem && !before.isCurrency() && !after.isCurrency()
	}
	parted := make([]line, len(lines))
	for i, l := range lines {
		parted[i].box = l.box
		if l.isSentence() {
			parted[i] = l
			continue
		}
		for _, p := range l.phrases {
			parted[i].phrases = append(parted[i].phrases, p.cutWhere(areApart)...)
		}
	}
	return parted
}

// mayGoOn reports whether the table is so plainly one that later rows may be put under its headings.
func (t table) mayGoOn() bool {
	lines := t.lines()
	switch {
	case slices.ContainsFunc(t.headings, line.isSentence), !t.hasHeadingsFor(lines):
		return false
	case len(lines) == len(t.headings): // its rows may follow on the next page
		return mostCells(lines) >= 3
	case t.hasValue():
		return t.isSubstantial()
	}
	_, hasColumns := t.columns()
	return hasColumns && countRows(lines) >= 3 && mostCells(lines) >= 3
}

// hasHeadingsFor allows for one column without a heading, and for a table with none at all.
func (t table) hasHeadingsFor(lines []line) bool {
	return len(t.headings) == 0 || mostCells(t.headings) >= max(2, mostCells(lines)-1)
}

// isSubstantial tells rows of values from a page's head, which also has words at both margins, and a number.
func (t table) isSubstantial() bool {
	rows := slices.DeleteFunc(t.lines(), func(l line) bool { return !l.isRow() || !l.hasValue() })
	return len(rows) > 1 || slices.ContainsFunc(rows, line.hasAmount)
}

// linesUpWith reports whether the table may go on with an earlier one. The less there is of it, the more must line up.
func (t table) linesUpWith(earlier table) bool {
	own, known := t.lines(), earlier.lines()
	share := shareLinedUp(own[:min(len(own), rememberedRows)], known)
	switch {
	case earlier.page < t.page-1, t.sentences > earlier.sentences+maxSentencesBetween, !earlier.hasHeadingsFor(own):
		return false
	case !t.hasValue():
		return share >= 0.9 && countRows(own) > 1 && mostCells(own) >= 3
	case len(earlier.rows) > 0 && !earlier.hasValue():
		return false
	case mostCells(own) >= 3:
		return share == 1 || share >= 0.6 && t.isSubstantial()
	}
	return share == 1 && t.isSubstantial() && (earlier.page < t.page || mostCells(known) == 2 && len(own) > 1)
}

// isProse reports whether the lines only have wide spaces, which neither line up nor stand under headings.
func (t table) isProse() bool {
	lines := t.lines()
	if t.earlier != nil || headsValues(lines) {
		return false
	}
	lines = lines[:min(len(lines), rememberedRows)]
	var inner []phrase
	linedUp := 0
	for _, l := range lines {
		for _, p := range l.phrases[1:] {
			if slices.ContainsFunc(inner, func(above phrase) bool { return p.linesUpWith(above.box) }) {
				linedUp++
			}
		}
		inner = append(inner, l.phrases[1:]...)
	}
	_, hasColumns := t.columns()
	return !hasColumns && 3*linedUp < len(inner)
}

func countRows(lines []line) (rows int) {
	for _, l := range lines {
		if l.isRow() {
			rows++
		}
	}
	return rows
}

func (t table) hasValue() bool { return slices.ContainsFunc(t.lines(), line.hasValue) }

// hasOwnHeadings takes a table of words alone for a new one, unless a page break lies before it.
func (l *layout) hasOwnHeadings(lines []line, earlier table) bool {
	if slices.ContainsFunc(lines, line.hasValue) {
		return headsValues(lines)
	}
	return earlier.page == l.pages || earlier.hasValue()
}

func (l line) isRepeatedBy(other line) bool {
	return slices.EqualFunc(l.phrases, other.phrases, func(a, b phrase) bool { return a.label() == b.label() })
}

func (l *layout) remember(t table) {
	if t.mayGoOn() {
		l.tables = append(l.tables[max(0, len(l.tables)-rememberedTables):], t)
	}
}

// headingRows counts the first lines that have no number, as far as they follow each other closely.
func headingRows(lines []line) int {
	if lines[0].hasValue() || !lines[0].isRow() {
		return 0
	}
	if !slices.ContainsFunc(lines, line.hasValue) {
		return 1
	}
	count := 1
	for ; count < maxHeadingRows && !lines[count].hasValue(); count++ {
		l := lines[count]
		isTitle := !l.isRow() && l.left < lines[0].phrases[0].right
		if isTitle || l.gapBelow(lines[count-1]) > wrapGap {
			break
		}
	}
	return count
}

var (
	amount = regexp.MustCompile(`\d[.,]\d\d\D{0,4}$`)
	year   = regexp.MustCompile(`^(19|20)\d\d(/\d\d)?$`)
)

// isValue reports whether a phrase is a number, an amount or a date. A year may be a heading.
func (p phrase) isValue() bool {
	if !slices.ContainsFunc(p.words, word.hasDigit) {
		return false
	}
	text := p.label()
	digits, letters := 0, 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	return digits > letters && !year.MatchString(text) || len(p.words) <= 2 && amount.MatchString(text)
}

func (l line) hasValue() bool { return slices.ContainsFunc(l.phrases, phrase.isValue) }

func (l line) hasAmount() bool {
	return slices.ContainsFunc(l.phrases, func(p phrase) bool { return amount.MatchString(p.label()) })
}

// isSentence reports whether the line is one long phrase with few numbers, whose spaces mean nothing.
func (l line) isSentence() bool {
	const manyWords = 6
	words := l.phrases[0].words
	return !l.isRow() && len(words) >= manyWords && share(words, word.hasDigit) < 0.4
}

func mostCells(lines []line) (most int) {
	for _, l := range lines {
		most = max(most, len(l.phrases))
	}
	return most
}

// shareLinedUp returns the part of some lines' cells that share an edge or their centre with a cell of the last rows
// of a table, or of its first.
func shareLinedUp(lines, rows []line) float64 {
	var guides []box
	for i, row := range rows {
		if row.isRow() && (i == 0 || i >= len(rows)-rememberedRows) {
			guides = append(guides, row.boxes()...)
		}
	}
	var cells []phrase
	for _, l := range lines {
		if l.isRow() || len(lines) == 1 {
			cells = append(cells, l.phrases...)
		}
	}
	return share(cells, func(p phrase) bool { return slices.ContainsFunc(guides, p.linesUpWith) })
}

func (b box) linesUpWith(other box) bool {
	left, right := b.left-other.left, b.right-other.right
	return min(math.Abs(left), math.Abs(right), math.Abs(left+right)/2) < edgeTolerance
}

func (l line) boxes() (boxes []box) {
	for _, p := range l.phrases {
		boxes = append(boxes, p.box)
	}
	return boxes
}

// overlapped returns the indexes of the columns that a box reaches into.
func overlapped(columns []box, b box) (indexes []int) {
	for i, column := range columns {
		if column.distance(b) < 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
