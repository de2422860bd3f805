package picture

import (
	"bytes"
	"image"

	"github.com/bep/imagemeta"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

var exifFormats = map[string]imagemeta.ImageFormat{
	"jpeg": imagemeta.JPEG, "png": imagemeta.PNG, "webp": imagemeta.WebP, "tiff": imagemeta.TIFF,
}

// orientation returns an image's Exif orientation, or 0.
func orientation(data []byte, kind string) (turn int) {
	keep := func(tag imagemeta.TagInfo) error {
		if value, isNumber := tag.Value.(uint16); isNumber && tag.Tag == "Orientation" {
			turn = int(value)
		}
		return nil
	}
	options := imagemeta.Options{
		R: bytes.NewReader(data), ImageFormat: exifFormats[kind], Sources: imagemeta.EXIF, HandleTag: keep,
	}
	_, _ = imagemeta.Decode(options) // without Exif that can be read, an image stays as it is stored
	return turn
}

func isOnItsSide(orientation int) bool { return orientation >= 5 && orientation <= 8 }

// upright applies an Exif orientation.
func upright(source *image.RGBA, orientation int) *image.RGBA {
	width, height := float64(source.Rect.Dx()), float64(source.Rect.Dy())
	turn, isTurned := map[int]f64.Aff3{
		2: {-1, 0, width, 0, 1, 0},
		3: {-1, 0, width, 0, -1, height},
		4: {1, 0, 0, 0, -1, height},
		5: {0, 1, 0, 1, 0, 0},
		6: {0, -1, height, 1, 0, 0},
		7: {0, -1, height, -1, 0, width},
		8: {0, 1, 0, -1, 0, width},
	}[orientation]
	if !isTurned {
		return source
	}
	bounds := source.Rect
	if isOnItsSide(orientation) {
		bounds = image.Rect(0, 0, bounds.Dy(), bounds.Dx())
	}
	turned := image.NewRGBA(bounds)
	draw.NearestNeighbor.Transform(turned, turn, source, source.Rect, draw.Src, nil)
	return turned
}
