package mailbox

import (
	"slices"
	"time"

	"mcp-mail/internal/imapread"
	"mcp-mail/internal/message"
	"mcp-mail/internal/sanitize"
)

// summaryFields are enough for a Summary, and to tell a reply from a first mail.
var summaryFields = []string{"Message-ID", "Subject", "From", "To", "Cc", "Date", "In-Reply-To"}

// Ref identifies a message within an account.
type Ref struct {
	Folder      string `json:"folder"`
	UID         uint32 `json:"uid"`
	UIDValidity uint32 `json:"uidvalidity"`
}

// Identity identifies a message.
type Identity struct {
	Account string `json:"account"`
	Ref
}

// Headline is what every list tells of a message.
type Headline struct {
	MessageID        string   `json:"message_id"`
	Subject          string   `json:"subject"`
	From             string   `json:"from"`
	To               string   `json:"to"`
	Cc               string   `json:"cc"`
	Date             string   `json:"date"`
	SentAt           *string  `json:"sent_at"`
	ReceivedAt       *string  `json:"received_at"`
	Flags            []string `json:"flags"`
	Seen             bool     `json:"seen"`
	Flagged          bool     `json:"flagged"`
	Important        bool     `json:"important"`
	SizeBytes        int      `json:"size_bytes"`
	HeadersTruncated bool     `json:"headers_truncated,omitempty"`
}

func summaryItems(moreFields ...string) imapread.Items {
	return imapread.Items{Flags: true, Received: true, Size: true, Fields: slices.Concat(summaryFields, moreFields)}
}

// byFolder gathers messages into one request for each folder.
type byFolder struct {
	items    imapread.Items
	requests []imapread.Request
}

// add returns the place of the request that asks for the message, which is that of its answer too.
func (b *byFolder) add(in matches, uid uint32) int {
	i := slices.IndexFunc(b.requests, func(r imapread.Request) bool { return r.Folder.Name == in.folder.Name })
	if i < 0 {
		i, b.requests = len(b.requests), append(b.requests, in.request(nil, b.items))
	}
	b.requests[i].UIDs = append(b.requests[i].UIDs, uid)
	return i
}

func headlineOf(row imapread.Row) Headline {
	header := row.Header
	return Headline{
		MessageID: asWritten(header, "Message-ID"), Subject: header.Text("Subject"),
		From: header.Addresses("From"), To: header.Addresses("To"), Cc: header.Addresses("Cc"),
		Date: asWritten(header, "Date"), SentAt: timestamp(message.ParseDate(header.Get("Date"))), ReceivedAt: timestamp(row.Received),
		// \Recent belongs to a session, not to the message.
		Flags: slices.DeleteFunc(append([]string{}, row.Flags...), func(flag string) bool { return hasFlag([]string{flag}, `\Recent`) }),
		Seen:  hasFlag(row.Flags, flagSeen), Flagged: hasFlag(row.Flags, flagFlagged), Important: hasFlag(row.Flags, flagFlagged, flagImportant),
		SizeBytes: row.Size,
	}
}

func asWritten(header message.Header, field string) string { return sanitize.Line(header.Get(field)) }

func timestamp(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return orNull(t.UTC().Format(time.RFC3339))
}
