package markdown

import "strings"

// whiteSpace is what an element keeps of the spacing in its source. Zero is not set.
type whiteSpace int

const (
	keepsNothing whiteSpace = iota + 1
	keepsLines
	keepsAll
)

var (
	whiteSpaces = map[string]whiteSpace{
		"normal": keepsNothing, "nowrap": keepsNothing, "pre-line": keepsLines, "pre": keepsAll, "pre-wrap": keepsAll,
		"break-spaces": keepsAll,
	}

	// The converter collapses spaces, so those that count cross it as noncharacters, like the brackets.
	spacesToMarks = strings.NewReplacer(" ", "\uFDD2", "\u00A0", "\uFDD2", "\t", "\uFDD3")
	showSpaces    = strings.NewReplacer("\uFDD2", " ", "\uFDD3", "\t")
)

// hideSpaces leaves out the ends of emphasized text, where the converter must move a space outside the marks.
func hideSpaces(text string, emphasized bool) string {
	if !emphasized {
		return spacesToMarks.Replace(text)
	}
	inner := strings.TrimSpace(text)
	before, after, _ := strings.Cut(text, inner)
	return before + spacesToMarks.Replace(inner) + after
}
