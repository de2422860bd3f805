package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Lines of fixed width keep every position. The page is stretched, where it must be, until each piece of text has a
// place for each of its characters. So what stands apart on the page stands apart here, in the same order.

const (
	cellSpaces = 2   // between two cells, at least
	maxBlanks  = 200 // across the page, however wide it is
	sameEdge   = 0.7 // points
)

// piece is a cell, or a part of a phrase that may be one.
type piece struct {
	phrase
	text     string
	length   int
	spaces   int // before it, at least
	row      int
	from, to int // the stops at its edges
}

func fixedWidth(lines []line) string {
	pieces := piecesOf(lines)
	stops := stopsOf(pieces)
	places := placesOf(stops, pieces)
	starts, ends := make([]int, len(stops)), make([]int, len(stops))
	for _, p := range pieces {
		starts[p.from]++
		ends[p.to]++
	}

	rows := make([]strings.Builder, len(lines))
	written := make([]int, len(lines))
	for _, p := range pieces {
		// It keeps the edge that it shares with more of the others.
		first, last := places[p.from], places[p.to]-p.length
		place := (first + last) / 2
		switch {
		case starts[p.from] > ends[p.to], p.from == 0:
			place = first
		case starts[p.from] < ends[p.to], p.isValue():
			place = last
		}
		spaces := max(p.spaces, place-written[p.row])
		rows[p.row].WriteString(strings.Repeat(" ", spaces) + p.text)
		written[p.row] += spaces + p.length
	}
	texts := make([]string, len(rows))
	for i := range rows {
		texts[i] = rows[i].String()
	}
	return fenced(strings.Join(texts, "\n"))
}

// fenced returns a block of code that nothing in the text can end.
func fenced(text string) string {
	longest, run := 2, 0
	for _, r := range text {
		run++
		if r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + text + "\n" + fence
}

func piecesOf(lines []line) (pieces []piece) {
	guides := fullestRows(lines)
	for row, l := range lines {
		for cell, whole := range l.phrases {
			parts := []phrase{whole}
			if !l.isSentence() {
				parts = whole.cutBetween(guides)
			}
			for i, p := range parts {
				next := piece{phrase: p, text: p.label(), row: row, spaces: min(i, 1)}
				if i == 0 && cell > 0 {
					next.spaces = cellSpaces
				}
				next.length = utf8.RuneCountInString(next.text)
				pieces = append(pieces, next)
			}
		}
	}
	return pieces
}

// fullestRows returns the few lines that show most of the columns.
func fullestRows(lines []line) []line {
	const few = 12
	lines = slices.Clone(lines)
	slices.SortStableFunc(lines, func(a, b line) int { return len(b.phrases) - len(a.phrases) })
	return lines[:min(len(lines), few)]
}

// cutBetween parts a phrase that reaches under two cells of another row, since cells may stand no further apart than
// words do.
func (p phrase) cutBetween(guides []line) []phrase {
	return p.cutWhere(func(before, after word) bool {
		isWide := after.distance(before.box) > 0.3*after.height()
		if !isWide && !before.hasDigit() && !after.hasDigit() || before.isCurrency() || after.isCurrency() {
			return false
		}
		return slices.ContainsFunc(guides, func(guide line) bool {
			for i := 1; i < len(guide.phrases); i++ {
				left, right := guide.phrases[i-1], guide.phrases[i]
				spansBoth := p.left < left.right && p.right > right.left
				if spansBoth && left.right < after.left && before.right < right.left {
					return true
				}
			}
			return false
		})
	})
}

// stopsOf returns the places where pieces begin or end, from left to right, and tells each piece its two.
func stopsOf(pieces []piece) (stops []float64) {
	type edge struct {
		x    float64
		stop *int
	}
	var edges []edge
	for i := range pieces {
		p := &pieces[i]
		edges = append(edges, edge{p.left, &p.from}, edge{p.right, &p.to})
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.x, b.x) })
	for _, e := range edges {
		if stops == nil || e.x-stops[len(stops)-1] > sameEdge {
			stops = append(stops, e.x)
		}
		*e.stop = len(stops) - 1
	}
	return stops
}

// placesOf returns the place in a line of each stop: the leftmost that leaves room for all the text before it.
func placesOf(stops []float64, pieces []piece) []int {
	type room struct{ since, chars int }
	needs := make([][]room, len(stops))
	width, chars := 0.0, 0
	for i, p := range pieces {
		needs[p.to] = append(needs[p.to], room{p.from, p.length})
		if p.spaces > 0 {
			needs[p.from] = append(needs[p.from], room{pieces[i-1].to, p.spaces})
		}
		width, chars = width+p.width(), chars+p.length
	}
	// White is kept a little under its scale, so that the nearer heading stays the nearer one.
	blank := max(1.3*width/float64(chars), (stops[len(stops)-1]-stops[0])/maxBlanks, 1)

	exact, places := make([]float64, len(stops)), make([]int, len(stops))
	for i := 1; i < len(stops); i++ {
		exact[i] = exact[i-1] + (stops[i]-stops[i-1])/blank
		for _, need := range needs[i] {
			if need.since < i {
				exact[i] = max(exact[i], exact[need.since]+float64(need.chars))
			}
		}
		places[i] = int(exact[i] + 1e-6)
	}
	return places
}
