package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// Justified prose has its spaces widened, at times so far that they part phrases, as if it were a table.

func withJustifiedLinesJoined(phrases []phrase) []phrase {
	const widestSpace = 2.5 // in heights of a line
	isPlainlyProse := func(p phrase) bool { return len(p.words) > 3 && p.isEvenProse() }
	phrases = joinedWhere(phrases, widestSpace, isPlainlyProse)

	// A line of a narrow column has too few words to tell. But it is just as wide as its column's other lines.
	fullLines := map[margins]int{}
	for _, p := range phrases {
		if p.isWordy() && isPlainlyProse(p) {
			fullLines[p.margins()]++
		}
	}
	const narrowColumn = 20 // in heights of a line
	fillsAColumn := func(p phrase) bool {
		isNarrow := p.width() < narrowColumn*p.height()
		return isNarrow && fullLines[p.margins()] >= minColumnLines && p.isEvenProse() && p.hasNoRoomForAWord()
	}
	return joinedWhere(phrases, narrowColumn, fillsAColumn)
}

// margins are a line's two ends, to the nearest points.
type margins struct{ left, right float64 }

func (b box) margins() margins { return margins{math.Round(b.left / 2), math.Round(b.right / 2)} }

// joinedWhere joins the phrases that were drawn one after another on a line, if together they pass a test.
func joinedWhere(phrases []phrase, widestSpace float64, passes func(phrase) bool) (mended []phrase) {
	for len(phrases) > 0 {
		whole := phrases[0]
		whole.words = slices.Clone(whole.words)
		count := 1
		for ; count < len(phrases) && whole.mayGoOnWith(phrases[count], widestSpace); count++ {
			whole.box, whole.words = whole.union(phrases[count].box), append(whole.words, phrases[count].words...)
		}
		if count > 1 && passes(whole) {
			mended = append(mended, whole)
		} else {
			mended = append(mended, phrases[:count]...)
		}
		phrases = phrases[count:]
	}
	return mended
}

func (p phrase) mayGoOnWith(next phrase, widestSpace float64) bool {
	return next.quarters == p.quarters && next.isLevelWith(p.box) && next.distance(p.box) < widestSpace*next.height()
}

// isEvenProse reports whether the phrase is mostly words, with the same space between all of them.
func (p phrase) isEvenProse() bool {
	var spaces []float64
	numbers := 0
	for i, w := range p.words {
		if i > 0 && !w.isJoined {
			spaces = append(spaces, w.distance(p.words[i-1].box))
		}
		if !strings.ContainsFunc(w.text, unicode.IsLetter) {
			numbers++
		}
	}
	return spaces != nil && 3*numbers <= len(p.words) && slices.Max(spaces)-slices.Min(spaces) < 0.2*p.height()
}

// hasNoRoomForAWord reports whether a long word could not have fitted on the line, which is why prose is stretched.
func (p phrase) hasNoRoomForAWord() bool {
	const longWord = 8 // in heights of a line
	room := p.width()
	for _, w := range p.words {
		room -= w.width()
	}
	return room < longWord*p.height()
}

// withSentencesJoined makes one phrase of each line of running text whose spaces are uneven, as after a full stop.
func withSentencesJoined(lines []line) []line {
	const manyWords, widestSpace = 8, 1.2
	lines = slices.Clone(lines)
	for i, l := range lines {
		wholes := joinedWhere(l.phrases, widestSpace, func(p phrase) bool {
			return len(p.words) >= manyWords && share(p.words, word.startsSmall) >= 0.5 && !l.hasValue()
		})
		if len(wholes) == 1 {
			lines[i].phrases = wholes
		}
	}
	return lines
}
