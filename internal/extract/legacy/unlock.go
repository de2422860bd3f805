package legacy

import (
	"bytes"
	"crypto/md5"
	"crypto/rc4"
	"crypto/sha1"
	"encoding/binary"
	"slices"

	"golang.org/x/text/encoding/unicode"

	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/extract/office"
)

// Excel encrypts a workbook with its password, or a protected one with a password that everyone knows.
// [MS-OFFCRYPTO] §2.3.5 and §2.3.6 have the two ways in which it gets a key for each block from that.

// keyOf returns the key of a block.
type keyOf func(block int) []byte

// unlocked returns a workbook's records in the clear.
func unlocked(stream binfile.Bytes, password string) (binfile.Bytes, error) {
	const blockBytes, recordWriteProtect, recordInterface = 1024, 0x86, 0xE1
	r := record{kind: recordBOF}
	for rest := stream; r.kind == recordBOF || r.kind == recordWriteProtect; {
		var err error
		if r, rest, err = nextRecord(rest); err != nil {
			return nil, err
		}
	}
	if r.kind != recordFilePass {
		return stream, nil
	}
	const usesRC4 = 1
	if r.data.U16(0) != usesRC4 {
		return nil, format.Protected("an Excel workbook")
	}
	key := keyFor(office.DefaultPassword, r.data)
	if key == nil {
		key = keyFor(password, r.data)
	}
	if key == nil {
		return nil, format.Locked("an Excel workbook", password)
	}
	open := make(binfile.Bytes, 0, len(stream))
	for block := range slices.Chunk(stream, blockBytes) {
		open = append(open, decrypt(key(len(open)/blockBytes), block)...)
	}
	// The heads of records, and a few of their fields, were never encrypted.
	for at := 0; at < len(stream); at += recordHead + stream.U16(at+2) {
		length := recordHead
		switch stream.U16(at) {
		case recordBOF, recordFilePass, recordInterface:
			length += stream.U16(at + 2)
		case recordSheet:
			length += 4
		}
		copy(open[at:], stream.Slice(at, length))
	}
	return open, nil
}

func decrypt(key, data []byte) []byte {
	cipher, _ := rc4.NewCipher(key) // both kinds of key have a length that it takes
	open := make([]byte, len(data))
	cipher.XORKeyStream(open, data)
	return open
}

// keyFor is nil if the workbook has another password.
func keyFor(typed string, filePass binfile.Bytes) keyOf {
	const saltBytes = 16
	password, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().Bytes([]byte(typed))
	var key keyOf
	var hash func([]byte) []byte
	var verifier []byte // 16 bytes, and then their hash
	switch version := filePass.U16(2); version {
	case 1:
		hash = func(data []byte) []byte { sum := md5.Sum(data); return sum[:] }
		base := hash(bytes.Repeat(slices.Concat(hash(password)[:5], filePass.Slice(6, saltBytes)), 16))[:5]
		key = func(block int) []byte { return hash(withBlock(base, block)) }
		verifier = filePass.Slice(6+saltBytes, 32)
	default:
		hash = func(data []byte) []byte { sum := sha1.Sum(data); return sum[:] }
		header, rest := filePass.From(14), filePass.From(14+filePass.U32(10))
		base := hash(slices.Concat(rest.Slice(4, saltBytes), password))
		keyBytes := min(max(header.U32(16)/8, 5), 16)
		key = func(block int) []byte {
			short := hash(withBlock(base, block))[:keyBytes]
			if keyBytes == 5 {
				return append(short, make([]byte, 11)...)
			}
			return short
		}
		verifier = slices.Concat(rest.Slice(4+saltBytes, 16), rest.Slice(8+saltBytes+16, sha1.Size))
	}
	open := binfile.Bytes(decrypt(key(0), verifier))
	if !bytes.Equal(hash(open.Slice(0, 16)), open.From(16)) {
		return nil
	}
	return key
}

func withBlock(base []byte, block int) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(base), uint32(block))
}
