package rtf

import (
	"bytes"
	"encoding/hex"
	"strconv"
)

// token is a brace, a control word or symbol, or some bytes of text.
type token struct {
	word   string // "{" and "}" for braces, and empty for text
	number int    // after a word; 1 if it has none, which turns a switch on
	text   []byte
}

// next returns the first token of some source, and the rest.
func next(source []byte) (token, []byte) {
	switch source[0] {
	case '{', '}':
		return token{word: string(source[:1])}, source[1:]
	case '\r', '\n', 0:
		return token{}, source[1:]
	case '\\':
		return control(source[1:])
	}
	end := bytes.IndexAny(source, "{}\\\r\n\x00")
	if end < 0 {
		end = len(source)
	}
	return token{text: source[:end]}, source[end:]
}

func control(source []byte) (token, []byte) {
	if len(source) == 0 {
		return token{}, nil
	}
	switch source[0] {
	case '{', '}', '\\':
		return token{text: source[:1]}, source[1:]
	case '\r', '\n':
		return token{word: "par"}, source[1:]
	case '\'':
		end := min(len(source), len("'e9"))
		text, _ := hex.DecodeString(string(source[1:end])) // what is no hex gives no text
		return token{text: text}, source[end:]
	}
	letters := span(source, func(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' })
	if letters == 0 {
		return token{word: string(source[:1])}, source[1:]
	}
	t, rest := token{word: string(source[:letters]), number: 1}, source[letters:]
	sign := span(rest[:min(len(rest), 1)], func(b byte) bool { return b == '-' })
	if digits := span(rest[sign:], func(b byte) bool { return b >= '0' && b <= '9' }); digits > 0 {
		number, _ := strconv.ParseInt(string(rest[:sign+digits]), 10, 32) // one that is too long becomes the largest
		t.number, rest = int(number), rest[sign+digits:]
	}
	rest = bytes.TrimPrefix(rest, []byte(" "))
	if t.word == "bin" { // raw bytes follow
		rest = rest[min(max(t.number, 0), len(rest)):]
	}
	return t, rest
}

func span(source []byte, fits func(byte) bool) (length int) {
	for length < len(source) && fits(source[length]) {
		length++
	}
	return length
}
