package search

import (
	"context"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
	"mcp-mail/internal/uids"
)

// fewMessages are quicker to read than to narrow down with another round trip.
const fewMessages = 2000

var errUndecided = failure.New(failure.ServerError,
	"the server's description of this message does not show whether it matches. get_message reads it.")

// Refine returns the candidates that pass the plan's check.
func Refine(ctx context.Context, run *Run, selection Selection) (Set, []Gap) {
	candidates, plan := selection.Candidates(), selection.Plan
	if query.IsEverything(plan.Check) {
		return candidates, nil
	}
	doubtful := candidates
	var gaps []Gap
	if candidates.Count() > fewMessages && !query.IsEverything(plan.Unsure) {
		doubtful, gaps = among(ctx, run, candidates, plan.Unsure)
	}

	rejected, judgeGaps := judge(ctx, run, selection, doubtful)
	gaps = append(gaps, judgeGaps...)
	matches := candidates.Less(gaps).Map(func(in InFolder) []uint32 {
		return uids.Without(in.UIDs, rejected.In(in.Folder.Name).UIDs)
	})
	return matches, gaps
}

// judgement is what is kept of a message that has been judged.
type judgement struct {
	passes   query.Truth
	received instant
}

// judge returns the messages that fail the check, or could not be judged.
func judge(ctx context.Context, run *Run, selection Selection, doubtful Set) (rejected Set, gaps []Gap) {
	check := selection.Plan.Check
	how := scanning{items: itemsFor(query.NeedsOf(check)), whenCut: Incomplete}
	judged, gaps := scan(ctx, run, doubtful, how, func(folder string, row imapread.Row) judgement {
		passes := query.Eval(check, query.Message{
			Metadata: row.Metadata,
			Header:   row.Header,
			Parts:    row.Structure.Root,
			FoundBy:  func(i int) bool { return uids.Contains(selection.Found[i].In(folder).UIDs, row.UID) },
		})
		return judgement{passes, instantOf(row.Received)}
	})
	rejected = doubtful.Where(func(folder string, uid uint32) bool {
		j, wasRead := judged[folder][uid]
		if wasRead && j.passes == query.Unknown {
			gaps = append(gaps, run.Gap(Incomplete, folder, uid, errUndecided))
		}
		if j.passes == query.Yes && how.items.Received {
			run.received.Put(folder, uid, j.received)
		}
		return j.passes != query.Yes
	})
	return rejected, gaps
}

func itemsFor(needs query.Needs) imapread.Items {
	return imapread.Items{
		Flags: needs.Flags, Received: needs.Received, Size: needs.Size, Structure: needs.Parts, Fields: needs.Fields,
	}
}
