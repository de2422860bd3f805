package tools

import (
	"context"

	"mcp-mail/internal/extract"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/mailbox"
)

// converted is a file as it may be shown.
type converted struct {
	extract.Result
	withheld int // secrets
}

var errHoldsSecret = failure.New(failure.Unsupported, "this holds a sign-in code or link, and the mail is under "+
	"7 days old, so its bytes are withheld. get_message and read_attachment give the rest. The user can open the "+
	"mail, or set sign_in_secrets: show.")

// guardedConversion carries out a request without letting a secret out.
func (s *Server) guardedConversion(ctx context.Context, file mailbox.File, request extract.Request) (converted, error) {
	wantsBytes := request.MaxBytes > 0
	if file.MayHoldSecret() && (wantsBytes || request.Options.Charset != "") {
		holdsSecret, err := s.holdsSecret(ctx, file, request)
		switch {
		case err != nil:
			return converted{}, err
		case holdsSecret && wantsBytes:
			return converted{}, errHoldsSecret
		case holdsSecret: // another character set would garble it past finding, but not past reading
			request.Options.Charset = ""
		}
	}
	result, err := s.converter.Convert(ctx, request)
	shown := converted{Result: result}
	shown.Markdown, shown.withheld = file.Guarded(result.Markdown)
	return shown, err
}

// holdsSecret reads a file with all that is inside it. One that is damaged or of no known format holds none.
func (s *Server) holdsSecret(ctx context.Context, file mailbox.File, request extract.Request) (bool, error) {
	request.MaxBytes, request.Options = 0, format.Options{ForSearch: true, Password: request.Options.Password}
	result, err := s.converter.Convert(ctx, request)
	if failure.Is(err, failure.Unsupported) {
		return false, nil
	}
	_, withheld := file.Guarded(result.Markdown)
	return withheld > 0, err
}

func fileOf(file mailbox.File) format.File {
	return format.File{Data: file.Data, Name: file.Filename, ContentType: file.ContentType, Charset: file.Charset}
}

func (s *Server) refuseIfSecret(ctx context.Context, file mailbox.File) error {
	holdsSecret, err := s.holdsSecret(ctx, file, extract.Request{File: fileOf(file)})
	if holdsSecret {
		return errHoldsSecret
	}
	return err
}
