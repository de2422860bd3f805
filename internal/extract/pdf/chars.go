package pdf

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// char is a character with the room that its font gives it.
type char struct {
	box
	letter     rune
	afterSpace bool
	quarters   int  // by which the page must be turned to read it
	isSlanted  bool // as a watermark is
	link       *link
}

// PDFium replaces a hyphen at the end of a line with a mark. The hyphen may be part of a name or number.
var restoreHyphens = strings.NewReplacer("\uFFFE", "-\n", "\x02", "-\n")

// pageText lays a page out by the positions of its characters. A search needs no layout, and is better served by the
// order of drawing, in which a wrapped cell stays whole.
func (d *document) pageText(page requests.Page, links []*link) (string, error) {
	loaded, err := d.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return "", err
	}
	text := loaded.TextPage
	defer func() { _, _ = d.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text}) }()
	count, err := d.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text})
	if err != nil {
		return "", err
	}

	d.placedChars += count.Count
	if d.placedChars > maxPlacedChars {
		d.out.Remark("Table columns are not kept this far into a file. `page` reads one page with them.")
	} else if !d.out.ForSearch {
		chars, err := d.chars(text, count.Count, links)
		if err != nil {
			return "", err
		}
		if laidOut, ok := d.layout.page(chars); ok {
			return laidOut, nil
		}
	}
	return d.textAsDrawn(text, count.Count)
}

// textAsDrawn takes PDFium's own text, which is quick, unless a glyph needs mending.
func (d *document) textAsDrawn(text references.FPDF_TEXTPAGE, count int) (string, error) {
	drawn, err := d.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: text, Count: count})
	if err != nil {
		return "", err
	}
	if d.placedChars > maxPlacedChars || !strings.ContainsFunc(drawn.Text, isOdd) {
		return restoreHyphens.Replace(drawn.Text), nil
	}
	chars, err := d.chars(text, count, nil)
	var mended strings.Builder
	for i, c := range chars {
		if i > 0 && chars[i-1].letter == '-' && !c.isLevelWith(chars[i-1].box) {
			mended.WriteString("\n")
		} else if c.afterSpace {
			mended.WriteString(" ")
		}
		mended.WriteRune(c.letter)
	}
	return mended.String(), err
}

// chars returns a page's characters in the order of drawing, without the spaces.
func (d *document) chars(text references.FPDF_TEXTPAGE, count int, links []*link) ([]char, error) {
	chars := make([]char, 0, count)
	var previous char
	next := char{afterSpace: true}
	for index := range count {
		found, err := d.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: text, Index: index})
		if err != nil {
			return nil, err
		}
		next.letter = rune(found.Unicode)
		if utf16.IsSurrogate(previous.letter) && utf16.IsSurrogate(next.letter) {
			previous.letter = utf16.DecodeRune(previous.letter, next.letter)
			chars[len(chars)-1] = previous
			continue
		}
		if unicode.IsSpace(next.letter) && ligatures[next.letter] == "" {
			next.afterSpace = true
			continue
		}
		if next.afterSpace { // a word has one direction
			next.quarters, next.isSlanted = d.direction(text, index)
		}
		room, err := d.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: text, Index: index})
		if err != nil {
			return nil, err
		}
		next.box = boxOf(room.Rect)
		next = next.onItsLine(previous)
		next.link = linkAt(links, next.box)
		if utf16.IsSurrogate(next.letter) { // its other half follows
			chars, previous, next.afterSpace = append(chars, next), next, false
			continue
		}
		followsSmallLetter := !next.afterSpace && unicode.IsLower(previous.letter)
		for _, letter := range d.lettersOf(glyph{text, index}, next, followsSmallLetter) {
			next.letter = letter
			chars, previous, next.afterSpace = append(chars, next), next, false
		}
	}
	return chars, nil
}

// direction goes by the baseline. PDFium's own angle would count the slant of italics.
func (d *document) direction(text references.FPDF_TEXTPAGE, index int) (quarters int, isSlanted bool) {
	found, err := d.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: text, Index: index})
	if err != nil {
		return 0, false
	}
	turns := math.Atan2(float64(found.Matrix.B), float64(found.Matrix.A)) / (math.Pi / 2)
	return (4 - int(math.Round(turns))) & 3, math.Abs(turns-math.Round(turns)) > 0.15
}
