package search

import (
	"context"
	"errors"
	"slices"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/uids"
)

// This file reads the rows of messages, and turns what goes wrong there into gaps.

var errScanLimit = failure.New(failure.TooLarge,
	"only the latest messages were looked at (max_scan_messages). Narrow the search, for example by date.")

// Conversion picks what is kept of a row from a folder.
type Conversion[T any] func(folder string, row imapread.Row) T

// WholeRow is the Conversion that keeps everything.
func WholeRow(_ string, row imapread.Row) imapread.Row { return row }

// Fetch reads items of each message in a set. Each message that has no row is covered by a gap.
func Fetch[T any](
	ctx context.Context, run *Run, wanted Set, items imapread.Items, convert Conversion[T],
) (Table[T], []Gap) {
	wanted = slices.SortedStableFunc(slices.Values(wanted), byRank)
	fetches := make([]*imapread.Fetch[T], len(wanted))
	reads := make([]imapread.Read, len(wanted))
	for i, in := range wanted {
		fetches[i] = imapread.NewFetch(in.request(items), func(row imapread.Row) T { return convert(in.Folder.Name, row) })
		reads[i] = fetches[i]
	}
	run.Account.Reader.Do(ctx, reads...)

	table := Table[T]{}
	var gaps []Gap
	for i, in := range wanted {
		table[in.Folder.Name] = fetches[i].ByUID
		gaps = append(gaps, missingRows(run, in, fetches[i].Rows)...)
	}
	return table, gaps
}

func missingRows[T any](run *Run, in InFolder, rows imapread.Rows[T]) (gaps []Gap) {
	folder := in.Folder.Name
	if rows.Err != nil && len(rows.ByUID) == 0 {
		return []Gap{run.Gap(FolderFailed, folder, 0, rows.Err)}
	}
	for _, uid := range in.UIDs {
		_, err := rows.Get(uid)
		switch {
		case errors.Is(err, imapread.ErrGone):
			gaps = append(gaps, run.Gap(Vanished, folder, uid, nil))
		case err != nil && rows.Unreadable[uid] != nil:
			gaps = append(gaps, run.Gap(Incomplete, folder, uid, err))
		}
	}
	if rows.Err != nil {
		gaps = append(gaps, run.Gap(Incomplete, folder, 0, rows.Err))
	}
	return gaps
}

// scanning describes a read of many messages.
type scanning struct {
	name       string // of its table in the memory; "" if it must not be remembered
	items      imapread.Items
	fromLowest bool    // if the budget is short, read the lowest UIDs and not the highest
	whenCut    GapKind // of the gap for a folder that the budget cut short
}

// scan is Fetch of what is not in memory, within the run's budget. If that is short, each folder gets its share.
// The table may hold further messages.
func scan[T any](
	ctx context.Context, run *Run, wanted Set, how scanning, convert Conversion[T],
) (Table[T], []Gap) {
	ctx, cancel := run.Step(ctx)
	defer cancel()
	known := recall[T](run, how.name)
	unread := known.lacking(wanted)
	share := fairShare(unread, run.scanLeft)
	var cuts []Gap
	affordable := unread.Map(func(in InFolder) []uint32 {
		if len(in.UIDs) > share {
			cuts = append(cuts, run.Gap(how.whenCut, in.Folder.Name, 0, errScanLimit))
		}
		if how.fromLowest {
			return uids.Lowest(in.UIDs, share)
		}
		return uids.Highest(in.UIDs, share)
	})
	run.scanLeft = max(0, run.scanLeft-affordable.Count())
	table, gaps := Fetch(ctx, run, affordable, how.items, convert)
	run.hasMoved = run.hasMoved || how.name != "" && table.count() > 0
	known.add(table)
	return known, append(keepingUnfinished(gaps), cuts...)
}

// keepingUnfinished keeps the folders that ran out of time in the answer, with what is known of them.
func keepingUnfinished(gaps []Gap) []Gap {
	for i, gap := range gaps {
		if gap.Kind == FolderFailed && gap.IsUnfinished() {
			gaps[i].Kind = Incomplete
		}
	}
	return gaps
}

// fairShare returns the most that any one folder may read, so that all together keep to the budget. A budget that is
// less than the number of folders gives each one message.
func fairShare(wanted Set, budget int) (share int) {
	sizes := make([]int, len(wanted))
	for i, in := range wanted {
		sizes[i] = len(in.UIDs)
	}
	slices.Sort(sizes)
	least := min(1, budget)
	for i, size := range sizes {
		share = min(size, budget/(len(sizes)-i))
		if share < size {
			break
		}
		budget -= size
	}
	return max(share, least)
}

// ReadAcrossCalls returns a value for each message of a set. The values are remembered under a name, so that a later
// call reads only the others. The caller drops them once they have served.
func ReadAcrossCalls[T any](run *Run, name string, wanted Set, read func(Set) (Table[T], []Gap)) (Table[T], []Gap) {
	known := recall[T](run, name)
	table, gaps := read(known.lacking(wanted))
	known.add(table)

	// To read again what has been forgotten is no progress, or resuming would never end.
	wasEverRead := recall[bool](run, name+" ever")
	for folder, byUID := range table {
		for uid := range byUID {
			run.hasMoved = run.hasMoved || !wasEverRead.Has(folder, uid)
			wasEverRead.Put(folder, uid, true)
		}
	}
	return known, gaps
}

// ForgetIfFinished drops what ReadAcrossCalls has kept, unless some gaps show that a later call will need it.
func ForgetIfFinished(run *Run, gaps []Gap, names ...string) {
	if AnyUnfinished(gaps) {
		return
	}
	for _, name := range names {
		delete(run.memory.tables, name)
	}
}
