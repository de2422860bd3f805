package tools

import (
	"context"
	"unicode/utf8"

	"mcp-mail/internal/account"
)

const (
	getMessageName  = "get_message"
	defaultMaxChars = 20_000
)

func getMessageTool() tool {
	return define(manual{
		name:  getMessageName,
		title: "Read a message",
		description: "Reads one message: headers, text as Markdown, and the list of attachments. It stays unread. " +
			"For an attachment's content use read_attachment.",
		arguments: aboutAccount.with(about{
			"max_chars":         "Default 20000.",
			"body_offset":       "From next_body_offset.",
			"strip_quotes":      "Leave out quoted history and signature.",
			"attachment_offset": "From next_attachment_offset.",
		}),
	}, (*Server).getMessage)
}

type getMessageArguments struct {
	messageArguments
	MaxChars         *int `json:"max_chars,omitempty"`
	BodyOffset       int  `json:"body_offset,omitempty"`
	StripQuotes      bool `json:"strip_quotes,omitempty"`
	AttachmentOffset int  `json:"attachment_offset,omitempty"`
}

type messageResult struct {
	Account     string       `json:"account"`
	Folder      string       `json:"folder"`
	UIDValidity uint32       `json:"uidvalidity"`
	Message     shownMessage `json:"message"`
}

func (s *Server) getMessage(ctx context.Context, args getMessageArguments) (r reply[messageResult], err error) {
	maxChars, err := s.maxChars(args.MaxChars)
	if err != nil {
		return r, err
	}
	messages, err := s.mail.Messages(ctx, args.Account, []account.Ref{args.inAccount()}, args.StripQuotes)
	if err != nil {
		return r, err
	}
	if messages[0].Err != nil {
		return r, messages[0].Err
	}
	m := messageOf(messages[0])
	m.Markdown, err = textFrom(m.Markdown, "body_offset", args.BodyOffset)
	if err != nil {
		return r, err
	}
	m.Attachments = m.Attachments[min(args.AttachmentOffset, len(m.Attachments)):]
	return fitMessage(s, len(m.Attachments), maxChars, func(d detail) reply[messageResult] {
		short, next := shortMessage(m, args, d)
		return untrusted(messageResult{m.Account, m.Folder, m.UIDValidity, short}, next)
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
