// Package view is a mail as the user sees it: its decoded fields, its text and the names of its files. Search terms,
// previews and tools look at nothing else, so a word matches just what is shown. The package is pure: snapshot and
// account fetch what goes into a view.
package view

import (
	"fmt"
	"hash/fnv"
	"slices"

	"mcp-mail/internal/message"
)

// Mail is as much of a message as has been read.
type Mail struct {
	Known Needs
	message.Metadata
	Header message.Header
	Parts  *message.Part // without their content; nil also if only the message's text can show them
	Text   *Text
	Files  *Files

	IsFresh  bool // so its secrets are withheld
	Withheld int  // how many, once its text has been read
	// AwaitsText says that its header is masked, until the text shows what in it is a secret.
	AwaitsText bool
}

// Field returns a header field as results show it.
func (m Mail) Field(name string) string { return m.Header.Decoded(name) }

// FieldValues returns every field of a name, decoded.
func (m Mail) FieldValues(name string) []string { return m.Header.AllDecoded(name) }

// FileNames returns the names of the attachments that have one.
func (m Mail) FileNames() (names []string) {
	for _, part := range m.Parts.Attachments() {
		if part.Filename != "" {
			names = append(names, part.Filename)
		}
	}
	return names
}

// HasFiles reports whether a person has attached anything.
func (m Mail) HasFiles() bool { return m.Parts != nil && len(m.Parts.AttachedFiles()) > 0 }

// HasDocument reports whether a file is attached that a server's index may have read. Attached mail is none: its
// words are not the message's own.
func (m Mail) HasDocument() bool {
	return slices.ContainsFunc(m.Parts.AttachedFiles(), (*message.Part).IsDocument)
}

// BulkNeeds is what Header.IsBulk reads.
var BulkNeeds = Needs{Fields: message.BulkFields}

// TextBytes estimates the length of the text from the sizes of its parts.
func (m Mail) TextBytes() int {
	const markupPerByte = 4
	if m.Parts == nil {
		return m.Size
	}
	plain, html := 0, 0
	for _, part := range m.Parts.BodyParts() {
		if part.Type == "text/html" {
			html += part.DecodedSize()
		} else {
			plain += part.DecodedSize()
		}
	}
	return max(plain, html/markupPerByte)
}

// MayHoldSecret reports whether the server can see a secret in a mail whose text has been read.
func (m Mail) MayHoldSecret() bool {
	return m.IsFresh && (m.Withheld > 0 || slices.ContainsFunc(m.Parts.Attachments(), (*message.Part).MayHoldMail))
}

// Files is the text of a message's attachments.
type Files struct {
	Read       []File
	Unread     []error // why each of the others could not be read in full
	Textless   int     // pictures, scans and the like
	HasScan    bool    // a page is a picture
	HasPicture bool    // which may be a scan too
}

// File is the text of one attachment.
type File struct {
	Name string
	*Words
}

// Identity is the same for one stored message wherever it lies: under another label, after a move, or after its
// folder was rebuilt.
type Identity uint64

// IdentityNeeds is what Identity reads.
var IdentityNeeds = Needs{Facts: Received | Size, Fields: []string{"Message-ID"}}

// Identity returns the message's.
func (m Mail) Identity() Identity {
	hash := fnv.New64a()
	fmt.Fprintln(hash, m.Size, m.Received.Unix(), m.Header.Get("Message-ID"))
	return Identity(hash.Sum64())
}
