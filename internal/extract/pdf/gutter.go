package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// gutter is a strip of white at x that runs through the lines from first to before end.
type gutter struct {
	x          float64
	first, end int
}

const (
	minColumnLines = 3
	maxGutterTries = 24
	hang           = 0.5 // in heights of a line: how far a quotation mark may stand out of its column
)

// findGutter returns the best gutter that has prose beside it.
func findGutter(lines []line) (best gutter, found bool) {
	for _, x := range likelyGutters(lines) {
		crosses := func(p phrase) bool { return p.left < x && p.right > x }
		for first := 0; first < len(lines); first++ {
			end := first
			for end < len(lines) && !slices.ContainsFunc(lines[end].phrases, crosses) {
				end++
			}
			g := gutter{x, first, end}.trimmed(lines)
			if (!found || g.beats(best)) && g.partsProse(lines) {
				best, found = g, true
			}
			first = end
		}
	}
	return best, found
}

// beats prefers the longer of two gutters side by side. Otherwise the upper one wins, since the lower one may reach
// into the short last lines of the columns above it.
func (g gutter) beats(other gutter) bool {
	shared := min(g.end, other.end) - max(g.first, other.first)
	if 2*shared > min(g.end-g.first, other.end-other.first) {
		return g.end-g.first > other.end-other.first
	}
	return g.first < other.first
}

// likelyGutters returns the places just left of where many phrases begin.
func likelyGutters(lines []line) (places []float64) {
	starts := map[float64]int{}
	for _, l := range lines {
		for _, p := range l.phrases {
			x := math.Floor(p.left/2)*2 - math.Round(hang*p.height()/2)*2
			if starts[x]++; starts[x] == minColumnLines {
				places = append(places, x)
			}
		}
	}
	slices.SortStableFunc(places, func(a, b float64) int { return starts[b] - starts[a] })
	return places[:min(len(places), maxGutterTries)]
}

// trimmed leaves out a running head or foot that happens not to cross the gutter.
func (g gutter) trimmed(lines []line) gutter {
	isApart := func(above int) bool { return lines[above].bottom-lines[above+1].top > 1.5*lines[above+1].height() }
	if g.end-g.first > minColumnLines && isApart(g.first) {
		g.first++
	}
	if g.end-g.first > minColumnLines && isApart(g.end-2) {
		g.end--
	}
	return g
}

func (g gutter) sides(lines []line) (left, right []phrase) {
	for _, l := range lines[g.first:g.end] {
		for _, p := range l.phrases {
			if p.left < g.x {
				left = append(left, p)
			} else {
				right = append(right, p)
			}
		}
	}
	return left, right
}

// flowsAround finds a sentence that runs down one side, and on into the line below both. What stands on the other side
// must then wait. It returns nothing if there is no such sentence.
func (g gutter) flowsAround(lines []line) (prose, aside []phrase) {
	if g.end == len(lines) {
		return nil, nil
	}
	below := lines[g.end]
	runsOn := func(side []phrase) bool {
		last := side[len(side)-1]
		endsSentence := strings.ContainsAny(last.label()[len(last.label())-1:], ".:!?")
		return fillsItsLines(side) && !endsSentence && below.gapBelow(line{box: last.box}) < wrapGap
	}
	left, right := g.sides(lines)
	switch {
	case runsOn(left) && !runsOn(right):
		return left, right
	case runsOn(right) && !fillsItsLines(left):
		return right, left
	}
	return nil, nil
}

// partsProse tells columns of prose from those of a table. Prose fills its lines, and is nearly always drawn a column
// at a time. A table's cells stand level with each other.
func (g gutter) partsProse(lines []line) bool {
	var left, right []phrase // next to the gutter
	level := 0
	for _, l := range lines[g.first:g.end] {
		split := len(l.phrases)
		if i := slices.IndexFunc(l.phrases, func(p phrase) bool { return p.left >= g.x }); i >= 0 {
			split = i
			right = append(right, l.phrases[split])
		}
		if split > 0 {
			left = append(left, l.phrases[split-1])
		}
		if split > 0 && split < len(l.phrases) && math.Abs(l.phrases[split-1].bottom-l.phrases[split].bottom) < 1.5 {
			level++
		}
	}
	shorter := min(len(left), len(right))
	if shorter < minColumnLines {
		return false
	}
	allLeft, allRight := g.sides(lines)
	isAlone := len(allLeft)+len(allRight) < (len(left)+len(right))*5/4
	areBothProse := shorter > minColumnLines && fillsItsLines(left) && fillsItsLines(right)
	switch {
	case areBothProse && (isAlone || hasEvenColumns(left, right)):
		return true
	case g.crossings(slices.Concat(allLeft, allRight)) > max(1, shorter/5):
		return false
	case isWordy(left) && isWordy(right), isProseBeside(left, allRight), isProseBeside(right, allLeft):
		return true
	}
	return (isWordy(left) || isWordy(right)) && 2*level < shorter
}

// isProseBeside reports whether a column is running text, and what stands beside it is not its amounts.
func isProseBeside(column, beside []phrase) bool {
	return len(column) > minColumnLines && fillsItsLines(column) && share(beside, phrase.isValue) < 0.7
}

// crossings counts how often the drawing goes from one side to the other.
func (g gutter) crossings(phrases []phrase) (count int) {
	slices.SortFunc(phrases, func(a, b phrase) int { return cmp.Compare(a.drawn, b.drawn) })
	for i := 1; i < len(phrases); i++ {
		if (phrases[i-1].left < g.x) != (phrases[i].left < g.x) {
			count++
		}
	}
	return count
}

// share returns the part of some things that pass a test.
func share[T any](all []T, passes func(T) bool) float64 {
	count := 0
	for _, one := range all {
		if passes(one) {
			count++
		}
	}
	return float64(count) / float64(max(1, len(all)))
}

func isWordy(column []phrase) bool { return share(column, phrase.isWordy) >= 0.4 }

func widest(column []phrase) float64 {
	return slices.MaxFunc(column, func(a, b phrase) int { return cmp.Compare(a.width(), b.width()) }).width()
}

func hasEvenColumns(left, right []phrase) bool {
	return math.Abs(widest(left)-widest(right)) < widest(left)/10
}

// fillsItsLines reports whether a column's lines are nearly all full, and run on as sentences do.
func fillsItsLines(column []phrase) bool {
	full := 0.75 * widest(column)
	isFull := func(p phrase) bool { return p.isWordy() && p.width() > full }
	return share(column, isFull) >= 0.75 && share(column, phrase.startsSmall) >= 0.4
}
