package search

import (
	"cmp"
	"slices"
	"time"

	"mcp-mail/internal/imapread"
	"mcp-mail/internal/message"
	"mcp-mail/internal/query"
)

// What a search can be sorted by.
const (
	ByUID      = "uid"
	ByReceived = "received_at"
	BySent     = "sent_at"
	BySize     = "size"
)

// Sort is an order, of which only the first few hits are wanted.
type Sort struct {
	By        string
	Ascending bool
	Count     int
}

func (s Sort) order() order { return order{s.By, s.Ascending} }

// Hit is a message in a ranking.
type Hit struct {
	Account string
	Folder  string
	UID     uint32
	key     sortKey
}

// sortKey is a size in bytes or a date in Unix seconds. There is one for each match, so it is kept small.
type sortKey int64

const unknownKey sortKey = 0

func dateKey(t time.Time) sortKey {
	if t.IsZero() {
		return unknownKey
	}
	return sortKey(cmp.Or(t.Unix(), 1)) // 1970 itself is a date too
}

// date is zero for a message that has none.
func (k sortKey) date() time.Time {
	if k == unknownKey {
		return time.Time{}
	}
	return time.Unix(int64(k), 0)
}

// measure is the way to get the keys of a sort.
type measure struct {
	items imapread.Items
	of    func(imapread.Row) sortKey
	// beyond returns a search for at least the mail that comes no later than a key. It is nil if IMAP has none.
	beyond func(bound sortKey, ascending bool) query.Expr
}

var measures = map[string]measure{
	ByReceived: {
		items:  imapread.Items{Received: true},
		of:     func(row imapread.Row) sortKey { return dateKey(row.Received) },
		beyond: beyond(func(key sortKey) query.Expr { return query.Since{Moment: time.Unix(int64(key), 0)} }),
	},
	BySize: {
		items:  imapread.Items{Size: true},
		of:     func(row imapread.Row) sortKey { return sortKey(row.Size) },
		beyond: beyond(func(key sortKey) query.Expr { return query.Larger(key - 1) }),
	},
	BySent: { // SENTSINCE goes by the day as it is written, and servers differ on a date that they cannot read
		items: imapread.Items{Fields: []string{"Date"}},
		of:    func(row imapread.Row) sortKey { return dateKey(message.ParseDate(row.Header.Get("Date"))) },
	},
}

// beyond makes a measure's search of the term that holds from a key upward.
func beyond(atLeast func(sortKey) query.Expr) func(sortKey, bool) query.Expr {
	return func(bound sortKey, ascending bool) query.Expr {
		term := atLeast(bound)
		if ascending {
			term = query.Not{Expr: atLeast(bound + 1)}
		}
		return query.Compile(term, query.Abilities{}).Ask[0]
	}
}

// First sorts hits that are in the uid order, which equal keys keep, and returns the wanted ones.
func (s Sort) First(hits []Hit) []Hit {
	slices.SortStableFunc(hits, func(a, b Hit) int { return s.compare(a.key, b.key) })
	return hits[:min(len(hits), s.Count)]
}

// compare puts unknown keys last in both directions.
func (s Sort) compare(a, b sortKey) int {
	switch {
	case a == unknownKey && b != unknownKey:
		return 1
	case b == unknownKey && a != unknownKey:
		return -1
	case s.Ascending:
		return cmp.Compare(a, b)
	}
	return cmp.Compare(b, a)
}
