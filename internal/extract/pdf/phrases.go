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
	"mcp-mail/internal/markdown"
)

// Distances are in heights of a line.
const (
	wordGap  = 0.14 // more than this parts two words, whatever PDFium says
	spaceGap = 0.4  // more than this two cells, within a table
	cellGap  = 0.75 // and more than this two phrases anywhere
)

// word is characters with no gap between them.
type word struct {
	box
	text     string
	isJoined bool // no space comes before it, since only a link begins or ends there
	isAloof  bool // more than a space comes before it
	link     *link
}

func (w word) hasDigit() bool { return strings.ContainsAny(w.text, "0123456789") }

func (w word) isCurrency() bool {
	sign, size := utf8.DecodeRuneInString(w.text)
	return size == len(w.text) && unicode.Is(unicode.Sc, sign)
}

// phrase is words that were drawn one after another, close together on a line: a line of prose, or a table's cell.
type phrase struct {
	box
	words    []word
	quarters int
	drawn    int // its place in the order of drawing
}

func phrasesOf(chars []char) (phrases []phrase) {
	var previous, fullSize box // the latter is of the last character that was no subscript
	followsDigit := false
	typewriter := typewriterOf(chars)
	for i, c := range chars {
		at := c.turned(c.quarters)
		size := max(min(at.height(), previous.height()), 1)
		gap := at.distance(previous) / size
		isAloof := gap > spaceGap && !typewriter.isSpace(previous, at)
		endsCell := isAloof && gap > cellGap
		if i == 0 || c.quarters != chars[i-1].quarters || !at.isLevelWith(previous) || endsCell {
			phrases = append(phrases, phrase{box: at, quarters: c.quarters, drawn: len(phrases)})
		}
		p := &phrases[len(phrases)-1]
		isExponent := isRaised(at, previous) && gap <= wordGap // PDFium may put a space before one
		isApart := len(p.words) == 0 || c.afterSpace && !isExponent || gap > wordGap && !isWide(c.letter)
		if isApart || c.link != chars[i-1].link || len(p.words[len(p.words)-1].text) > maxWordBytes {
			isAloof = isAloof && len(p.words) > 0
			p.words = append(p.words, word{box: at, isJoined: !isApart, isAloof: isAloof, link: c.link})
		}
		w := &p.words[len(p.words)-1]
		letter := string(c.letter)
		if !isApart && isExponent && strings.ContainsRune("0123456789-−", c.letter) {
			letter = "^" + letter // or 10 to the 6th would read 106
		}
		if isApart || !isLowered(at, fullSize) {
			fullSize, followsDigit = at, unicode.IsDigit(c.letter)
		} else if followsDigit {
			letter = markdown.Subscript(letter)
		}
		w.text += letter
		w.box, p.box, previous = w.union(at), p.union(at), at
	}
	return withJustifiedLinesJoined(phrases)
}

// typewriter holds the widths, in tenths of a point, that a page's narrowest letters have. If another letter has one
// of them, its font is of fixed width.
type typewriter map[float64]bool

func typewriterOf(chars []char) typewriter {
	widths := typewriter{}
	for _, c := range chars {
		if strings.ContainsRune(".,:ilIt", c.letter) {
			widths[math.Round(10*c.turned(c.quarters).width())] = true
		}
	}
	return widths
}

// isSpace reports whether one space of a fixed-width font lies between two characters.
func (t typewriter) isSpace(before, after box) bool {
	isAsWide := func(width float64) bool { return math.Abs(width-after.width()) < after.width()/20 }
	return isAsWide(before.width()) && isAsWide(after.distance(before)) && t[math.Round(10*after.width())]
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

func isLowered(at, previous box) bool {
	return at.height() < 0.85*previous.height() && at.bottom < previous.bottom-0.03*previous.height()
}

func (p phrase) joined(next phrase) phrase {
	p.box, p.words = p.union(next.box), slices.Concat(p.words, next.words)
	if slices.ContainsFunc(p.words, func(w word) bool { return strings.Contains(w.text, "___") }) { // a filled-in blank
		slices.SortStableFunc(p.words, func(a, b word) int { return cmp.Compare(a.left, b.left) })
	}
	return p
}

// label returns the phrase without its links.
func (p phrase) label() string {
	var label strings.Builder
	for i, w := range p.words {
		if i > 0 && !w.isJoined {
			label.WriteString(" ")
		}
		label.WriteString(w.text)
	}
	return label.String()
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

func (w word) isListMarker() bool   { return listMarker.MatchString(w.text) }
func (p phrase) isListMarker() bool { return len(p.words) == 1 && p.words[0].isListMarker() }

// isCurrencyOf reports whether the phrase is a sign that accountants set at the far left of an amount's cell.
func (p phrase) isCurrencyOf(next phrase) bool {
	return len(p.words) == 1 && p.words[0].isCurrency() && next.isValue() && p.distance(next.box) < 6*p.height()
}

// cutWhere parts a phrase between some of its words.
func (p phrase) cutWhere(areApart func(before, after word) bool) (parts []phrase) {
	for i, w := range p.words {
		if i == 0 || !w.isJoined && areApart(p.words[i-1], w) {
			parts = append(parts, phrase{box: w.box})
		}
		part := &parts[len(parts)-1]
		part.box, part.words = part.union(w.box), append(part.words, w)
	}
	return parts
}

// startsSmall reports whether the phrase may go on a sentence, since it starts with a letter that is no capital.
func (p phrase) startsSmall() bool { return p.words[0].startsSmall() }

func (w word) startsSmall() bool {
	first, _ := utf8.DecodeRuneInString(w.text)
	return unicode.IsLetter(first) && !unicode.IsUpper(first)
}
