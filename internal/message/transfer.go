package message

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"strings"
)

// Libraries stop at the first fault in a Content-Transfer-Encoding, and real mail has many. These decoders go on.

func decodeTransfer(data []byte, encoding string) []byte {
	switch name := strings.ToLower(encoding); {
	case isBase64(name):
		return decodeBase64(data)
	case strings.Contains(name, "quoted"):
		return DecodeQuotedPrintable(data)
	case strings.Contains(name, "uue"):
		return decodeUU(data)
	}
	return data
}

func isBase64(encoding string) bool {
	return strings.Contains(encoding, "base64") || strings.Contains(encoding, "base-64")
}

// decodeBase64 passes over stray bytes, and takes padding that is missing or in the middle.
func decodeBase64(data []byte) []byte {
	encoded, _ := cutFooter(data)
	out := make([]byte, 0, len(encoded)/4*3+2)
	if sound, err := base64.StdEncoding.AppendDecode(out, encoded); err == nil {
		return sound
	}

	var run []byte // of the alphabet, since the last padding
	for _, b := range encoded {
		isPadding := b == '=' && len(run)%4 > 1
		switch {
		case isPadding:
			out, run = appendRun(out, run), run[:0]
		case isInBase64(b):
			run = append(run, b)
		}
	}
	return appendRun(out, run)
}

func isInBase64(b byte) bool {
	return b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || b >= '0' && b <= '9' || b == '+' || b == '/'
}

func appendRun(out, run []byte) []byte {
	if len(run)%4 == 1 { // one character is less than a byte
		run = run[:len(run)-1]
	}
	out, _ = base64.RawStdEncoding.AppendDecode(out, run) // it holds only the alphabet
	return out
}

// cutFooter parts base64 from any text that was appended to it unencoded.
func cutFooter(data []byte) (encoded, footer []byte) {
	end, hasBegun, followsBlank := 0, false, false
	for whole := range bytes.Lines(data) {
		line := bytes.TrimSpace(whole)
		isRule := bytes.HasPrefix(line, []byte("--")) || bytes.HasPrefix(line, []byte("__"))
		isProse := followsBlank && bytes.Contains(line, []byte(" "))
		if isRule || isProse {
			break
		}
		end += len(whole)
		followsBlank = hasBegun && len(line) == 0
		hasBegun = hasBegun || len(line) > 0
	}
	return data[:end], data[end:]
}

// DecodeQuotedPrintable keeps a stray = as it is (RFC 2045 §6.7).
func DecodeQuotedPrintable(data []byte) []byte {
	out := make([]byte, 0, len(data))
	for line := range bytes.Lines(data) {
		lineEnd := line[len(bytes.TrimRight(line, "\r\n")):]
		content, goesOn := bytes.CutSuffix(bytes.TrimRight(line, " \t\r\n"), []byte("="))
		out = appendUnescaped(out, content, '=')
		if !goesOn {
			out = append(out, lineEnd...)
		}
	}
	return out
}

// appendUnescaped decodes =XX or %XX, and leaves any other mark as it is.
func appendUnescaped(out, text []byte, mark byte) []byte {
	for {
		plain, rest, hasMark := bytes.Cut(text, []byte{mark})
		out = append(out, plain...)
		if !hasMark {
			return out
		}
		var decoded [1]byte
		if count, _ := hex.Decode(decoded[:], rest[:min(len(rest), 2)]); count == 1 {
			out, text = append(out, decoded[0]), rest[2:]
		} else {
			out, text = append(out, mark), rest
		}
	}
}

// decodeUU reads the lines between "begin" and "end".
func decodeUU(data []byte) (out []byte) {
	_, encoded, found := bytes.Cut(data, []byte("begin "))
	if !found {
		return data
	}
	_, encoded, _ = bytes.Cut(encoded, []byte("\n"))
	for line := range bytes.Lines(encoded) {
		line = bytes.TrimRight(line, "\r\n")
		if len(line) == 0 || string(line) == "end" {
			break
		}
		out = appendUULine(out, line)
	}
	return out
}

// appendUULine decodes a line whose first character is its length in bytes. Each character has six bits.
func appendUULine(out, line []byte) []byte {
	bitsAt := func(i int) byte {
		if i >= len(line) { // trailing spaces get lost in transit
			return 0
		}
		return (line[i] - ' ') & 0b111111
	}
	for n := range int(bitsAt(0)) {
		group, place := n/3, n%3 // four characters hold three bytes
		first, shift := 1+4*group+place, 2*(place+1)
		out = append(out, bitsAt(first)<<shift|bitsAt(first+1)>>(6-shift))
	}
	return out
}
