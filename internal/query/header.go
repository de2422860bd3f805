package query

import (
	"fmt"
	"slices"
	"strings"
)

// EncodedWordMark starts an encoded word (RFC 2047). Only a server that does not decode finds it in a sound header.
const EncodedWordMark = "=?"

// inHeader holds when one of some header fields has all of some texts.
type inHeader struct {
	fields []string
	texts  []string
}

// Subject looks for a text in the subject.
func Subject(text string) Expr { return inHeader{[]string{"Subject"}, []string{oneLine(text)}} }

func inList(text string) Expr {
	return inHeader{[]string{"List-Id"}, []string{strings.Trim(text, "<>")}}
}

func (t inHeader) String() string { return fmt.Sprintf("%s:%q", strings.Join(t.fields, ","), t.texts) }

// Form implements Term.
func (t inHeader) Form(abilities Abilities) Form {
	var narrow, wide Or
	for _, field := range t.fields {
		if abilities.Lacks(AbilityFor(field)) {
			return LocalOnly()
		}
		form := t.formIn(field, abilities)
		narrow, wide = append(narrow, form.Narrow), append(wide, form.Wide)
	}
	return Between(narrow, wide)
}

// formIn asks for all the texts in one field.
func (t inHeader) formIn(field string, abilities Abilities) Form {
	var narrow, wide And
	for _, text := range t.texts {
		form := textForm(spellings(text), abilities, func(text string) Expr { return HeaderKey{field, text} })
		narrow, wide = append(narrow, form.Narrow), append(wide, form.Wide)
	}
	if abilities.Lacks(Decodes) { // the server cannot tell of an encoded field, so that is left to Test
		isEncoded := HeaderKey{field, EncodedWordMark}
		return Between(And{Not{isEncoded}, narrow}, Or{wide, isEncoded})
	}
	return Between(narrow, wide)
}

func (t inHeader) Needs() Needs { return Needs{Fields: t.fields} }

func (t inHeader) Test(m Message) Truth { return t.testWith(contains, m) }

func (t inHeader) TestLoosely(m Message) Truth { return t.testWith(containsLoosely, m) }

func (t inHeader) IsAddress() bool { return len(t.texts) == 1 && strings.Contains(t.texts[0], "@") }

func (t inHeader) testWith(has func(text, typed string) bool, m Message) Truth {
	return TruthOf(slices.ContainsFunc(t.fields, func(field string) bool {
		value := m.Header.Decoded(field)
		return !slices.ContainsFunc(t.texts, func(text string) bool { return !has(value, text) })
	}))
}

// messageID holds for the mail with that Message-ID, given without its angle brackets.
type messageID string

func (t messageID) String() string { return fmt.Sprintf("rfc822msgid:%q", string(t)) }

// Form only narrows, since the server also finds an id that merely contains this one.
func (t messageID) Form(abilities Abilities) Form {
	abilities[Decodes] = Unknown // an id is never encoded
	return Between(Nothing, inHeader{t.Needs().Fields, []string{string(t)}}.Form(abilities).Wide)
}

func (messageID) Needs() Needs { return Needs{Fields: []string{"Message-ID"}} }

func (t messageID) Test(m Message) Truth {
	isIt := func(id string) bool { return strings.EqualFold(strings.Trim(id, "<>"), string(t)) }
	return TruthOf(slices.ContainsFunc(m.Header.IDs("Message-ID"), isIt))
}
