package pdf

import (
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"mcp-mail/internal/markdown"
)

// box is an area of a page, whose origin is at the bottom left.
type box struct{ left, right, bottom, top float64 }

func boxOf(r structs.FPDF_FS_RECTF) box {
	return box{
		left: float64(min(r.Left, r.Right)), right: float64(max(r.Left, r.Right)),
		bottom: float64(min(r.Bottom, r.Top)), top: float64(max(r.Bottom, r.Top)),
	}
}

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.top - b.bottom }
func (b box) middle() float64 { return (b.top + b.bottom) / 2 }

func (b box) union(other box) box {
	return box{min(b.left, other.left), max(b.right, other.right), min(b.bottom, other.bottom), max(b.top, other.top)}
}

// distance is that between two boxes from side to side. It is negative where they overlap.
func (b box) distance(other box) float64 { return max(other.left-b.right, b.left-other.right) }

// isLevelWith reports whether two boxes stand on one line.
func (b box) isLevelWith(other box) bool {
	return min(b.top, other.top)-max(b.bottom, other.bottom) > min(b.height(), other.height())/2
}

// turned returns the box after the page has been turned anticlockwise by quarters.
func (b box) turned(quarters int) box {
	for range quarters % 4 {
		b = box{left: -b.top, right: -b.bottom, bottom: b.left, top: b.right}
	}
	return b
}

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
	drawn, err := d.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: text, Count: count.Count})
	if err != nil {
		return "", err
	}
	return restoreHyphens.Replace(drawn.Text), nil
}

// chars returns a page's characters in the order of drawing, without the spaces.
func (d *document) chars(text references.FPDF_TEXTPAGE, count int, links []*link) (chars []char, err error) {
	next := char{afterSpace: true}
	for index := range count {
		found, err := d.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: text, Index: index})
		if err != nil {
			return nil, err
		}
		next.letter = rune(found.Unicode)
		if last := len(chars) - 1; last >= 0 && utf16.IsSurrogate(chars[last].letter) && utf16.IsSurrogate(next.letter) {
			chars[last].letter = utf16.DecodeRune(chars[last].letter, next.letter)
			continue
		}
		if next.letter == '\uFFFE' || next.letter == '\x02' {
			next.letter = '-'
		}
		if unicode.Is(unicode.Co, next.letter) {
			next.letter = d.inItsFont(next.letter, text, index)
		}
		if unicode.IsSpace(next.letter) || next.letter == 0 {
			next.afterSpace = next.afterSpace || next.letter != 0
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
		next.link = linkAt(links, next.box)
		chars = append(chars, next)
		next.afterSpace = false
	}
	return chars, nil
}

// symbolFont matches the names under which those fonts are embedded, such as ABCDEF+SymbolMT.
var symbolFont = regexp.MustCompile(`^(?:[A-Z]{6}\+)?(Symbol|Wingdings)(?:MT|-Regular)?$`)

// inItsFont returns what a private character looks like. Word stores the μ of "5 μg" as one.
func (d *document) inItsFont(letter rune, text references.FPDF_TEXTPAGE, index int) rune {
	font, err := d.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: text, Index: index})
	if err != nil {
		return letter
	}
	name := symbolFont.FindStringSubmatch(font.FontName)
	if name == nil {
		return letter
	}
	return []rune(markdown.InFont(string(letter), name[1]))[0]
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
