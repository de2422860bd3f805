package tools

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/mailbox"
	"mcp-mail/internal/message"
	"mcp-mail/internal/sanitize"
	"mcp-mail/internal/view"
)

// shownMessage is a message as far as it was asked for and could be read.
type shownMessage struct {
	identity
	*summary
	*furtherHeaders
	*content
	Link     string   `json:"link,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Error    string   `json:"error,omitempty"`
}

// furtherHeaders are the header fields that a list leaves out.
type furtherHeaders struct {
	ReplyTo        string          `json:"reply_to"`
	References     []string        `json:"references"`
	Authentication *authentication `json:"authentication"`
	DeliveredTo    string          `json:"delivered_to,omitempty"`
	ListID         string          `json:"list_id,omitempty"`
	Unsubscribe    []string        `json:"unsubscribe,omitempty"`
	Headers        []headerField   `json:"headers,omitempty"`
}

type headerField struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type authentication struct {
	By    *string `json:"by"`
	SPF   *string `json:"spf"`
	DKIM  *string `json:"dkim"`
	DMARC *string `json:"dmarc"`
}

type content struct {
	Markdown             string             `json:"markdown"`
	BodyTruncated        bool               `json:"body_truncated"`
	NextBodyOffset       *int               `json:"next_body_offset"`
	BodyNote             string             `json:"body_note,omitempty"`
	QuotesRemoved        bool               `json:"quotes_removed"`
	HiddenCharsRemoved   int                `json:"hidden_chars_removed"`
	Encrypted            bool               `json:"encrypted,omitempty"`
	Attachments          []listedAttachment `json:"attachments"`
	NextAttachmentOffset *int               `json:"next_attachment_offset,omitempty"`
	Event                *event             `json:"event,omitempty"`

	linksShortened int
	whole          string // see mailbox.Content.Whole
}

// attachment converts from view.Attachment.
type attachment struct {
	Index       int    `json:"index"`
	Filename    string `json:"filename"`
	ContentType string `json:"content_type"`
	ContentID   string `json:"content_id"`
	SizeBytes   int    `json:"size_bytes"`
}

// listedAttachment is an entry of a message's attachments.
type listedAttachment struct {
	attachment
	documentText
}

// documentText is what read_attachments adds to an entry.
type documentText struct {
	Markdown           string `json:"markdown,omitempty"`
	Truncated          bool   `json:"truncated,omitempty"`
	NextOffset         int    `json:"next_offset,omitempty"` // for read_attachment
	HiddenCharsRemoved int    `json:"hidden_chars_removed,omitempty"`
	SecretsWithheld    int    `json:"secrets_withheld,omitempty"`
	Note               string `json:"note,omitempty"`
	Error              string `json:"error,omitempty"`
}

func (s *Server) documentTextOf(file attachment, document mailbox.Document) documentText {
	if document.Err != nil {
		return documentText{Error: failure.From(document.Err).Error() + " Try read_attachment."}
	}
	text := documentText{Markdown: document.Markdown, SecretsWithheld: document.Withheld}
	text.Truncated = document.Missing != ""
	text.HiddenCharsRemoved, text.Note = document.HiddenChars, s.noteOn(file, document.Document, document.Withheld)
	if document.Image != nil || document.Entries != nil {
		text.Note = strings.TrimSpace(text.Note + " read_attachment shows its pictures, and the files inside.")
	}
	return text
}

func (text documentText) cutTo(chars int) documentText {
	if head, rest := cutChars(text.Markdown, chars); rest != "" {
		text.Markdown, text.Truncated, text.NextOffset = head, true, chars
	}
	return text
}

// messageOf returns a message whole. shortMessage cuts it to size.
func (s *Server) messageOf(m mailbox.Message, isBrief bool) shownMessage {
	shown := shownMessage{identity: identityOf(m.Summary)}
	if m.Err != nil {
		shown.Error = failure.From(m.Err).Error()
		return shown
	}
	shown.summary, shown.Warnings, shown.Link = new(summaryOf(m.Summary)), m.Warnings, m.Link
	if m.Content != nil {
		shown.furtherHeaders, shown.content = furtherHeadersOf(m.Header, m.Verdict), s.contentOf(m.Content)
		shown.Event = s.eventOf(m.Content.Event, m.Received)
	}
	if m.Content != nil && isBrief {
		shown.Markdown, shown.linksShortened = m.Content.WithShortLinks()
		shown.whole, _ = view.WithShortLinks(shown.whole)
	}
	return shown
}

func furtherHeadersOf(header message.Header, verdict *message.Authentication) *furtherHeaders {
	shown := &furtherHeaders{
		ReplyTo:     header.Addresses("Reply-To"),
		DeliveredTo: cmp.Or(header.Addresses("Delivered-To"), header.Addresses("X-Original-To")),
		ListID:      header.Text("List-Id"),
		Unsubscribe: header.Unsubscribe(),
	}
	for _, id := range header.IDs("References") {
		shown.References = append(shown.References, sanitize.Line(id))
	}
	if a := verdict; a != nil {
		shown.Authentication = &authentication{orNull(a.By), orNull(a.SPF), orNull(a.DKIM), orNull(a.DMARC)}
	}
	return shown
}

func (s *Server) contentOf(c *mailbox.Content) *content {
	shown := &content{
		Markdown:           c.Markdown,
		BodyTruncated:      c.Shortened,
		QuotesRemoved:      c.QuotesRemoved,
		HiddenCharsRemoved: c.HiddenChars,
		Encrypted:          c.Encrypted,
		Attachments:        []listedAttachment{},
	}
	notes := c.Notes
	if c.Shortened {
		notes = append([]string{"The message is past a limit (max_message_bytes, or the limits on its structure), " +
			"so its end, and maybe attachments, are missing."}, notes...)
	}
	if c.Withheld() > 0 {
		notes = append(slices.Clip(notes), view.WithheldNote)
	}
	shown.BodyNote, shown.whole = strings.Join(notes, " "), c.Whole
	for _, a := range c.Attachments {
		entry := listedAttachment{attachment: attachment(a)}
		if document, wasRead := c.Documents[a.Index]; wasRead {
			entry.documentText = s.documentTextOf(entry.attachment, document)
		}
		shown.Attachments = append(shown.Attachments, entry)
	}
	return shown
}

// shortMessage cuts a message to a level of detail. Its text and attachments start at the offsets in from.
// It returns too the call that goes on from where it was cut.
func shortMessage(m shownMessage, from getMessageArguments, d detail) (shownMessage, *toolCall) {
	clip := clipper{chars: d.fieldChars}
	if m.furtherHeaders != nil {
		m.furtherHeaders = new(*m.furtherHeaders)
		clip.text(&m.ReplyTo)
		clip.text(&m.DeliveredTo)
		clip.text(&m.ListID)
		m.References, m.Unsubscribe = clip.list(m.References), clip.list(m.Unsubscribe)
		m.Headers = clip.headers(m.Headers)
	}
	if len(m.Link) > max(d.fieldChars, 100) { // a part of it would open nothing
		m.Link = ""
	}
	if m.summary != nil {
		m.summary = new(clip.summary(*m.summary))
	}
	if m.content == nil {
		return m, nil
	}
	m.content = new(*m.content)
	m.Event = clip.event(m.Event)
	next := from

	next.AttachmentOffset = 0
	if len(m.Attachments) > d.attachments {
		next.AttachmentOffset = from.AttachmentOffset + d.attachments
		m.NextAttachmentOffset = &next.AttachmentOffset
	}
	m.Attachments = slices.Clone(m.Attachments[:min(d.attachments, len(m.Attachments))])
	for i, entry := range m.Attachments {
		m.Attachments[i] = listedAttachment{shortAttachment(entry.attachment, d), entry.cutTo(d.bodyChars)}
	}
	next.ReadAttachments = from.ReadAttachments && m.NextAttachmentOffset != nil

	head, rest := cutChars(m.Markdown, d.bodyChars)
	m.Markdown = head
	next.BodyOffset += utf8.RuneCountInString(head)
	if m.whole != "" { // get_message has only the whole text, so it goes on from where the two part
		next.StripQuotes, next.BodyOffset = false, sharedChars(head, m.whole)
	}
	if rest != "" {
		m.BodyTruncated, m.NextBodyOffset = true, &next.BodyOffset
	}
	return m, callIf(rest != "" || m.NextAttachmentOffset != nil, getMessageName, next)
}

func sharedChars(a, b string) int {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return utf8.RuneCountInString(strings.ToValidUTF8(a[:length], ""))
}

// headers keeps as many of the first fields as one field has room for.
func (c *clipper) headers(fields []headerField) []headerField {
	left := c.chars
	for i, f := range fields {
		left -= len(f.Name) + len(f.Value)
		if left < 0 {
			c.clipped = true
			return fields[:i]
		}
	}
	return fields
}

func shortAttachment(a attachment, d detail) attachment {
	clip := clipper{chars: d.fieldChars}
	clip.text(&a.Filename)
	clip.text(&a.ContentID)
	return a
}

// listedMessage is one of several messages in a result.
type listedMessage struct {
	shownMessage
	NextCall *toolCall `json:"next_call,omitempty"`
}

func listed(m shownMessage, stripQuotes, isBrief bool, d detail) listedMessage {
	from := getMessageArguments{StripQuotes: stripQuotes, Brief: isBrief}
	from.Account, from.ref = m.Account, m.ref
	short, next := shortMessage(m, from, d)
	return listedMessage{short, next}
}
