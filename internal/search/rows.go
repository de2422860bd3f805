package search

import (
	"context"

	"mcp-mail/internal/imapread"
	"mcp-mail/internal/uids"
)

// Where few messages contend for a page, their rows come with their dates. That spares the page a round trip, and
// the server opening their folders again.

// PageRowsTable is the name under which PageRows reads across calls.
const PageRowsTable = "page rows"

// fewRows cost less to read than a round trip of their own.
const fewRows = 100

// readWithRows reads the keys that some contenders lack, if those are few, as part of the page's rows.
func readWithRows(ctx context.Context, run *Run, contenders Set, sort Sort) {
	if run.memory.tables[PageRowsTable] != nil { // a call has run out of time over rows, so none is read on spec
		return
	}
	unread := run.keys(sort.By).lacking(contenders)
	if count := unread.Count(); count == 0 || count > min(fewRows, run.scanLeft) || sort.Count > fewRows {
		return
	}
	leading := run.pageRows.lacking(contenders.Only(firstHits(run, contenders, sort)))
	wanted := unread.Map(func(in InFolder) []uint32 { return uids.Union(in.UIDs, leading.In(in.Folder.Name).UIDs) })
	ctx, cancel := run.Step(ctx)
	defer cancel()
	reads, keep := run.guessRows(wanted, sort)
	run.Account.Reader.Do(ctx, reads...)
	keep()
}

// guessRows returns reads of the page's rows for some messages. keep must follow them. A failure proves nothing:
// what is still needed is read in the usual way.
func (r *Run) guessRows(set Set, sort Sort) (reads []imapread.Read, keep func()) {
	var fetches []*imapread.Fetch[imapread.Row]
	if r.PageItems == nil {
		set = nil
	}
	for _, in := range set {
		request := in.request(*r.PageItems)
		request.IsGuess = true
		fetch := imapread.NewFetch(request, imapread.WholeRow)
		fetches, reads = append(fetches, fetch), append(reads, fetch)
	}
	return reads, func() {
		for i, in := range set {
			if r.memory.folder(in).in.UIDValidity != in.UIDValidity {
				continue
			}
			for uid, row := range fetches[i].ByUID {
				r.pageRows.Put(in.Folder.Name, uid, row)
				r.hasMoved = r.hasMoved || !r.keys(sort.By).Has(in.Folder.Name, uid)
				r.keys(sort.By).Put(in.Folder.Name, uid, measures[sort.By].of(row))
			}
		}
	}
}

// PageRows returns the run's PageItems of each message in a set. Each message that has no row is covered by a gap.
func PageRows(ctx context.Context, run *Run, wanted Set) (Table[imapread.Row], []Gap) {
	kept := recall[imapread.Row](run, PageRowsTable)
	stale := run.pageRows.lacking(wanted.Where(kept.Has))
	flags, gaps := Fetch(ctx, run, stale, imapread.Items{Flags: true, GmailMarker: true}, WholeRow)

	kept.add(run.pageRows)
	_, readGaps := ReadAcrossCalls(run, PageRowsTable, wanted, func(unread Set) (Table[imapread.Row], []Gap) {
		return Fetch(ctx, run, unread, *run.PageItems, WholeRow)
	})
	return withFlags(kept, wanted.Without(flags.lacking(stale)), flags), append(gaps, readGaps...)
}

// withFlags returns the rows of a set. Those that an earlier call read get their present flags.
func withFlags(rows Table[imapread.Row], set Set, flags Table[imapread.Row]) Table[imapread.Row] {
	current := Table[imapread.Row]{}
	for _, in := range set.Where(rows.Has) {
		folder := in.Folder.Name
		for _, uid := range in.UIDs {
			row := rows[folder][uid]
			if now, wasRead := flags[folder][uid]; wasRead {
				row.Flags, row.HasGmailMarker = now.Flags, now.HasGmailMarker
			}
			current.Put(folder, uid, row)
		}
	}
	return current
}
