package picture

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOrientationOfAWebP(t *testing.T) {
	const (
		head = "RIFF\x38\x00\x00\x00WEBP" + "VP8X\x0a\x00\x00\x00\x08\x00\x00\x00\x00\x00\x00\x00\x00\x00"
		exif = "EXIF\x1a\x00\x00\x00II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00\x06\x00\x00\x00"
		file = head + exif + "\x00\x00\x00\x00" // no further directory
	)
	assert.Equal(t, 6, orientation([]byte(file), "webp"))
	for length := range len(head + exif) {
		assert.Zero(t, orientation([]byte(file[:length]), "webp"), length)
	}
}
