package main

import (
	"fmt"
	"slices"
	"strings"

	"mcp-mail/internal/fake"
)

const (
	pdfUID             = 10 // in Archive
	accountsSideBySide = 3
)

// task is one call. Without a tool it is the start-up.
type task struct {
	name, tool, arguments string
	want                  string // in a right result
	floor                 *floor

	cold            bool // no connection or folder list yet
	accounts        int
	hidesExtensions bool // it needs --dovecot
	isSlowOnFake    bool
}

// naming returns the arguments that name a message, and more.
func naming(folder string, uid int, more ...string) string {
	message := fmt.Sprintf(`"folder": %q, "uid": %d, "uidvalidity": 1`, folder, uid)
	return "{" + strings.Join(append([]string{message}, more...), ", ") + "}"
}

func tenMails() string {
	var mails []string
	for i := range 10 {
		mails = append(mails, naming([]string{"INBOX", "Sent"}[i%2], 20+i))
	}
	return `{"messages": [` + strings.Join(mails, ", ") + `]}`
}

func reading(folder string, uid int, items string) *floor {
	return &floor{direct: fetchIn(folder, uid, items)}
}

func finding(keys, ofPage string) *floor { return &floor{keys: keys, ofPage: ofPage} }

const (
	newest    = `"received_at":"2026-03-31T18:00:00Z"`
	anyNote   = `"subject":"Note `
	thisMonth = "SINCE 1-Mar-2026"
	inThread  = `OR HEADER Message-ID "<roof0." HEADER References "<roof0."`
)

var newestFloor = &floor{keys: "SINCE 31-Mar-2026", ofAll: summary}

var tasks = slices.Concat(readingTasks, searchingTasks, summingTasks)

var readingTasks = []task{
	{name: "Start-up to the `initialize` reply"},
	{
		name: "First read, with TCP, TLS and login", tool: "get_message", arguments: naming("INBOX", 100),
		want: "quarterly", cold: true,
	},
	{name: "The accounts", tool: "list_accounts", arguments: `{}`, want: "a0"},
	{
		name: "Unread mail by folder", tool: "list_folders", arguments: `{"counts": true}`,
		want: `"unread"`, floor: &floor{status: true},
	},
	{
		name: "Read a small mail", tool: "get_message", arguments: naming("INBOX", 100),
		want: "quarterly", floor: reading("INBOX", 100, withText),
	},
	{
		name: "Read the text of a 24 MB mail", tool: "get_message", arguments: naming("INBOX", fake.LargeMailUID),
		want: "The scans are attached.", floor: reading("INBOX", fake.LargeMailUID, withText),
	},
	{
		name: "Read ten mails", tool: "get_messages", arguments: tenMails(), want: "quarterly",
		floor: &floor{direct: append(fetchIn("INBOX", "20:24", withText), fetchIn("Sent", "20:24", withText)...)},
	},
	{
		name: "A thread of 20, all folders, bodies", tool: "get_thread",
		arguments: naming("INBOX", fake.ThreadUID, `"all_folders": true, "bodies": true`), want: "Point 19",
		floor: &floor{direct: fetchIn("INBOX", fake.ThreadUID, links), keys: inThread, ofAll: withText},
	},
	{
		name: "A 2 KB attachment of an 8 MB mail", tool: "get_attachment",
		arguments: naming("INBOX", fake.SmallAttachUID, `"index": 1`),
		want:      "scan1.bin", floor: reading("INBOX", fake.SmallAttachUID, "BODYSTRUCTURE BODY.PEEK[3]"),
	},
	{
		name: "Read a 24 MB attachment", tool: "read_attachment",
		arguments: naming("INBOX", fake.LargeMailUID, `"index": 0`),
		want:      "scascasca", floor: reading("INBOX", fake.LargeMailUID, "BODYSTRUCTURE BODY.PEEK[2]"),
	},
	{
		name: "Read a ten-page PDF", tool: "read_attachment", arguments: naming("Archive", pdfUID, `"index": 0`),
		want: "End of part 1.", floor: reading("Archive", pdfUID, "BODYSTRUCTURE BODY.PEEK[2]"),
	},
}

var searchingTasks = []task{
	{
		name: "By the sender's address", tool: "search_messages", arguments: `{"sender": "` + fake.RareSender + `"}`,
		want: fake.RareSender, floor: finding("FROM "+fake.RareSender, summary),
	},
	{
		name: "By an address or a name, nested", tool: "search_messages",
		arguments: `{"query": "(from:` + fake.RareSender + ` OR from:roofer) -is:draft smaller:1M"}`,

		want: fake.RareSender, floor: finding("OR FROM "+fake.RareSender+" FROM roofer UNDRAFT SMALLER 1048576", summary),
	},
	{name: "Newest", tool: "search_messages", arguments: `{}`, want: newest, floor: newestFloor},
	{name: "Newest, brief", tool: "search_messages", arguments: `{"brief": true}`, want: anyNote, floor: newestFloor},
	{
		name: "Newest, with Dovecot's extensions hidden", tool: "search_messages", arguments: `{}`,
		want: newest, floor: newestFloor, hidesExtensions: true,
	},
	{
		name: "Newest in three accounts", tool: "search_messages", arguments: `{}`,
		want: newest, accounts: accountsSideBySide,
	},
	{
		name: "Oldest", tool: "search_messages", arguments: `{"sort_order": "asc"}`,
		want: anyNote, floor: &floor{keys: "UID 1:8", ofAll: summary},
	},
	{
		name: "Newest by `sent_at`", tool: "search_messages", arguments: `{"sort_by": "sent_at"}`,
		want: anyNote, floor: &floor{keys: "SENTSINCE 31-Mar-2026", ofAll: summary},
	},
	{
		name: "Since this morning, with previews", tool: "search_messages",
		arguments: `{"since": "2026-03-31T08:00:00Z", "preview": true}`,
		want:      "This is note", floor: &floor{keys: "SINCE 31-Mar-2026", ofAll: withText},
	},
	{
		name: "With attachments, in INBOX", tool: "search_messages",
		arguments: `{"folder": "INBOX", "has_attachment": true}`,

		want: anyNote, floor: &floor{folder: "INBOX", ofAll: "BODYSTRUCTURE", direct: fetchIn("INBOX", "1:20", summary)},
	},
	{
		name: "This month's invitations", tool: "search_messages",
		arguments: `{"query": "has:invitation after:2026-03-01", "preview": true, "brief": true}`,
		want:      `"total"`, floor: &floor{keys: thisMonth, ofAll: "BODYSTRUCTURE"},
	},
	{
		name: "A word in the oldest of 100 PDFs", tool: "search_messages",
		arguments: `{"query": "from:billing content:` + rareWord + `"}`,
		want:      `"total":1,`, floor: &floor{keys: "FROM billing", ofAll: withText},
	},
}

var summingTasks = []task{
	{
		name: "Count INBOX by sender", tool: "count_messages", arguments: `{"folder": "INBOX", "group_by": "sender"}`,
		want: `"key":"person`, floor: &floor{folder: "INBOX", ofAll: field("From")},
	},
	{
		name: "Count all mail by sender", tool: "count_messages", arguments: `{"group_by": "sender"}`,
		want: `"partial":false`, floor: &floor{ofAll: field("From")},
	},
	{
		name: "Whom do I write to most?", tool: "count_messages",
		arguments: `{"folder": "sent", "group_by": "recipient", "limit": 5}`,
		want:      `"name":"Robin Vale"`, floor: &floor{folder: "Sent", ofAll: field("To Cc Bcc")},
	},
	{
		name: "This month's newsletters", tool: "count_messages",
		arguments: `{"query": "is:bulk after:2026-03-01", "group_by": "sender"}`,
		want:      `"partial":false`, floor: &floor{keys: thisMonth, ofAll: field("From List-Id Precedence")},
	},
	{
		name: "A week's conversations", tool: "list_conversations", arguments: `{"since": "2026-03-25"}`,
		want: "This is note", floor: &floor{keys: "SINCE 25-Mar-2026", ofAll: links, ofPage: withText},
	},
	{
		name: "Who is waiting for me?", tool: "list_conversations", arguments: `{"awaiting": "me", "limit": 5}`,
		want: `"awaiting":"me"`, floor: &floor{keys: "SINCE 18-Mar-2026", ofAll: links, ofPage: withText},
	},
	{
		name: "Whom am I waiting for?", tool: "list_conversations",
		arguments: `{"awaiting": "them", "since": "2026-03-01", "limit": 5}`,
		want:      `"conversations"`, floor: &floor{keys: thisMonth, ofAll: links},
	},
}
