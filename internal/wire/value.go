package wire

import (
	"bytes"
	"math"
	"strings"
)

const maxValueDepth = 500

// Value is an atom, a string or a list in a server's reply.
type Value struct {
	Text   []byte
	List   []Value
	IsList bool
	IsNil  bool
}

// At returns an element of a list, or NIL where the list is shorter.
func (v Value) At(index int) Value {
	if index < len(v.List) {
		return v.List[index]
	}
	return Value{IsNil: true}
}

func (v Value) String() string { return string(v.Text) }

// Strings returns the elements of a list.
func (v Value) Strings() []string {
	texts := make([]string, len(v.List))
	for i, element := range v.List {
		texts[i] = element.String()
	}
	return texts
}

// Number returns the value as a number, if it is one that fits in 32 bits.
func (v Value) Number() (uint32, bool) { return parseNumber(v.Text) }

// parseNumber stands in for strconv, which would allocate an error for each word that is no number.
func parseNumber[T string | []byte](text T) (uint32, bool) {
	var n uint64
	for i := range len(text) {
		n = n*10 + uint64(text[i]-'0')
		if text[i] < '0' || text[i] > '9' || n > math.MaxUint32 {
			return 0, false
		}
	}
	return uint32(n), len(text) > 0
}

// ReadValue reads the value at the start of text. It takes what real servers send beyond the grammar: any byte in
// an atom, and unescaped quotes in a string.
func ReadValue(text []byte) (value Value, rest []byte, ok bool) { return readValue(text, 0) }

func readValue(text []byte, depth int) (value Value, rest []byte, ok bool) {
	text = skipSpaces(text)
	if len(text) == 0 || text[0] == ')' || depth > maxValueDepth {
		return value, text, false
	}
	switch text[0] {
	case '(':
		return readList(text[1:], depth+1)
	case '"':
		return readQuoted(text[1:])
	case '{':
		value, rest, ok = readLiteral(text[1:])
		if ok {
			return value, rest, true
		}
	}
	end := bytes.IndexAny(text, " ()")
	if end < 0 {
		end = len(text)
	}
	if bytes.EqualFold(text[:end], []byte("NIL")) {
		return Value{IsNil: true}, text[end:], true
	}
	return Value{Text: text[:end]}, text[end:], true
}

func readList(text []byte, depth int) (list Value, rest []byte, ok bool) {
	list.IsList = true
	for rest = skipSpaces(text); len(rest) == 0 || rest[0] != ')'; rest = skipSpaces(rest) {
		var element Value
		element, rest, ok = readValue(rest, depth)
		if !ok {
			return list, rest, false
		}
		list.List = append(list.List, element)
	}
	return list, rest[1:], true
}

func readLiteral(text []byte) (value Value, rest []byte, ok bool) {
	const mark = "}\r\n"
	end := bytes.Index(text[:min(len(text), 16)], []byte(mark))
	if end < 0 {
		return value, nil, false
	}
	size, ok := parseNumber(text[:end])
	content := text[end+len(mark):]
	if !ok || uint64(size) > uint64(len(content)) {
		return value, nil, false
	}
	return Value{Text: content[:size:size]}, content[size:], true
}

// readQuoted takes a quote for the end only where a string can end.
func readQuoted(text []byte) (value Value, rest []byte, ok bool) {
	start := 0 // of the bytes that are not in value yet
	for i := 0; i < len(text); i++ {
		next := byte(' ')
		if i+1 < len(text) {
			next = text[i+1]
		}
		switch {
		case text[i] == '\\' && (next == '"' || next == '\\'):
			value.Text = append(value.Text, text[start:i]...)
			i++
			start = i
		case text[i] == '"' && (next == ' ' || next == '(' || next == ')'):
			value.Text = append(value.Text, text[start:i]...)
			return value, text[i+1:], true
		}
	}
	return value, nil, false
}

func skipSpaces(text []byte) []byte {
	for len(text) > 0 && text[0] == ' ' {
		text = text[1:]
	}
	return text
}

// cutWord returns the first word in upper case, and what follows it.
func cutWord(text []byte) (word string, rest []byte) {
	const maxWordBytes = 512 // the number of the deepest part fits
	end := 0
	for end < len(text) && text[end] != ' ' && text[end] != '(' {
		end++
	}
	return strings.ToUpper(string(text[:min(end, maxWordBytes)])), skipSpaces(text[end:])
}
