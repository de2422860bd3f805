package markdown

import "strings"

// symbolFonts draw something else in place of a letter, so that Outlook's smiley is stored as "J". These are the
// characters that its programs put in by themselves, and the bullets and check marks that people pick.
var symbolFonts = map[string]map[rune]rune{
	"wingdings": {
		'J': '☺', 'K': '😐', 'L': '☹', 'C': '👍', 'D': '👎', '(': '☎', '*': '✉', 'l': '●', 'n': '■',
		'o': '☐', 'q': '❑', 'v': '❖',
		'§': '▪', '¨': '☐', 'Ø': '➢', 'ß': '←', 'à': '→', 'á': '↑', 'â': '↓', 'ç': '←', 'è': '→', 'ó': '⇔', 'ð': '⇨',
		'û': '✗', 'ü': '✓', 'ý': '☒', 'þ': '☑',
	},
	"symbol": {
		'a': 'α', 'b': 'β', 'g': 'γ', 'd': 'δ', 'e': 'ε', 'q': 'θ', 'l': 'λ', 'm': 'μ', 'p': 'π',
		's': 'σ', 'w': 'ω', 'D': 'Δ',
		'S': 'Σ', 'W': 'Ω', '·': '•', '£': '≤', '³': '≥', '¹': '≠', '»': '≈', '´': '×', '¥': '∞', '®': '→', '¬': '←',
	},
}

// InFont returns text as it looks in a font, which may be the first of a list as CSS has it.
func InFont(text, font string) string {
	if end := strings.IndexAny(font, ",;"); end >= 0 {
		font = font[:end]
	}
	drawn := symbolFonts[strings.ToLower(strings.Trim(font, `"' `))]
	if drawn == nil {
		return text
	}
	return strings.Map(func(letter rune) rune {
		const private = 0xF000 // Word stores the same letters there too
		if letter&^0xFF == private {
			letter -= private
		}
		if symbol, isListed := drawn[letter]; isListed {
			return symbol
		}
		return letter
	}, text)
}
