package tools

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"path"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"mcp-mail/internal/extract"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/mailbox"
)

func getAttachmentTool() tool {
	return define(manual{
		name:  "get_attachment",
		title: "Download an attachment",
		description: "Returns an attachment's exact bytes in base64, to hand to another program. " +
			"To read or see it, use read_attachment.",
		arguments: aboutAttachment.with(about{
			"whole_message": "In place of index: the message itself, as an .eml file.",
			"as_file":       "Return an embedded resource, which some clients save as a file and others refuse.",
		}),
		isTextOnly: true,
	}, (*Server).getAttachment)
}

type attachmentArguments struct {
	messageArguments
	Index int   `json:"index"`
	Inner []int `json:"inner,omitempty"`
	alwaysBrief
}

var aboutAttachment = aboutAccount.with(about{
	"index": "From 0, as in attachments or attachment_names.",
	"inner": "A file inside it: indexes from read_attachment's entries, outermost first, such as [0].",
})

type bytesArguments struct {
	messageArguments
	Index        *int  `json:"index,omitempty"`
	Inner        []int `json:"inner,omitempty"`
	WholeMessage bool  `json:"whole_message,omitempty"`
	AsFile       bool  `json:"as_file,omitempty"`
	alwaysBrief
}

type attachmentBytes struct {
	Index *int `json:"index,omitempty"` // a whole message has none
	attachment
	Inner    []int   `json:"inner,omitempty"`
	Encoding string  `json:"encoding,omitempty"`
	Data     *string `json:"data,omitempty"` // an empty file has an empty one
}

func (s *Server) getAttachment(ctx context.Context, args bytesArguments) (r reply[attachmentBytes], err error) {
	release, err := s.mail.HoldFiles(ctx, args.Account)
	if err != nil {
		return r, err
	}
	defer release()
	described, data, err := s.bytesOf(ctx, args, s.settings.MaxAttachmentBytes)
	if err != nil {
		return r, err
	}
	encoded := base64.StdEncoding.EncodeToString(data)
	result := attachmentBytes{Index: args.Index, attachment: shortAttachment(described, details[0]), Inner: args.Inner}
	if !args.AsFile {
		result.Encoding, result.Data = "base64", &encoded
		return untrusted(result, nil), nil
	}
	r = untrusted(result, nil)
	r.beside = []mcp.Content{mcp.NewEmbeddedResource(mcp.BlobResourceContents{
		URI:      resourceURI(described.Filename),
		MIMEType: described.ContentType,
		Blob:     encoded,
	})}
	return r, nil
}

// RawAttachment returns the bytes that get_attachment would. No model reads them, so only max_message_bytes bounds
// them. Its error is a *failure.Error.
func (s *Server) RawAttachment(ctx context.Context, arguments json.RawMessage) (data []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, s.settings.CallTimeout)
	defer cancel()
	var args bytesArguments
	if err = readArguments(arguments, &args); err == nil {
		_, data, err = s.bytesOf(ctx, args, s.settings.MaxMessageBytes)
	}
	if err != nil {
		return nil, failure.From(err)
	}
	return data, nil
}

// bytesOf returns the file that the arguments name, if it has at most some bytes.
func (s *Server) bytesOf(ctx context.Context, args bytesArguments, most int) (attachment, []byte, error) {
	switch {
	case args.WholeMessage && (args.Index != nil || len(args.Inner) > 0):
		return attachment{}, nil, invalid("whole_message stands in place of index and inner. Give one or the other.")
	case args.WholeMessage:
		return s.wholeMessage(ctx, args.messageArguments, most)
	case args.Index == nil:
		return attachment{}, nil, invalid("index is required, or else whole_message. get_message lists the attachments.")
	case len(args.Inner) == 0:
		file, err := s.mail.Attachment(ctx, args.Account, args.inAccount(), *args.Index, most)
		if err == nil && file.MayHoldSecret() {
			err = s.refuseIfSecret(ctx, file)
		}
		return attachment(file.Attachment), file.Data, err
	}
	inner := attachmentArguments{messageArguments: args.messageArguments, Index: *args.Index, Inner: args.Inner}
	described, result, err := s.convert(ctx, inner, extract.Request{MaxBytes: most})
	if err == nil && described.SizeBytes > most {
		err = mailbox.ErrPastMaxBytes(described.SizeBytes, most)
	}
	return described, result.Data, err
}

func (s *Server) wholeMessage(ctx context.Context, args messageArguments, most int) (attachment, []byte, error) {
	whole, err := s.mail.WholeMessage(ctx, args.Account, args.inAccount(), most)
	if whole.HoldsSecret {
		err = errHoldsSecret
	}
	for _, file := range whole.Containers {
		if err == nil {
			err = s.refuseIfSecret(ctx, file)
		}
	}
	return attachment(whole.Attachment), whole.Data, err
}

// resourceURI ends in the file's name, which a client may save it under. So the sender's folders are left out.
func resourceURI(filename string) string {
	name := path.Base(strings.ReplaceAll(filename, `\`, "/"))
	name = strings.TrimLeft(name, "./")
	name, _ = cutChars(name, details[1].fieldChars)
	return "mcp-mail://attachment/" + url.PathEscape(cmp.Or(name, "unnamed"))
}
