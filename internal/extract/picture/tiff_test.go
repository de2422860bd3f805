package picture

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// twoPages has empty directories at 8 and 14, and the second links back to the first.
const twoPages = "II*\x00\x08\x00\x00\x00" + "\x00\x00\x0e\x00\x00\x00" + "\x00\x00\x08\x00\x00\x00"

func TestTheWantedPageComesFirst(t *testing.T) {
	data, pages := tiffPage([]byte(twoPages), 2)
	require.Equal(t, 2, pages)
	require.Equal(t, byte(14), data[4])
}

func FuzzTIFFPage(f *testing.F) {
	f.Add([]byte(twoPages), 2)
	f.Fuzz(func(t *testing.T, data []byte, page int) {
		turned, pages := tiffPage(data, page)
		require.Len(t, turned, len(data))
		require.Positive(t, pages)
	})
}
