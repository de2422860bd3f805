package message

import (
	"golang.org/x/net/html/charset"
)

// IsCharset reports whether text can be read by a label.
func IsCharset(label string) bool {
	_, name := charset.Lookup(label)
	return name != "" && name != undecodable
}

// undecodable is the library's name for the character sets that it knows but cannot read, such as ISO-2022-KR.
const undecodable = "replacement"

// Assumed returns the character set that was guessed for raw bytes in the header, if any.
func (h Header) Assumed() (name string) {
	for _, field := range h {
		if name == "" && !isPlainlyUTF8(field.Value) {
			_, name = Decode([]byte(field.Value), "")
		}
	}
	return name
}

// In returns the header with its raw bytes read by a label, unless that is empty.
func (h Header) In(label string) Header {
	if label == "" {
		return h
	}
	read := make(Header, len(h))
	for i, field := range h {
		read[i] = Field{field.Name, rawIn(field.Value, label)}
	}
	return read
}

// rawIn leaves UTF-8 as it is: headers may hold that whatever the text is in (RFC 6532).
func rawIn(value, label string) string {
	if isPlainlyUTF8(value) {
		return value
	}
	return DecodeText([]byte(value), label)
}

// In returns a copy of the tree whose text and file names are read by a label, unless that is empty.
func (p *Part) In(label string) *Part {
	if label == "" {
		return p
	}
	read := *p
	read.Params = p.Params.in(label)
	read.Params["charset"] = label
	read.Filename = filenameOf(p.dispositionParams.in(label), read.Params)
	read.Children = nil
	for _, child := range p.Children {
		read.Children = append(read.Children, child.In(label))
	}
	return &read
}

func (p Params) in(label string) Params {
	read := Params{}
	for name, value := range p {
		read[name] = rawIn(value, label)
	}
	return read
}
