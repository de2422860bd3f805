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
	matches = matches.Less(gaps)
	keys := run.keys(sort.By)
	for _, in := range matches {
		for _, uid := range in.UIDs {
			if key, wasRead := keys[in.Folder.Name][uid]; wasRead && key == unknownKey {
				gaps = append(gaps, run.Gap(Undated, in.Folder.Name, uid, nil))
			}
		}
	}
	return firstHits(run, matches, sort), gaps
}

// keys returns the keys of a sort that have been read.
func (r *Run) keys(by string) Table[sortKey] { return recall[sortKey](r, by) }

// firstHits orders a set by the keys that have been read.
func firstHits(run *Run, set Set, sort Sort) (hits []Hit) {
	last := unknownKey
	if known := knownKeys(run, set, sort); len(known) >= sort.Count {
		last = known[sort.Count-1]
	}
	keys := run.keys(sort.By)
	withoutKey := 0
	for _, in := range set {
		inOrder := slices.Backward(in.UIDs)
		if sort.Ascending {
			inOrder = slices.All(in.UIDs)
		}
		for _, uid := range inOrder {
			key := keys[in.Folder.Name][uid]
			if key == unknownKey {
				withoutKey++
			}
			if sort.compare(key, last) <= 0 && (key != unknownKey || withoutKey <= sort.Count) {
				hits = append(hits, Hit{run.Account.Name, in.Folder.Name, uid, key})
			}
		}
	}
	return sort.First(hits)
}

// readDecidingKeys reads the key of every match that could be among the first k. Any k keys give a bound for the
// kth, and the server finds what lies beyond that bound.
func readDecidingKeys(ctx context.Context, run *Run, matches Set, sort Sort) (gaps []Gap) {
	beyond := measures[sort.By].beyond
	bound, isBounded := earlierBound(run, matches, sort)
	unread := run.keys(sort.By).lacking(matches).Count()
	isWorthABound := beyond != nil && unread > min(fewMessages, run.scanLeft) && unread/4 > sort.Count
	if !isBounded && isWorthABound {
		gaps = readKeys(ctx, run, sample(matches, sort.Count, run.scanLeft), sort)
		gaps = slices.DeleteFunc(gaps, func(gap Gap) bool { return gap.Kind == SortCut }) // any sample will do
		matches = matches.Less(gaps)
		if keys := knownKeys(run, matches, sort); len(keys) >= sort.Count {
			bound, isBounded = keys[sort.Count-1], true
			run.memory.bounds[sort.order()] = bound
		}
	}
	if isBounded {
		var searchGaps []Gap
		matches, searchGaps = narrow(ctx, run, matches, beyond(bound, sort.Ascending))
		gaps = append(gaps, searchGaps...)
	}
	readWithRows(ctx, run, matches, sort)
	return append(gaps, readKeys(ctx, run, matches, sort)...)
}

// earlierBound returns the bound that the server has been asked about, if enough matches are known to lie beyond it.
func earlierBound(run *Run, matches Set, sort Sort) (sortKey, bool) {
	bound, wasAsked := run.memory.bounds[sort.order()]
	keys := knownKeys(run, matches, sort)
	return bound, wasAsked && len(keys) >= sort.Count && sort.compare(keys[sort.Count-1], bound) <= 0
}

// knownKeys returns the keys that have been read of a set, in the order of the sort.
func knownKeys(run *Run, set Set, sort Sort) (keys []sortKey) {
	for key := range run.keys(sort.By).of(set) {
		if key != unknownKey {
			keys = append(keys, key)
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

// readKeys adds to the keys that the run knows.
func readKeys(ctx context.Context, run *Run, wanted Set, sort Sort) []Gap {
	m := measures[sort.By]
	how := scanning{name: sort.By, items: m.items, fromLowest: sort.Ascending, whenCut: SortCut}
	_, gaps := scan(ctx, run, wanted, how, func(_ string, row imapread.Row) sortKey { return m.of(row) })
	return gaps
}
