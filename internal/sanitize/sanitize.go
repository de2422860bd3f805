// Package sanitize makes text from a mail or a server safe to show to a model or in a terminal: valid UTF-8,
// without invisible or control characters, and with no image that a client would load.
// It knows nothing of HTML or MIME.
package sanitize

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns a header value or a name as one visible line.
func Line(source string) string {
	text, _ := Visible(source)
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\n' || r == '\t' })
	return DefuseImages(strings.Join(words, " "))
}

var loadingTag = regexp.MustCompile(`(?i)<((?:img|image|video|audio|source|iframe|embed|object|input|link|` +
	`script)[\s/])`)

// DefuseImages keeps a client that renders the text from loading an image that
// the sender typed out, or that "!" before a link makes by accident.
func DefuseImages(text string) string {
	if strings.Contains(text, "](") || strings.Contains(text, "]:") {
		text = strings.ReplaceAll(text, "![", `!\[`)
	}
	if !strings.Contains(text, "<") {
		return text
	}
	return loadingTag.ReplaceAllString(text, "< $1")
}

// Visible returns valid UTF-8 with LF line ends and without the characters that
// show nothing, and how many of those there were.
func Visible(source string) (string, int) {
	if strings.IndexFunc(source, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' && r != '\t' }) < 0 {
		return source, 0
	}
	var out strings.Builder
	out.Grow(len(source))
	hidden, previous := 0, rune(0)
	for i, r := range source {
		switch {
		case r == '\r' && strings.HasPrefix(source[i+1:], "\n"):
			continue
		case r == '\r' || r == '\f' || r == '\v' || r == '\u0085' || r == '\u2028' || r == '\u2029':
			r = '\n'
		case isInvisible(r):
			next, _ := utf8.DecodeRuneInString(source[i+utf8.RuneLen(r):])
			if !shapesNeighbours(previous, r, next) {
				hidden++
				continue
			}
		}
		out.WriteRune(r)
		previous = r
	}
	return out.String(), hidden
}

func isInvisible(r rune) bool {
	if r < 0x7F {
		return r < ' ' && r != '\n' && r != '\t'
	}
	isIgnorable := unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
	return (isIgnorable || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Noncharacter_Code_Point)) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r) // Arabic number signs, which do show
}

var joiningScripts = []*unicode.RangeTable{
	unicode.Arabic, unicode.Syriac, unicode.Nko, unicode.Mongolian, unicode.Devanagari, unicode.Bengali, unicode.Gurmukhi,
	unicode.Gujarati, unicode.Oriya, unicode.Tamil, unicode.Telugu, unicode.Kannada, unicode.Malayalam, unicode.Sinhala,
	unicode.Myanmar, unicode.Khmer, unicode.Tibetan,
}

// shapesNeighbours reports whether an invisible character changes how the
// visible ones beside it look. A run of them never does.
func shapesNeighbours(previous, r, next rune) bool {
	const nonJoiner, joiner, emojiStyle = '\u200C', '\u200D', '\uFE0F'
	switch {
	case r == joiner && (isEmoji(previous) || previous == emojiStyle):
		return isEmoji(next)
	case r == joiner || r == nonJoiner:
		isArabicVowel := previous >= '\u064B' && previous <= '\u0652'
		return !isInvisible(previous) && (unicode.In(previous, joiningScripts...) || isArabicVowel)
	case r == emojiStyle || r == '\uFE0E':
		isSymbol := previous > 0x7F && unicode.In(previous, unicode.S, unicode.P) || previous == 'ℹ'
		isKeycap := next == '\u20E3'
		return isSymbol || isKeycap
	}
	return false
}

// isEmoji takes in the whole emoji block, since new ones come sooner than Go's tables.
func isEmoji(r rune) bool {
	return r >= 0x1F000 && r <= 0x1FAFF || r > 0x2000 && r != utf8.RuneError && unicode.IsSymbol(r)
}
