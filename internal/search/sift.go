package search

import (
	"context"
	"math"
	"slices"

	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
)

// Some terms can be judged only by downloading mail. Their candidates are sifted in the order of the sort, so that
// the work can stop when the page is full.

// siftChunk is how many candidates have their headers and structure fetched at once.
const siftChunk = 500

// Ranking is the first matches of a sort.
type Ranking struct {
	Hits    []Hit
	Matches Set  // all that are known
	IsAll   bool // else the work stopped early, and there may be more
}

// Rank orders what Find has found.
func Rank(ctx context.Context, run *Run, found Found, sort Sort) (Ranking, []Gap) {
	if found.unsifted == nil {
		hits, gaps := Order(ctx, run, found.Matches, sort)
		return Ranking{Hits: hits, Matches: found.Matches.Less(gaps), IsAll: true}, gaps
	}
	selection, candidates := *found.unsifted, found.Matches

	// The first few often fill the page. Only if they do not are all the others refined and ordered.
	first, gaps := Order(ctx, run, candidates, Sort{sort.By, sort.Ascending, max(siftChunk, sort.Count)})
	hits, sifted, siftGaps := sift(ctx, run, selection, first, sort.Count)
	gaps = append(gaps, siftGaps...)
	rest := candidates.Less(gaps).Without(candidates.Only(first[:sifted]))
	isAll := rest.Count() == 0
	if len(hits) < sort.Count && sifted == len(first) && !isAll {
		rest, refineGaps := Refine(ctx, run, selection, rest)
		later, orderGaps := Order(ctx, run, rest, Sort{sort.By, sort.Ascending, math.MaxInt})
		more, sifted, siftGaps := sift(ctx, run, selection, later, sort.Count-len(hits))
		hits, isAll = append(hits, more...), sifted == len(later)
		gaps = slices.Concat(gaps, refineGaps, orderGaps, siftGaps)
	}
	matches := candidates.Only(hits).Less(gaps)
	return Ranking{Hits: hits[:min(len(hits), sort.Count)], Matches: matches, IsAll: isAll}, gaps
}

// Settle sifts all of what Find has found, for an answer that needs every match.
func Settle(ctx context.Context, run *Run, found Found) (Found, []Gap) {
	if found.unsifted == nil {
		return found, nil
	}
	ranking, gaps := Rank(ctx, run, found, Sort{By: ByUID, Count: math.MaxInt})
	return Found{Queried: found.Queried, Matches: ranking.Matches}, gaps
}

// sift judges candidates in their order until it has enough matches, or no time. It returns too how many it got past.
func sift(
	ctx context.Context, run *Run, selection Selection, candidates []Hit, enough int,
) (matches []Hit, sifted int, gaps []Gap) {
	ctx, cancel := StepContext(ctx)
	defer cancel()
	for chunk := range slices.Chunk(candidates, siftChunk) {
		if len(matches) >= enough {
			break
		}
		suspects, fetchGaps := describeSuspects(ctx, run, selection, chunk)
		gaps = append(gaps, fetchGaps...)
		for i, s := range suspects {
			if s.isOpen() && len(matches) >= enough {
				return matches, sifted, gaps
			}
			if s.isOpen() && ctx.Err() == nil {
				gaps = append(gaps, inspect(ctx, run, selection, nextBatch(suspects[i:], enough-len(matches), sifted))...)
			}
			if s.passes == query.Unknown && ctx.Err() != nil {
				return matches, sifted, append(gaps, run.Gap(Incomplete, "", 0, ctx.Err()))
			}
			if s.passes == query.Yes {
				matches = append(matches, s.Hit)
			}
			sifted++
		}
	}
	return matches, sifted, gaps
}

// suspect is a candidate while it is being sifted.
type suspect struct {
	Hit
	in      InFolder
	row     imapread.Row
	message query.Message
	passes  query.Truth
	isDone  bool // nothing more can be learnt of it
}

func (s *suspect) isOpen() bool { return s.passes == query.Unknown && !s.isDone }

// describeSuspects judges candidates by the searches, and then by their headers and structure.
func describeSuspects(ctx context.Context, run *Run, selection Selection, hits []Hit) ([]*suspect, []Gap) {
	check := selection.Plan.Check
	items := itemsFor(query.NeedsOf(check))
	items.Size, items.Structure = true, true
	unsure := selection.bySearches(selection.Candidates().Only(hits), query.Unknown)
	rows, gaps := Fetch(ctx, run, unsure, items, WholeRow)

	suspects := make([]*suspect, len(hits))
	for i, hit := range hits {
		s := &suspect{Hit: hit, in: unsure.In(hit.Folder), message: selection.unfetched(hit.Folder, hit.UID)}
		row, came := rows[hit.Folder][hit.UID]
		if came {
			s.row, s.message = row, selection.fetched(hit.Folder, row)
		}
		s.passes, s.isDone = query.Eval(check, s.message), !came
		suspects[i] = s
	}
	return suspects, gaps
}

// nextBatch returns the first open suspects. The longer a search has gone on, the more it takes at once.
func nextBatch(suspects []*suspect, missing, sifted int) (batch []*suspect) {
	const maxMessages, maxBytes = 100, 16 << 20
	most := min(maxMessages, max(missing, sifted))
	bytes := 0
	for _, s := range suspects {
		if !s.isOpen() {
			continue
		}
		bytes += s.row.Size
		if len(batch) > 0 && (len(batch) == most || bytes > maxBytes) {
			break
		}
		batch = append(batch, s)
	}
	return batch
}
