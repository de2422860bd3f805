package search

import (
	"context"
	"slices"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
)

// So few messages are quicker to read than to narrow down with another round trip.
const (
	fewMessages   = 2000
	fewStructures = query.MaxCheckedOnGmail
)

var errUndecided = failure.New(failure.ServerError,
	"the server's description of this message does not show whether it matches. get_message reads it.")

// Refine returns the candidates that pass the plan's check, and those that only a download can settle.
func Refine(ctx context.Context, run *Run, selection Selection, candidates Set) (Set, []Gap) {
	if query.IsEverything(selection.Plan.Check) {
		return candidates, nil
	}
	candidates = candidates.Without(selection.bySearches(candidates, query.No))
	unsure := selection.bySearches(candidates, query.Unknown)
	unsure, gaps := stillUnsure(ctx, run, selection.Plan, unsure)
	rejected, judgeGaps := judge(ctx, run, selection, unsure)
	gaps = append(gaps, judgeGaps...)
	return candidates.Less(gaps).Without(rejected), gaps
}

// stillUnsure has the server settle what it can of many candidates.
func stillUnsure(ctx context.Context, run *Run, plan query.Plan, unsure Set) (Set, []Gap) {
	few := fewMessages
	if query.NeedsOf(plan.Check).Parts {
		few = fewStructures
	}
	if unsure.Count() <= few || query.IsEverything(plan.Unsure) {
		return unsure, nil
	}
	narrowed, gaps := narrow(ctx, run, unsure, plan.Unsure)
	if slices.ContainsFunc(gaps, refusesKeys) {
		return unsure, nil
	}
	return narrowed, gaps
}

// judgement is what is kept of a message that has been judged.
type judgement struct {
	passes   query.Truth
	received sortKey
}

// judge returns the messages that fail the check, or could not be judged.
func judge(ctx context.Context, run *Run, selection Selection, unsure Set) (rejected Set, gaps []Gap) {
	needs := query.NeedsOf(selection.Plan.Check)
	how := scanning{name: selection.tableName("judged"), items: itemsFor(needs), whenCut: Incomplete}
	// A sort by date is likely to follow, and a few dates cost less here than in a round trip of their own.
	how.items.Received = needs.Received || unsure.Count() <= fewMessages
	judged, gaps := scan(ctx, run, unsure, how, func(folder string, row imapread.Row) judgement {
		return judgement{query.Eval(selection.Plan.Check, selection.fetched(folder, row)), dateKey(row.Received)}
	})
	rejected = unsure.Where(func(folder string, uid uint32) bool {
		j, wasRead := judged[folder][uid]
		switch {
		case !wasRead || j.passes == query.No:
			return true
		case j.passes == query.Unknown && !needs.IsCostly():
			gaps = append(gaps, run.Gap(Incomplete, folder, uid, errUndecided))
			return true
		case j.received != unknownKey:
			run.keys(ByReceived).Put(folder, uid, j.received)
		}
		return false
	})
	return rejected, gaps
}

func itemsFor(needs query.Needs) imapread.Items {
	return imapread.Items{
		Flags:           needs.Flags,
		GmailMarker:     needs.GmailMarker,
		DependsOnMarker: needs.GmailMarker,
		Received:        needs.Received,
		Size:            needs.Size,
		Structure:       needs.Parts,
		Fields:          needs.Fields,
	}
}
