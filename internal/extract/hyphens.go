package extract

import (
	"regexp"
	"strings"
)

var (
	brokenWord   = regexp.MustCompile(`(\pL)-\n *(\pL)`)
	brokenNumber = regexp.MustCompile(`([\pL\pN]-)\n *([\pL\pN])`) // such as an invoice's, whose hyphen is its own
)

// withWordsRejoined prepares a text for a search. Nothing tells "effi-cient" from "well-worn" at a line's end, so the
// text has the word without its hyphen, and the words around it follow once more with the hyphen.
func withWordsRejoined(text string) string {
	const context = 60                  // bytes on each side
	if !strings.Contains(text, "-\n") { // which is far quicker to find
		return text
	}
	var hyphenated strings.Builder
	for _, at := range brokenWord.FindAllStringIndex(text, -1) {
		from, to := max(0, at[0]-context), min(len(text), at[1]+context)
		// A word that is cut would match as a whole one.
		if space := strings.IndexAny(text[from:at[0]], " \n"); from > 0 && space >= 0 {
			from += space
		}
		if space := strings.LastIndexAny(text[at[1]:to], " \n"); to < len(text) && space >= 0 {
			to = at[1] + space
		}
		around := strings.ToValidUTF8(text[from:to], "")
		hyphenated.WriteString("\n…\n" + brokenWord.ReplaceAllString(around, "$1-$2"))
	}
	text = brokenWord.ReplaceAllString(text, "$1$2")
	return brokenNumber.ReplaceAllString(text, "$1$2") + hyphenated.String()
}
