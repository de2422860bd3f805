package query

// HasAttachment holds for mail with a part that is not body text.
type HasAttachment struct{}

func (HasAttachment) String() string { return "has:attachment" }

// Form implements Term. IMAP has no key for attachments.
func (HasAttachment) Form(Abilities) Form { return LocalOnly() }

// Needs implements Term.
func (HasAttachment) Needs() Needs { return Needs{Parts: true} }

// Test implements Term.
func (HasAttachment) Test(m Message) Truth {
	if m.Parts == nil {
		return Unknown
	}
	return TruthOf(len(m.Parts.Attachments()) > 0)
}
