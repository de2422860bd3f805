// Package binfile reads the binary files of Microsoft's older formats, whose offsets and lengths cannot be trusted.
package binfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"path"
	"unicode/utf16"

	"github.com/richardlehane/mscfb"
)

// ErrShort says that a structure runs past the end of what holds it.
var ErrShort = errors.New("a structure is cut short")

// Bytes are little-endian. Past their end, numbers are 0 and slices are cut, so a reader need check only the lengths
// whose failure would lose text.
type Bytes []byte

// Has reports whether length bytes lie at an offset.
func (b Bytes) Has(at, length int) bool {
	return at >= 0 && length >= 0 && at <= len(b) && length <= len(b)-at
}

// From returns the bytes from an offset on.
func (b Bytes) From(at int) Bytes {
	if !b.Has(at, 0) {
		return nil
	}
	return b[at:]
}

// Slice returns at most length bytes from an offset.
func (b Bytes) Slice(at, length int) Bytes {
	rest := b.From(at)
	return rest[:max(0, min(length, len(rest)))]
}

// U64 returns the number at an offset.
func (b Bytes) U64(at int) uint64 {
	var padded [8]byte
	copy(padded[:], b.From(at))
	return binary.LittleEndian.Uint64(padded[:])
}

// U8 returns the number at an offset.
func (b Bytes) U8(at int) int { return int(uint8(b.U64(at))) }

// U16 returns the number at an offset.
func (b Bytes) U16(at int) int { return int(uint16(b.U64(at))) }

// U32 returns the number at an offset.
func (b Bytes) U32(at int) int { return int(uint32(b.U64(at))) }

// UTF16 returns the bytes as text.
func (b Bytes) UTF16() string {
	units := make([]uint16, len(b)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(b[2*i:])
	}
	return string(utf16.Decode(units))
}

// Streams are the content of a compound file, by path.
type Streams map[string]Bytes

// OpenCompound reads a compound file, the container of .doc, .xls and .msg.
func OpenCompound(data []byte) (Streams, error) {
	reader, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	streams := Streams{}
	left := int64(len(data)) // streams that overlap could claim far more
	for _, entry := range reader.File {
		if entry.FileInfo().IsDir() {
			continue
		}
		if entry.Size < 0 || entry.Size > left {
			return nil, ErrShort
		}
		left -= entry.Size
		content := make([]byte, entry.Size)
		if _, err := io.ReadFull(entry, content); err != nil {
			return nil, err
		}
		streams[path.Join(path.Join(entry.Path...), entry.Name)] = content
	}
	return streams, nil
}
