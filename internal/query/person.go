package query

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"mcp-mail/internal/message"
)

// The header fields in which a person can be sought.
var (
	SenderFields    = []string{"From"}
	RecipientFields = []string{"To", "Cc", "Bcc"}
)

// quotedOrSeparator finds " OR ", and the quoted names in which that separates nothing.
var quotedOrSeparator = regexp.MustCompile(`"(?:[^"\\]|\\.)*"| OR `)

// People looks in some fields for a value as a user or a result gives it. " OR " separates alternatives.
func People(fields []string, value string) Expr {
	var alternatives Or
	start := 0
	for _, match := range quotedOrSeparator.FindAllStringIndex(value, -1) {
		if value[match[0]] != '"' {
			alternatives = append(alternatives, personOrMe(fields, value[start:match[0]]))
			start = match[1]
		}
	}
	return Simplify(append(alternatives, personOrMe(fields, value[start:])))
}

func personOrMe(fields []string, value string) Expr {
	if strings.EqualFold(strings.TrimSpace(value), "me") {
		return Me{fields}
	}
	return person(fields, value)
}

// person goes by the addresses in a value if it has any, since servers differ in how they quote a name beside one.
// Otherwise each word of it must occur, in any order.
func person(fields []string, value string) Expr {
	value = strings.TrimPrefix(value, "*") // *@example.test
	addresses := message.AddressesIn(value)
	if last := len(addresses) - 1; last >= 0 && strings.HasSuffix(addresses[last], "…") { // a result cut it short
		addresses = addresses[:last]
	}
	if len(addresses) == 0 {
		return inHeader{fields, nameWords(value)}
	}
	var each []Expr
	for _, address := range addresses {
		if strings.Contains(strings.ToLower(value), "<"+address+">") {
			each = append(each, hasAddress{fields, []string{address}})
		} else { // it may be only a part of an address
			each = append(each, inHeader{fields, []string{address}})
		}
	}
	if slices.Equal(fields, SenderFields) { // a mail has one sender, so a list can only mean any of them
		return Simplify(Or(each))
	}
	return Simplify(And(each))
}

func nameWords(value string) []string {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;:"“”()<>\…`, r) }
	words := strings.FieldsFunc(value, isSeparator)
	if len(words) == 0 {
		return []string{strings.TrimSpace(value)}
	}
	return words
}

// Me stands for the user in some fields. WithAddresses must replace it before an expression is compiled.
type Me struct{ fields []string }

func (t Me) String() string { return strings.Join(t.fields, ",") + ":me" }

// WithAddresses returns the term for a user who has these addresses, in lower case.
func (t Me) WithAddresses(addresses []string) Expr { return hasAddress{t.fields, addresses} }

// hasAddress holds when one of some fields has one of some addresses, whole: dan@ is not jordan@.
type hasAddress struct {
	fields    []string
	addresses []string
}

func (t hasAddress) String() string {
	return fmt.Sprintf("%s:<%q>", strings.Join(t.fields, ","), t.addresses)
}

// Form is sure of an address between its brackets. One without them is left to Test.
func (t hasAddress) Form(abilities Abilities) Form {
	var narrow, wide Or
	for _, address := range t.addresses {
		narrow = append(narrow, inHeader{t.fields, []string{"<" + address + ">"}}.Form(abilities).Narrow)
		wide = append(wide, inHeader{t.fields, []string{address}}.Form(abilities).Wide)
	}
	return Between(narrow, wide)
}

func (t hasAddress) Needs() Needs { return Needs{Fields: t.fields} }

func (t hasAddress) Test(m Message) Truth {
	isWanted := func(address string) bool { return slices.Contains(t.addresses, address) }
	return TruthOf(slices.ContainsFunc(t.fields, func(field string) bool {
		return slices.ContainsFunc(message.AddressesIn(m.Header.Addresses(field)), isWanted)
	}))
}

// TestLoosely is Test. A second look finds a malformed address, which a server may have rewritten.
func (t hasAddress) TestLoosely(m Message) Truth { return t.Test(m) }

func (hasAddress) IsAddress() bool { return true }
