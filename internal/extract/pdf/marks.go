package pdf

import (
	"math"
	"slices"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"

	"mcp-mail/internal/extract/format"
)

// What a page shows, but its text does not hold, is marked: a large picture, and tick boxes that are drawn.

const (
	realPart    = 0.05 // of a page. Logos are smaller.
	scannedPart = 0.5
	// writtenOver is the part of a picture that text covers, if it is a background or a scan that has been recognised.
	writtenOver = 0.03

	smallestBox, largestBox = 5.5, 20 // points
	ruleWidth               = 2.5
	maxSquares              = 500
)

// unreadPicture returns the part of the page that the largest picture without text on it covers.
func (o pageObjects) unreadPicture() (part float64) {
	for _, picture := range o.pictures {
		shown := picture.sharedArea(o.paper)
		if shown <= max(realPart, part)*o.paper.area() {
			continue
		}
		written := 0.0
		for _, text := range o.texts {
			written += text.sharedArea(picture)
		}
		if written < writtenOver*shown {
			part = shown / o.paper.area()
		}
	}
	return part
}

// addPicture joins a picture to the one before if they touch, since scanners and printers cut them into strips.
func (o *pageObjects) addPicture(b box) {
	last := len(o.pictures) - 1
	if last >= 0 && o.pictures[last].union(b).area() < 1.05*(o.pictures[last].area()+b.area()) {
		o.pictures[last] = o.pictures[last].union(b)
		return
	}
	o.pictures = append(o.pictures, b)
}

// addPath keeps what may be a tick box, or one side of it.
func (o *pageObjects) addPath(path pageObject) {
	long, short := max(path.width(), path.height()), min(path.width(), path.height())
	isSquare := short > 0.8*long
	if long >= smallestBox && long <= largestBox && (isSquare || short < ruleWidth) && len(o.paths) < maxSquares {
		o.paths = append(o.paths, path)
	}
}

// outline is a hollow square or circle.
type outline struct {
	box
	isRound bool
}

// hasTickBoxes looks for a small outline on a line of text.
func (d *document) hasTickBoxes(o pageObjects) bool {
	outlines := d.outlinesAmong(o.paths)
	return slices.ContainsFunc(outlines, func(tick outline) bool {
		isNeighbour := func(other outline) bool { // as the cells of a table or of a number's digits are
			return other.isLevelWith(tick.box) && math.Abs(other.distance(tick.box)) < ruleWidth
		}
		isLabel := func(text pageObject) bool {
			isInside := text.sharedArea(tick.box) > text.area()/2
			isNear := !tick.isRound || text.distance(tick.box) < tick.width() // a chart's points are round too
			return !isInside && isNear && text.isLevelWith(tick.box)
		}
		return !slices.ContainsFunc(outlines, isNeighbour) && slices.ContainsFunc(o.texts, isLabel)
	})
}

func (d *document) outlinesAmong(paths []pageObject) (outlines []outline) {
	const segmentsOfSquare = 5
	for _, path := range paths {
		if min(path.width(), path.height()) < ruleWidth {
			if at := slices.IndexFunc(paths, path.isOppositeSide); at >= 0 {
				outlines = append(outlines, outline{box: path.union(paths[at].box)})
			}
			continue
		}
		segments, err := d.FPDFPath_CountSegments(&requests.FPDFPath_CountSegments{PageObject: path.handle})
		if err == nil && segments.Count >= segmentsOfSquare-1 && d.isHollow(path) {
			outlines = append(outlines, outline{path.box, segments.Count > segmentsOfSquare})
		}
	}
	return outlines
}

// isOppositeSide reports whether two upright lines are the sides of a square.
func (side pageObject) isOppositeSide(other pageObject) bool {
	areUpright := side.width() < ruleWidth && other.width() < ruleWidth
	areLevel := math.Abs(side.top-other.top) < 1 && math.Abs(side.bottom-other.bottom) < 1
	return areUpright && areLevel && math.Abs(other.right-side.left-side.height()) < 0.2*side.height()
}

// isHollow tells a box from a bullet or a chart's key, which are filled with a colour.
func (d *document) isHollow(path pageObject) bool {
	mode, err := d.FPDFPath_GetDrawMode(&requests.FPDFPath_GetDrawMode{PageObject: path.handle})
	if err != nil {
		return false
	}
	if mode.FillMode == enums.FPDF_FILLMODE_NONE {
		return mode.Stroke
	}
	fill, err := d.FPDFPageObj_GetFillColor(&requests.FPDFPageObj_GetFillColor{PageObject: path.handle})
	return err == nil && isWhite(fill.FillColor)
}

// markUnread tells what the text of a page leaves out, unless the result has the page as an image.
func (d *document) markUnread(number int, objects pageObjects, annotations []annotation) {
	out := d.out
	picture := objects.unreadPicture()
	if picture >= scannedPart {
		out.IsScan = true
	}
	if out.ForSearch || number == out.Page {
		return
	}
	if picture > 0 {
		out.Paragraph(format.UnreadPicture)
		out.Remark("`page: %d` shows the picture.", number)
	}
	hasTickFields := slices.ContainsFunc(annotations, func(a annotation) bool { return a.state != "" })
	if !hasTickFields && d.hasTickBoxes(objects) {
		out.Remark("This page has drawn tick boxes, and the text does not show which are ticked. `page: %d` does.", number)
	}
}
