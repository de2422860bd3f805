package quote

import (
	"slices"
	"strings"
)

// In lines that are not blank.
const (
	maxSignatureLines   = 12
	maxLinesUnderDashes = 6
)

func withoutSignature(all []line) []line {
	lines := trimGaps(all)
	above := func(i int) []line { return append(slices.Clip(trimGaps(lines[:i])), line{}) }
	if last := len(lines) - 1; last > 0 && lines[last].is(deviceFooter) {
		return above(last)
	}
	filled, hasProse := 0, false
	for i := len(lines) - 1; i > 0 && filled <= maxSignatureLines; i-- {
		l := lines[i]
		if l == gap || l.quoted || l.is(postscript) {
			break
		}
		// HTML loses the space of "-- " (RFC 3676 §4.3), but bare dashes may be a divider.
		looksSigned := filled > 0 && filled <= maxLinesUnderDashes && !hasProse
		if l.text == "-- " || l.bare == "--" && looksSigned && lines[nextFilled(lines, i+1)].is(fullName) {
			return above(i)
		}
		if l.bare != "" {
			filled++
			hasProse = hasProse || l.isProse()
		}
	}
	return all
}

func (l line) isProse() bool {
	const manyWords, shortSentence = 10, 3
	words := len(strings.Fields(l.bare))
	return words > manyWords || words > shortSentence && l.endsSentence()
}
