package search

import (
	"context"
	"errors"
	"slices"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
	"mcp-mail/internal/uids"
)

// This file has what every stage uses to talk to the server. It turns what goes wrong there into gaps.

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
	items      imapread.Items
	fromLowest bool    // if the budget is short, read the lowest UIDs and not the highest
	whenCut    GapKind // of the gap for a folder that the budget cut short
}

// scan is Fetch within the run's budget. If that is short, each folder gets its share.
func scan[T any](
	ctx context.Context, run *Run, wanted Set, how scanning, convert Conversion[T],
) (Table[T], []Gap) {
	ctx, cancel := StepContext(ctx)
	defer cancel()
	share := fairShare(wanted, run.scanLeft)
	var cuts []Gap
	affordable := wanted.Map(func(in InFolder) []uint32 {
		if len(in.UIDs) > share {
			cuts = append(cuts, run.Gap(how.whenCut, in.Folder.Name, 0, errScanLimit))
		}
		if how.fromLowest {
			return uids.Lowest(in.UIDs, share)
		}
		return uids.Highest(in.UIDs, share)
	})
	run.scanLeft -= affordable.Count()
	table, gaps := Fetch(ctx, run, affordable, how.items, convert)
	return table, append(gaps, cuts...)
}

// fairShare returns the most that any one folder may read, so that all together keep to the budget.
func fairShare(wanted Set, budget int) (share int) {
	sizes := make([]int, len(wanted))
	for i, in := range wanted {
		sizes[i] = len(in.UIDs)
	}
	slices.Sort(sizes)
	for i, size := range sizes {
		share = min(size, budget/(len(sizes)-i))
		if share < size {
			break
		}
		budget -= size
	}
	return share
}

// searchEach runs the same search in each folder of a set.
func searchEach(ctx context.Context, run *Run, folders Set, keys query.Expr) []imapread.Matches {
	ctx, cancel := StepContext(ctx)
	defer cancel()
	queries := make([]imapread.Query, len(folders))
	for i, in := range folders {
		queries[i] = run.query(in, keys)
	}
	return run.Account.Reader.Search(ctx, queries)
}

// setOf returns what a search found in each folder, without the folders that failed.
func setOf(run *Run, folders Set, answers []imapread.Matches) (found Set, gaps []Gap) {
	for i, answer := range answers {
		folder := folders[i].Folder
		if answer.Err != nil {
			gaps = append(gaps, run.Gap(FolderFailed, folder.Name, 0, answer.Err))
			continue
		}
		if answer.Incomplete != nil {
			gaps = append(gaps, run.Gap(Incomplete, folder.Name, 0, answer.Incomplete))
		}
		found = append(found, InFolder{folder, answer.UIDValidity, answer.UIDs})
	}
	return found, gaps
}

// among returns the messages of a set that a search finds too.
func among(ctx context.Context, run *Run, set Set, keys query.Expr) (Set, []Gap) {
	folders := set.nonEmpty()
	found, gaps := setOf(run, folders, searchEach(ctx, run, folders, keys))
	both := set.Less(gaps).Map(func(in InFolder) []uint32 { return uids.Both(found.In(in.Folder.Name).UIDs, in.UIDs) })
	return both, gaps
}
