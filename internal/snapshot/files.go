package snapshot

import (
	"cmp"
	"context"
	"slices"
	"time"

	"mcp-mail/internal/account"
	"mcp-mail/internal/extract"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/message"
	"mcp-mail/internal/view"
)

// firstFileBytes are downloaded before the time that it takes to convert them is known.
const firstFileBytes = 1 << 20

var (
	errTooSlowToRead = failure.New(failure.TooLarge,
		"this message takes longer than a whole call to download and search (call_timeout_seconds).")
	errEndUnread = failure.New(failure.TooLarge,
		"only the beginning of this message could be searched (max_message_bytes).")
)

var fileNeeds = view.Needs{Facts: view.FileTexts}

// loadFiles goes in batches that are sized by the time that the earlier ones took, since a batch that the end of the
// call cuts short is lost.
func (s *Snapshot) loadFiles(ctx context.Context, load Load) {
	// A file may repeat a secret of its mail.
	isFreshWithFiles := func(id ID) bool { return s.Mail(id).IsFresh && s.Mail(id).HasFiles() && !s.knowsSecrets(id) }
	s.loadTexts(ctx, Load{Set: load.Set.Where(isFreshWithFiles), Needs: view.Needs{Facts: view.Opening}})

	wanted := s.downloadsOf(load, fileNeeds, s.filesWithinLimit)
	wanted = slices.DeleteFunc(wanted, func(d account.Download) bool { return d.Described == nil }) // its row has failed
	for len(wanted) > 0 && ctx.Err() == nil {
		release, isHeld := s.holdFiles(ctx)
		if !isHeld {
			break
		}
		batch := wanted[:fitting(wanted, min(maxBatchBytes, cmp.Or(s.filePace.size, firstFileBytes)))]
		wanted = wanted[len(batch):]
		bytes := 0
		for _, d := range batch {
			bytes += d.ExpectedBytes()
		}

		began := time.Now()
		read, errs := s.readFiles(ctx, batch, release)
		took, whole := time.Since(began), s.Account.Settings.CallTimeout
		if ctx.Err() == nil {
			s.filePace.done(max(bytes, cmp.Or(s.filePace.size, firstFileBytes)/mostGrowth), took, whole)
		} else if s.filePace.cut(bytes, took, whole) {
			s.hasMoved = true
			if len(batch) == 1 && errs[0] != nil {
				read[0], errs[0] = &view.Files{Unread: []error{errTooSlowToRead}}, nil
			}
		}
		for i, d := range batch {
			s.absorbFiles(load, idOf(d), read[i], errs[i])
		}
	}
	if len(wanted) > 0 && ctx.Err() != nil {
		s.AddGap(Incomplete, ID{}, ctx.Err())
	}
}

// holdFiles waits for a place among the calls that have files in memory, and then for the account.
func (s *Snapshot) holdFiles(ctx context.Context) (release func(), isHeld bool) {
	s.Unlock()
	release, err := s.Account.HoldFiles(ctx)
	if err == nil && !s.Lock(ctx) {
		release()
		return nil, false
	}
	return release, err == nil
}

func (s *Snapshot) absorbFiles(load Load, id ID, files *view.Files, err error) {
	switch {
	case failure.Is(err, failure.Timeout):
		s.AddGap(Incomplete, ID{}, err)
	case err != nil:
		s.noteUnread(id, fileNeeds, err)
	case s.failed[id.Folder] == nil:
		r := s.folders[id.Folder].records[id.UID]
		r.content = r.changed()
		r.content.files = files
		var verdict Verdict
		if load.Judge != nil {
			verdict = load.Judge(id, r.mail(s.flags[id], s.Guard))
		}
		s.store(id, r, verdict)
		s.hasMoved = true
	}
}

// FilesWithText returns the attachments that may hold text.
func FilesWithText(root *message.Part) []*message.Part {
	return slices.DeleteFunc(root.AttachedFiles(), func(part *message.Part) bool {
		return !extract.MayHoldText(part.Filename, part.Type)
	})
}

func (s *Snapshot) filesWithinLimit(root *message.Part) ([]*message.Part, error) {
	return FilesWithin(root, s.Account.Settings.MaxMessageBytes), nil
}

// FilesWithin returns as many of those as fit into some bytes.
func FilesWithin(root *message.Part, left int) (parts []*message.Part) {
	for _, part := range FilesWithText(root) {
		if part.Size <= left {
			parts, left = append(parts, part), left-part.Size
		}
	}
	return parts
}

// readFiles returns for each message its files, or else a failure that may pass.
func (s *Snapshot) readFiles(ctx context.Context, batch []account.Download, release func()) ([]*view.Files, []error) {
	defer release()
	read, errs := make([]*view.Files, len(batch)), make([]error, len(batch))
	var requests []extract.Request
	var owners []int
	var parts []*message.Part
	for i, mail := range s.Account.Download(ctx, batch) {
		read[i], errs[i] = &view.Files{}, mail.Err
		if mail.Err != nil {
			continue
		}
		for _, part := range loadedFiles(mail, read[i]) {
			owners, parts = append(owners, i), append(parts, part)
			requests = append(requests, extract.Request{File: format.FileOf(part), Options: format.Options{ForSearch: true}})
		}
	}
	for i, outcome := range (unlocking{s}).ConvertAll(ctx, requests) {
		if outcome.Err != nil && ctx.Err() != nil {
			errs[owners[i]] = ctx.Err()
		}
		if id := idOf(batch[owners[i]]); s.Mail(id).IsFresh {
			secrets := s.folders[id.Folder].records[id.UID].content.secrets
			outcome.Markdown, _ = view.GuardFile(outcome.Markdown, parts[i].MayHoldMail(), secrets)
		}
		addOutcome(read[owners[i]], requests[i].File.Name, outcome)
	}
	return read, errs
}

// loadedFiles returns the attachments that can be converted, and notes the others.
func loadedFiles(mail account.Mail, files *view.Files) (loaded []*message.Part) {
	if mail.IsBeginning {
		files.Unread = append(files.Unread, errEndUnread)
	}
	searched := FilesWithText(mail.Root)
	files.Textless = len(mail.Root.AttachedFiles()) - len(searched)
	isPicture := func(part *message.Part) bool { return extract.IsPicture(part.Filename, part.Type) }
	files.HasPicture = slices.ContainsFunc(mail.Root.AttachedFiles(), isPicture)
	for _, part := range searched {
		if part.Loaded && !part.Cut {
			loaded = append(loaded, part)
		} else {
			files.Unread = append(files.Unread, aboutFile(part.Filename, account.ErrTooLarge))
		}
	}
	return loaded
}

func addOutcome(files *view.Files, name string, outcome extract.Outcome) {
	files.Read = append(files.Read, view.File{Name: name, Words: view.WordsOf(outcome.Markdown)})
	files.Textless += outcome.Textless
	files.HasScan = files.HasScan || outcome.IsScan
	if outcome.Err != nil {
		files.Unread = append(files.Unread, aboutFile(name, outcome.Err))
	}
	if outcome.Missing != "" {
		cut := failure.New(failure.TooLarge, "%s.", outcome.Missing)
		files.Unread = append(files.Unread, aboutFile(name, cut))
	}
	for _, inner := range outcome.Unread {
		files.Unread = append(files.Unread, aboutFile(name+": "+inner.Name, inner.Err))
	}
}

func aboutFile(name string, err error) error {
	coded := failure.From(err)
	return failure.New(coded.Code, "%.100q was not searched in full: %s", name, coded.Message).Because(coded.Cause)
}
