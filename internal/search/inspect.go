package search

import (
	"context"
	"errors"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/extract"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/message"
	"mcp-mail/internal/query"
)

// Converter turns attachments into text.
type Converter interface {
	ConvertAll(context.Context, []extract.Request) []extract.Outcome
}

var (
	errBodyUnread = failure.New(failure.TooLarge,
		"only a part of this message's text could be searched. get_message reads it.")
	errFileCut = failure.New(failure.TooLarge,
		"the file is past a limit of the converter or partly damaged, so only a part of it was searched.")
)

// inspect downloads what the check needs of some suspects, and judges them. Bodies come first, being cheaper.
func inspect(ctx context.Context, run *Run, selection Selection, batch []*suspect) {
	check := selection.Plan.Check
	needs := query.NeedsOf(check)
	shortfalls := map[*suspect][]Gap{}
	judge := func() {
		for _, s := range batch {
			s.passes = query.Eval(check, s.message)
			s.message.Files.Texts = nil
		}
		batch = slices.DeleteFunc(batch, func(s *suspect) bool { return s.passes != query.Unknown })
	}
	all := batch
	batch = slices.Clone(all)
	if needs.Body {
		readBodies(ctx, run, batch, shortfalls)
		judge()
	}
	if needs.Files {
		readFiles(ctx, run, batch, shortfalls)
		judge()
	}

	for _, s := range batch { // what could not be read matters only where it leaves the answer open
		if shortfalls[s] == nil {
			shortfalls[s] = []Gap{s.gap(run, errUndecided)}
		}
		s.gaps = append(s.gaps, shortfalls[s]...)
	}
	for _, s := range all {
		s.isDone, s.row, s.message = true, imapread.Row{}, query.Message{} // the downloads can go
	}
}

func (s *suspect) gap(run *Run, err error) Gap {
	if errors.Is(err, imapread.ErrGone) {
		return run.Gap(Vanished, s.Folder, s.UID, nil)
	}
	return run.Gap(Incomplete, s.Folder, s.UID, err)
}

func download(
	ctx context.Context, run *Run, batch []*suspect, takesCut bool, parts func(*message.Part) []*message.Part,
) []account.Mail {
	wishes := make([]account.Wish, len(batch))
	for i, s := range batch {
		wishes[i] = account.Wish{
			Folder:    s.in.Folder,
			Ref:       account.Ref{Folder: s.Folder, UID: s.UID, UIDValidity: s.in.UIDValidity},
			Described: &s.row,
			Parts:     func(root *message.Part) ([]*message.Part, error) { return parts(root), nil },
			TakesCut:  takesCut,
		}
	}
	return run.Account.Download(ctx, wishes)
}

func readBodies(ctx context.Context, run *Run, batch []*suspect, shortfalls map[*suspect][]Gap) {
	for i, mail := range download(ctx, run, batch, true, (*message.Part).BodyParts) {
		s := batch[i]
		if mail.Err != nil {
			shortfalls[s] = append(shortfalls[s], s.gap(run, mail.Err))
			continue
		}
		body := mail.Root.Body()
		s.message.Body = query.Reading{Texts: []string{body.Markdown}, IsWhole: !body.Shortened && !mail.IsBeginning}
		if !s.message.Body.IsWhole {
			shortfalls[s] = append(shortfalls[s], s.gap(run, errBodyUnread))
		}
	}
}

// searchedFiles returns the attachments that may hold text.
func searchedFiles(root *message.Part) []*message.Part {
	return slices.DeleteFunc(root.AttachedFiles(), func(part *message.Part) bool {
		return !extract.MayHoldText(part.Filename, part.Type)
	})
}

func readFiles(ctx context.Context, run *Run, batch []*suspect, shortfalls map[*suspect][]Gap) {
	withinLimit := func(root *message.Part) (parts []*message.Part) {
		left := run.Account.Settings.MaxMessageBytes
		for _, part := range searchedFiles(root) {
			if part.Size <= left {
				parts, left = append(parts, part), left-part.Size
			}
		}
		return parts
	}
	miss := func(s *suspect, name string, err error) {
		s.message.Files.IsWhole = false
		shortfalls[s] = append(shortfalls[s], s.gap(run, aboutFile(name, err)))
	}

	var files []extract.Request
	var owners []*suspect
	for i, mail := range download(ctx, run, batch, false, withinLimit) {
		s := batch[i]
		if mail.Err != nil {
			shortfalls[s] = append(shortfalls[s], s.gap(run, mail.Err))
			continue
		}
		s.message.Files.IsWhole = !mail.IsBeginning
		searched := searchedFiles(mail.Root)
		for _, part := range mail.Root.AttachedFiles() {
			if !slices.Contains(searched, part) {
				s.gaps = append(s.gaps, run.Gap(Textless, s.Folder, s.UID, nil))
			}
		}
		for _, part := range searched {
			if !part.Loaded || part.Cut {
				miss(s, part.Filename, account.ErrTooLarge)
				continue
			}
			owners = append(owners, s)
			files = append(files, extract.Request{File: format.FileOf(part), Options: format.Options{ForSearch: true}})
		}
	}

	for i, outcome := range run.converter.ConvertAll(ctx, files) {
		s := owners[i]
		s.message.Files.Texts = append(s.message.Files.Texts, outcome.Markdown)
		name := files[i].File.Name
		if outcome.Err != nil {
			miss(s, name, outcome.Err)
		}
		if outcome.Shortened {
			miss(s, name, errFileCut)
		}
		for _, inner := range outcome.Unread {
			miss(s, name+": "+inner.Name, inner.Err)
		}
		for range outcome.Textless {
			s.gaps = append(s.gaps, run.Gap(Textless, s.Folder, s.UID, nil))
		}
	}
}

func aboutFile(name string, err error) error {
	coded := failure.From(err)
	return failure.New(coded.Code, "%.100q was not searched in full: %s", name, coded.Message).Because(coded.Cause)
}
