package tools

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"mcp-mail/internal/account"
	"mcp-mail/internal/config"
	"mcp-mail/internal/message"
)

// A brief result is made of the full one. Empty, false and repeated fields go, but no sign that something is missing.

const (
	aboutBrief = "About half the size; long links are cut."

	maxPeopleInBrief = 3
)

// alwaysBrief is for tools that have nothing to leave out. Models pass brief to every tool, as the instructions say.
type alwaysBrief struct {
	Brief bool `json:"brief,omitempty"`
}

// fullOrBrief is a result in one of its two shapes.
type fullOrBrief[Full, Brief any] struct{ shown any }

func (r fullOrBrief[Full, Brief]) MarshalJSON() ([]byte, error) { return encode(r.shown), nil }

func (fullOrBrief[Full, Brief]) shapes() (full, brief reflect.Type) {
	return reflect.TypeFor[Full](), reflect.TypeFor[Brief]()
}

func shaped[Full, Brief any](full Full, isBrief bool, shorten func(Full) Brief) fullOrBrief[Full, Brief] {
	if isBrief {
		return fullOrBrief[Full, Brief]{shorten(full)}
	}
	return fullOrBrief[Full, Brief]{full}
}

type briefCoverage struct {
	Partial       bool      `json:"partial,omitempty"`
	Errors        []problem `json:"errors,omitempty"`
	ErrorsOmitted int       `json:"errors_omitted,omitempty"`
	Note          string    `json:"note,omitempty"`
}

// unlessTrue is for a field that is worth showing only when it is false.
func unlessTrue(value bool) *bool {
	if value {
		return nil
	}
	return &value
}

type briefIdentity struct {
	Account string `json:"account,omitempty"` // where there are several
	ref
}

func (s *Server) briefIdentity(id identity) briefIdentity {
	if len(s.accounts) == 1 {
		id.Account = ""
	}
	return briefIdentity(id)
}

// briefMessage is a hit, or a message as far as it has been read.
type briefMessage struct {
	briefIdentity
	Subject          string   `json:"subject,omitempty"`
	From             string   `json:"from,omitempty"`
	To               string   `json:"to,omitempty"`
	Cc               string   `json:"cc,omitempty"`
	ReceivedAt       string   `json:"received_at,omitempty"`
	Unread           bool     `json:"unread,omitempty"`
	Flagged          bool     `json:"flagged,omitempty"`
	Bulk             bool     `json:"bulk,omitempty"`
	Similar          int      `json:"similar,omitempty"`
	HeadersTruncated bool     `json:"headers_truncated,omitempty"`
	SecretsWithheld  int      `json:"secrets_withheld,omitempty"`
	Link             string   `json:"link,omitempty"`
	Warnings         []string `json:"warnings,omitempty"`
	Event            *event   `json:"event,omitempty"`

	Preview         string   `json:"preview,omitempty"`
	PreviewFrom     string   `json:"preview_from,omitempty"`
	AttachmentNames []string `json:"attachment_names,omitempty"`
	PreviewNote     string   `json:"preview_note,omitempty"`

	Headers              []headerField     `json:"headers,omitempty"`
	Markdown             string            `json:"markdown,omitempty"`
	LinksShortened       int               `json:"links_shortened,omitempty"`
	BodyTruncated        bool              `json:"body_truncated,omitempty"`
	NextBodyOffset       *int              `json:"next_body_offset,omitempty"`
	BodyNote             string            `json:"body_note,omitempty"`
	QuotesRemoved        bool              `json:"quotes_removed,omitempty"`
	HiddenCharsRemoved   int               `json:"hidden_chars_removed,omitempty"`
	Encrypted            bool              `json:"encrypted,omitempty"`
	Attachments          []briefAttachment `json:"attachments,omitempty"`
	NextAttachmentOffset *int              `json:"next_attachment_offset,omitempty"`
	Error                string            `json:"error,omitempty"`
	NextCall             *toolCall         `json:"next_call,omitempty"`
}

type briefAttachment struct {
	Index    int    `json:"index"`
	Filename string `json:"filename"`
	documentText
}

func (s *Server) briefSummary(id identity, full summary) briefMessage {
	b := briefMessage{
		briefIdentity:    s.briefIdentity(id),
		Subject:          full.Subject,
		From:             full.From,
		To:               s.briefPeople(id.Account, full.To),
		Cc:               s.briefPeople(id.Account, full.Cc),
		Unread:           !full.Seen,
		Flagged:          full.Flagged,
		HeadersTruncated: full.HeadersTruncated,
		SecretsWithheld:  full.SecretsWithheld,
	}
	if full.ReceivedAt != nil {
		b.ReceivedAt = s.instantInZone(*full.ReceivedAt)
	}
	return b
}

// briefPeople is "" for a field that holds just the user.
func (s *Server) briefPeople(accountName, field string) string {
	i := slices.IndexFunc(s.accounts, func(a config.Account) bool { return a.Name == accountName })
	own := account.ConfiguredAddresses(s.accounts[i])
	people := message.PeopleIn(field)
	if len(people) == 1 && slices.Contains(own, people[0].Address) {
		return ""
	}
	if len(people) <= maxPeopleInBrief {
		return field
	}
	var first []string
	for _, p := range people[:maxPeopleInBrief] {
		first = append(first, p.String())
	}
	return fmt.Sprintf("%s (+%d more)", strings.Join(first, ", "), len(people)-maxPeopleInBrief)
}

func (s *Server) briefHit(h hit) briefMessage {
	b := s.briefSummary(h.identity, h.summary)
	b.PreviewNote, b.Bulk, b.Similar = h.PreviewNote, h.Bulk, h.Similar
	if h.preview != nil {
		b.Preview, b.PreviewFrom, b.AttachmentNames, b.Event = h.Text, h.File, h.AttachmentNames, h.Event
	}
	return b
}

func (s *Server) briefMessage(m shownMessage) briefMessage {
	if m.summary == nil {
		return briefMessage{briefIdentity: s.briefIdentity(m.identity), Error: m.Error}
	}
	b := s.briefSummary(m.identity, *m.summary)
	b.Warnings, b.Link = m.Warnings, m.Link
	if m.furtherHeaders != nil {
		b.Headers = m.Headers
	}
	if m.content == nil {
		return b
	}
	b.Markdown, b.LinksShortened, b.Event = m.Markdown, m.linksShortened, m.Event
	b.BodyTruncated, b.NextBodyOffset, b.BodyNote = m.BodyTruncated, m.NextBodyOffset, m.BodyNote
	b.QuotesRemoved, b.HiddenCharsRemoved, b.Encrypted = m.QuotesRemoved, m.HiddenCharsRemoved, m.Encrypted
	for _, a := range m.Attachments {
		name := cmp.Or(a.Filename, "("+a.ContentType+")")
		b.Attachments = append(b.Attachments, briefAttachment{a.Index, name, a.documentText})
	}
	b.NextAttachmentOffset = m.NextAttachmentOffset
	return b
}

func (s *Server) briefList(messages []listedMessage) []briefMessage {
	list := make([]briefMessage, len(messages))
	for i, m := range messages {
		list[i] = s.briefMessage(m.shownMessage)
		list[i].NextCall = m.NextCall
	}
	return list
}
