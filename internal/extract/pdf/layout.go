package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// A page is read from top to bottom. Where a gutter parts columns of prose, each is read in turn. Where lines have
// several phrases that line up, they are a table.

// maxPhrases bounds the work on one page, which grows faster than their number.
const maxPhrases = 6000

// line is the phrases at one height, from left to right.
type line struct {
	box
	phrases []phrase
}

// layout lays out the pages of one document.
type layout struct {
	tables    []table // the latest, which a later one may continue
	sentences int     // lines of prose so far
	pages     int     // that have been laid out
}

// page reports false for a page that positions cannot explain, such as one in vertical script.
func (l *layout) page(chars []char) (string, bool) {
	l.pages++
	chars, slanted := withoutSlanted(chars)
	phrases := phrasesOf(withoutLeaders(chars))
	lone := 0
	for _, p := range phrases {
		first, size := utf8.DecodeRuneInString(p.words[0].text)
		if p.height() <= 0 || len(p.words) == 1 && size == len(p.words[0].text) && isWide(first) {
			lone++
		}
	}
	if len(phrases) > maxPhrases || 2*lone > len(phrases) {
		return "", false
	}
	upright, margins := turnUpright(phrases)
	lines := linesOf(upright)
	isOverprinted := slices.ContainsFunc(lines, line.isOverprinted)
	blocks := l.readArea(lines, 0)
	if isOverprinted {
		blocks = append(blocks, overprinted)
	}
	for _, p := range margins {
		blocks = append(blocks, p.text())
	}
	if slanted != "" {
		blocks = append(blocks, slanted)
	}
	return strings.Join(blocks, "\n\n"), true
}

// withoutSlanted takes out a watermark, which would cut through the lines that it crosses.
func withoutSlanted(chars []char) (level []char, slanted string) {
	var text strings.Builder
	for _, c := range chars {
		if !c.isSlanted {
			level = append(level, c)
			continue
		}
		if c.afterSpace {
			text.WriteString(" ")
		}
		text.WriteRune(c.letter)
	}
	return level, strings.TrimSpace(text.String())
}

// turnUpright turns the page as most of its text wants. Several phrases in another direction are a table's heads, and
// keep their places; one or two are a stamp or a note in the margin.
func turnUpright(phrases []phrase) (upright, margins []phrase) {
	var words, counts [4]int
	for _, p := range phrases {
		words[p.quarters] += len(p.words)
		counts[p.quarters]++
	}
	main := slices.Index(words[:], slices.Max(words[:]))
	for _, p := range phrases {
		if p.quarters != main && counts[p.quarters] < 3 {
			margins = append(margins, p)
			continue
		}
		if p.quarters != main {
			size := p.height()
			p.box = p.turned(4 - p.quarters + main)
			p.top = p.bottom + size
			p.words = slices.Clone(p.words)
			for i := range p.words {
				p.words[i].box = p.box
			}
		}
		upright = append(upright, p)
	}
	return upright, margins
}

func linesOf(phrases []phrase) (lines []line) {
	slices.SortStableFunc(phrases, func(a, b phrase) int { return cmp.Compare(b.middle(), a.middle()) })
	for _, p := range phrases {
		if last := len(lines) - 1; last >= 0 && lines[last].takes(p) {
			lines[last].phrases = append(lines[last].phrases, p)
		} else {
			lines = append(lines, line{box: p.box, phrases: []phrase{p}})
		}
	}
	for i := range lines {
		lines[i].tidy()
	}
	return lines
}

// takes reports whether a phrase is level with the line, and not just under one of its phrases.
func (l line) takes(p phrase) bool {
	isAbove := func(other phrase) bool { return other.distance(p.box) < -p.height() && !other.isLevelWith(p.box) }
	return l.isLevelWith(p.box) && !slices.ContainsFunc(l.phrases, isAbove)
}

// tidy orders the phrases, and joins those that were only drawn apart.
func (l *line) tidy() {
	slices.SortStableFunc(l.phrases, func(a, b phrase) int { return cmp.Compare(a.left, b.left) })
	var joined []phrase
	for _, p := range l.phrases {
		last := len(joined) - 1
		if last >= 0 && joined[last].goesOnWith(p) {
			joined[last] = joined[last].joined(p)
		} else {
			joined = append(joined, p)
		}
		l.box = l.union(p.box)
	}
	l.phrases = joined
}

func (p phrase) goesOnWith(next phrase) bool {
	gap := p.distance(next.box)
	isClose := gap < spaceGap*min(p.height(), next.height())
	isItem := p.isListMarker() && gap < 2.5*next.height() && (len(next.words) > 1 || p.label() == "•")
	return isClose || isItem && !next.isValue() || p.isCurrencyOf(next)
}

const overprinted = "[Numbers are printed over each other on this page, and may be wrong here. " +
	"`page` shows it as an image.]"

// isOverprinted finds a number that was painted over and replaced. PDFium drops the digits that both have in one place.
func (l line) isOverprinted() bool {
	for _, p := range l.phrases {
		for i := 1; i < len(p.words) && p.quarters == 0; i++ {
			under, over := p.words[i-1], p.words[i]
			overlap := min(under.right, over.right) - max(under.left, over.left)
			isLevel := math.Abs(under.middle()-over.middle()) < under.height()/4
			if under.hasDigit() && over.hasDigit() && isLevel && overlap > 0.8*min(under.width(), over.width()) {
				return true
			}
		}
	}
	return false
}

func (l line) text() string {
	texts := make([]string, len(l.phrases))
	for i, p := range l.phrases {
		texts[i] = p.text()
	}
	return strings.Join(texts, strings.Repeat(" ", cellSpaces))
}

// readArea returns the blocks of some lines in reading order.
func (l *layout) readArea(lines []line, depth int) []string {
	const maxDepth = 8
	if depth == maxDepth {
		return l.readLines(lines)
	}
	g, found := findGutter(lines)
	if !found {
		return l.readLines(lines)
	}
	left, right := g.sides(lines)
	if prose, aside := g.flowsAround(lines); aside != nil {
		unbroken := slices.Concat(lines[:g.first], linesOf(prose), lines[g.end:])
		return slices.Concat(l.readArea(unbroken, depth+1), l.readArea(linesOf(aside), depth+1))
	}
	return slices.Concat(
		l.readArea(lines[:g.first], depth+1),
		l.readArea(linesOf(left), depth+1),
		l.readArea(linesOf(right), depth+1),
		l.readArea(lines[g.end:], depth+1),
	)
}

// readLines returns the paragraphs and tables of lines that have no columns of prose.
func (l *layout) readLines(lines []line) (blocks []string) {
	lines = withSentencesJoined(lines)
	proseFrom := 0
	for i := 0; i < len(lines); {
		t, length := l.tableAt(lines[i:], i == 0)
		if t != nil {
			blocks = append(blocks, paragraphsOf(lines[proseFrom:i])...)
			blocks = append(blocks, t.text())
			proseFrom = i + length
		}
		if t == nil && lines[i].isSentence() {
			l.sentences++
		}
		i += length
	}
	return append(blocks, paragraphsOf(lines[proseFrom:])...)
}

func paragraphsOf(lines []line) (paragraphs []string) {
	const paragraphGap = 0.7
	var texts []string
	for i, l := range lines {
		texts = append(texts, l.text())
		if i+1 == len(lines) || lines[i+1].gapBelow(l) > paragraphGap {
			paragraphs, texts = append(paragraphs, strings.Join(texts, "\n")), nil
		}
	}
	return paragraphs
}

// tableAt returns the table that some lines begin with, and how many it takes. Or else it returns how many are prose.
func (l *layout) tableAt(lines []line, isTop bool) (_ *table, length int) {
	if !lines[0].isRow() && (!isTop || !l.isLastCell(lines[0])) {
		return nil, 1
	}
	length = tableLength(lines)
	t := l.tableOf(lines[:length])
	if len(t.lines()) == 1 {
		l.remember(t)
		return nil, 1
	}
	if t.isProse() {
		return nil, length
	}
	l.remember(t)
	return &t, length
}

// isLastCell reports whether a lone phrase at the top of a page goes on with the last row of the page before.
func (l *layout) isLastCell(lone line) bool {
	return slices.ContainsFunc(l.tables, func(t table) bool {
		rows := t.lines()
		return t.page == l.pages-1 && lone.left > rows[0].phrases[0].right && shareLinedUp([]line{lone}, rows) == 1
	})
}
