package query

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// EncodedWordMark starts an encoded word (RFC 2047). Only a server that does not decode finds it in a sound header.
const EncodedWordMark = "=?"

// InHeader holds when one of some header fields has a text, in any letter case.
type InHeader struct {
	Fields []string
	Text   string
}

// Sender looks for a text in From.
func Sender(text string) Expr { return InHeader{[]string{"From"}, text} }

// Recipient looks for a text in To and Cc.
func Recipient(text string) Expr { return InHeader{[]string{"To", "Cc"}, text} }

// Subject looks for a text in the subject.
func Subject(text string) Expr { return InHeader{[]string{"Subject"}, text} }

func (t InHeader) String() string { return fmt.Sprintf("%s:%q", strings.Join(t.Fields, ","), t.Text) }

// Form leaves encoded fields to Test where the server cannot look inside them.
func (t InHeader) Form(abilities Abilities) Form {
	if abilities.Lacks(FindsHeaders) || !abilities.canSend(t.Text) {
		return LocalOnly()
	}
	var narrow, wide Or
	for _, field := range t.Fields {
		encoded := Nothing
		if abilities.Lacks(Decodes) {
			encoded = HeaderKey{field, EncodedWordMark}
		}
		narrow = append(narrow, And{HeaderKey{field, t.Text}, Not{encoded}})
		wide = append(wide, HeaderKey{field, t.Text}, encoded)
	}
	return Between(narrow, wide)
}

// Needs implements Term.
func (t InHeader) Needs() Needs { return Needs{Fields: t.Fields} }

// Test implements Term.
func (t InHeader) Test(m Message) Truth {
	wanted := fold(t.Text)
	hasText := func(field string) bool { return strings.Contains(fold(m.Header.Decoded(field)), wanted) }
	return TruthOf(slices.ContainsFunc(t.Fields, hasText))
}

// fold gives texts that differ only in letter case, or in how their characters are composed, the same form.
func fold(text string) string {
	if IsASCII(text) {
		return strings.ToLower(text)
	}
	return cases.Fold().String(norm.NFKC.String(text))
}
