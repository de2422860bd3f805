package query

import (
	"strconv"
	"strings"
	"unicode"

	"mcp-mail/internal/failure"
)

var (
	errNoUTF8 = failure.New(failure.Unsupported, "this server cannot search text outside ASCII, so the matches "+
		"are not exact: a query word was sought by its ASCII parts, or without any in the sender, recipients and "+
		"subject only. sender, recipient and subject are exact.")
	errUndecoded = failure.New(failure.Unsupported, "this server does not search inside encoded text, so the "+
		"query's words may occur in more mail. sender, recipient and subject are exact.")
	errNoText = failure.New(failure.Unsupported, "the server found nothing for the query, and its search is not "+
		"trusted (search: local), so only the sender, recipients and subject were matched. "+
		"The words may still occur in a body.")
)

// Word holds when a word or a phrase is anywhere in the header or the body.
type Word string

// Words splits a query into its words, and keeps each phrase in double quotes as one.
func Words(text string) (words And) {
	text = strings.NewReplacer("“", `"`, "”", `"`).Replace(text)
	for i, piece := range strings.Split(text, `"`) {
		texts := []string{strings.TrimSpace(piece)}
		if i%2 == 0 { // outside the quotes
			texts = strings.Fields(piece)
		}
		for _, word := range texts {
			if word != "" {
				words = append(words, Word(word))
			}
		}
	}
	return words
}

func (t Word) String() string { return strconv.Quote(string(t)) }

// Form is a guess wherever the server falls short, since a body is not downloaded to test a word.
func (t Word) Form(abilities Abilities) Form {
	text := string(t)
	switch {
	case abilities.Lacks(FindsText):
		return Form{Guess: t.inHeader(), Caveat: errNoText}
	case !abilities.canSend(text):
		return Form{Guess: t.asciiParts(), Caveat: errNoUTF8}
	case abilities.Lacks(Decodes):
		return Form{Guess: TextKey{text}, Caveat: errUndecoded}
	}
	return Exactly(TextKey{text})
}

func (t Word) inHeader() InHeader {
	return InHeader{[]string{"From", "To", "Cc", "Subject"}, string(t)}
}

func (t Word) asciiParts() Expr {
	var parts And
	for _, part := range strings.FieldsFunc(string(t), func(r rune) bool { return r > unicode.MaxASCII }) {
		if strings.TrimSpace(part) != "" {
			parts = append(parts, TextKey{part})
		}
	}
	if parts == nil {
		return t.inHeader()
	}
	return parts
}

// Needs implements Term.
func (t Word) Needs() Needs { return t.inHeader().Needs() }

// Test cannot rule a word out, since it does not see the body.
func (t Word) Test(m Message) Truth {
	if t.inHeader().Test(m) == Yes {
		return Yes
	}
	return Unknown
}
