package query

import (
	"slices"

	"mcp-mail/internal/message"
)

// Term is one condition on a message. Each kind of term is a type in a file of its own, and these methods are all
// that the rest of the program knows of it.
type Term interface {
	// String names the term and its value. Terms that differ must print differently.
	String() string
	// Form says how a server with these abilities can search for the term.
	Form(Abilities) Form
	// Needs says what Test reads of a message.
	Needs() Needs
	// Test judges a message here. It is used wherever the server's answer does not settle the term.
	Test(Message) Truth
}

// Name is a term for a person or a subject. If the server finds nothing for one, it gets a second look here.
type Name interface {
	Term
	// TestLoosely is Test without regard to accents.
	TestLoosely(Message) Truth
	// IsAddress reports whether it is one. An address has no accents, so it gets a second look only if nothing matches.
	IsAddress() bool
}

// Form is a term in a server's words. Make one with Exactly, Between or LocalOnly.
type Form struct {
	Narrow Expr // keys that find only mail for which the term holds
	Wide   Expr // keys that find all mail for which the term holds

	Guess   Expr   // if set, it stands in for a term that can be neither searched nor tested
	Caveat  error  // why the answer is then partial
	Remark  string // what the user is told where the answer is only as good as any mail program's
	Refusal error  // why the term means nothing on this server
}

// Exactly is the form of a term that the keys settle.
func Exactly(keys Expr) Form { return Between(keys, keys) }

// Between is the form of a term that the keys settle for some mail. Test judges the rest.
func Between(narrow, wide Expr) Form { return Form{Narrow: Simplify(narrow), Wide: Simplify(wide)} }

// LocalOnly is the form of a term of which the server can say nothing.
func LocalOnly() Form { return Between(Nothing, Everything) }

func (f Form) isExact() bool { return f.Narrow.String() == f.Wide.String() }

// Needs is what has to be fetched of a message to judge it.
type Needs struct {
	Flags, GmailMarker, Received, Size, Parts bool
	Fields                                    []string // of the header
	Body, Files                               bool     // these are downloaded only for mail that nothing else settles
}

// IsCostly reports whether judging a message may take more than its header and structure.
func (n Needs) IsCostly() bool { return n.Body || n.Files }

// NeedsOf returns what the terms of an expression need together.
func NeedsOf(e Expr) (all Needs) {
	for _, term := range Leaves[Term](e) {
		needs := term.Needs()
		all.Flags = all.Flags || needs.Flags
		all.GmailMarker = all.GmailMarker || needs.GmailMarker
		all.Received = all.Received || needs.Received
		all.Size = all.Size || needs.Size
		all.Parts = all.Parts || needs.Parts
		all.Body = all.Body || needs.Body
		all.Files = all.Files || needs.Files
		all.Fields = append(all.Fields, needs.Fields...)
	}
	slices.Sort(all.Fields)
	all.Fields = slices.Compact(all.Fields)
	return all
}

// Message is what is known of a message. A term is tested only once it has what its Needs ask for, apart from Body
// and Files.
type Message struct {
	// FoundBy reports whether Plan.Ask[i] found the message.
	FoundBy func(i int) bool

	IsFetched bool // else only FoundBy is known
	message.Metadata
	Header message.Header
	Parts  *message.Part // without their content; nil if the server could not describe them

	Body, Files Reading
}

// Reading is the text of a message's body, or of its attachments, as far as it has been read.
type Reading struct {
	Texts   []string // as Markdown
	IsWhole bool
}

func (r Reading) has(holds func(text string) bool) Truth {
	switch {
	case slices.ContainsFunc(r.Texts, holds):
		return Yes
	case r.IsWhole:
		return No
	}
	return Unknown
}
