package pdf

import (
	"image"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// Text that a person cannot see is switched off before the page is read: text that is tiny, off the page, or without
// ink on blank paper. A picture of the page shows whether the paper is blank, so white on a dark fill stays.

const (
	smallestLegible = 2    // points
	palest          = 250  // of 255 in each channel: anything lighter counts as white
	proofSide       = 1000 // pixels of that picture
)

// hideUnseen counts what it has switched off. Whatever fails leaves the text in doubt, and so on the page.
func (d *document) hideUnseen(page requests.Page, found pageObjects) {
	var unseen, inkless []pageObject
	for _, text := range found.texts {
		switch {
		case text.isOutside(found.paper), d.isTiny(text):
			unseen = append(unseen, text)
		case d.isInkless(text, found.pictures):
			inkless = append(inkless, text)
		}
	}
	d.switchOff(page, append(unseen, d.onBlankPaper(page, inkless)...))
}

func (b box) isOutside(paper box) bool {
	return b.right < paper.left || b.left > paper.right || b.top < paper.bottom || b.bottom > paper.top
}

// isTiny asks for the font's size too, since a row of dots or a rule is flat in any size. A space has no extent.
func (d *document) isTiny(text pageObject) bool {
	if side := min(text.width(), text.height()); side >= smallestLegible || side <= 0 {
		return false
	}
	font, fontErr := d.FPDFTextObj_GetFontSize(&requests.FPDFTextObj_GetFontSize{PageObject: text.handle})
	own, matrixErr := d.FPDFPageObj_GetMatrix(&requests.FPDFPageObj_GetMatrix{PageObject: text.handle})
	if fontErr != nil || matrixErr != nil {
		return false
	}
	whole := transform(own.Matrix).then(text.toPage)
	size := math.Abs(float64(font.FontSize)) * math.Hypot(float64(whole.C), float64(whole.D))
	isOfOwnScale := min(text.width(), text.height()) > 2*size // as Type 3 fonts are
	return size < smallestLegible && !isOfOwnScale
}

// isInkless reports whether a text is white or transparent. Text that is not drawn is a scan's, if it lies on one.
func (d *document) isInkless(text pageObject, pictures []box) bool {
	mode, err := d.FPDFTextObj_GetTextRenderMode(&requests.FPDFTextObj_GetTextRenderMode{PageObject: text.handle})
	if err == nil && mode.TextRenderMode == enums.FPDF_TEXTRENDERMODE_INVISIBLE {
		return !text.liesOn(pictures)
	}
	fill, err := d.FPDFPageObj_GetFillColor(&requests.FPDFPageObj_GetFillColor{PageObject: text.handle})
	if err != nil {
		return false
	}
	ink := fill.FillColor
	return isWhite(ink) || ink.A <= 255-palest && !text.liesOn(pictures)
}

// liesOn reports whether at least half of a box is covered by some others.
func (b box) liesOn(others []box) bool {
	covered := 0.0
	for _, other := range others {
		if covered += b.sharedArea(other); covered >= b.area()/2 {
			return true
		}
	}
	return false
}

func isWhite(ink structs.FPDF_COLOR) bool { return min(ink.R, ink.G, ink.B) >= palest }

// onBlankPaper returns the texts at whose place the page shows nothing.
func (d *document) onBlankPaper(page requests.Page, texts []pageObject) (blank []pageObject) {
	if texts == nil {
		return nil
	}
	rendered, err := d.RenderPageInPixels(&requests.RenderPageInPixels{
		Page: page, Width: proofSide, Height: proofSide, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT,
	})
	if err != nil {
		return nil
	}
	defer rendered.Cleanup()
	proof := rendered.Result.RenderedImage.(*image.RGBA)
	for _, text := range texts {
		if area := d.inPixels(page, text.box, proof.Rect).Intersect(proof.Rect); !area.Empty() && isBlank(proof, area) {
			blank = append(blank, text)
		}
	}
	return blank
}

// inPixels is empty if it fails.
func (d *document) inPixels(page requests.Page, b box, whole image.Rectangle) image.Rectangle {
	request := requests.FPDF_PageToDevice{Page: page, SizeX: whole.Dx(), SizeY: whole.Dy(), PageX: b.left, PageY: b.top}
	from, fromErr := d.FPDF_PageToDevice(&request)
	request.PageX, request.PageY = b.right, b.bottom
	to, toErr := d.FPDF_PageToDevice(&request)
	if fromErr != nil || toErr != nil {
		return image.Rectangle{}
	}
	return image.Rect(from.DeviceX, from.DeviceY, to.DeviceX, to.DeviceY)
}

func isBlank(proof *image.RGBA, area image.Rectangle) bool {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if c := proof.RGBAAt(x, y); c.A > 255-palest && min(c.R, c.G, c.B) < palest {
				return false
			}
		}
	}
	return true
}

func (d *document) switchOff(page requests.Page, texts []pageObject) {
	if texts == nil {
		return
	}
	before := d.countChars(page)
	for _, text := range texts {
		_, _ = d.FPDFPageObj_SetIsActive(&requests.FPDFPageObj_SetIsActive{PageObject: text.handle}) // or else it stays
	}
	d.out.HiddenChars += max(0, before-d.countChars(page))
}

// countChars takes each run of white space for one. It is 0 if it fails.
func (d *document) countChars(page requests.Page) int {
	text, err := d.GetPageText(&requests.GetPageText{Page: page})
	if err != nil {
		return 0
	}
	return utf8.RuneCountInString(strings.Join(strings.Fields(text.Text), " "))
}
