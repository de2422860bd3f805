package outlook

import (
	"errors"

	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/format"
)

// dictionary is what compressed Rich Text may refer back to from its start ([MS-OXRTFCP] §2.1.2.1).
const dictionary = `{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript \fdecor ` +
	`MS Sans SerifSymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0` + "\r\n" +
	`\par \pard\plain\f0\fs20\b\i\u\tab\tx`

// decompress returns the Rich Text of a body.
func decompress(data binfile.Bytes, budget *format.Budget) ([]byte, error) {
	const head, window = 16, 4096
	size, method, data := data.U32(4), string(data.Slice(8, 4)), data.From(head)
	if method == "MELA" { // stored as it is
		return data, nil
	}
	if method != "LZFu" {
		return nil, errors.New("an unknown compression")
	}
	if err := budget.Spend(uint64(size)); err != nil {
		return nil, err
	}

	text := []byte(dictionary)
	for at := 0; at < len(data) && len(text) < len(dictionary)+size; {
		references := data[at] // a bit for each of the next eight items
		at++
		for bit := 0; bit < 8 && at < len(data); bit++ {
			if references>>bit&1 == 0 {
				text = append(text, data[at])
				at++
				continue
			}
			offset, length := data.U8(at)<<4|data.U8(at+1)>>4, data.U8(at+1)&0xF+2
			at += 2
			back := (len(text) - offset) & (window - 1)
			if back == 0 { // the mark of the end
				return text[len(dictionary):], nil
			}
			if back > len(text) {
				return nil, binfile.ErrShort
			}
			for range length {
				text = append(text, text[len(text)-back])
			}
		}
	}
	return text[len(dictionary):], nil
}
