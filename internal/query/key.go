package query

import (
	"fmt"
	"time"
	"unicode"
)

// Key is a SEARCH key (RFC 3501 §6.4.4): a leaf that only the server evaluates. imapread encodes each kind.
type Key interface {
	Expr
	isKey()
}

// HeaderKey finds a text in a header field.
type HeaderKey struct{ Field, Text string }

// TextKey finds a text anywhere in the header or the body.
type TextKey struct{ Text string }

// FlagKey finds a system flag, such as \Seen, or a keyword.
type FlagKey struct{ Flag string }

// SinceKey finds mail that arrived on a day or later, in the server's own zone.
type SinceKey struct{ Day time.Time }

// LargerKey finds mail of more than some bytes.
type LargerKey struct{ Bytes int }

// UIDKey finds a range of UIDs. 0 stands for the folder's highest.
type UIDKey struct{ First, Last uint32 }

func (HeaderKey) isKey() {}
func (TextKey) isKey()   {}
func (FlagKey) isKey()   {}
func (SinceKey) isKey()  {}
func (LargerKey) isKey() {}
func (UIDKey) isKey()    {}

func (k HeaderKey) String() string { return fmt.Sprintf("HEADER %s %q", k.Field, k.Text) }
func (k TextKey) String() string   { return fmt.Sprintf("TEXT %q", k.Text) }
func (k FlagKey) String() string   { return "FLAG " + k.Flag }
func (k SinceKey) String() string  { return "SINCE " + k.Day.Format(time.DateOnly) }
func (k LargerKey) String() string { return fmt.Sprint("LARGER ", k.Bytes) }
func (k UIDKey) String() string    { return fmt.Sprintf("UID %d:%d", k.First, k.Last) }

// SendsUTF8 reports whether a server search holds text outside ASCII.
func SendsUTF8(ask Expr) bool {
	for _, key := range Leaves[HeaderKey](ask) {
		if !IsASCII(key.Text) {
			return true
		}
	}
	for _, key := range Leaves[TextKey](ask) {
		if !IsASCII(key.Text) {
			return true
		}
	}
	return false
}

// SendsKeyword reports whether a server search holds a flag that is no system flag.
func SendsKeyword(ask Expr) bool {
	for _, key := range Leaves[FlagKey](ask) {
		if isKeyword(key.Flag) {
			return true
		}
	}
	return false
}

// IsASCII reports whether a text can be sent without a charset.
func IsASCII(text string) bool {
	for i := range len(text) {
		if text[i] > unicode.MaxASCII {
			return false
		}
	}
	return true
}
