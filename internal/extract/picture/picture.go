// Package picture turns an image into one that a model can take.
package picture

import (
	"bytes"
	"image"
	"image/color"
	_ "image/gif" // registers its format
	"image/jpeg"
	"image/png"

	_ "golang.org/x/image/bmp" // registers its format
	"golang.org/x/image/draw"
	_ "golang.org/x/image/tiff" // registers its format
	_ "golang.org/x/image/webp"

	"mcp-mail/internal/extract/format"
)

// docs/attachments.md lists these limits.
const (
	MaxSide       = 1568
	maxPixels     = 100_000_000
	maxImageBytes = 700_000 / 4 * 3 // 700 KB as base64
)

// Read gives an image, or one page of a TIFF, upright and fitted.
func Read(file format.File, out *format.Output) error {
	page := max(out.Page, 1)
	data, pages := tiffPage(file.Data, page)
	if page > pages {
		return format.NoSuchPage(pages)
	}
	size, kind, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if size.Width*size.Height > maxPixels {
		return format.TooLarge("is an image of over %d megapixels", maxPixels/1_000_000)
	}
	source, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return err
	}
	turn := orientation(data, kind)
	if isOnItsSide(turn) {
		size.Width, size.Height = size.Height, size.Width
	}
	out.Remark("An image of %d × %d pixels.", size.Width, size.Height)
	fitted := upright(fit(source, MaxSide), turn)
	if out.Image, err = Encode(fitted, backdrop(fitted), kind != "jpeg"); err != nil {
		return err
	}
	if pages > 1 {
		out.Pages, out.Image.Page = pages, page
		out.Remark("This is page %d of %d. `page` returns another.", page, pages)
	}
	return nil
}

// fit scales first the rows and then the columns, a strip at a time: the scaler takes 32 bytes for each pixel
// between its own two passes.
func fit(source image.Image, side int) *image.RGBA {
	const strip = 128
	from := source.Bounds()
	longest := max(from.Dx(), from.Dy(), side)
	width, height := max(from.Dx()*side/longest, 1), max(from.Dy()*side/longest, 1)

	narrow := image.NewRGBA(image.Rect(0, from.Min.Y, width, from.Max.Y))
	for y := from.Min.Y; y < from.Max.Y; y += strip {
		end := min(y+strip, from.Max.Y)
		scale(narrow, image.Rect(0, y, width, end), source, image.Rect(from.Min.X, y, from.Max.X, end))
	}
	fitted := image.NewRGBA(image.Rect(0, 0, width, height))
	for x := 0; x < width; x += strip {
		end := min(x+strip, width)
		scale(fitted, image.Rect(x, 0, end, height), narrow, image.Rect(x, from.Min.Y, end, from.Max.Y))
	}
	return fitted
}

func scale(target draw.Image, to image.Rectangle, source image.Image, from image.Rectangle) {
	if to.Size() == from.Size() {
		draw.Draw(target, to, source, from.Min, draw.Src)
		return
	}
	draw.BiLinear.Scale(target, to, source, from, draw.Src, nil)
}

// backdrop is white, or grey behind a drawing so light that it would vanish.
func backdrop(source *image.RGBA) color.Color {
	var light, ink int64
	for i := 0; i < len(source.Pix); i += 4 {
		pixel := source.Pix[i : i+4]
		light += 255 * int64(min(pixel[0], pixel[1], pixel[2])) // already weighed by its opacity
		ink += int64(pixel[3])
	}
	if light > 200*ink {
		return color.Gray{Y: 128}
	}
	return color.White
}

// flatten removes transparency, which JPEG and some clients turn black.
func flatten(source image.Image, background color.Color) *image.RGBA {
	flat := image.NewRGBA(source.Bounds())
	draw.Draw(flat, flat.Rect, image.NewUniform(background), image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, source, flat.Rect.Min, draw.Over)
	return flat
}

// Encode gives up quality, and then size, until the image is within maxImageBytes.
func Encode(source image.Image, background color.Color, tryLossless bool) (*format.Image, error) {
	source = flatten(source, background)
	var data bytes.Buffer
	if tryLossless {
		if err := png.Encode(&data, source); err != nil || data.Len() <= maxImageBytes {
			return &format.Image{MIMEType: "image/png", Data: data.Bytes()}, err
		}
	}
	for {
		for _, quality := range []int{85, 60} {
			data.Reset()
			if err := jpeg.Encode(&data, source, &jpeg.Options{Quality: quality}); err != nil || data.Len() <= maxImageBytes {
				return &format.Image{MIMEType: "image/jpeg", Data: data.Bytes()}, err
			}
		}
		source = fit(source, max(source.Bounds().Dx(), source.Bounds().Dy())*3/4)
	}
}
