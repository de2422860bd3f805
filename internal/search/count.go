package search

import (
	"cmp"
	"context"
	"strings"
	"time"
	"unique"

	"mcp-mail/internal/imapread"
	"mcp-mail/internal/message"
	"mcp-mail/internal/query"
	"mcp-mail/internal/uids"
)

// What a count can be grouped by.
const (
	ByFolder = "folder"
	BySender = "sender"
	ByDomain = "domain"
	ByMonth  = "month"
)

const (
	unknownGroup = "(unknown)"
	maxKeyBytes  = 320 // no address is longer (RFC 5321 §4.5.3.1)
)

// Group counts the messages that share a key.
type Group struct{ Count, Unread int }

// Groups are by their keys.
type Groups map[string]Group

// Add counts more messages under a key.
func (groups Groups) Add(key string, more Group) {
	group := groups[key]
	group.Count += more.Count
	group.Unread += more.Unread
	groups[key] = group
}

// Count divides matches into groups.
func Count(ctx context.Context, run *Run, matches Set, by string) (Groups, []Gap) {
	if by == ByFolder {
		return countByFolder(ctx, run, matches)
	}
	items := imapread.Items{Flags: true, Fields: []string{"From"}}
	if by == ByMonth {
		items = imapread.Items{Flags: true, Received: true}
	}
	zone := run.Account.Settings.Timezone
	type counted struct {
		key      unique.Handle[string] // many messages share one
		isUnread bool
	}
	rows, gaps := scan(ctx, run, matches, scanning{name: "count by " + by, items: items, whenCut: Incomplete},
		func(_ string, row imapread.Row) counted {
			return counted{unique.Make(groupKey(row, by, zone)), !row.Has(message.Seen)}
		})

	groups := Groups{}
	for row := range rows.of(matches.Less(gaps)) {
		one := Group{Count: 1}
		if row.isUnread {
			one.Unread = 1
		}
		groups.Add(cmp.Or(row.key.Value(), unknownGroup), one)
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

// groupKey returns "" where it is unknown.
func groupKey(row imapread.Row, by string, zone *time.Location) string {
	if by == ByMonth {
		if row.Received.IsZero() {
			return ""
		}
		return row.Received.In(zone).Format("2006-01")
	}
	key := row.Header.Sender()
	if by == ByDomain {
		at := strings.LastIndexByte(key, '@')
		if at < 0 {
			return ""
		}
		key = key[at+1:]
	}
	return strings.ToValidUTF8(key[:min(len(key), maxKeyBytes)], "")
}
