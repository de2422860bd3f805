package pdf

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"mcp-mail/internal/markdown"
)

// Some programs give a glyph a wrong letter, or none. This file mends the known cases.

// ligatures are what TeX's fonts, macOS and Word leave in place of joined letters.
var ligatures = map[rune]string{
	0x0B: "ff", 0x0C: "fi", 0x0E: "ffi", 0x0F: "ffl",
	0x1B: "ff", 0x1C: "fi", 0x1D: "fl", 0x1E: "ffi", 0x1F: "ffl",
	'↵': "ff", '✏': "ffl", 'Ɵ': "ti", 'Ʃ': "tt", 'Ō': "ft", 'ƫ': "tti",
}

const softHyphen = '\u00AD'

// isOdd reports whether a letter of PDFium's plain text may need mending.
func isOdd(letter rune) bool {
	return letter == '\uFFFE' || letter == softHyphen || ligatures[letter] != ""
}

var (
	// symbolFont matches the names under which those fonts are embedded, such as ABCDEF+SymbolMT.
	symbolFont = regexp.MustCompile(`^(?:[A-Z]{6}\+)?(Symbol|Wingdings)(?:MT|-Regular)?$`)
	texFont    = regexp.MustCompile(`^(?:[A-Z]{6}\+)?CM(R|BX|TI|SS|SL)`)
)

// glyph is a character of a page.
type glyph struct {
	text  references.FPDF_TEXTPAGE
	index int
}

// lettersOf returns what a glyph looks like. A glyph within a word that has no letter is shown as unknown.
func (d *document) lettersOf(g glyph, c char, followsSmallLetter bool) string {
	isFontsOwn := unicode.IsControl(c.letter)
	switch {
	case c.letter == '\uFFFE', c.letter == '\x02', c.letter == softHyphen && c.width() > 0: // at a line's end
		return "-"
	case ligatures[c.letter] != "" && (isFontsOwn || followsSmallLetter):
		return ligatures[c.letter]
	case c.letter == 0 && c.width() > 0.7*c.height() && texFont.MatchString(d.fontOf(g)):
		return "ffi" // the one that macOS gives no letter at all
	case c.letter == 0 && c.width() > 0 && !c.afterSpace:
		return string(unicode.ReplacementChar)
	case c.letter == 0:
		return ""
	case unicode.Is(unicode.Co, c.letter): // Word stores the μ of "5 μg" so
		if name := symbolFont.FindStringSubmatch(d.fontOf(g)); name != nil {
			return markdown.InFont(string(c.letter), name[1])
		}
	}
	return string(c.letter)
}

func (d *document) fontOf(g glyph) string {
	font, err := d.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: g.text, Index: g.index})
	if err != nil {
		return ""
	}
	return font.FontName
}

// onItsLine gives a character the height of the one before, if it has only the box of its ink. PDFium reports that for
// text that a file replaces, such as the point of 1.5.
func (c char) onItsLine(previous char) char {
	isInside := c.bottom >= previous.bottom && c.top <= previous.top
	if isInside && c.quarters == 0 && c.height() < 0.4*previous.height() {
		c.bottom, c.top = previous.bottom, previous.top
	}
	return c
}

// minLeaderDots in a row lead the eye to a page number or a price.
const minLeaderDots = 5

// withoutLeaders shortens each row of dots to an ellipsis, so that the white between two cells shows.
func withoutLeaders(chars []char) (kept []char) {
	for len(chars) > 0 {
		dots := 0
		for dots < len(chars) && strings.ContainsRune(".·", chars[dots].letter) && chars[dots].isLevelWith(chars[0].box) {
			dots++
		}
		if dots < minLeaderDots {
			kept, chars = append(kept, chars[0]), chars[1:]
			continue
		}
		ellipsis := chars[0]
		ellipsis.letter, ellipsis.afterSpace = '…', true
		kept, chars = append(kept, ellipsis), chars[dots:]
	}
	return kept
}
