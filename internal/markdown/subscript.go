package markdown

import "strings"

// Subscript lowers the digits of a text, so that they do not fuse with a number beside them: 101₂ is not 1012.
// Between letters, as in H2O, they stay as they are typed and searched.
func Subscript(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return '₀' + r - '0'
		}
		return r
	}, text)
}

// StartsWithDigit reports whether a text could fuse with a number before it.
func StartsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }
