// Package text reads plain text, HTML and mail.
package text

import (
	"cmp"
	"regexp"
	"unicode/utf8"

	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/markdown"
	"mcp-mail/internal/message"
)

var xmlEncoding = regexp.MustCompile(`^<\?xml[^>]*encoding=["']([\w-]+)`)

// ReadPlain reads text, CSV, JSON and XML.
func ReadPlain(file format.File, out *format.Output) error {
	if declared := xmlEncoding.FindSubmatch(file.Data); declared != nil && !utf8.Valid(file.Data) {
		file.Charset = cmp.Or(file.Charset, string(declared[1]))
	}
	out.Converted(markdown.FromPlain(out.Decode(file.Data, file.Charset)))
	return nil
}

// ReadHTML reads a page as a mail's body is read.
func ReadHTML(file format.File, out *format.Output) error {
	out.Converted(markdown.FromHTML(out.Decode(file.Data, file.Charset)))
	return nil
}

// ReadMail reads an attached mail.
func ReadMail(file format.File, out *format.Output) error {
	header, root := message.Parse(file.Data, false)
	header, root = header.In(out.Charset), root.In(out.Charset)
	for _, name := range []string{"From", "Reply-To", "To", "Cc", "Bcc", "Date", "Subject", "Message-ID"} {
		out.Field(name, header.Decoded(name))
	}
	for _, part := range root.Attachments() {
		out.AddFile(part.Filename, part.DecodedSize(), func() (format.File, error) { return format.FileOf(part), nil })
	}
	body := root.Body()
	out.Assumed = cmp.Or(out.Assumed, body.Assumed, header.Assumed())
	out.Converted(body.Text)
	return nil
}
