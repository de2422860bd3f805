package tools

import (
	"context"
	"encoding/base64"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"

	"mcp-mail/internal/extract"
	"mcp-mail/internal/failure"
)

const readAttachmentName = "read_attachment"

func readAttachmentTool() tool {
	return define(manual{
		name:  readAttachmentName,
		title: "Read an attachment",
		description: "Reads an attachment as text: PDF, Word, Excel, PowerPoint, OpenDocument, text, CSV, HTML, " +
			"calendar invitation, attached mail, ZIP listing. Pictures and scanned pages come as an image.",
		arguments: aboutAttachment.with(about{
			"max_chars": "Default 20000.",
			"offset":    "From next_offset.",
			"page":      "A PDF page, from 1, to see as an image.",
		}),
		isTextOnly: true,
	}, (*Server).readAttachment)
}

type documentArguments struct {
	attachmentArguments
	MaxChars *int `json:"max_chars,omitempty"`
	Offset   int  `json:"offset,omitempty"`
	Page     *int `json:"page,omitempty"`
}

type documentResult struct {
	attachment
	Markdown           string `json:"markdown"`
	Truncated          bool   `json:"truncated"`
	NextOffset         *int   `json:"next_offset"`
	Note               string `json:"note,omitempty"`
	HiddenCharsRemoved int    `json:"hidden_chars_removed"`
	Pages              int    `json:"pages,omitempty"`
	ImagePage          int    `json:"image_page,omitempty"`
}

func (s *Server) readAttachment(ctx context.Context, args documentArguments) (r reply[documentResult], err error) {
	maxChars, err := s.maxChars(args.MaxChars)
	if err != nil {
		return r, err
	}
	described, document, err := s.convert(ctx, args)
	if err != nil {
		return r, err
	}
	text, err := textFrom(document.Markdown, "offset", args.Offset)
	if err != nil {
		return r, err
	}

	whole := documentResult{
		Truncated:          document.Shortened,
		HiddenCharsRemoved: document.HiddenChars,
		Pages:              document.Pages,
	}
	if document.Shortened {
		whole.Note = "The file is past a limit of the converter, so part of it is missing. " + s.otherWayTo(described)
	}
	var beside []mcp.Content
	if image := document.Image; image != nil && args.Offset == 0 { // it comes with the first part only
		whole.ImagePage = image.Page
		beside = append(beside, mcp.NewImageContent(base64.StdEncoding.EncodeToString(image.Data), image.MIMEType))
	}
	r, err = fitBodies(s, 1, maxChars, func(_ int, d detail) reply[documentResult] {
		head, rest := cutChars(text, d.bodyChars)
		next := args
		next.Offset += utf8.RuneCountInString(head)
		result := whole
		result.attachment, result.Markdown = shortAttachment(described, d), head
		if rest != "" {
			result.Truncated, result.NextOffset = true, &next.Offset
		}
		return untrusted(result, callIf(rest != "", readAttachmentName, next))
	})
	r.beside = beside
	return r, err
}

// convert lets go of the account before the slow part.
func (s *Server) convert(ctx context.Context, args documentArguments) (attachment, extract.Document, error) {
	page := 0
	if args.Page != nil {
		page = *args.Page
	}
	if args.Page != nil && page == 0 {
		return attachment{}, extract.Document{}, invalid("page counts from 1. Leave it out to read the whole text.")
	}
	file, err := s.mail.Attachment(ctx, args.Account, args.inAccount(), args.Index, 0)
	if err != nil {
		return attachment{}, extract.Document{}, err
	}
	document, err := s.converter.Convert(ctx, extract.File{
		Data: file.Data, Name: file.Filename, ContentType: file.ContentType, Charset: file.Charset, Page: page,
	})
	if err != nil && !failure.Is(err, failure.InvalidArgument) {
		coded, advice := failure.From(err), s.otherWayTo(attachment(file.Attachment))
		err = failure.New(coded.Code, "%s %s", coded.Message, advice).Because(coded.Cause)
	}
	return attachment(file.Attachment), document, err
}

// otherWayTo says how else to get at a file that the converter fell short on.
func (s *Server) otherWayTo(file attachment) string {
	if file.SizeBytes > s.settings.MaxAttachmentBytes {
		return "Open it in a mail program."
	}
	return "get_attachment returns its bytes."
}
