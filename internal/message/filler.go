package message

import (
	"html"
	"regexp"
	"strings"

	"mcp-mail/internal/sanitize"

	"golang.org/x/net/html/atom"
)

// maxFillerBytes spares long text the test.
const maxFillerBytes = 64 << 10

var (
	cssRule  = regexp.MustCompile(`\{\s*[\w-]+\s*:[^{}]*\}`)
	cssOther = regexp.MustCompile(`/\*[^*]*\*+/|<!--|-->|@(media|font-face|page)\b[^{}]*|[{},>+~]`)
	selector = regexp.MustCompile(`^(\w*)([.#:\[*][\w.#:\[\]*^$="'()-]*)?$|^\w\\:\*$`)
)

// isFiller reports whether plain text is only what remains when a program strips
// the tags from HTML: entities for spaces, or a style sheet. One other word makes it text.
func isFiller(text string) bool {
	if len(text) > maxFillerBytes {
		return false
	}
	text = sanitize.Line(html.UnescapeString(text))
	selectors := cssRule.ReplaceAllString(text, " } ")
	if selectors == text {
		return strings.TrimSpace(text) == ""
	}
	words := strings.Fields(cssOther.ReplaceAllString(selectors, " "))
	for _, word := range words {
		match := selector.FindStringSubmatch(word)
		if match == nil || match[1] != "" && atom.Lookup([]byte(match[1])) == 0 {
			return false
		}
	}
	return len(words) > 0
}
