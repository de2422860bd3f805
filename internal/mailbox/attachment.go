package mailbox

import (
	"context"
	"slices"
	"time"

	"mcp-mail/internal/account"
	"mcp-mail/internal/cache"
	"mcp-mail/internal/config"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/message"
	"mcp-mail/internal/secret"
	"mcp-mail/internal/snapshot"
	"mcp-mail/internal/view"
)

// File is an attachment with its decoded content.
type File struct {
	view.Attachment
	Charset string
	Data    []byte

	// Of a fresh mail's file:
	MayHoldMail bool
	Around      *secret.Found // the mail's own secrets; nil if it is not fresh
}

func fileOf(index int, part *message.Part) File {
	return File{Attachment: view.AttachmentOf(index, part), Charset: part.Charset(), Data: part.Bytes()}
}

// MayHoldSecret reports whether the file must be read before it is let out.
func (f File) MayHoldSecret() bool { return f.Around != nil && (f.MayHoldMail || f.Around.Count() > 0) }

// Guarded returns the file's text as it may be shown, and how many secrets it held.
func (f File) Guarded(text string) (shown string, withheld int) {
	if f.Around == nil {
		return text, 0
	}
	return view.GuardFile(text, f.MayHoldMail, f.Around)
}

// fileID identifies an attachment.
type fileID struct {
	account string
	ref     account.Ref
	index   int
}

// newFileCache has room for the largest file, so that paging through one downloads it once.
func newFileCache(settings config.Settings) *cache.Cache[fileID, File] {
	limits := cache.Limits{Lifetime: 5 * time.Minute, Entries: 16, Cost: settings.MaxMessageBytes}
	return cache.New[fileID](limits, func(file File) int { return len(file.Data) })
}

// HoldFiles goes before Attachment and WholeMessage. release follows once the file has been dealt with.
func (s *Service) HoldFiles(ctx context.Context, accountName string) (release func(), err error) {
	a, err := s.account(accountName)
	if err != nil {
		return nil, err
	}
	return a.HoldFiles(ctx)
}

// Attachment downloads one attachment. maxBytes, if above 0, bounds its decoded size.
func (s *Service) Attachment(
	ctx context.Context, accountName string, ref account.Ref, index, maxBytes int,
) (File, error) {
	a, unlock, err := s.lockNamed(ctx, accountName)
	if err != nil {
		return File{}, err
	}
	defer unlock()
	folder, err := a.Resolve(ctx, ref.Folder)
	if err != nil {
		return File{}, err
	}
	ref.Folder = folder.Name

	id := fileID{a.Name, ref, index}
	file, isKept := s.files.Get(id)
	if isKept {
		err = a.CheckExists(ctx, folder, ref)
	} else {
		file, err = downloadFile(ctx, a, folder, id, maxBytes)
	}
	if err != nil {
		return File{}, err
	}
	s.files.Put(id, file)
	if maxBytes > 0 && len(file.Data) > maxBytes {
		return File{}, ErrPastMaxBytes(len(file.Data), maxBytes)
	}
	return file, nil
}

func downloadFile(
	ctx context.Context, a *account.Account, folder account.Folder, id fileID, maxBytes int,
) (File, error) {
	pick := func(root *message.Part) ([]*message.Part, error) {
		return pickAttachment(root, id.index, maxBytes, a.Settings.MaxMessageBytes)
	}
	download := account.Download{Folder: folder, Ref: id.ref, Fields: []string{"Subject"}, Parts: pick}
	mail := a.Download(ctx, []account.Download{download})[0]
	if mail.Err != nil {
		return File{}, mail.Err
	}
	parts, err := pick(mail.Root)
	switch {
	case err != nil && !mail.IsBeginning:
		return File{}, err
	case err != nil || !parts[0].Loaded || parts[0].Cut:
		return File{}, account.ErrTooLarge
	}
	part := parts[0]
	file := fileOf(id.index, part)
	if !a.Guard().IsFresh(mail.Received) {
		return file, nil
	}
	isMissing := func(part *message.Part) bool { return !part.Loaded }
	if slices.ContainsFunc(mail.Root.BodyParts(), isMissing) {
		download.Parts, download.TakesCut = snapshot.TextParts, true
		mail = a.Download(ctx, []account.Download{download})[0]
	}
	if mail.Err != nil {
		return File{}, mail.Err
	}
	text := view.Render(view.Source{Header: mail.Header, Root: mail.Root, IsFresh: true}, message.BestVersion)
	file.MayHoldMail, file.Around = part.MayHoldMail(), text.Secrets
	file.Filename = text.Secrets.Withhold(file.Filename)
	return file, nil
}

func pickAttachment(root *message.Part, index, maxBytes, maxDownload int) ([]*message.Part, error) {
	attachments := root.Attachments()
	switch {
	case len(attachments) == 0:
		return nil, failure.New(failure.InvalidArgument, "index %d is out of range: the message has no attachments.", index)
	case index >= len(attachments):
		return nil, failure.New(failure.InvalidArgument, "index %d is out of range: the message's attachments are "+
			"0 to %d. get_message lists them.", index, len(attachments)-1)
	}
	// Before the download the size is an estimate, so only a clear excess is refused.
	part := attachments[index]
	size := part.DecodedSize()
	least := size - size/20
	if part.Encoding == "quoted-printable" {
		least = size / 3
	}
	if part.Size > maxDownload { // then the other tool is no help either
		return nil, account.ErrTooLarge
	}
	if maxBytes > 0 && least > maxBytes {
		return nil, ErrPastMaxBytes(size, maxBytes)
	}
	return []*message.Part{part}, nil
}

// ErrPastMaxBytes refuses to return a file of some size.
func ErrPastMaxBytes(size, maxBytes int) error {
	return failure.New(failure.TooLarge, "the attachment has about %d bytes, and at most %d are returned "+
		"(max_attachment_bytes). Try read_attachment. The user can save it with `mcp-mail call get_attachment --raw`.",
		size, maxBytes)
}
