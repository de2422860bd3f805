package search

import (
	"cmp"
	"context"
	"strings"
	"time"
	"unique"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/message"
	"mcp-mail/internal/query"
	"mcp-mail/internal/uids"
)

// What a count can be grouped by.
const (
	ByFolder    = "folder"
	BySender    = "sender"
	ByRecipient = "recipient"
	ByDomain    = "domain"
	ByMonth     = "month"
)

const (
	unknownGroup = "(unknown)"
	maxKeyBytes  = 320 // no address is longer (RFC 5321 §4.5.3.1)
)

// Group counts the messages that share a key.
type Group struct {
	Count, Unread int

	// Of a group of people only:
	Name    string // as its latest message with a name gives it
	LastAt  time.Time
	Latest  account.Ref
	Account string // of Latest
}

// Groups are by their keys.
type Groups map[string]Group

// Add counts more messages under a key.
func (groups Groups) Add(key string, more Group) {
	older, newer := groups[key], more
	if older.LastAt.After(newer.LastAt) {
		older, newer = newer, older
	}
	newer.Count += older.Count
	newer.Unread += older.Unread
	newer.Name = cmp.Or(newer.Name, older.Name)
	groups[key] = newer
}

// counted is what is kept of a message for a count.
type counted struct {
	keys     unique.Handle[string] // a line for each group: its key, a tab and a name. Many messages share them
	received sortKey
	isUnread bool
}

// Count divides matches into groups.
func Count(ctx context.Context, run *Run, matches Set, by string) (Groups, []Gap) {
	if by == ByFolder {
		return countByFolder(ctx, run, matches)
	}
	isOfPeople := by == BySender || by == ByRecipient
	items := imapread.Items{Flags: true, Received: by != ByDomain, Fields: groupFields[by]}
	rows, gaps := scan(ctx, run, matches, scanning{name: "count by " + by, items: items, whenCut: Incomplete},
		func(_ string, row imapread.Row) counted {
			keys := groupKeys(row, by, run.Account.Settings.Timezone)
			return counted{unique.Make(keys), dateKey(row.Received), !row.Has(message.Seen)}
		})

	groups := Groups{}
	for _, in := range matches.Less(gaps) {
		for _, uid := range in.UIDs {
			row, wasRead := rows[in.Folder.Name][uid]
			if !wasRead {
				continue
			}
			one := Group{Count: 1}
			if row.isUnread {
				one.Unread = 1
			}
			if isOfPeople {
				one.Account, one.LastAt = run.Account.Name, time.Unix(int64(row.received), 0)
				one.Latest = account.Ref{Folder: in.Folder.Name, UID: uid, UIDValidity: in.UIDValidity}
			}
			for line := range strings.SplitSeq(row.keys.Value(), "\n") {
				var key string
				key, one.Name, _ = strings.Cut(line, "\t")
				groups.Add(cmp.Or(key, unknownGroup), one)
			}
		}
	}
	return groups, gaps
}

func countByFolder(ctx context.Context, run *Run, matches Set) (Groups, []Gap) {
	isUnread := query.Not{Expr: query.FlagKey{Flag: message.Seen}}
	unread, gaps := setOf(run, searchEach(ctx, run, matches.nonEmpty(), isUnread))
	gaps = keepingUnfinished(gaps)
	groups := Groups{}
	for _, in := range matches.Less(gaps).nonEmpty() {
		groups[in.Folder.Name] = Group{Count: len(in.UIDs), Unread: len(uids.Both(unread.In(in.Folder.Name).UIDs, in.UIDs))}
	}
	return groups, gaps
}

var groupFields = map[string][]string{
	BySender: query.SenderFields, ByDomain: query.SenderFields, ByRecipient: query.RecipientFields,
}

// groupKeys returns the lines of counted.keys. A key is "" where it is unknown.
func groupKeys(row imapread.Row, by string, zone *time.Location) string {
	switch {
	case by == BySender:
		return personLine(row.Header.Author())
	case by == ByRecipient:
		var lines []string
		isListed := map[string]bool{}
		for _, person := range row.Header.Recipients() {
			if !isListed[person.Address] {
				lines, isListed[person.Address] = append(lines, personLine(person)), true
			}
		}
		return strings.Join(lines, "\n")
	case by == ByDomain && strings.Contains(row.Header.Sender(), "@"):
		sender := row.Header.Sender()
		return shortKey(sender[strings.LastIndexByte(sender, '@')+1:])
	case by == ByMonth && !row.Received.IsZero():
		return row.Received.In(zone).Format("2006-01")
	}
	return ""
}

func personLine(person message.Person) string {
	return shortKey(person.Address) + "\t" + shortKey(person.Name)
}

func shortKey(key string) string { return strings.ToValidUTF8(key[:min(len(key), maxKeyBytes)], "") }
