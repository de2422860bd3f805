package mailbox

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"

	"mcp-mail/internal/account"
	"mcp-mail/internal/config"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/message"
	"mcp-mail/internal/sanitize"
	"mcp-mail/internal/snapshot"
	"mcp-mail/internal/view"
)

var messageNeeds = summaryNeeds.And(view.Needs{
	Facts: view.WholeText,
	// The last two show where the provider's own Authentication-Results end.
	Fields: []string{
		"References", "Reply-To", "Authentication-Results", "Delivered-To", "X-Original-To", "Received", "DKIM-Signature",
	},
})

const (
	maxLinkedIDBytes = 500
	uncheckedNote    = "The sender's checks could not be confirmed this time, so authentication " +
		"and its warning may be missing."
)

// Message is a message as far as it was asked for and could be read.
type Message struct {
	Summary
	Content  *Content                // nil if only the summary was asked for
	Verdict  *message.Authentication // the provider's, if it has written one
	Warnings []string
	Link     string // opens it in the user's mail program
	Err      error  // with it, only the account and the Ref are set
}

// Content is a message's text as a result shows it.
type Content struct {
	view.Text
	QuotesRemoved bool
	// Whole is the text with its quotes, if get_message would not remove just these. It is "" otherwise.
	Whole string
	// Documents are by the attachments' indexes, if they were asked for.
	Documents map[int]Document
	// WithShortLinks returns the Markdown as a brief result has it, and how many links were cut. It works once.
	WithShortLinks func() (string, int)
}

func newContent(text *view.Text, markdown string, quotesRemoved bool) Content {
	content := Content{Text: *text, QuotesRemoved: quotesRemoved}
	content.Markdown = markdown
	content.WithShortLinks = sync.OnceValues(func() (string, int) { return view.WithShortLinks(markdown) })
	return content
}

// Reading says how messages are read.
type Reading struct {
	StripQuotes, AllHeaders bool
	OnlyWarnings            bool // a verdict that is no warning will not be shown
	IsLaterPage             bool // of one message, whose text may have been kept
	Attachments             bool // read the documents too
	Version                 message.Version
	Charset                 string // overrides the message's own labels
}

// Wanted names a message in one of the accounts.
type Wanted struct {
	Account string // may be "" if there is only one
	account.Ref
}

// Messages reads messages, and returns them in the order asked. It fails only if every account does: any other
// failure is in its messages.
func (s *Service) Messages(ctx context.Context, wanted []Wanted, how Reading) ([]Message, error) {
	var names []string
	places := map[string][]int{}
	for i, one := range wanted {
		a, err := s.account(one.Account)
		if err != nil {
			return nil, err
		}
		if places[a.Name] == nil {
			names = append(names, a.Name)
		}
		places[a.Name] = append(places[a.Name], i)
	}

	messages, errs := make([]Message, len(wanted)), make([]error, len(names))
	sideBySide(len(names), func(n int) {
		var refs []account.Ref
		for _, i := range places[names[n]] {
			refs = append(refs, wanted[i].Ref)
		}
		var read []Message
		read, errs[n] = s.messagesIn(ctx, names[n], refs, how)
		for k, i := range places[names[n]] {
			if errs[n] == nil {
				messages[i] = read[k]
			} else {
				refs[k].Folder = sanitize.Line(refs[k].Folder)
				messages[i] = Message{Summary: Summary{Account: names[n], Ref: refs[k]}, Err: errs[n]}
			}
		}
	})
	if !slices.Contains(errs, nil) {
		return nil, errs[0]
	}
	return messages, nil
}

// messagesIn fails only if the account does.
func (s *Service) messagesIn(
	ctx context.Context, accountName string, refs []account.Ref, how Reading,
) ([]Message, error) {
	if how.Attachments {
		release, err := s.HoldFiles(ctx, accountName)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	a, unlock, err := s.lockNamed(ctx, accountName)
	if err != nil {
		return nil, err
	}
	defer unlock()

	messages := make([]Message, len(refs))
	folders := folderMemo{}
	var downloads []account.Download
	for i, ref := range refs {
		folder, err := folders.resolve(ctx, a, ref.Folder)
		if concernsAccount(err) {
			return nil, err
		}
		if err != nil {
			ref.Folder = sanitize.Line(ref.Folder)
		} else {
			ref.Folder = folder.Name
		}
		messages[i] = Message{Summary: Summary{Account: a.Name, Ref: ref}, Err: err}
		if err == nil && indexOf(downloads, ref) < 0 {
			downloads = append(downloads, account.Download{
				Folder: folder, Ref: ref, Fields: messageNeeds.Fields, AllFields: how.AllHeaders,
				Parts: how.parts(a.Settings.MaxMessageBytes / len(refs)), TakesCut: true,
			})
		}
	}
	var kept longText
	if how.IsLaterPage && !how.Attachments && len(downloads) == 1 {
		kept, downloads[0].SkipsContent = s.longTexts.Get(textIDOf(a, downloads[0].Ref, how))
	}
	mails := a.Download(ctx, downloads)
	verdicts, verdictsErr := providersVerdicts(ctx, a, downloads, mails, how)
	linkForm := a.LinkForm()
	unlock()
	if len(mails) > 0 && !slices.ContainsFunc(mails, func(m account.Mail) bool { return !concernsAccount(m.Err) }) {
		return nil, mails[0].Err
	}

	views := snapshot.Render(ctx, s.converter, mails, snapshot.Rendering{
		Guard: a.Guard(), Version: how.Version, Charset: how.Charset, Text: kept.rendered,
	})
	documents := s.readDocuments(ctx, mails, views, how)
	for i, m := range messages {
		if m.Err != nil {
			continue
		}
		read := indexOf(downloads, m.Ref)
		if m.Err = mails[read].Err; m.Err == nil {
			m.Mail, m.Link = views[read], linkTo(views[read], linkForm)
			m.Verdict, m.Warnings = verdicts[read], m.Mail.Warnings(verdicts[read])
			m.Content = s.contentOf(textIDOf(a, m.Ref, how), m.Mail, kept)
			m.Content.Documents = documents[read]
		}
		if m.Err == nil && verdictsErr != nil {
			m.Content.Notes = append(slices.Clip(m.Content.Notes), uncheckedNote)
		}
		messages[i] = m
	}
	return messages, nil
}

// providersVerdicts returns nil for a mail whose verdict the sender may have written.
func providersVerdicts(
	ctx context.Context, a *account.Account, downloads []account.Download, mails []account.Mail, how Reading,
) (verdicts []*message.Authentication, err error) {
	verdicts = make([]*message.Authentication, len(mails))
	for i, mail := range mails {
		verdict := mail.Header.Authentication()
		isNeeded := verdict != nil && (!how.OnlyWarnings || verdict.DMARC == "fail")
		if !isNeeded {
			continue
		}
		isProviders, err := a.IsProvidersVerdict(ctx, verdict, downloads[i].Ref)
		if err != nil {
			return verdicts, err
		}
		if isProviders {
			verdicts[i] = verdict
		}
	}
	return verdicts, nil
}

// linkTo encodes all of the Message-ID but letters and digits, since a sender writes it.
func linkTo(mail view.Mail, form string) string {
	ids := mail.Header.IDs("Message-ID")
	if len(ids) == 0 || len(ids[0]) > maxLinkedIDBytes {
		return ""
	}
	id := strings.ReplaceAll(url.QueryEscape(strings.Trim(ids[0], "<>")), "+", "%20")
	return strings.ReplaceAll(form, config.LinkPlaceholder, id)
}

func indexOf(downloads []account.Download, ref account.Ref) int {
	return slices.IndexFunc(downloads, func(d account.Download) bool { return d.Ref == ref })
}

// contentOf returns a mail's text as it is shown, and keeps a long one for its next page.
func (s *Service) contentOf(id textID, mail view.Mail, kept longText) *Content {
	if kept.rendered == nil {
		text, wasStripped := mail.Text.Markdown, false
		if id.how.StripQuotes {
			text, wasStripped = mail.OwnText()
		}
		kept = longText{mail.Text, newContent(mail.Text, text, wasStripped)}
	}
	if len(mail.Text.Markdown) >= shortestKept {
		s.longTexts.Put(id, kept)
	}
	return &kept.shown
}

// folderMemo resolves each name once, since a role or a wrong name costs a round trip.
type folderMemo map[string]resolved

type resolved struct {
	folder account.Folder
	err    error
}

func (memo folderMemo) resolve(ctx context.Context, a *account.Account, name string) (account.Folder, error) {
	r, isKnown := memo[name]
	if !isKnown {
		r.folder, r.err = a.Resolve(ctx, name)
		memo[name] = r
	}
	return r.folder, r.err
}

// concernsAccount reports whether a failure has nothing to do with the folder or the message asked for.
func concernsAccount(err error) bool {
	codes := []failure.Code{
		failure.AuthFailed, failure.TLSFailed, failure.Unreachable, failure.Timeout, failure.Throttled,
	}
	return err != nil && slices.Contains(codes, failure.From(err).Code)
}
