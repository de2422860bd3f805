package search

import (
	"cmp"
	"context"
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
)

// spreadSample is how many dates are read across the matches, for mailboxes whose UIDs say nothing of dates.
const spreadSample = 600

// Sort is an order, of which only the first few hits are wanted.
type Sort struct {
	By        string
	Ascending bool
	Count     int
}

// Hit is a message in a ranking.
type Hit struct {
	Account string
	Folder  string
	UID     uint32
	date    instant // also unknown if the sort is not by a date
}

// instant is a date in Unix seconds. It takes a third of the memory of a time.Time, and there is one for each match.
type instant int64

const unknownDate instant = 0

func instantOf(t time.Time) instant {
	if t.IsZero() {
		return unknownDate
	}
	return instant(cmp.Or(t.Unix(), 1)) // 1970 itself is a date too
}

func (i instant) time() time.Time { return time.Unix(int64(i), 0) }

// First sorts hits that are in the uid order, which equal dates keep, and returns the wanted ones.
func (s Sort) First(hits []Hit) []Hit {
	slices.SortStableFunc(hits, func(a, b Hit) int { return s.compare(a.date, b.date) })
	return hits[:min(len(hits), s.Count)]
}

// compare puts unknown dates last in both directions.
func (s Sort) compare(a, b instant) int {
	switch {
	case a == unknownDate && b != unknownDate:
		return 1
	case b == unknownDate && a != unknownDate:
		return -1
	case s.Ascending:
		return cmp.Compare(a, b)
	}
	return cmp.Compare(b, a)
}

// Order returns the first matches of a sort.
func Order(ctx context.Context, run *Run, matches Set, sort Sort) ([]Hit, []Gap) {
	var dates Table[instant]
	var gaps []Gap
	switch sort.By {
	case ByReceived:
		gaps = readDecidingDates(ctx, run, matches, sort)
		dates = run.received
	case BySent: // no search goes by the Date header's instant, so each is read
		how := scanning{items: imapread.Items{Fields: []string{"Date"}}, fromLowest: sort.Ascending, whenCut: SortCut}
		dates, gaps = scan(ctx, run, matches, how, func(_ string, row imapread.Row) instant {
			return instantOf(message.ParseDate(row.Header.Get("Date")))
		})
	}

	var hits []Hit
	withoutDate := 0
	for _, in := range matches.Less(gaps) {
		folder := in.Folder.Name
		inOrder := slices.Backward(in.UIDs)
		if sort.Ascending {
			inOrder = slices.All(in.UIDs)
		}
		for _, uid := range inOrder {
			date, wasRead := dates[folder][uid]
			if date == unknownDate {
				withoutDate++
			}
			if date == unknownDate && wasRead {
				gaps = append(gaps, run.Gap(Undated, folder, uid, nil))
			}
			if date != unknownDate || withoutDate <= sort.Count {
				hits = append(hits, Hit{run.Account.Name, folder, uid, date})
			}
		}
	}
	return sort.First(hits), gaps
}

// readDecidingDates reads the date of arrival of every match that could be among the first k. Any k dates give a
// bound for the kth, and the server finds what lies beyond that bound.
func readDecidingDates(ctx context.Context, run *Run, matches Set, sort Sort) []Gap {
	if matches.Count() <= max(min(fewMessages, run.scanLeft), 4*sort.Count) {
		return readReceived(ctx, run, matches, sort)
	}
	gaps := readReceived(ctx, run, sample(matches, sort.Count, run.scanLeft), sort)
	gaps = slices.DeleteFunc(gaps, func(gap Gap) bool { return gap.Kind == SortCut }) // any sample will do
	contenders := matches.Less(gaps)

	if bound, known := kthDate(run, contenders, sort); known {
		var beyond query.Expr = query.Since{Moment: bound.time()}
		if sort.Ascending {
			beyond = query.Not{Expr: query.Since{Moment: bound.time().Add(time.Second)}}
		}
		var searchGaps []Gap
		contenders, searchGaps = among(ctx, run, contenders, query.Compile(beyond, query.Abilities{}).Ask[0])
		gaps = append(gaps, searchGaps...)
	}
	return append(gaps, readReceived(ctx, run, contenders, sort)...)
}

func kthDate(run *Run, matches Set, sort Sort) (date instant, known bool) {
	var dates []instant
	for _, in := range matches {
		for _, uid := range in.UIDs {
			if date := run.received[in.Folder.Name][uid]; date != unknownDate {
				dates = append(dates, date)
			}
		}
	}
	if len(dates) < sort.Count {
		return date, false
	}
	slices.SortFunc(dates, sort.compare)
	return dates[sort.Count-1], true
}

// sample takes both ends of each folder, since a move or an import can reverse the UIDs, and a spread between them.
func sample(matches Set, k, budget int) Set {
	total := matches.Count()
	spread := max(1, min(spreadSample, budget/10))
	stride := max(1, total/spread)
	return matches.Map(func(in InFolder) (chosen []uint32) {
		size := len(in.UIDs)
		atEachEnd := min(k, 2*k*size/total+3)
		for i, uid := range in.UIDs {
			if i < atEachEnd || i >= size-atEachEnd || i%stride == 0 {
				chosen = append(chosen, uid)
			}
		}
		return chosen
	})
}

// readReceived adds to the dates that the run knows.
func readReceived(ctx context.Context, run *Run, wanted Set, sort Sort) []Gap {
	unknown := wanted.Where(func(folder string, uid uint32) bool { return !run.received.Has(folder, uid) })
	how := scanning{items: imapread.Items{Received: true}, fromLowest: sort.Ascending, whenCut: SortCut}
	dates, gaps := scan(ctx, run, unknown, how, func(_ string, row imapread.Row) instant {
		return instantOf(row.Received)
	})
	for folder, byUID := range dates {
		for uid, date := range byUID {
			run.received.Put(folder, uid, date)
		}
	}
	return gaps
}
