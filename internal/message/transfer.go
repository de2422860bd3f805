package message

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"strings"

	gomessage "github.com/emersion/go-message"
)

// unescapeHex decodes =XX or %XX, and leaves any other mark as it is.
func unescapeHex(text string, mark byte) []byte {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == mark && i+2 < len(text) && isHex(text[i+1]) && isHex(text[i+2]) {
			out = append(out, hexValue(text[i+1])<<4|hexValue(text[i+2]))
			i += 2
		} else {
			out = append(out, text[i])
		}
	}
	return out
}

func isHex(b byte) bool    { return hexValue(b) < 16 }
func hexValue(b byte) byte { return byte(strings.IndexByte("0123456789abcdef", b|(b&0x40)>>1)) }

// decodeTransfer undoes a Content-Transfer-Encoding, after repairing what would stop the library.
func decodeTransfer(data []byte, encoding string) []byte {
	switch name := strings.ToLower(encoding); {
	case isBase64(name):
		return decodeBase64(data)
	case strings.Contains(name, "quoted"):
		var header gomessage.Header
		header.Set("Content-Transfer-Encoding", "quoted-printable")
		entity, _ := gomessage.New(header, bytes.NewReader(repairQuotedPrintable(data))) // it knows this encoding
		decoded, _ := io.ReadAll(entity.Body)                                            // repaired input decodes to its end
		return decoded
	case strings.Contains(name, "uue"):
		return decodeUU(data)
	}
	return data
}

func isBase64(encoding string) bool {
	return strings.Contains(encoding, "base64") || strings.Contains(encoding, "base-64")
}

// cutFooter parts base64 from any text that was appended to it unencoded.
func cutFooter(data []byte) (encoded, footer []byte) {
	at, begun, afterBlank := 0, false, false
	for whole := range bytes.Lines(data) {
		line := bytes.TrimSpace(whole)
		if bytes.HasPrefix(line, []byte("--")) || bytes.HasPrefix(line, []byte("__")) || afterBlank && bytes.Contains(line, []byte(" ")) {
			break
		}
		at, begun, afterBlank = at+len(whole), begun || len(line) > 0, begun && len(line) == 0
	}
	return data[:at], data[at:]
}

// decodeBase64 passes over stray bytes, and takes padding that is missing or in the middle.
func decodeBase64(data []byte) []byte {
	out, piece := make([]byte, 0, len(data)/4*3+2), make([]byte, 0, len(data))
	endPiece := func() {
		if len(piece)%4 == 1 {
			piece = piece[:len(piece)-1]
		}
		out, _ = base64.RawStdEncoding.AppendDecode(out, piece) // it holds only the alphabet
		piece = piece[:0]
	}
	encoded, _ := cutFooter(data)
	for _, b := range encoded {
		if b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '/' && b <= '9' || b == '+' {
			piece = append(piece, b)
		} else if b == '=' && len(piece)%4 > 1 {
			endPiece()
		}
	}
	endPiece()
	return out
}

// repairQuotedPrintable escapes stray marks and control bytes, and breaks long lines.
func repairQuotedPrintable(data []byte) []byte {
	out := make([]byte, 0, len(data)+len(data)/64)
	for line := range bytes.Lines(data) {
		content := bytes.TrimRight(line, " \t\r\n")
		content, soft := bytes.CutSuffix(content, []byte("="))
		lineStart := len(out)
		for i := 0; i < len(content); i++ {
			if len(out)-lineStart > 1000 {
				out = append(out, "=\r\n"...)
				lineStart = len(out)
			}
			switch b := content[i]; {
			case b == '=' && i+2 < len(content) && isHex(content[i+1]) && isHex(content[i+2]):
				out = append(out, content[i:i+3]...)
				i += 2
			case b == '=' || b < ' ' && b != '\t' || b == 0x7F:
				out = fmt.Appendf(out, "=%02X", b)
			default:
				out = append(out, b)
			}
		}
		if soft {
			out = append(out, "=\r\n"...)
		} else {
			out = append(out, line[len(bytes.TrimRight(line, "\r\n")):]...)
		}
	}
	return out
}

func decodeUU(data []byte) []byte {
	_, encoded, found := bytes.Cut(data, []byte("begin "))
	if !found {
		return data
	}
	_, encoded, _ = bytes.Cut(encoded, []byte("\n"))
	var out []byte
	for line := range bytes.Lines(encoded) {
		if line = bytes.TrimRight(line, "\r\n"); len(line) == 0 || string(line) == "end" {
			break
		}
		sextet := func(i int) byte {
			if i >= len(line) { // trailing spaces get lost in transit
				return 0
			}
			return (line[i] - ' ') & 63
		}
		for n := range int(sextet(0)) {
			i, shift := 1+n/3*4+n%3, 2*(n%3+1)
			out = append(out, sextet(i)<<shift|sextet(i+1)>>(6-shift))
		}
	}
	return out
}

// DecodeQuotedPrintable decodes what it can, and keeps the rest as it is.
func DecodeQuotedPrintable(data []byte) []byte { return decodeTransfer(data, "quoted-printable") }
