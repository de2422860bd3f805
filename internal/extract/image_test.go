package extract

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"

	"mcp-mail/internal/extract/format"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func decoded(t *testing.T, result *format.Image) image.Image {
	t.Helper()
	require.NotNil(t, result)
	pixels, kind, err := image.Decode(bytes.NewReader(result.Data))
	require.NoError(t, err)
	assert.Equal(t, "image/"+kind, result.MIMEType)
	assert.LessOrEqual(t, base64.StdEncoding.EncodedLen(len(result.Data)), 700_000)
	return pixels
}

func assertColour(t *testing.T, want, got color.Color) {
	t.Helper()
	channels := func(c color.Color) []uint32 {
		r, g, b, a := c.RGBA()
		return []uint32{r >> 8, g >> 8, b >> 8, a >> 8}
	}
	assert.InDeltaSlice(t, channels(want), channels(got), 24)
}

func asPNG(t *testing.T, pixels image.Image) format.File {
	t.Helper()
	var data bytes.Buffer
	require.NoError(t, (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&data, pixels))
	return format.File{Data: data.Bytes()}
}

func TestPhotoIsUprightAndFitted(t *testing.T) {
	photo := decoded(t, readInChild(t, attachment(t, "photo.jpg")).Image)
	assert.Equal(t, image.Pt(784, 1568), photo.Bounds().Size())
	assertColour(t, color.RGBA{R: 255, A: 255}, photo.At(400, 100))
	assertColour(t, color.RGBA{B: 255, A: 255}, photo.At(400, 1400))
}

func TestTransparencyGetsAContrastingBackdrop(t *testing.T) {
	for _, name := range []string{"logo.png", "logo.gif", "logo.jpg"} { // the last is WebP
		logo := decoded(t, read(t, attachment(t, name)).Image)
		assertColour(t, color.Black, logo.At(5, 5))
		assertColour(t, color.White, logo.At(60, 5))
	}
	light := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	light.Set(0, 0, color.White)
	assertColour(t, color.Gray{Y: 128}, decoded(t, read(t, asPNG(t, light)).Image).At(1, 0))
}

func TestThinImageKeepsAPixel(t *testing.T) {
	line := decoded(t, read(t, asPNG(t, image.NewGray(image.Rect(0, 0, 5000, 1)))).Image)
	assert.Equal(t, image.Pt(1568, 1), line.Bounds().Size())
}

func TestNoiseIsShrunkUntilItFits(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, 1300, 1300))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	assert.Less(t, decoded(t, readInChild(t, asPNG(t, noise)).Image).Bounds().Dx(), 1300)
}

func TestEveryOrientationOfAPNG(t *testing.T) {
	stored := &image.Gray{Pix: bytes.Repeat([]byte{255}, 6), Stride: 3, Rect: image.Rect(0, 0, 3, 2)}
	stored.Set(0, 0, color.Black)
	plain := asPNG(t, stored).Data
	const headerEnd = 33
	corners := []image.Point{{0, 0}, {0, 0}, {2, 0}, {2, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 2}, {0, 2}, {0, 0}}
	for orientation, corner := range corners {
		chunk := append([]byte("eXIfMM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00"),
			byte(orientation), 0, 0)
		data := slices.Concat(plain[:headerEnd], []byte{0, 0, 0, byte(len(chunk) - 4)}, chunk,
			binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(chunk)), plain[headerEnd:])
		upright := decoded(t, read(t, format.File{Data: data}).Image)
		assertColour(t, color.Black, upright.At(corner.X, corner.Y))
		assert.Equal(t, orientation >= 5 && orientation <= 8, upright.Bounds().Dx() == 2, orientation)
	}
}
