package query

import (
	"slices"
	"strconv"
	"strings"

	"mcp-mail/internal/message"
)

// byParts is what the terms about attachments share: IMAP has no key for them, and the structure decides.
type byParts struct{}

func (byParts) Form(Abilities) Form { return LocalOnly() }
func (byParts) Needs() Needs        { return Needs{Parts: true} }

func anyAttachment(m Message, holds func(*message.Part) bool) Truth {
	if m.Parts == nil {
		return Unknown
	}
	return TruthOf(slices.ContainsFunc(m.Parts.Attachments(), holds))
}

// HasAttachment holds for mail with a file that a person attached.
type HasAttachment struct{ byParts }

func (HasAttachment) String() string { return "has:attachment" }

// Form implements Term.
func (HasAttachment) Form(abilities Abilities) Form {
	if !trustsGmail(abilities, HasFewStructures) {
		return onGmail(abilities, Nothing, gmailFileOrPhoto)
	}
	return Between(gmailSureFile, gmailFileOrPhoto).withRemark(
		"Gmail's index said which messages have attachments. It may take a rare logo or signature for one.")
}

// Test implements Term.
func (HasAttachment) Test(m Message) Truth {
	if m.Parts == nil {
		return Unknown
	}
	return TruthOf(len(m.Parts.AttachedFiles()) > 0)
}

type hasInvitation struct{ byParts }

func (hasInvitation) String() string       { return "has:invitation" }
func (hasInvitation) Test(m Message) Truth { return anyAttachment(m, (*message.Part).IsCalendar) }

// Filename holds when an attachment's name has a text.
type Filename struct {
	byParts
	text string
}

func (t Filename) String() string { return "filename:" + strconv.Quote(t.text) }

// Form asks Gmail for no part of a name but its extension, since it matches whole words only.
func (t Filename) Form(abilities Abilities) Form {
	match := endsInExtension.FindStringSubmatch(strings.ToLower(t.text))
	if match == nil || !trustsGmail(abilities, HasFewStructures) {
		return onGmail(abilities, Nothing, gmailAnyFile)
	}
	return Between(Nothing, GmailKey{"filename:" + match[1]}).withRemark(
		"Gmail's index chose the files by their extension, so a name with " + match[1] + " inside a word is not found.")
}

// Test implements Term.
func (t Filename) Test(m Message) Truth {
	return anyAttachment(m, func(part *message.Part) bool { return containsLoosely(part.Filename, t.text) })
}

// Content holds when the text of an attachment has a word or a phrase.
type Content string

func (t Content) String() string { return "content:" + strconv.Quote(string(t)) }

// Form lets Gmail's index choose the files if they are many.
func (t Content) Form(abilities Abilities) Form {
	words := gmailWords(string(t))
	if IsEverything(words) || !trustsGmail(abilities, HasFewFiles) {
		return onGmail(abilities, Nothing, gmailAnyFile)
	}
	return Between(Nothing, And{gmailAnyFile, Or{words, gmailContainer}}).withRemark(
		"Gmail's index chose the files to read. It knows whole words only, so try a word's other forms too.")
}

// Needs implements Term.
func (Content) Needs() Needs { return Needs{Parts: true, Files: true} }

// Test implements Term.
func (t Content) Test(m Message) Truth {
	if m.Parts != nil && len(m.Parts.Attachments()) == 0 {
		return No
	}
	return m.Files.has(func(text string) bool { return containsLoosely(visible(text), visible(string(t))) })
}
