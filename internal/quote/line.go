package quote

import (
	"slices"
	"strings"

	"mcp-mail/internal/lazy"
)

const maxMarkerLength = 400 // longer lines are prose

// line is one line of a body.
type line struct {
	text   string // as written
	bare   string // without quote marks, emphasis and runs of spaces
	quoted bool
}

// gap stands where a quote was. No line of a body equals it, as theirs have the mark in bare too.
var gap = line{text: "[…]"}

func readLines(body string) (lines []line) {
	for text := range strings.SplitSeq(body, "\n") {
		unmarked := strings.ReplaceAll(strings.TrimLeft(text, "> "), "*", "")
		bare := strings.Join(strings.Fields(unmarked), " ")
		lines = append(lines, line{text: text, bare: bare, quoted: strings.HasPrefix(text, ">")})
	}
	return trimGaps(lines)
}

// joined returns the kept lines of a body, and whether any went. A body is never left empty.
func joined(body string, lines, kept []line) (string, bool) {
	if len(kept) == 0 || slices.Equal(kept, lines) {
		return body, false
	}
	texts := make([]string, len(kept))
	for i, l := range kept {
		texts[i] = l.text
	}
	return strings.Join(texts, "\n"), true
}

func (l line) blank() bool { return strings.TrimSpace(l.text) == "" }

func (l line) is(marker lazy.Pattern) bool {
	return l.bare != "" && len(l.bare) <= maxMarkerLength && marker().MatchString(l.bare)
}

func (l line) endsInColon() bool {
	return strings.HasSuffix(l.bare, ":") || strings.HasSuffix(l.bare, "：")
}

func (l line) endsSentence() bool { return strings.TrimRight(l.bare, ".?!") != l.bare }

func nextFilled(lines []line, from int) int {
	for from < len(lines) && lines[from].blank() {
		from++
	}
	return from
}

// withGap ends some lines with a gap, which has a blank line on each side.
func withGap(lines []line) []line { return append(trimGaps(lines), line{}, gap, line{}) }

// trimGaps drops blank lines and gap marks from both ends.
func trimGaps(lines []line) []line {
	return trim(lines, func(l line) bool { return l == gap || l.blank() })
}

func trim(lines []line, drop func(line) bool) []line {
	for len(lines) > 0 && drop(lines[0]) {
		lines = lines[1:]
	}
	return trimEnd(lines, drop)
}

func trimEnd(lines []line, drop func(line) bool) []line {
	for len(lines) > 0 && drop(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}
