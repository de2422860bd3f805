package query

import (
	"slices"

	"mcp-mail/internal/view"
)

// Term is one condition on a message. Each kind of term is a type in a file of its own, and these methods are all
// that the rest of the program knows of it.
type Term interface {
	// String names the term and its value. Terms that differ must print differently.
	String() string
	// Needs says what Test reads of a message.
	Needs() view.Needs
	// Test is the term's meaning. It is called once the row is known, and is Unknown while it lacks a download.
	Test(*Message) Truth
	// Form says how a server can narrow the search for the term.
	Form(Server) Form
}

// Form is a term in a server's words. Make one with Exactly, Between, Proposing or LocalOnly.
type Form struct {
	Narrow Expr // keys that find only mail for which the term holds
	Wide   Expr // keys that find all mail for which the term holds
	// IsLikely says that most of what Wide finds does match, so it counts in a total until it has been judged.
	IsLikely bool

	Guess      *Guess      // takes the form's place where the candidates are too many to read
	InDocument *InDocument // another way for the term to hold
	Hint       string      // for an empty answer: where the term is not sought
	Refusal    error       // why the term means nothing on this server
}

// Guess is a form that narrows further, but may miss mail.
type Guess struct {
	Form
	Above int // candidates
	// At most one of these tells the user. Neither does where a miss is most unlikely.
	Note string
	Err  error // the answer is then partial
	// IsBlind says that the keys may find nothing at all, so they cannot stand for an excluded term.
	IsBlind bool
}

// InDocument lets a hit stay whose word only the server can see, since its index may have read a document.
type InDocument struct {
	IsPossible Term
	Keys       Expr
}

// Exactly is the form of a term that the keys decide.
func Exactly(keys Expr) Form { return Between(keys, keys) }

// Between is the form of a term that the keys decide for some mail. Test judges the rest.
func Between(narrow, wide Expr) Form { return Form{Narrow: Simplify(narrow), Wide: Simplify(wide)} }

// Proposing is the form of a term for text. Servers read such keys in many ways, so Test judges all that they find.
func Proposing(keys Expr) Form {
	form := Between(Nothing, keys)
	form.IsLikely = !IsEverything(form.Wide)
	return form
}

// LocalOnly is the form of a term of which the server can say nothing.
func LocalOnly() Form { return Between(Nothing, Everything) }

// orGuess returns the form with a guess, unless that would narrow nothing.
func (f Form) orGuess(guess Guess) Form {
	if !IsEverything(guess.Wide) {
		f.Guess = &guess
	}
	return f
}

func (f Form) withHint(hint string) Form {
	f.Hint = hint
	return f
}

// NeedsOf returns what the terms of an expression need together.
func NeedsOf(e Expr) (all view.Needs) {
	for _, term := range Leaves[Term](e) {
		all = all.And(term.Needs())
	}
	return all
}

// MayTouchSecrets reports whether a term looks at anything from which a secret can be withheld.
func MayTouchSecrets(e Expr) bool {
	return slices.ContainsFunc(NeedsOf(e).Fields, view.MayHoldSecret)
}
