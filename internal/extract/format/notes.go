package format

import "strings"

// Notes writes the texts that stand outside a document's body, such as footnotes and page headers.
type Notes struct {
	out       *Output
	isWritten map[[2]string]bool
}

// NewNotes returns the notes of one document.
func NewNotes(out *Output) Notes { return Notes{out, map[[2]string]bool{}} }

// Write adds a note unless it has been written, since sections repeat their header. The label is the reader's own
// words, and gets a capital.
func (n Notes) Write(label, text string) {
	key := [2]string{label, text}
	if n.isWritten[key] {
		return
	}
	n.isWritten[key] = true
	n.out.Field(strings.ToUpper(label[:1])+label[1:], text)
}
