package pdf

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"mcp-mail/internal/markdown"
)

// tableLength returns how many of the first lines form a table, or 0.
func tableLength(lines []line) (length int) {
	const maxRowGap, maxLoneLines = 2.5, 6
	if len(lines[0].phrases) < 2 {
		return 0
	}
	densest := lines[0]
	for i := 1; i < len(lines) && i-max(length, 1) < maxLoneLines; i++ {
		l := lines[i]
		if lines[i-1].bottom-l.top > maxRowGap*l.height() || !l.fits(densest) || l.startsAnew(lines[:i], densest) {
			break
		}
		// A line with one phrase belongs to the table if it goes on a cell, or if further rows follow.
		isWrapped := length == i && l.left > densest.phrases[0].right && lines[i-1].bottom-l.top < l.height()/2
		if len(l.phrases) > 1 || isWrapped {
			length = i + 1
		}
		if len(l.phrases) > len(densest.phrases) {
			densest = l
		}
	}
	return length
}

// fits reports whether two lines can be rows of one table: a gap of one is a gap of the other too.
func (l line) fits(row line) bool {
	if len(l.phrases) == 1 {
		return len(overlapped(row.boxes(), l.box)) <= 1
	}
	for i := 1; i < len(l.phrases); i++ {
		for k := 1; k < len(row.phrases); k++ {
			if min(l.phrases[i].left, row.phrases[k].left)-max(l.phrases[i-1].right, row.phrases[k-1].right) > l.height()/4 {
				return true
			}
		}
	}
	return false
}

// startsAnew reports whether a line stands apart from the rows above it, and has other columns.
func (l line) startsAnew(rows []line, densest line) bool {
	last := len(rows) - 1
	if last < 1 || len(l.phrases) < 2 {
		return false
	}
	usualGap := rows[last-1].bottom - rows[last].top
	if rows[last].bottom-l.top < usualGap+0.7*l.height() {
		return false
	}
	for _, column := range densest.boxes() {
		if len(overlapped(l.boxes(), column)) > 1 {
			return true
		}
	}
	lastCell := l.phrases[len(l.phrases)-1]
	return !slices.ContainsFunc(rows, func(row line) bool { return slices.ContainsFunc(row.phrases, lastCell.linesUpWith) })
}

func (p phrase) linesUpWith(other phrase) bool { return p.offsetFrom(other.box) < p.height()/2 }

// offsetFrom says how far two boxes are from sharing their left edge, their right edge or their centre.
func (b box) offsetFrom(other box) float64 {
	left, right := b.left-other.left, b.right-other.right
	return min(math.Abs(left), math.Abs(right), math.Abs(left+right)/2)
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

func (l *layout) tableOf(lines []line) string {
	textCells := textCellsOf(lines)
	guides := textCells
	hasHead := !slices.ContainsFunc(lines[0].phrases, func(p phrase) bool { return p.words[0].hasDigit() })
	if !hasHead { // it may go on under the heads of an earlier table
		guides = slices.Concat(textCells, l.textCells())
	}
	lines = withTightCellsParted(lines, guides)
	columns := columnsOf(lines)
	rows := make([][]string, len(lines))
	for i := range lines {
		rows[i] = make([]string, len(columns))
		for _, whole := range lines[i].phrases {
			for _, p := range whole.cutAt(columns) {
				column := columnOf(columns, p.box)
				rows[i][column] = strings.TrimSpace(rows[i][column] + " " + p.text())
			}
		}
	}
	if places := l.continued(columns); places != nil {
		rows = spreadOut(rows, places)
	} else {
		rows, columns = withHeadsOverValues(rows, columns)
		l.remember(table{columns, textCells})
	}
	for i, row := range rows {
		for len(row) > 0 && row[len(row)-1] == "" {
			row = row[:len(row)-1]
		}
		rows[i] = row
	}
	return strings.TrimSpace(markdown.Table(rows))
}

// columnsOf starts from the lines with most cells, so that a head over several columns does not join them.
func columnsOf(lines []line) (columns []box) {
	lines = slices.Clone(lines)
	slices.SortStableFunc(lines, func(a, b line) int { return len(b.phrases) - len(a.phrases) })
	for _, l := range lines {
		for _, p := range l.phrases {
			switch reached := overlapped(columns, p.box); len(reached) {
			case 0:
				columns = append(columns, p.box)
			case 1:
				columns[reached[0]] = columns[reached[0]].union(p.box)
			}
		}
	}
	slices.SortFunc(columns, func(a, b box) int { return cmp.Compare(a.left, b.left) })
	return columns
}

// columnOf returns the first column that a box reaches well into, or else the nearest.
func columnOf(columns []box, b box) int {
	nearest := 0
	for i, column := range columns {
		if min(column.right, b.right)-max(column.left, b.left) > min(column.width(), b.width())/2 {
			return i
		}
		if column.distance(b) < columns[nearest].distance(b) {
			nearest = i
		}
	}
	return nearest
}

var (
	number = regexp.MustCompile(`^[-+(]?\p{Sc}?\d[\d.,]*[%)]?$`)
	amount = regexp.MustCompile(`\d[.,]\d\d\b`)
)

// cutAt parts a phrase where neighbouring cells stand so close that they were taken for one.
func (p phrase) cutAt(columns []box) []phrase {
	if len(overlapped(columns, p.box)) < 2 {
		return []phrase{p}
	}
	return p.cutWhere(func(before, after word) bool {
		areNumbers := number.MatchString(before.text) && number.MatchString(after.text)
		return columnOf(columns, before.box) != columnOf(columns, after.box) && (after.distance(before.box) > 0.4*after.height() || areNumbers)
	})
}

// withHeadsOverValues joins a column that has only a head to its neighbour without one, as when heads are set to the
// left and numbers to the right.
func withHeadsOverValues(rows [][]string, columns []box) ([][]string, []box) {
	lastFilled := func(column int) (last int) {
		for i, row := range rows {
			if row[column] != "" {
				last = i
			}
		}
		return last
	}
	const maxHeadRows = 3
	isHeadOf := func(head, values int) bool {
		if values < 0 || values >= len(columns) {
			return false
		}
		rulesOut := func(row []string) bool { return row[head] != "" && row[values] != "" || amount.MatchString(row[head]) }
		return lastFilled(head) < min(maxHeadRows, lastFilled(values)) && !slices.ContainsFunc(rows, rulesOut)
	}
	for head := 0; head < len(columns); head++ {
		values := head + 1
		if !isHeadOf(head, values) {
			values = head - 1
		}
		if !isHeadOf(head, values) {
			continue
		}
		for i, row := range rows {
			row[values] += row[head]
			rows[i] = slices.Delete(row, head, head+1)
		}
		columns[values] = columns[values].union(columns[head])
		columns = slices.Delete(columns, head, head+1)
	}
	return rows, columns
}
