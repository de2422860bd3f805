package mailbox

import (
	"context"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/extract"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/message"
	"mcp-mail/internal/snapshot"
	"mcp-mail/internal/view"
)

var errTooMuchAtOnce = failure.New(failure.TooLarge, "it is too large to be read along with the message.")

// Document is the text of an attachment, or why there is none.
type Document struct {
	format.Document
	Withheld int // secrets
	Err      error
}

// parts picks what is downloaded of a message. Its documents may take some bytes.
func (how Reading) parts(documentBytes int) account.Picker {
	if !how.Attachments {
		return snapshot.TextParts
	}
	return func(root *message.Part) ([]*message.Part, error) {
		parts, err := snapshot.TextParts(root)
		for _, part := range snapshot.FilesWithin(root, documentBytes) {
			if !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		}
		return parts, err
	}
}

// readDocuments converts the documents of all mails, if they were asked for.
func (s *Service) readDocuments(
	ctx context.Context, mails []account.Mail, views []view.Mail, how Reading,
) []map[int]Document {
	documents := make([]map[int]Document, len(mails))
	type place struct {
		mail, index int
		mayHoldMail bool
	}
	var places []place
	var requests []extract.Request
	for i, mail := range mails {
		if !how.Attachments || mail.Err != nil {
			continue
		}
		documents[i] = map[int]Document{}
		withText := snapshot.FilesWithText(mail.Root)
		for index, part := range mail.Root.Attachments() {
			switch {
			case !slices.Contains(withText, part):
			case !part.Loaded || part.Cut:
				documents[i][index] = Document{Err: errTooMuchAtOnce}
			default:
				request := extract.Request{File: format.FileOf(part)}
				if !views[i].MayHoldSecret() {
					request.Options.Charset = how.Charset
				}
				places, requests = append(places, place{i, index, part.MayHoldMail()}), append(requests, request)
			}
		}
	}
	if requests == nil {
		return documents
	}
	for i, outcome := range s.converter.ConvertAll(ctx, requests) {
		at, document := places[i], Document{Document: outcome.Document, Err: outcome.Err}
		if mail := views[at.mail]; mail.IsFresh {
			document.Markdown, document.Withheld = view.GuardFile(document.Markdown, at.mayHoldMail, mail.Text.Secrets)
		}
		documents[at.mail][at.index] = document
	}
	return documents
}
