package view

import (
	"cmp"
	"regexp"
	"strings"

	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/message"
	"mcp-mail/internal/secret"
)

// Text is a message's body, and what is told beside it.
type Text struct {
	message.Body
	Attachments []Attachment
	Event       *format.Event
	// ReadAlongNote says where the rest is, if an invitation or a winmail.dat was not read in full.
	ReadAlongNote string
	Notes         []string // that one, and those on how the text was read

	IsInvitationText bool          // the text is that of the invitation, since the mail has none
	ReturnedID       string        // of the mail that a bounce returns
	Secrets          *secret.Found // nil unless the mail is fresh

	words *Words
}

// Attachment describes a part that is not body text.
type Attachment struct {
	Index       int
	Filename    string
	ContentType string
	ContentID   string
	SizeBytes   int
}

// AttachmentOf describes a part.
func AttachmentOf(index int, part *message.Part) Attachment {
	return Attachment{index, part.Filename, part.Type, part.ContentID, part.DecodedSize()}
}

// nameOf lists an attached mail without a name under its subject. Its text has not been read, so a code there
// is masked.
func nameOf(part *message.Part, isFresh bool) string {
	if isFresh {
		return cmp.Or(part.Filename, secret.Mask(part.Subject))
	}
	return cmp.Or(part.Filename, part.Subject)
}

// Source is a message with its body parts loaded.
type Source struct {
	Header      message.Header
	Root        *message.Part
	IsBeginning bool // Root stops short
	IsFresh     bool
	ReadAlong   format.Document // what was read of Root.PartReadAlong
}

const unseenPlainNote = "The message shows only pictures. This is its plain part, which a person may never see."

// Render is the one place where a body becomes text.
func Render(source Source, version message.Version) *Text {
	text := &Text{Body: source.Root.BodyAs(version), Event: source.ReadAlong.Event}
	text.Shortened = text.Shortened || source.IsBeginning
	if text.Markdown == "" {
		text.Markdown, text.Assumed = source.ReadAlong.Markdown, source.ReadAlong.Assumed
		text.IsInvitationText = source.ReadAlong.Event != nil
		text.HiddenChars += source.ReadAlong.HiddenChars
		text.Shortened = text.Shortened || source.ReadAlong.Missing != ""
	}
	if undelivered := source.Root.Undelivered(); undelivered != nil {
		text.Markdown = strings.TrimSpace(strings.Join(undelivered, "\n") + "\n\n" + text.Markdown)
	}
	text.Markdown = unwrapLinks(text.Markdown)
	if source.Header.IsBounce() {
		text.ReturnedID = source.Root.ReturnedID()
	}
	for i, part := range source.Root.Attachments() {
		attachment := AttachmentOf(i, part)
		attachment.Filename = nameOf(part, source.IsFresh)
		text.Attachments = append(text.Attachments, attachment)
	}

	text.ReadAlongNote = readAlongNote(source)
	if text.ReadAlongNote != "" {
		text.Notes = append(text.Notes, text.ReadAlongNote)
	}
	if assumed := cmp.Or(text.Assumed, source.Header.Assumed()); assumed != "" {
		text.Notes = append(text.Notes, AssumedNote(assumed))
	}
	if text.LacksVersion {
		text.Notes = append(text.Notes, "The message has no "+string(version)+" version, so this is the other.")
	}
	if text.IsUnseenPlain {
		text.Notes = append(text.Notes, unseenPlainNote)
	}
	if source.IsFresh {
		text.withhold(findSecrets(source, text, version))
	}
	return text
}

// Withheld returns how many secrets have been taken out.
func (t *Text) Withheld() int {
	if t == nil || t.Secrets == nil {
		return 0
	}
	return t.Secrets.Count()
}

func readAlongNote(source Source) string {
	part := source.Root.PartReadAlong()
	switch {
	case part == nil:
	case part.IsCalendar() && source.ReadAlong.Markdown == "":
		return "The message has a calendar entry that could not be read here; try read_attachment."
	case source.ReadAlong.Markdown == "":
		return "The message's text is inside its attachment winmail.dat; try read_attachment."
	case len(source.ReadAlong.Entries) > 0:
		return "The message's files are inside its attachment winmail.dat; read_attachment reaches them with inner."
	}
	return ""
}

// AssumedNote tells which character set was guessed.
func AssumedNote(charset string) string {
	return "Some text names no known character set, so " + charset + " was assumed. If it looks garbled, pass charset."
}

// Words returns the text as it is searched. It is worked out once.
func (t *Text) Words() *Words {
	if t.words == nil {
		t.words = WordsOf(t.Markdown)
	}
	return t.words
}

// OwnText returns the text without quoted history and signature, and whether it had any.
func (m Mail) OwnText() (own string, wasStripped bool) { return m.Header.StripQuotes(m.Text.Markdown) }

var quotedLine = regexp.MustCompile(`(?m)^[ \t]*>.*\n?`)

// OwnWords is OwnText without the quotes that stand between the sender's answers.
func (m Mail) OwnWords() string {
	own, _ := m.OwnText()
	return quotedLine.ReplaceAllString(own, "")
}

var signature = regexp.MustCompile(`(?m)^\\?-- ?\n((?:[^>\n].*\n?){1,12})`)

// Signature returns the lines below the first signature mark.
func (m Mail) Signature() string {
	if match := signature.FindStringSubmatch(m.Text.Markdown); match != nil {
		return match[1]
	}
	return ""
}
