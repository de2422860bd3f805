package message

import (
	"slices"
	"strings"
	"time"
)

// The flags that this program looks at (RFC 3501 §2.3.2, RFC 8457).
const (
	Seen      = `\Seen`
	Flagged   = `\Flagged`
	Answered  = `\Answered`
	Draft     = `\Draft`
	Deleted   = `\Deleted`
	Recent    = `\Recent`
	Important = "$Important"
)

// Metadata is what a server keeps of a message beside its bytes.
type Metadata struct {
	Flags          []string
	Received       time.Time // in the server's zone; zero if unknown
	Size           int
	HasGmailMarker bool // of importance, which is a label and no flag
}

// Has reports whether the message has a flag, in any letter case.
func (m Metadata) Has(flag string) bool {
	return slices.ContainsFunc(m.Flags, func(own string) bool { return strings.EqualFold(own, flag) })
}

// IsImportant reports whether the user or the server has marked the message. It is no judgement of content.
func (m Metadata) IsImportant() bool { return m.Has(Flagged) || m.Has(Important) || m.HasGmailMarker }
