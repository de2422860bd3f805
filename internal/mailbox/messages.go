package mailbox

import (
	"cmp"
	"context"
	"slices"
	"time"

	"mcp-mail/internal/account"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/message"
	"mcp-mail/internal/sanitize"
)

// renderGrace is how long bodies that were downloaded are still converted once the call's time is up.
const renderGrace = 2 * time.Second

// Of messageFields, the last two show where the provider's own Authentication-Results end.
var messageFields = slices.Concat(summaryFields,
	[]string{"References", "Reply-To", "Authentication-Results", "Delivered-To", "X-Original-To"},
	[]string{"Received", "DKIM-Signature"})

// Message is a message as far as it was asked for and could be read.
type Message struct {
	Summary
	Content *Content // nil if only the summary was asked for
	Err     error    // with it, only the account and the Ref are set
}

// Bytes returns about how much memory the message takes.
func (m Message) Bytes() int {
	const header = 2 << 10
	if m.Content == nil {
		return header
	}
	return header + len(m.Content.Markdown)
}

// Content is a message's text and attachments.
type Content struct {
	message.Body
	QuotesRemoved bool
	// Whole is the text with its quotes, if get_message would not remove just these. It is "" otherwise.
	Whole       string
	Attachments []Attachment
	Event       *format.Event
	Notes       []string
}

// Reading says how messages are read.
type Reading struct {
	StripQuotes, AllHeaders bool
	Version                 message.Version
	Charset                 string // overrides the message's own labels
}

// Messages reads messages, and returns them in the order asked. It fails only if the account does: a message's own
// failure is in the message.
func (s *Service) Messages(
	ctx context.Context, accountName string, refs []account.Ref, how Reading,
) ([]Message, error) {
	a, unlock, err := s.lockNamed(ctx, accountName)
	if err != nil {
		return nil, err
	}
	defer unlock()

	messages := make([]Message, len(refs))
	folders := folderMemo{}
	var wishes []account.Wish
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
		if err == nil && !slices.ContainsFunc(wishes, func(w account.Wish) bool { return w.Ref == ref }) {
			wishes = append(wishes, bodyWish(folder, ref, how))
		}
	}

	read := s.readBodies(ctx, a, wishes, how)
	if len(read) > 0 && !slices.ContainsFunc(read, func(m Message) bool { return !concernsAccount(m.Err) }) {
		return nil, read[0].Err
	}
	for i, m := range messages {
		if m.Err == nil {
			messages[i] = read[slices.IndexFunc(read, func(other Message) bool { return other.Ref == m.Ref })]
		}
	}
	return messages, nil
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

func bodyWish(folder account.Folder, ref account.Ref, how Reading) account.Wish {
	parts := func(root *message.Part) ([]*message.Part, error) {
		if part := root.Enclosure(); part != nil && part.Size <= message.MaxWinmailBytes {
			return append(root.BodyParts(), part), nil
		}
		return root.BodyParts(), nil
	}
	return account.Wish{
		Folder: folder, Ref: ref, Fields: messageFields, AllFields: how.AllHeaders, Parts: parts, TakesCut: true,
	}
}

func (s *Service) readBodies(ctx context.Context, a *account.Account, wishes []account.Wish, how Reading) []Message {
	mails := a.Download(ctx, wishes)
	downloaded := time.Now()
	roots := make([]*message.Part, len(mails))
	for i, mail := range mails {
		roots[i] = mail.Root
	}
	enclosures := s.readEnclosures(ctx, roots, how.Charset)

	messages := make([]Message, len(mails))
	for i, mail := range mails {
		m := Message{Summary: Summary{Account: a.Name, Ref: wishes[i].Ref}, Err: mail.Err}
		if m.Err == nil && time.Since(downloaded) > renderGrace {
			m.Err = ctx.Err()
		}
		if m.Err == nil {
			mail.Header, mail.Root = mail.Header.In(how.Charset), mail.Root.In(how.Charset)
			m.Metadata, m.Header, m.Content = mail.Metadata, mail.Header, contentOf(mail, enclosures[i], how)
		}
		messages[i] = m
	}
	return messages
}

func contentOf(mail account.Mail, enclosed enclosure, how Reading) *Content {
	content := &Content{Body: mail.Root.BodyAs(how.Version), Event: enclosed.Event}
	content.Shortened = content.Shortened || mail.IsBeginning
	if content.Markdown == "" {
		content.Markdown, content.Assumed = enclosed.Markdown, enclosed.Assumed
		content.HiddenChars += enclosed.HiddenChars
		content.Shortened = content.Shortened || enclosed.Shortened
	}
	if note := enclosed.note(); note != "" {
		content.Notes = append(content.Notes, note)
	}
	if assumed := cmp.Or(content.Assumed, mail.Header.Assumed()); assumed != "" {
		content.Notes = append(content.Notes, AssumedNote(assumed))
	}
	if content.LacksVersion {
		content.Notes = append(content.Notes, "The message has no "+string(how.Version)+" version, so this is the other.")
	}
	if how.StripQuotes {
		content.Markdown, content.QuotesRemoved = mail.Header.StripQuotes(content.Markdown)
	}
	for i, part := range mail.Root.Attachments() {
		content.Attachments = append(content.Attachments, attachmentOf(i, part))
	}
	return content
}

// AssumedNote tells which character set was guessed.
func AssumedNote(charset string) string {
	return "Some text names no known character set, so " + charset + " was assumed. If it looks garbled, pass charset."
}
