package markdown

import (
	"strings"
	"unicode"

	"mcp-mail/internal/lazy"
)

// Two texts are compared by their words, since programs wrap and decorate the same text in many ways. Marks that
// change what a text says count too: -500 is not 500, and 1,500 is not 1.500.

// addedByPrograms is what differs between a text and a copy of it: the targets of links, and marks for pictures.
var addedByPrograms = lazy.Regexp(`\]\([^()\s]*\)|<(mailto|https?|tel):[^<>\s]*>|\[(cid|image)\b[^\]]*\]`)

func withoutAdditions(text string) string {
	if !strings.ContainsAny(text, "<]") {
		return text
	}
	return addedByPrograms().ReplaceAllString(text, " ")
}

// Words takes each symbol, and each character of a script without spaces, for a word.
func Words(text string) (words []string) {
	fields := strings.Fields(withoutAdditions(text))
	for i, field := range fields {
		isBullet := i == 0 && len(fields) > 1
		isSign := strings.Trim(field, "+<?!") == "" && !isBullet // > may be a quote mark that was rewrapped
		isDashInCell := field == "-" && i > 0 && fields[i-1] == "|"
		isPlainWord := !strings.ContainsFunc(field, isNoASCIILetter)
		if isPlainWord || isSign || isDashInCell {
			words = append(words, field)
		} else {
			words = append(words, wordsInField(field)...)
		}
	}
	return words
}

func wordsInField(field string) (words []string) {
	if strings.Contains(field, "~~") { // struck text
		words = append(words, "~~")
	}
	var spaced strings.Builder
	runes := []rune(" " + field + " ")
	for i := 1; i < len(runes)-1; i++ {
		switch r := runes[i]; {
		case unicode.In(r, unicode.So, unicode.Sc, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.L, unicode.M, unicode.N), belongsToNumber(runes[i-1], r, runes[i+1]):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	return append(words, strings.Fields(spaced.String())...)
}

// belongsToNumber reports whether a mark is a number's sign or its separator.
func belongsToNumber(before, mark, after rune) bool {
	switch mark {
	case '.', ',':
		return unicode.IsDigit(before) && unicode.IsDigit(after)
	case '-', '−', '<':
		return !unicode.In(before, unicode.L, unicode.N) && (unicode.IsDigit(after) || unicode.Is(unicode.Sc, after))
	}
	return false
}

func isNoASCIILetter(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) }
