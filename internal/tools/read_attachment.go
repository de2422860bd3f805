package tools

import (
	"context"
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"

	"mcp-mail/internal/extract"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/view"
)

const readAttachmentName = "read_attachment"

func readAttachmentTool() tool {
	return define(manual{
		name:  readAttachmentName,
		title: "Read an attachment",
		description: "Reads an attachment as text: PDF, Word, Excel, PowerPoint, OpenDocument, RTF, text, CSV, HTML, " +
			"calendar, contact. Pictures and scanned pages come as an image. " +
			"For a ZIP, attached mail, .msg or winmail.dat, entries lists the files inside; read one with inner.",
		arguments: aboutAttachment.with(about{
			"max_chars": "Default 20000.",
			"offset":    "From next_offset.",
			"page":      "A PDF or TIFF page, from 1, to see as an image.",
			"charset":   aboutCharset,
			"password":  "Of a locked PDF or workbook.",
		}),
		isTextOnly: true,
	}, (*Server).readAttachment)
}

type documentArguments struct {
	attachmentArguments
	MaxChars *int   `json:"max_chars,omitempty"`
	Offset   int    `json:"offset,omitempty"`
	Page     *int   `json:"page,omitempty"`
	Charset  string `json:"charset,omitempty"`
	Password string `json:"password,omitempty"`
}

type documentResult struct {
	attachment
	Inner              []int   `json:"inner,omitempty"`
	Markdown           string  `json:"markdown"`
	Truncated          bool    `json:"truncated"`
	NextOffset         *int    `json:"next_offset"`
	Note               string  `json:"note,omitempty"`
	HiddenCharsRemoved int     `json:"hidden_chars_removed"`
	SecretsWithheld    int     `json:"secrets_withheld,omitempty"`
	Pages              int     `json:"pages,omitempty"`
	ImagePage          int     `json:"image_page,omitempty"`
	Entries            []entry `json:"entries,omitempty"`
	EntriesOmitted     int     `json:"entries_omitted,omitempty"` // for lack of room
}

// entry is a file inside another.
type entry struct {
	Index     int    `json:"index"`
	Filename  string `json:"filename"`
	SizeBytes int    `json:"size_bytes"`
}

func (s *Server) readAttachment(ctx context.Context, args documentArguments) (r reply[documentResult], err error) {
	maxChars, err := s.maxChars(args.MaxChars)
	if err != nil {
		return r, err
	}
	options, err := args.options()
	if err != nil {
		return r, err
	}
	release, err := s.mail.HoldFiles(ctx, args.Account)
	if err != nil {
		return r, err
	}
	defer release()
	described, document, err := s.convert(ctx, args.attachmentArguments, extract.Request{Options: options})
	if err != nil {
		return r, err
	}
	text, err := textFrom(document.Markdown, "offset", args.Offset)
	if err != nil {
		return r, err
	}

	whole := documentResult{
		Inner:              args.Inner,
		Truncated:          document.Missing != "",
		Note:               s.noteOn(described, document.Document, document.withheld),
		SecretsWithheld:    document.withheld,
		HiddenCharsRemoved: document.HiddenChars,
		Pages:              document.Pages,
	}
	var beside []mcp.Content
	var entries []entry
	if args.Offset == 0 { // the image and the entries come with the first part only
		entries = entriesOf(document.Entries)
		if image := document.Image; image != nil {
			whole.ImagePage = image.Page
			beside = append(beside, mcp.NewImageContent(base64.StdEncoding.EncodeToString(image.Data), image.MIMEType))
		}
	}
	r, err = fitBodies(s, 1, maxChars, func(_ int, d detail) reply[documentResult] {
		head, rest := cutChars(text, d.bodyChars)
		next := args
		next.Offset += utf8.RuneCountInString(head)
		result := whole
		result.attachment, result.Markdown = shortAttachment(described, d), head
		result.Entries, result.EntriesOmitted = shortList(s, entries, d, 0)
		if rest != "" {
			result.Truncated, result.NextOffset = true, &next.Offset
		}
		return untrusted(result, callIf(rest != "", readAttachmentName, next))
	})
	r.beside = beside
	return r, err
}

func (args documentArguments) options() (options format.Options, err error) {
	if args.Page != nil && *args.Page < 1 {
		return options, invalid("page counts from 1. Leave it out to read the whole text.")
	}
	if args.Page != nil {
		options.Page = *args.Page
	}
	options.Charset, options.Password = args.Charset, args.Password
	return options, checkCharset(args.Charset)
}

func entriesOf(files []format.Entry) []entry {
	entries := make([]entry, len(files))
	for i, file := range files {
		entries[i] = entry{i, file.Name, file.Size}
	}
	return entries
}

func (s *Server) noteOn(file attachment, document format.Document, withheld int) string {
	var notes []string
	if withheld > 0 {
		notes = append(notes, view.WithheldNote)
	}
	if document.Missing != "" {
		notes = append(notes, "Part of the file is missing, since "+document.Missing+".", s.otherWayTo(file))
	}
	if document.Assumed != "" {
		notes = append(notes, view.AssumedNote(document.Assumed))
	}
	return strings.Join(notes, " ")
}

// convert describes the file that the arguments lead to, and does with it what the request asks.
// It lets go of the account before the slow part.
func (s *Server) convert(
	ctx context.Context, args attachmentArguments, request extract.Request,
) (attachment, converted, error) {
	if len(args.Inner) > format.MaxDepth {
		return attachment{}, converted{}, format.ErrTooDeep
	}
	file, err := s.mail.Attachment(ctx, args.Account, args.inAccount(), args.Index, 0)
	if err != nil {
		return attachment{}, converted{}, err
	}
	described := attachment(file.Attachment)
	request.File = fileOf(file)
	request.Inner = args.Inner
	result, err := s.guardedConversion(ctx, file, request)
	if reached := result.Reached; reached != nil {
		described = attachment{args.Index, reached.Name, reached.ContentType, "", reached.Size}
	}
	if err != nil && request.MaxBytes == 0 && !failure.Is(err, failure.InvalidArgument) {
		coded := failure.From(err)
		advice := s.otherWayTo(described)
		if len(args.Inner) > 0 && result.Reached == nil { // get_attachment would not get as far either
			advice = "The file around it is within reach, without inner."
		}
		err = failure.New(coded.Code, "%s %s", coded.Message, advice).Because(coded.Cause)
	}
	return described, result, err
}

// otherWayTo says how else to get at a file that the converter fell short on.
func (s *Server) otherWayTo(file attachment) string {
	if file.SizeBytes > s.settings.MaxAttachmentBytes {
		return "Open it in a mail program."
	}
	return "get_attachment returns its bytes."
}
