package mailbox

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"mcp-mail/internal/account"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/message"
	"mcp-mail/internal/secret"
	"mcp-mail/internal/view"
)

// WholeMessage is a message as an .eml file.
type WholeMessage struct {
	File
	// Of a fresh mail:
	HoldsSecret bool
	Containers  []File // its attachments that may hold further mail
}

// WholeMessage downloads a message's own bytes, of which there may be maxBytes.
func (s *Service) WholeMessage(
	ctx context.Context, accountName string, ref account.Ref, maxBytes int,
) (WholeMessage, error) {
	a, unlock, err := s.lockNamed(ctx, accountName)
	if err != nil {
		return WholeMessage{}, err
	}
	defer unlock()
	folder, err := a.Resolve(ctx, ref.Folder)
	if err != nil {
		return WholeMessage{}, err
	}
	row, err := a.DownloadWhole(ctx, folder, ref, min(maxBytes, a.Settings.MaxMessageBytes))
	if errors.Is(err, account.ErrTooLarge) && row.Size <= a.Settings.MaxMessageBytes {
		err = failure.New(failure.TooLarge, "the message has about %d bytes, and at most %d are returned "+
			"(max_attachment_bytes). The user can save it with `mcp-mail call get_attachment --raw`.", row.Size, maxBytes)
	}
	if err != nil {
		return WholeMessage{}, err
	}

	data := row.Sections[""]
	header, root := message.Parse(data, false)
	described := view.Attachment{Filename: emlName(header), ContentType: "message/rfc822", SizeBytes: len(data)}
	whole := WholeMessage{File: File{Attachment: described, Data: data}}
	if a.Guard().IsFresh(row.Received) {
		whole.findSecrets(view.Source{Header: header, Root: root, IsFresh: true})
	}
	return whole, nil
}

// findSecrets reads each version of the text, since the bytes hold them all.
func (w *WholeMessage) findSecrets(source view.Source) {
	for _, version := range []message.Version{message.PlainVersion, message.HTMLVersion} {
		w.HoldsSecret = w.HoldsSecret || view.Render(source, version).Withheld() > 0
	}
	for index, part := range source.Root.Attachments() {
		if part.MayHoldMail() {
			file := fileOf(index, part)
			file.MayHoldMail, file.Around = true, &secret.Found{}
			w.Containers = append(w.Containers, file)
		}
	}
}

// emlName is the subject, as mail programs save it.
func emlName(header message.Header) string {
	const maxChars = 100
	subject := []rune(strings.NewReplacer("/", "-", `\`, "-").Replace(header.Text("Subject")))
	return cmp.Or(string(subject[:min(len(subject), maxChars)]), "message") + ".eml"
}
