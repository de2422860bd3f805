package search

import (
	"context"
	"slices"

	"mcp-mail/internal/imapread"
)

// spreadSample is how many keys are read across the matches, for mailboxes whose UIDs say nothing of them.
const spreadSample = 600

// Order returns the first matches of a sort.
func Order(ctx context.Context, run *Run, matches Set, sort Sort) ([]Hit, []Gap) {
	var gaps []Gap
	if sort.By != ByUID {
		gaps = readDecidingKeys(ctx, run, matches, sort)
	}
	var hits []Hit
	withoutKey := 0
	for _, in := range matches.Less(gaps) {
		folder := in.Folder.Name
		inOrder := slices.Backward(in.UIDs)
		if sort.Ascending {
			inOrder = slices.All(in.UIDs)
		}
		for _, uid := range inOrder {
			key, wasRead := run.keys[sort.By][folder][uid]
			if key == unknownKey {
				withoutKey++
			}
			if key == unknownKey && wasRead {
				gaps = append(gaps, run.Gap(Undated, folder, uid, nil))
			}
			if key != unknownKey || withoutKey <= sort.Count {
				hits = append(hits, Hit{run.Account.Name, folder, uid, key})
			}
		}
	}
	return sort.First(hits), gaps
}

// readDecidingKeys reads the key of every match that could be among the first k. Any k keys give a bound for the
// kth, and the server finds what lies beyond that bound.
func readDecidingKeys(ctx context.Context, run *Run, matches Set, sort Sort) []Gap {
	beyond := measures[sort.By].beyond
	unread := withoutKeys(run, matches, sort).Count()
	if beyond == nil || unread <= min(fewMessages, run.scanLeft) || unread/4 <= sort.Count {
		return readKeys(ctx, run, matches, sort)
	}
	gaps := readKeys(ctx, run, sample(matches, sort.Count, run.scanLeft), sort)
	gaps = slices.DeleteFunc(gaps, func(gap Gap) bool { return gap.Kind == SortCut }) // any sample will do
	contenders := matches.Less(gaps)

	if keys := knownKeys(run, contenders, sort); len(keys) >= sort.Count {
		var searchGaps []Gap
		contenders, searchGaps = among(ctx, run, contenders, beyond(keys[sort.Count-1], sort.Ascending))
		gaps = append(gaps, searchGaps...)
	}
	return append(gaps, readKeys(ctx, run, contenders, sort)...)
}

// knownKeys returns the keys that have been read of a set, in the order of the sort.
func knownKeys(run *Run, set Set, sort Sort) (keys []sortKey) {
	for _, in := range set {
		known := run.keys[sort.By][in.Folder.Name]
		for _, uid := range in.UIDs {
			if known[uid] != unknownKey {
				keys = append(keys, known[uid])
			}
		}
	}
	slices.SortFunc(keys, sort.compare)
	return keys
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

func withoutKeys(run *Run, set Set, sort Sort) Set {
	return set.Where(func(folder string, uid uint32) bool { return !run.keys[sort.By].Has(folder, uid) })
}

// readKeys adds to the keys that the run knows.
func readKeys(ctx context.Context, run *Run, wanted Set, sort Sort) []Gap {
	m := measures[sort.By]
	how := scanning{items: m.items, fromLowest: sort.Ascending, whenCut: SortCut}
	keys, gaps := scan(ctx, run, withoutKeys(run, wanted, sort), how,
		func(_ string, row imapread.Row) sortKey { return m.of(row) })
	run.keys[sort.By].add(keys)
	return gaps
}
