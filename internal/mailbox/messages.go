package mailbox

import (
	"context"
	"slices"
	"time"

	"mcp-mail/internal/account"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/message"
	"mcp-mail/internal/sanitize"
)

// renderGrace is how long bodies that were downloaded are still converted once the call's time is up.
const renderGrace = 2 * time.Second

var messageFields = slices.Concat(summaryFields, []string{"References", "Reply-To", "Authentication-Results"})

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
	Attachments   []Attachment
}

// Messages reads messages, and returns them in the order asked. It fails only if the account does: a message's own
// failure is in the message.
func (s *Service) Messages(
	ctx context.Context, accountName string, refs []account.Ref, stripQuotes bool,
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
			wishes = append(wishes, bodyWish(folder, ref))
		}
	}

	read := readBodies(ctx, a, wishes, stripQuotes)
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

func bodyWish(folder account.Folder, ref account.Ref) account.Wish {
	return account.Wish{
		Folder:   folder,
		Ref:      ref,
		Fields:   messageFields,
		Parts:    func(root *message.Part) ([]*message.Part, error) { return root.BodyParts(), nil },
		TakesCut: true,
	}
}

func readBodies(ctx context.Context, a *account.Account, wishes []account.Wish, stripQuotes bool) []Message {
	mails := a.Download(ctx, wishes)
	downloaded := time.Now()
	messages := make([]Message, len(mails))
	for i, mail := range mails {
		m := Message{Summary: Summary{Account: a.Name, Ref: wishes[i].Ref}, Err: mail.Err}
		if m.Err == nil && time.Since(downloaded) > renderGrace {
			m.Err = ctx.Err()
		}
		if m.Err == nil {
			m.Metadata, m.Header, m.Content = mail.Metadata, mail.Header, contentOf(mail, stripQuotes)
		}
		messages[i] = m
	}
	return messages
}

func contentOf(mail account.Mail, stripQuotes bool) *Content {
	content := &Content{Body: mail.Root.Body()}
	content.Shortened = content.Shortened || mail.IsBeginning
	if stripQuotes {
		content.Markdown, content.QuotesRemoved = mail.Header.StripQuotes(content.Markdown)
	}
	for i, part := range mail.Root.Attachments() {
		content.Attachments = append(content.Attachments, attachmentOf(i, part))
	}
	return content
}
