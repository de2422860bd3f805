package query

import "mcp-mail/internal/message"

// isBulk holds for mail from a list or a program.
type isBulk struct{}

func (isBulk) String() string { return "is:bulk" }

// Form does not ask for the fields, since some servers find nothing in them.
func (isBulk) Form(Abilities) Form  { return LocalOnly() }
func (isBulk) Needs() Needs         { return Needs{Fields: message.BulkFields} }
func (isBulk) Test(m Message) Truth { return TruthOf(m.Header.IsBulk()) }
