package search

import (
	"context"
	"math"
	"slices"
	"time"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
)

// Some terms can be judged only by downloading mail. Their candidates are sifted in the order of the sort, so that
// the work can stop when the page is full.

const (
	siftChunk = 500 // candidates that have their headers and structure fetched at once

	firstBatchBytes  = 1 << 20
	maxBatchBytes    = 16 << 20
	maxBatchMessages = 100
)

// describedTable holds the row of a candidate until it is downloaded, which may be in a later call.
const describedTable = "described"

var errTooSlowToRead = failure.New(failure.TooLarge,
	"this message takes longer than a whole call to download and search (call_timeout_seconds).")

// Ranking is the first matches of a sort.
type Ranking struct {
	Hits    []Hit
	Matches Set  // all that are known
	IsAll   bool // else the work stopped early, and there may be more
}

// Rank orders what Find has found, less the messages that earlier pages have shown.
func Rank(ctx context.Context, run *Run, found Found, sort Sort, shown Set) (Ranking, []Gap) {
	candidates := found.Matches.Without(shown)
	if found.unsifted == nil {
		hits, gaps := Order(ctx, run, candidates, sort)
		return Ranking{Hits: hits, Matches: candidates.Less(gaps), IsAll: true}, gaps
	}
	selection := *found.unsifted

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
	ranking, gaps := Rank(ctx, run, found, Sort{By: ByUID, Count: math.MaxInt}, nil)
	return Found{Queried: found.Queried, Matches: ranking.Matches}, gaps
}

// verdict is all that can be learnt of a candidate.
type verdict struct {
	passes bool
	gaps   []Gap
}

// sift judges candidates in their order until it has enough matches, or no time. It returns too how many it got past.
func sift(
	ctx context.Context, run *Run, selection Selection, candidates []Hit, enough int,
) (matches []Hit, sifted int, gaps []Gap) {
	ctx, cancel := run.Step(ctx)
	defer cancel()
	verdicts := recall[verdict](run, selection.tableName("sifted"))
	for chunk := range slices.Chunk(candidates, siftChunk) {
		if len(matches) >= enough {
			break
		}
		suspects, fetchGaps := describeSuspects(ctx, run, selection, chunk, verdicts)
		gaps = append(gaps, keepingUnfinished(fetchGaps)...)
		for i, s := range suspects {
			if s.isOpen() && len(matches) >= enough {
				return matches, sifted, gaps
			}
			if s.isOpen() && ctx.Err() == nil {
				inspectInTime(ctx, run, selection, nextBatch(run, suspects[i:], enough-len(matches), sifted), verdicts)
			}
			if s.passes == query.Unknown && ctx.Err() != nil {
				return matches, sifted, append(gaps, run.Gap(Incomplete, "", 0, ctx.Err()))
			}
			if s.passes == query.Yes {
				matches = append(matches, s.Hit)
			}
			gaps = append(gaps, s.gaps...)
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
	gaps    []Gap
	isDone  bool // nothing more can be learnt of it in this call
}

func (s *suspect) isOpen() bool { return s.passes == query.Unknown && !s.isDone }

func (s *suspect) remember(run *Run, verdicts Table[verdict]) {
	verdicts.Put(s.Folder, s.UID, verdict{s.passes == query.Yes, s.gaps})
	run.hasMoved = true
}

// describeSuspects judges candidates by earlier verdicts and the searches, and then by their headers and structure.
func describeSuspects(
	ctx context.Context, run *Run, selection Selection, hits []Hit, verdicts Table[verdict],
) ([]*suspect, []Gap) {
	check := selection.Plan.Check
	items := itemsFor(query.NeedsOf(check))
	items.Size, items.Structure = true, true
	unsure := selection.bySearches(verdicts.lacking(selection.Candidates().Only(hits)), query.Unknown)
	fetch := func(unread Set) (Table[imapread.Row], []Gap) { return Fetch(ctx, run, unread, items, WholeRow) }
	rows, gaps := ReadAcrossCalls(run, selection.tableName(describedTable), unsure, fetch)

	suspects := make([]*suspect, len(hits))
	for i, hit := range hits {
		s := &suspect{Hit: hit, in: unsure.In(hit.Folder), message: selection.unfetched(hit.Folder, hit.UID)}
		suspects[i] = s
		if known, isKnown := verdicts[hit.Folder][hit.UID]; isKnown {
			s.passes, s.gaps = query.TruthOf(known.passes), known.gaps
			continue
		}
		row, came := rows[hit.Folder][hit.UID]
		if came {
			s.row, s.message = row, selection.fetched(hit.Folder, row)
		}
		s.passes, s.isDone = query.Eval(check, s.message), !came
		if came && s.passes != query.Unknown {
			s.remember(run, verdicts)
			delete(rows[hit.Folder], hit.UID)
		}
	}
	return suspects, gaps
}

// nextBatch returns the first open suspects. The longer a search has gone on, the more it takes at once.
func nextBatch(run *Run, suspects []*suspect, missing, sifted int) (batch []*suspect) {
	if run.memory.sifting.size == 0 {
		run.memory.sifting.size = firstBatchBytes
	}
	most := min(maxBatchMessages, max(missing, sifted))
	bytesLeft := min(maxBatchBytes, run.memory.sifting.size)
	for _, s := range suspects {
		if !s.isOpen() {
			continue
		}
		bytesLeft -= s.row.Size
		if len(batch) > 0 && (len(batch) == most || bytesLeft < 0) {
			break
		}
		batch = append(batch, s)
	}
	return batch
}

// inspectInTime inspects a batch, remembers the verdicts, and sizes the next batch by the time that it took.
func inspectInTime(ctx context.Context, run *Run, selection Selection, batch []*suspect, verdicts Table[verdict]) {
	bytes := 0
	described := recall[imapread.Row](run, selection.tableName(describedTable))
	for _, s := range batch {
		bytes += s.row.Size
		delete(described[s.Folder], s.UID)
	}
	began := time.Now()
	inspect(ctx, run, selection, batch)
	took, call := time.Since(began), run.Account.Settings.CallTimeout

	if ctx.Err() == nil {
		run.memory.sifting.done(bytes, took, call)
	} else if run.memory.sifting.cut(bytes, took, call) {
		run.hasMoved = true
		if alone := batch[0]; len(batch) == 1 && alone.passes == query.Unknown {
			alone.passes, alone.gaps = query.No, []Gap{alone.gap(run, errTooSlowToRead)}
		}
	}
	for _, s := range batch {
		if s.passes != query.Unknown || ctx.Err() == nil && !AnyUnfinished(s.gaps) {
			s.remember(run, verdicts)
		}
	}
}
