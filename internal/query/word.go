package query

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcp-mail/internal/failure"
)

// MaxReadForWords is how many candidates are downloaded to find words that the server cannot search for.
const MaxReadForWords = 500

var (
	errNoUTF8 = inexactWords("this server cannot search for such text, so a word was sought by its ASCII parts, " +
		"or without any in the sender, recipients and subject only.")
	errUndecoded = inexactWords("this server does not search inside encoded text, so the words may occur in more mail.")
	errNoText    = inexactWords("this server's text search does not work, so only the sender, recipients and " +
		"subject were matched.")
)

func inexactWords(cause string) error {
	return failure.New(failure.Unsupported, "%s For an exact answer, narrow the search to %d messages by date, "+
		"folder or sender, or write +word.", cause, MaxReadForWords)
}

// Word holds when a word or a phrase is anywhere in the header or the body, also inside a longer word.
type Word string

func (t Word) String() string { return strconv.Quote(string(t)) }

// Form has the bodies read here where the server falls short, and is a guess if they are too many.
func (t Word) Form(abilities Abilities) Form {
	form := bodyForm(string(t), abilities)
	if !abilities.Lacks(HasFewCandidates) {
		return Between(form.Narrow, eachWord(string(t), abilities))
	}
	switch {
	case form.isExact() && strings.Contains(string(t), " "):
		return Form{Guess: form.Narrow, Remark: "Too many messages have the words of a phrase to check here, " +
			"so one with a line break or markup inside it may be missing. +\"phrase\" checks all."}
	case form.isExact():
		return form
	case abilities.Lacks(FindsText):
		return Form{Guess: t.inHeader(), Caveat: errNoText}
	case abilities.Lacks(Decodes) && IsASCII(string(t)):
		return Form{Guess: TextKey{string(t)}, Caveat: errUndecoded}
	}
	return Form{Guess: Or{form.Narrow, t.asciiParts()}, Caveat: errNoUTF8}
}

func bodyForm(text string, abilities Abilities) Form {
	if abilities.Lacks(FindsText) || abilities.Lacks(Decodes) {
		return LocalOnly()
	}
	return textForm(spellingsInBodies(text), abilities, func(text string) Expr { return TextKey{text} })
}

// eachWord asks for each word of a phrase by itself, since markup or a line break may lie between them.
func eachWord(phrase string, abilities Abilities) (all And) {
	for word := range strings.FieldsSeq(phrase) {
		all = append(all, bodyForm(word, abilities).Wide)
	}
	return all
}

func (t Word) inHeader() inHeader {
	return inHeader{[]string{"From", "To", "Cc", "Subject"}, []string{string(t)}}
}

func (t Word) asciiParts() Expr {
	var parts And
	for _, part := range strings.FieldsFunc(string(t), func(r rune) bool { return r > unicode.MaxASCII }) {
		if strings.TrimSpace(part) != "" {
			parts = append(parts, TextKey{part[:min(len(part), maxKeyTextBytes)]})
		}
	}
	if parts == nil {
		return t.inHeader()
	}
	return parts
}

// Needs implements Term.
func (t Word) Needs() Needs { return Needs{Fields: t.inHeader().fields, Body: true} }

// Test implements Term.
func (t Word) Test(m Message) Truth {
	if t.inHeader().Test(m) == Yes {
		return Yes
	}
	return m.Body.has(func(text string) bool {
		return contains(oneLine(text), string(t)) || contains(visible(text), string(t))
	})
}

// WholeWord holds when a word or a phrase stands by itself in the subject or the visible text.
type WholeWord string

var (
	linkTarget = regexp.MustCompile(`\]\([^()\s]*\)`)
	// markup is what Markdown adds to a text that a person reads.
	markup = strings.NewReplacer("*", "", "~~", "", `\`, "", "[", "", "]", "", "|", " ", "\n>", " ")
)

// visible returns the words of some Markdown as a person reads them.
func visible(markdown string) string {
	return oneLine(markup.Replace(linkTarget.ReplaceAllString(markdown, "")))
}

func (t WholeWord) String() string { return "+" + strconv.Quote(string(t)) }

// Form allows for entities of any kind, since Test has the last word.
func (t WholeWord) Form(abilities Abilities) Form {
	var wide And
	for word := range strings.FieldsSeq(string(t)) {
		spelt := Or{bodyForm(word, abilities).Wide}
		if beside := besideEntity(word); beside != "" {
			spelt = append(spelt, bodyForm(beside, abilities).Wide)
		}
		wide = append(wide, spelt)
	}
	return Between(Nothing, wide)
}

// Needs implements Term.
func (WholeWord) Needs() Needs { return Needs{Fields: []string{"Subject"}, Body: true} }

// Test implements Term.
func (t WholeWord) Test(m Message) Truth {
	if t.isIn(m.Header.Text("Subject")) {
		return Yes
	}
	return m.Body.has(t.isIn)
}

func (t WholeWord) isIn(markdown string) bool {
	text, typed := fold(visible(markdown)), visible(string(t))
	return containsWhole(text, fold(typed)) || containsWhole(text, fold(withoutAccents(typed)))
}

func containsWhole(text, word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	last, _ := utf8.DecodeLastRuneInString(word)
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		at += from
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+len(word):])
		if !areOneWord(before, first) && !areOneWord(last, after) {
			return true
		}
		from = at + 1
	}
	return false
}

// areOneWord reports whether two neighbours belong to one word. Some scripts put no spaces between words, so there
// any place may be a boundary.
func areOneWord(a, b rune) bool {
	joins := func(r rune) bool {
		return !isNoWordPart(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	return joins(a) && joins(b)
}

// Texts returns what an expression looks for in bodies, for a preview to show.
func Texts(e Expr) (texts []string) {
	Map(e, func(leaf Expr, negated bool) Expr {
		switch leaf := leaf.(type) {
		case Word:
			texts = appendUnless(negated, texts, string(leaf))
		case WholeWord:
			texts = appendUnless(negated, texts, string(leaf))
		}
		return leaf
	})
	return texts
}

func appendUnless(skips bool, texts []string, text string) []string {
	if skips {
		return texts
	}
	return append(texts, text)
}
