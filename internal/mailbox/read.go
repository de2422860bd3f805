package mailbox

import (
	"context"
	"slices"
	"time"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/message"
	"mcp-mail/internal/sanitize"
)

// Attachment describes a part that is not body text.
type Attachment struct {
	Index       int    `json:"index"`
	Filename    string `json:"filename"`
	ContentType string `json:"content_type"`
	ContentID   string `json:"content_id"`
	SizeBytes   int    `json:"size_bytes"`
}

// Content is a message's text and attachments. Markdown is whole; a tool cuts it to size.
type Content struct {
	Markdown             string       `json:"markdown"`
	BodyTruncated        bool         `json:"body_truncated"`
	NextBodyOffset       *int         `json:"next_body_offset"`
	BodyNote             string       `json:"body_note,omitempty"`
	QuotesRemoved        bool         `json:"quotes_removed"`
	HiddenCharsRemoved   int          `json:"hidden_chars_removed"`
	Encrypted            bool         `json:"encrypted,omitempty"`
	Attachments          []Attachment `json:"attachments"`
	NextAttachmentOffset *int         `json:"next_attachment_offset,omitempty"`
}

// Authentication repeats the topmost Authentication-Results header.
type Authentication struct {
	By    *string `json:"by"`
	SPF   *string `json:"spf"`
	DKIM  *string `json:"dkim"`
	DMARC *string `json:"dmarc"`
}

// Particulars are the header fields that only a whole message shows.
type Particulars struct {
	ReplyTo        string          `json:"reply_to"`
	References     []string        `json:"references"`
	Authentication *Authentication `json:"authentication"`
}

// Message is a message as far as it was asked for and could be read.
type Message struct {
	Identity
	*Headline
	*Particulars
	*Content
	Error string `json:"error,omitempty"`
	cause error
}

// Err returns why the message could not be read, if it could not.
func (m Message) Err() error { return m.cause }

func (m *Message) fail(err error) { m.cause, m.Error = err, failure.From(err).Error() }

// Messages reads messages, and returns them in the order asked. It fails only
// if the account does: a message's own failure is in the message.
func (s *Service) Messages(ctx context.Context, accountName string, refs []Ref, stripQuotes bool) ([]Message, error) {
	return operate(ctx, s, accountName, func(a *account) ([]Message, error) {
		messages, byRef, folders := make([]Message, len(refs)), map[Ref]*reading{}, map[string]func() (folder, error){}
		var readings []*reading
		for i, ref := range refs {
			if folders[ref.Folder] == nil {
				f, err := a.resolve(ctx, ref.Folder)
				if concernsAccount(err) {
					return nil, err
				}
				folders[ref.Folder] = func() (folder, error) { return f, err }
			}
			f, err := folders[ref.Folder]()
			if err != nil {
				ref.Folder = sanitize.Line(ref.Folder)
				messages[i].fail(err)
			} else if ref.Folder = f.Name; byRef[ref] == nil {
				byRef[ref] = bodyOf(f, ref)
				readings = append(readings, byRef[ref])
			}
			messages[i].Identity = Identity{a.Name, ref}
		}
		a.read(ctx, readings)
		if len(readings) > 0 && !slices.ContainsFunc(readings, func(r *reading) bool { return !concernsAccount(r.err) }) {
			return nil, readings[0].err
		}
		render := renderer(ctx, stripQuotes)
		for i := range messages {
			if m := &messages[i]; m.cause == nil {
				render(byRef[m.Ref], m)
			}
		}
		return messages, nil
	})
}

// concernsAccount reports whether a failure has nothing to do with the folder or message asked for.
func concernsAccount(err error) bool {
	return err != nil && slices.Contains([]failure.Code{failure.AuthFailed, failure.TLSFailed, failure.Unreachable, failure.Timeout, failure.Throttled}, failure.From(err).Code)
}

// renderer fills messages until the call's time is up. What was downloaded by then still gets a moment.
func renderer(ctx context.Context, stripQuotes bool) func(*reading, *Message) {
	const grace = 2 * time.Second
	start := time.Now()
	return func(r *reading, m *Message) {
		if ctx.Err() != nil && time.Since(start) > grace {
			m.fail(ctx.Err())
		} else {
			r.fill(m, stripQuotes)
		}
	}
}

func (r *reading) fill(m *Message, stripQuotes bool) {
	if r.err != nil {
		m.fail(r.err)
		return
	}
	header, body := r.row.Header, r.mail.root.Body()
	m.Headline = new(headlineOf(r.row))
	m.Particulars = &Particulars{ReplyTo: header.Addresses("Reply-To"), References: []string{}}
	for _, id := range header.IDs("References") {
		m.References = append(m.References, sanitize.Line(id))
	}
	if a := header.Authentication(); a != nil {
		m.Authentication = &Authentication{By: orNull(a.By), SPF: orNull(a.SPF), DKIM: orNull(a.DKIM), DMARC: orNull(a.DMARC)}
	}
	m.Content = &Content{Markdown: body.Markdown, HiddenCharsRemoved: body.HiddenChars, Encrypted: body.Encrypted, Attachments: []Attachment{}}
	if stripQuotes {
		m.Markdown, m.QuotesRemoved = header.StripQuotes(m.Markdown)
	}
	if m.BodyTruncated = body.Shortened || r.mail.source == fromBeginning; m.BodyTruncated {
		m.BodyNote = "The message is past a limit (max_message_bytes, or the limits on its structure), so its end, and maybe attachments, are missing."
	}
	for i, part := range r.mail.root.Attachments() {
		m.Attachments = append(m.Attachments, describeAttachment(i, part))
	}
}

func describeAttachment(index int, part *message.Part) Attachment {
	return Attachment{Index: index, Filename: part.Filename, ContentType: part.Type, ContentID: part.ContentID, SizeBytes: part.DecodedSize()}
}
