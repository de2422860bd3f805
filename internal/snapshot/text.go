package snapshot

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"mcp-mail/internal/account"
	"mcp-mail/internal/extract"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/message"
	"mcp-mail/internal/query"
	"mcp-mail/internal/view"
)

const (
	openingBytes  = 256 << 10
	maxBatchBytes = 16 << 20
	// renderGrace is how long bodies that were downloaded are still rendered once the call's time is up.
	renderGrace = 2 * time.Second
)

// subjectNeeds go with every text, since the subject helps to tell a secret.
var subjectNeeds = view.Needs{Fields: []string{"Subject"}}

// Converter turns attachments into text.
type Converter interface {
	ConvertAll(context.Context, []extract.Request) []extract.Outcome
}

// unlocking is a Converter that lets other calls use the account meanwhile.
type unlocking struct{ *Snapshot }

func (u unlocking) ConvertAll(ctx context.Context, requests []extract.Request) []extract.Outcome {
	if len(requests) == 0 || u.converter == nil {
		return nil
	}
	u.Unlock()
	return u.converter.ConvertAll(ctx, requests)
}

// TextParts picks what a message's text is made of.
func TextParts(root *message.Part) ([]*message.Part, error) {
	parts := append(root.BodyParts(), root.ReportParts()...)
	if part := root.PartReadAlong(); part != nil && part.Size <= message.MaxWinmailBytes {
		return append(parts, part), nil
	}
	return parts, nil
}

func (s *Snapshot) loadTexts(ctx context.Context, load Load) {
	needs, most := view.Needs{Facts: view.Opening}, openingBytes
	if load.Needs.Has(view.WholeText) {
		needs, most = view.Needs{Facts: view.WholeText}, 0
	}
	var wanted []account.Download
	for _, d := range s.downloadsOf(load, needs, TextParts) {
		d.TakesCut = true
		if !hasHTML(d) { // a style sheet at its very end can hide what a preview would show
			d.MaxBytes = most
		}
		if d.Described == nil {
			d.Fields = s.Mail(idOf(d)).Known.And(load.Needs).And(subjectNeeds).Fields
		}
		if d.Described != nil || !load.Needs.Has(view.Parts) { // else its row has failed
			wanted = append(wanted, d)
		}
	}
	for len(wanted) > 0 && s.Lock(ctx) {
		batch := wanted[:fitting(wanted, maxBatchBytes)]
		wanted = wanted[len(batch):]
		s.absorbTexts(ctx, load, needs, batch, s.Account.Download(ctx, batch))
	}
}

func hasHTML(d account.Download) bool {
	if d.Described == nil || !d.Described.Structure.Sound {
		return true
	}
	isHTML := func(part *message.Part) bool { return part.Type == "text/html" }
	return slices.ContainsFunc(d.Described.Structure.Root.BodyParts(), isHTML)
}

func idOf(d account.Download) ID { return ID{d.Ref.Folder, d.Ref.UID} }

// downloadsOf returns a download for each message that lacks some facts, the highest UIDs first.
func (s *Snapshot) downloadsOf(load Load, needs view.Needs, parts account.Picker) (downloads []account.Download) {
	lacking := s.lacking(load.Set, needs).ByRank()
	for _, in := range lacking {
		for i := len(in.UIDs) - 1; i >= 0; i-- {
			id := ID{in.Folder.Name, in.UIDs[i]}
			r := s.folder(in).records[id.UID]
			if load.Judge != nil && r.verdict != query.Unknown {
				continue
			}
			d := account.Download{Folder: in.Folder, Ref: lacking.Ref(id), Parts: parts}
			if r.content != nil && r.content.structure != nil {
				d.Described = &imapread.Row{UID: id.UID, Structure: *r.content.structure}
				d.Described.Size = int(r.size)
				d.Described.Structure.Root = r.content.structure.Root.Outline() // a download fills it
			}
			downloads = append(downloads, d)
		}
	}
	return downloads
}

// fitting returns how many of the first downloads stay within some bytes, and at least one.
func fitting(downloads []account.Download, bytes int) int {
	for i, d := range downloads {
		bytes -= d.ExpectedBytes()
		if bytes < 0 {
			return max(1, i)
		}
	}
	return len(downloads)
}

func (s *Snapshot) absorbTexts(
	ctx context.Context, load Load, needs view.Needs, batch []account.Download, mails []account.Mail,
) {
	rows := make([]fetched, len(batch))
	for i, d := range batch {
		id := idOf(d)
		rows[i] = fetched{record: s.folders[id.Folder].records[id.UID], flags: s.flags[id]}
		switch {
		case mails[i].Err != nil:
		case d.Described == nil:
			came := view.Needs{Facts: view.Flags | view.Received | view.Size, Fields: d.Fields}
			rows[i] = newMerger(came).row(rows[i], imapread.Row{Metadata: mails[i].Metadata, Header: mails[i].Header})
		default:
			mails[i].Metadata = s.Mail(id).Metadata
			if header := rows[i].header; header != nil { // as it came, since secrets are sought in it
				mails[i].Header = *header
			}
		}
	}
	views := Render(ctx, unlocking{s}, mails, Rendering{Guard: s.Guard})

	inParallel(len(batch), func(i int) {
		if mails[i].Err != nil {
			return
		}
		c := rows[i].changed()
		c.text, c.isWhole = views[i].Text, needs.Has(view.WholeText) || !views[i].Text.Shortened
		if c.parts = views[i].Parts; mails[i].IsBeginning { // even a flawed structure knows more of the end
			c.parts = cmp.Or(c.described(), c.parts)
		}
		c.secrets, rows[i].content = c.text.Secrets, c
		if load.Judge != nil {
			rows[i].verdict = load.Judge(idOf(batch[i]), rows[i].mail(rows[i].flags, s.Guard))
		}
	})
	for i, d := range batch {
		if mails[i].Err != nil {
			s.noteUnread(idOf(d), needs, mails[i].Err)
		} else if s.failed[d.Ref.Folder] == nil {
			s.keep(idOf(d), rows[i])
			s.hasMoved = true
		}
	}
}

// Rendering says how mail is turned into views.
type Rendering struct {
	Guard   view.Guard
	Version message.Version
	Charset string     // overrides the mail's own labels
	Text    *view.Text // what an earlier call has rendered of the one mail, if that is kept
}

// Render returns the view of each mail that has been downloaded. One for which time has run out gets an Err.
func Render(ctx context.Context, converter Converter, mails []account.Mail, how Rendering) []view.Mail {
	began := time.Now()
	along := readAlong(ctx, converter, mails, how.Charset)
	views := make([]view.Mail, len(mails))
	inParallel(len(mails), func(i int) {
		mail := &mails[i]
		if mail.Err == nil && time.Since(began) > renderGrace {
			mail.Err = ctx.Err()
		}
		if mail.Err != nil {
			return
		}
		views[i] = how.view(*mail, along[i])
	})
	return views
}

func (how Rendering) view(mail account.Mail, along format.Document) view.Mail {
	isFresh := how.Guard.IsFresh(mail.Received)
	if isFresh && how.Charset != "" { // another character set would garble a secret past finding, but not past reading
		asLabelled := Rendering{Guard: how.Guard, Version: how.Version, Text: how.Text}.view(mail, along)
		if asLabelled.Text.Withheld() > 0 {
			return asLabelled
		}
	}
	header, root := mail.Header.In(how.Charset), mail.Root.In(how.Charset)
	source := view.Source{Header: header, Root: root, IsBeginning: mail.IsBeginning, IsFresh: isFresh, ReadAlong: along}
	shown := view.Mail{Metadata: mail.Metadata, Header: header, Parts: root.Outline(), Text: how.Text}
	if shown.Text == nil {
		shown.Text = view.Render(source, how.Version)
	}
	if isFresh {
		return shown.Guarded(shown.Text.Secrets)
	}
	return shown
}

// readAlong converts the attachments that are read along with the texts.
func readAlong(ctx context.Context, converter Converter, mails []account.Mail, charset string) []format.Document {
	documents := make([]format.Document, len(mails))
	var requests []extract.Request
	var owners []int
	for i, mail := range mails {
		part := mail.Root.PartReadAlong()
		if part == nil || !part.Loaded || part.Cut {
			continue
		}
		file := format.FileOf(part)
		if part.IsCalendar() {
			file.Name, file.ContentType = "", "text/calendar"
		}
		options := format.Options{Charset: charset, Today: time.Now().UTC().Format(time.DateOnly)}
		requests = append(requests, extract.Request{File: file, Options: options})
		owners = append(owners, i)
	}
	if converter == nil { // doctor reads a message only to see that it can
		return documents
	}
	for i, outcome := range converter.ConvertAll(ctx, requests) {
		documents[owners[i]] = outcome.Document
	}
	return documents
}

// inParallel does some pieces of work on all processors.
func inParallel(count int, work func(i int)) {
	var next atomic.Int64
	var caught atomic.Pointer[failure.Panic]
	var running sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		running.Go(func() {
			caught.CompareAndSwap(nil, failure.Catch(func() {
				for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
					work(i)
				}
			}))
		})
	}
	running.Wait()
	if caught.Load() != nil {
		panic(caught.Load())
	}
}
