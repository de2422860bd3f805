package tools

import (
	"context"
	"unicode/utf8"

	"mcp-mail/internal/mailbox"
	"mcp-mail/internal/message"
)

const (
	getMessageName  = "get_message"
	defaultMaxChars = 20_000

	aboutStripQuotes = "Leave out history and signature. " +
		"Answers typed into the history may go too; get_thread keeps them."
	aboutReadAttachments = "Add the text of each attached document."
	aboutCharset         = "If the text is garbled, read it in this one, such as koi8-r."
)

func getMessageTool() tool {
	return define(manual{
		name:  getMessageName,
		title: "Read a message",
		description: "Reads one message: headers, text as Markdown, the list of attachments, and without brief a " +
			"newsletter's unsubscribe addresses. It stays unread.",
		arguments: aboutAccount.with(about{
			"max_chars":         "Default 20000.",
			"body_offset":       "From next_body_offset.",
			"strip_quotes":      aboutStripQuotes,
			"read_attachments":  aboutReadAttachments,
			"attachment_offset": "From next_attachment_offset.",
			"all_headers":       "Add every header field.",
			"body":              "Read this version, not the better one.",
			"charset":           aboutCharset,
			"brief":             aboutBrief,
		}),
	}, (*Server).getMessage)
}

type getMessageArguments struct {
	messageArguments
	MaxChars         *int   `json:"max_chars,omitempty"`
	BodyOffset       int    `json:"body_offset,omitempty"`
	StripQuotes      bool   `json:"strip_quotes,omitempty"`
	ReadAttachments  bool   `json:"read_attachments,omitempty"`
	AttachmentOffset int    `json:"attachment_offset,omitempty"`
	AllHeaders       bool   `json:"all_headers,omitempty"`
	Body             string `json:"body,omitempty" enum:"plain html"`
	Charset          string `json:"charset,omitempty"`
	Brief            bool   `json:"brief,omitempty"`
}

type messageResult struct {
	Account     string       `json:"account"`
	Folder      string       `json:"folder"`
	UIDValidity uint32       `json:"uidvalidity"`
	Message     shownMessage `json:"message"`
}

type briefMessageResult struct {
	Message briefMessage `json:"message"`
}

type messageReply = reply[fullOrBrief[messageResult, briefMessageResult]]

func (s *Server) getMessage(ctx context.Context, args getMessageArguments) (r messageReply, err error) {
	maxChars, err := s.maxChars(args.MaxChars)
	if err != nil {
		return r, err
	}
	if err := checkCharset(args.Charset); err != nil {
		return r, err
	}
	how := mailbox.Reading{
		StripQuotes:  args.StripQuotes,
		AllHeaders:   args.AllHeaders,
		Attachments:  args.ReadAttachments,
		OnlyWarnings: args.Brief,
		IsLaterPage:  args.BodyOffset > 0,
		Version:      message.Version(args.Body),
		Charset:      args.Charset,
	}
	messages, err := s.mail.Messages(ctx, []mailbox.Wanted{{Account: args.Account, Ref: args.inAccount()}}, how)
	if err != nil {
		return r, err
	}
	if messages[0].Err != nil {
		return r, messages[0].Err
	}
	m := s.messageOf(messages[0], args.Brief)
	if args.AllHeaders {
		for _, f := range messages[0].Header {
			m.Headers = append(m.Headers, headerField{f.Name, f.Text()})
		}
	}
	m.Markdown, err = textFrom(m.Markdown, "body_offset", args.BodyOffset)
	if err != nil {
		return r, err
	}
	m.Attachments = m.Attachments[min(args.AttachmentOffset, len(m.Attachments)):]
	return fitMessage(s, len(m.Attachments), maxChars, func(d detail) messageReply {
		short, next := shortMessage(m, args, d)
		full := messageResult{m.Account, m.Folder, m.UIDValidity, short}
		return untrusted(shaped(full, args.Brief, func(full messageResult) briefMessageResult {
			return briefMessageResult{s.briefMessage(full.Message)}
		}), next)
	})
}

// textFrom returns a text from a character on.
func textFrom(text, argument string, offset int) (string, error) {
	head, rest := cutChars(text, offset)
	if length := utf8.RuneCountInString(head); length < offset {
		return "", invalid("%s is past the end: the text has %d characters.", argument, length)
	}
	return rest, nil
}

func checkCharset(label string) error {
	if label != "" && !message.IsCharset(label) {
		return invalid("the charset %.40q is unknown. Use a label as on the web: "+
			"utf-8, windows-1251, koi8-r, shift_jis, iso-2022-jp, gbk, big5, euc-kr, iso-8859-2 and so on.", label)
	}
	return nil
}
