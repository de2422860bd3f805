package pdf

import "github.com/klippa-app/go-pdfium/structs"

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
func (b box) area() float64   { return b.width() * b.height() }

func (b box) sharedArea(other box) float64 {
	width := min(b.right, other.right) - max(b.left, other.left)
	height := min(b.top, other.top) - max(b.bottom, other.bottom)
	return max(0, width) * max(0, height)
}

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
