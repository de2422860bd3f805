package account

import (
	"context"
	"errors"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
)

var errCutByServer = failure.New(failure.ServerError,
	"the mail server sent only a part of the message. Open it in a mail program.")

// DownloadWhole returns a message with its own bytes, or ErrTooLarge if there are more than most.
func (a *Account) DownloadWhole(ctx context.Context, folder Folder, ref Ref, most int) (imapread.Row, error) {
	// The size that a server reports may be an estimate, so one more byte is asked for than may be returned.
	items := imapread.Items{Received: true, Size: true, Sections: []imapread.Section{{Limit: most + 1}}}
	request := imapread.Request{Folder: folder.Folder, UIDValidity: ref.UIDValidity, UIDs: []uint32{ref.UID},
		Items: items}
	row, err := imapread.FetchAll(ctx, a.Reader, []imapread.Request{request}, imapread.WholeRow)[0].Get(ref.UID)
	size := len(row.Sections[""])
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return row, errSlowDownload.Because(err)
	case err != nil:
		return row, err
	case size > most:
		return row, ErrTooLarge
	case size == 0, size < row.Size/2:
		return row, errCutByServer
	}
	return row, nil
}
