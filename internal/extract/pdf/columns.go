package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"mcp-mail/internal/markdown"
)

// A table becomes Markdown only if each cell has exactly one column, and each column one heading. A column is a strip
// of the page that white parts from the next one in every row. Any doubt gives lines of fixed width instead.

// text returns the table in the form that it is safe in.
func (t table) text() string {
	t.earlier, t.rows = t.partedAtHeadings(t.earlier), t.partedAtHeadings(t.rows)
	written := slices.Concat(t.headings, t.rows)
	columns, isSure := t.columns()
	if !isSure {
		return fixedWidth(written)
	}
	rows := make([][]string, len(written))
	for i, l := range written {
		for _, p := range l.phrases {
			empty := make([]string, columns.reachedBy(p.box)[0]-len(rows[i]))
			rows[i] = append(append(rows[i], empty...), p.text())
		}
	}
	return strings.TrimSpace(markdown.Table(rows))
}

// partedAtHeadings cuts a number off the next cell where that begins just as its heading does. A number that is set to
// the right may stand no further from it than a space.
func (t table) partedAtHeadings(rows []line) []line {
	if len(t.headings) == 0 {
		return rows
	}
	parted := make([]line, len(rows))
	for i, row := range rows {
		parted[i].box = row.box
		for _, p := range row.phrases {
			areApart := func(before, after word) bool {
				beginsThere := func(heading phrase) bool { // the 234 of 1 234 may be as wide as its heading
					return math.Abs(heading.left-after.left) < sameEdge/2 && math.Abs(heading.right-p.right) > sameEdge
				}
				return row.isRow() && before.hasDigit() && slices.ContainsFunc(t.headings[0].phrases[1:], beginsThere)
			}
			parted[i].phrases = append(parted[i].phrases, p.cutWhere(areApart)...)
		}
	}
	return parted
}

// strip is a column, or a half of one whose heading does not stand over its values.
type strip struct {
	box
	hasHeading, hasCells bool
}

// strips are in order, and do not overlap.
type strips []strip

func (t table) columns() (columns strips, isSure bool) {
	var cells, headings []phrase
	var lone []line
	for i, l := range t.lines() {
		switch {
		case i < len(t.headings):
			headings = append(headings, l.phrases...)
		case l.isRow():
			cells = append(cells, l.phrases...)
		default:
			lone = append(lone, l)
		}
	}
	// The narrow ones come first, so that a cell that spans two columns is noticed.
	slices.SortStableFunc(cells, func(a, b phrase) int { return cmp.Compare(a.width(), b.width()) })
	for _, p := range cells {
		if !columns.add(strip{box: p.box, hasCells: true}) {
			return nil, false
		}
	}
	for _, p := range headings {
		if !columns.add(strip{box: p.box, hasHeading: true}) {
			return nil, false
		}
	}
	for _, l := range lone {
		switch reached := columns.reachedBy(l.box); { // it may be a title, so it widens no column
		case len(reached) == 0:
			columns.add(strip{box: l.box, hasCells: true})
		case len(reached) == 1:
			columns[reached[0]].hasCells = true
		case !columns.isCrossedBy(l.phrases[0]):
			return nil, false
		}
	}

	isSure = len(columns) <= 2 // without headings, that is a list of names and values
	if headings != nil {
		columns, isSure = columns.paired()
	}
	isOrderly := func(l line) bool { return columns.hasOneForEach(l.phrases) }
	return columns, isSure && share(t.lines(), isOrderly) == 1
}

func (s strips) reachedBy(b box) (indexes []int) {
	for i, column := range s {
		if column.distance(b) <= 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// add reports false, and changes nothing, if a cell reaches into several strips.
func (s *strips) add(cell strip) bool {
	reached := s.reachedBy(cell.box)
	switch len(reached) {
	case 0:
		at, _ := slices.BinarySearchFunc(*s, cell, func(a, b strip) int { return cmp.Compare(a.left, b.left) })
		*s = slices.Insert(*s, at, cell)
	case 1:
		(*s)[reached[0]] = (*s)[reached[0]].with(cell)
	}
	return len(reached) <= 1
}

func (s strip) with(other strip) strip {
	return strip{s.union(other.box), s.hasHeading || other.hasHeading, s.hasCells || other.hasCells}
}

// isCrossedBy reports whether a phrase is a full-width row: it starts in the first column, and is no row of tight
// cells, which would end in a number or keep out of the white between the columns.
func (s strips) isCrossedBy(p phrase) bool {
	last := phrase{words: p.words[len(p.words)-1:]}
	isInWhite := func(w word) bool {
		return !slices.ContainsFunc(s, func(column strip) bool { return column.left <= w.left && w.right <= column.right })
	}
	return p.left <= s[0].right && !last.isValue() && slices.ContainsFunc(p.words, isInWhite)
}

func (s strips) hasOneForEach(cells []phrase) bool {
	previous := -1
	for _, p := range cells {
		column := s.reachedBy(p.box)[0]
		if column <= previous {
			return false
		}
		previous = column
	}
	return true
}

// paired joins each strip of values without a heading to the heading beside it that has none, as when headings are
// centred and numbers are not. It reports false unless there is just one way to do that.
func (s strips) paired() (columns strips, isSure bool) {
	isWhole := func(column strip) bool { return column.hasHeading && column.hasCells }
	for start := 0; start < len(s); {
		end := start
		for end < len(s) && !isWhole(s[end]) {
			end++
		}
		halves := s[start:end]
		areRowLabels := start == 0 && len(halves)%2 == 1 && s[0].hasCells
		areEmpty := !slices.ContainsFunc(halves, func(half strip) bool { return half.hasCells })
		if areRowLabels || areEmpty {
			columns = append(columns, s[start])
			start++
			continue
		}
		for ; start < end; start += 2 {
			if start+1 == end || !s.arePair(start) {
				return nil, false
			}
			columns = append(columns, s[start].with(s[start+1]))
		}
	}
	return columns, true
}

// arePair reports whether a strip and the next are a heading and its values. Values that stand left of their heading
// must be nearer to it than to the column before.
func (s strips) arePair(first int) bool {
	left, right := s[first], s[first+1]
	if left.hasHeading == right.hasHeading {
		return false
	}
	return left.hasHeading || first == 0 || left.distance(right.box) < left.distance(s[first-1].box)
}
