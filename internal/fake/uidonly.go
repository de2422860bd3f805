package fake

import (
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
)

// This file has what Yahoo adds to IMAP, and imapserver lacks.

// bySequenceNumber are the commands that UIDONLY forbids (RFC 9586 §3).
var bySequenceNumber = []string{"FETCH", "SEARCH", "STORE", "COPY", "MOVE"}

// enable answers ENABLE, which must come before any folder is opened (RFC 5161 §3.1).
func (f *front) enable() {
	switch {
	case f.hasOpened:
		f.answer("", "BAD ENABLE must come before a mailbox is opened")
	case strings.EqualFold(f.command.Text, "ENABLE UIDONLY"):
		f.uidOnly = true
		f.answer("* ENABLED UIDONLY\r\n", "OK Done")
	default:
		f.answer("* ENABLED\r\n", "OK Done")
	}
}

// withoutOmitted returns a section without the header fields that the server never picks out.
func (p Profile) withoutOmitted(item *imap.FetchItemBodySection) *imap.FetchItemBodySection {
	if !p.Has(OmitsUnsubscribe) {
		return item
	}
	rest := *item
	rest.HeaderFields = slices.DeleteFunc(slices.Clone(item.HeaderFields), func(name string) bool {
		return strings.EqualFold(name, "List-Unsubscribe")
	})
	return &rest
}
