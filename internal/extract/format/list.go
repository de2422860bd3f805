package format

import (
	"cmp"
	"strconv"
	"strings"
)

// ListLevels is how deep Word's lists go.
const ListLevels = 9

// List counts the items of one of Word's lists, since a text refers to its clauses by number.
type List struct {
	Levels   [ListLevels]Level
	Counts   *[ListLevels]int // shared by lists of one definition, which continue each other
	Restarts map[int]int      // by level, the number that the list's first item takes
}

// Level says how the items at one depth are marked.
type Level struct {
	Start   int
	Style   string // "bullet", or as Numeral takes it
	Pattern string // such as "%1.%2"
}

// Next returns the marker of the next item, or nothing if there is no list.
func (l *List) Next(depth int) string {
	if l == nil || depth < 0 || depth >= ListLevels {
		return ""
	}
	l.Counts[depth]++
	if first, ok := l.Restarts[depth]; ok {
		l.Counts[depth] = first - l.Levels[depth].Start + 1
		delete(l.Restarts, depth)
	}
	clear(l.Counts[depth+1:])
	if l.Levels[depth].Style == "bullet" {
		return "-"
	}
	marker := l.Levels[depth].Pattern
	for i, level := range l.Levels[:depth+1] {
		number := level.Start + cmp.Or(l.Counts[i], 1) - 1
		marker = strings.Replace(marker, "%"+strconv.Itoa(i+1), Numeral(number, level.Style), 1)
	}
	return strings.TrimSpace(marker)
}

// Numeral writes a number in a style as Word or OpenDocument names it.
func Numeral(number int, style string) string {
	switch {
	case number < 1 || number > 39:
	case style == "lowerLetter", style == "a":
		return strings.Repeat(string(rune('a'+(number-1)%26)), (number+25)/26)
	case style == "lowerRoman", style == "i":
		units := []string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}
		return strings.Repeat("x", number/10) + units[number%10]
	case style == "upperLetter", style == "A":
		return strings.ToUpper(Numeral(number, "a"))
	case style == "upperRoman", style == "I":
		return strings.ToUpper(Numeral(number, "i"))
	case style == "none":
		return ""
	}
	return strconv.Itoa(number)
}
