package pdf

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcp-mail/internal/extract/format"
)

// Distances are in heights of a line.
const (
	wordGap = 0.14 // more than this parts two words, whatever PDFium says
	cellGap = 0.75 // and more than this two phrases
)

// word is characters with no gap between them.
type word struct {
	box
	text     string
	isJoined bool // no space comes before it, since only a link begins or ends there
	link     *link
}

func (w word) hasDigit() bool { return strings.ContainsAny(w.text, "0123456789") }

// phrase is words that were drawn one after another, close together on a line: a line of prose, or a table's cell.
type phrase struct {
	box
	words    []word
	quarters int
	drawn    int // its place in the order of drawing
}

func phrasesOf(chars []char) (phrases []phrase) {
	var previous box
	for i, c := range chars {
		at := c.turned(c.quarters)
		size := max(min(at.height(), previous.height()), 1)
		gap := at.distance(previous) / size
		endsCell := gap > cellGap && !isTypewriterSpace(previous, at)
		if i == 0 || c.quarters != chars[i-1].quarters || !at.isLevelWith(previous) || endsCell {
			phrases = append(phrases, phrase{box: at, quarters: c.quarters, drawn: len(phrases)})
		}
		p := &phrases[len(phrases)-1]
		isApart := len(p.words) == 0 || c.afterSpace || gap > wordGap && !isWide(c.letter)
		if isApart || c.link != chars[i-1].link || len(p.words[len(p.words)-1].text) > maxWordBytes {
			p.words = append(p.words, word{box: at, isJoined: !isApart, link: c.link})
		}
		w := &p.words[len(p.words)-1]
		if !isApart && isRaised(at, previous) && strings.ContainsRune("0123456789-−", c.letter) {
			w.text += "^" // or 10 to the 6th would read 106
		}
		w.text += string(c.letter)
		w.box, p.box, previous = w.union(at), p.union(at), at
	}
	return withJustifiedLinesJoined(phrases)
}

// isTypewriterSpace reports whether one space of a fixed-width font lies between two characters.
func isTypewriterSpace(before, after box) bool {
	tolerance := after.width() / 20
	return math.Abs(before.width()-after.width()) < tolerance && math.Abs(after.distance(before)-after.width()) < tolerance
}

// maxWordBytes keeps the joining of a word's characters linear.
const maxWordBytes = 200

// isWide reports whether a letter is of a script that is spaced out to fill a line.
func isWide(letter rune) bool {
	return unicode.In(letter, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

func isRaised(at, previous box) bool {
	return at.height() < 0.85*previous.height() && at.bottom > previous.bottom+0.2*previous.height()
}

func (p phrase) joined(next phrase) phrase {
	p.box, p.words = p.union(next.box), slices.Concat(p.words, next.words)
	if slices.ContainsFunc(p.words, func(w word) bool { return strings.Contains(w.text, "___") }) { // a filled-in blank
		slices.SortStableFunc(p.words, func(a, b word) int { return cmp.Compare(a.left, b.left) })
	}
	return p
}

// text returns the phrase with its links.
func (p phrase) text() string {
	var text, label strings.Builder
	for i, w := range p.words {
		if i > 0 && !w.isJoined {
			target := &label
			if label.Len() == 0 {
				target = &text
			}
			target.WriteString(" ")
		}
		label.WriteString(w.text)
		if i+1 < len(p.words) && p.words[i+1].link == w.link {
			continue
		}
		if w.link == nil {
			text.WriteString(label.String())
		} else {
			text.WriteString(format.Link(label.String(), w.link.target))
			w.link.isPlaced = true
		}
		label.Reset()
	}
	return text.String()
}

// isWordy reports whether the phrase is long enough for a line of prose.
func (p phrase) isWordy() bool { return p.width() > 9*p.height() }

var listMarker = regexp.MustCompile(`^([•◦▪▫■□●○·‣∙*–\p{Co}o-]|\(?(\d{1,2}(\.\d{1,2})*|[a-zA-Z]|[ivx]{1,4})[.)])$`)

func (p phrase) isListMarker() bool {
	return len(p.words) == 1 && listMarker.MatchString(p.words[0].text)
}

// startsSmall reports whether the phrase may go on a sentence, since it starts with a letter that is no capital.
func (p phrase) startsSmall() bool {
	first, _ := utf8.DecodeRuneInString(p.words[0].text)
	return unicode.IsLetter(first) && !unicode.IsUpper(first)
}
