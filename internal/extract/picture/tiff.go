package picture

import (
	"bytes"
	"encoding/binary"
	"slices"
)

const maxTIFFPages = 10_000

// tiffPage returns a file whose first page is the one wanted, since the decoder reads no other, and the number of
// pages. Any other format has one.
func tiffPage(data []byte, page int) (_ []byte, pages int) {
	const firstLink, entryBytes = 4, 12
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte("II*\x00")):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte("MM\x00*")):
		order = binary.BigEndian
	default:
		return data, 1
	}
	// Each page has a directory, which ends in a link to the next.
	var directories []uint32
	for link := int64(firstLink); link+4 <= int64(len(data)) && len(directories) < maxTIFFPages; {
		start := order.Uint32(data[link:])
		if start == 0 || int64(start)+2 > int64(len(data)) || slices.Contains(directories, start) {
			break
		}
		directories = append(directories, start)
		link = int64(start) + 2 + entryBytes*int64(order.Uint16(data[start:]))
	}
	if page > 1 && page <= len(directories) {
		data = slices.Clone(data)
		order.PutUint32(data[firstLink:], directories[page-1])
	}
	return data, max(len(directories), 1)
}
