package search

import (
	"context"
	"fmt"
	"slices"

	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
)

// A server that finds nothing for a name or a subject may only have been too literal: it knows no Helene, but a
// Hélène. So the newest candidates' headers get a second look here.

const secondLookMessages = 5000

// unfoundNames returns the names that have found nothing.
func unfoundNames(selection Selection, matches Set) (names []query.Name) {
	if len(matches) == 0 { // no folder has answered
		return nil
	}
	for _, sought := range selection.Plan.Names {
		if matches.Count() == 0 || !selection.findsAny(sought.Found) {
			names = append(names, sought.Name)
		}
	}
	return names
}

func secondLookAt(name query.Name) query.Deferred {
	return query.Deferred{Label: "second look at " + name.String()}
}

// withSecondLooks lets each of the names hold also for what a second look finds.
func withSecondLooks(e query.Expr, names []query.Name) query.Expr {
	return query.Map(e, func(leaf query.Expr, _ bool) query.Expr {
		i := slices.IndexFunc(names, func(name query.Name) bool { return name.String() == leaf.String() })
		if i < 0 {
			return leaf
		}
		return query.Or{leaf, secondLookAt(names[i])}
	})
}

// lookAgain compares the names with the headers of the newest candidates.
func lookAgain(ctx context.Context, run *Run, selection Selection, names []query.Name) (Selection, []Gap) {
	candidates := selection.Candidates()
	if names == nil || candidates.Count() == 0 {
		return selection, nil
	}
	newest, gaps := atLeastTheNewest(ctx, run, candidates, secondLookMessages)
	var all query.And
	for _, name := range names {
		all = append(all, name)
	}
	how := scanning{name: "second look at " + all.String(), items: itemsFor(query.NeedsOf(all)), whenCut: Incomplete}
	holding, scanGaps := scan(ctx, run, newest, how, func(folder string, row imapread.Row) (holds []bool) {
		for _, name := range names {
			holds = append(holds, name.TestLoosely(selection.fetched(folder, row)) == query.Yes)
		}
		return holds
	})
	for i, name := range names {
		selection = selection.settle(secondLookAt(name), newest.Where(func(folder string, uid uint32) bool {
			return holding.Has(folder, uid) && holding[folder][uid][i]
		}))
	}

	extent := fmt.Sprintf("all %d messages that fit the other terms.", candidates.Count())
	if newest.Count() < candidates.Count() {
		extent = fmt.Sprintf("the newest 5,000 of %d messages that fit the other terms. For older mail, set before.",
			candidates.Count())
	}
	remark := run.Remark("Names and subjects were also compared without regard to accents, in " + extent)
	return selection, slices.Concat(gaps, scanGaps, []Gap{remark})
}

// atLeastTheNewest returns the newest messages of a set, and some more. A sample of dates tells about where they
// begin, which spares reading every date.
func atLeastTheNewest(ctx context.Context, run *Run, set Set, count int) (Set, []Gap) {
	total := set.Count()
	if total <= count {
		return set, nil
	}
	sort := Sort{By: ByReceived}
	spread := sample(set, 0, run.Account.Settings.MaxScanMessages)
	gaps := readKeys(ctx, run, spread, sort)
	set = set.Less(gaps)
	dates := knownKeys(run, spread, sort)
	for place := len(dates) * count / total * 11 / 10; place < len(dates); place = 2*place + 1 {
		newest, searchGaps := narrow(ctx, run, set, measures[ByReceived].beyond(dates[place], false))
		gaps = append(gaps, searchGaps...)
		if newest.Count() >= count {
			return newest, gaps
		}
	}
	return set.Less(gaps), gaps
}
