package tools

import (
	"context"
	"encoding/base64"
)

func getAttachmentTool() tool {
	return define(manual{
		name:  "get_attachment",
		title: "Download an attachment",
		description: "Returns an attachment's exact bytes in base64, to hand to another program. " +
			"To read or see it, use read_attachment.",
		arguments:  aboutAttachment,
		isTextOnly: true,
	}, (*Server).getAttachment)
}

type attachmentArguments struct {
	messageArguments
	Index int `json:"index"`
}

var aboutAttachment = aboutAccount.with(about{"index": "From 0, as in attachments or attachment_names."})

type attachmentBytes struct {
	attachment
	Encoding string `json:"encoding"`
	Data     string `json:"data"`
}

func (s *Server) getAttachment(ctx context.Context, args attachmentArguments) (r reply[attachmentBytes], err error) {
	file, err := s.mail.Attachment(ctx, args.Account, args.inAccount(), args.Index, s.settings.MaxAttachmentBytes)
	if err != nil {
		return r, err
	}
	result := attachmentBytes{
		attachment: shortAttachment(attachment(file.Attachment), details[0]),
		Encoding:   "base64",
		Data:       base64.StdEncoding.EncodeToString(file.Data),
	}
	return untrusted(result, nil), nil
}
