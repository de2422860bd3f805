package search

import (
	"context"
	"slices"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/query"
	"mcp-mail/internal/snapshot"
	"mcp-mail/internal/view"
)

// This file judges candidates. Each gets the cheapest fact that it lacks, until the plan's check decides it.

const (
	fewRows  = 100  // cost less to read with all that a page shows than a round trip of their own
	fewDates = 2000 // likewise, with their dates
)

// maxBatch is how many candidates are judged at once, by the cost of what is read of them.
var maxBatch = map[view.Cost]int{view.RowCost: 2000, view.TextCost: 200, view.FileCost: 100}

var (
	errUndecided = failure.New(failure.ServerError,
		"the server does not show whether this message matches. get_message reads it.")
	errTextCut = failure.New(failure.TooLarge,
		"only a part of this message's text could be searched. get_message reads it.")
)

// judgeInOrder returns the first matches among some candidates, and judges no more of them than that takes.
func (m *Matches) judgeInOrder(
	ctx context.Context, candidates []Hit, count int, along view.Needs,
) (matches []Hit, isOutOfTime bool) {
	ctx, cancel := m.Step(ctx)
	defer cancel()
	for i, candidate := range candidates {
		if len(matches) == count {
			break
		}
		for cost := m.tried[candidate.ID] + 1; cost <= m.lastCost() && m.isOpen(candidate.ID); cost++ {
			if ctx.Err() != nil {
				isOutOfTime = true
				break
			}
			size := m.batchSize(cost, count-len(matches), m.judged[cost])
			m.judge(ctx, m.nextBatch(candidates[i:], cost, size), cost, along)
		}
		if m.truth(candidate.ID) == query.Yes && m.IsPresent(candidate.ID) {
			matches = append(matches, candidate)
		}
	}
	if isOutOfTime {
		m.AddGap(snapshot.Incomplete, snapshot.ID{}, ctx.Err())
	}
	return matches, isOutOfTime
}

// lastCost is that of the dearest fact that can decide a candidate.
func (m *Matches) lastCost() view.Cost { return max(view.RowCost, m.plan.Needs.Cost()) }

func (m *Matches) isOpen(id snapshot.ID) bool { return m.IsPresent(id) && m.truth(id) == query.Unknown }

// batchSize allows for some false candidates. The longer a search has gone on, the more it takes at once.
func (m *Matches) batchSize(cost view.Cost, missing, judged int) int {
	const rowsForFiles = 500 // few messages have any
	missing = min(missing, maxBatch[cost])
	switch {
	case cost == view.FileCost:
	case cost == view.RowCost && m.lastCost() == view.FileCost:
		missing = max(missing, rowsForFiles)
	default:
		missing += missing/4 + 1
	}
	return min(maxBatch[cost], max(missing, judged))
}

// nextBatch returns the first undecided candidates whose next facts have some cost.
func (m *Matches) nextBatch(candidates []Hit, cost view.Cost, size int) snapshot.Set {
	var batch []snapshot.ID
	for _, candidate := range candidates {
		if len(batch) == size || m.tried[candidate.ID] < cost-1 && m.isOpen(candidate.ID) {
			break
		}
		if m.tried[candidate.ID] == cost-1 && m.isOpen(candidate.ID) {
			batch = append(batch, candidate.ID)
		}
	}
	return m.candidates.Only(batch)
}

// judgeAll judges a few candidates.
func (m *Matches) judgeAll(ctx context.Context, set snapshot.Set, along view.Needs) {
	m.judgeRows(ctx, set, along, snapshot.Incomplete)
	hasRow := func(id snapshot.ID) bool { return m.Mail(id).Known.Covers(m.plan.Needs.OfRow()) }
	for cost := view.TextCost; cost <= m.lastCost(); cost++ {
		m.judge(ctx, m.open(set).Where(hasRow), cost, along)
	}
}

// judge reads the facts of one cost, and decides the candidates that they decide.
func (m *Matches) judge(ctx context.Context, batch snapshot.Set, cost view.Cost, along view.Needs) {
	for id := range batch.All() {
		m.tried[id] = cost
	}
	m.judged[cost] += batch.Count()
	switch {
	case cost == view.RowCost:
		m.judgeRows(ctx, batch, along, snapshot.NoGap)
	case cost == view.TextCost && m.plan.Needs.Has(view.WholeText):
		m.load(ctx, snapshot.Load{Set: batch, Needs: view.Needs{Facts: view.Parts | view.WholeText}})
		m.lookUpLast(ctx, m.open(batch))
	case cost == view.FileCost:
		m.load(ctx, snapshot.Load{Set: batch, Needs: view.Needs{Facts: view.Parts | view.FileTexts}})
	}
	if cost > view.RowCost {
		m.decide(batch)
	}
}

// judgeRows reads what the check needs of each row. Where the rows are few, other facts come along.
func (m *Matches) judgeRows(ctx context.Context, set snapshot.Set, along view.Needs, whenCut snapshot.GapKind) {
	needs := m.plan.Needs.OfRow()
	switch count := set.Count(); {
	case count <= min(fewRows, m.ScanLeft()):
		m.load(ctx, snapshot.Load{Set: set, Needs: needs.And(along), IsGuess: true})
	case count <= fewDates:
		needs.Facts |= along.Facts & (view.Received | view.Size)
	}
	m.load(ctx, snapshot.Load{Set: m.open(set), Needs: needs, WhenCut: whenCut})

	if !m.plan.Needs.Has(view.WholeText) {
		m.Unmask(ctx, snapshot.Load{Set: m.open(set), Judge: m.verdict})
	}

	// Only a download shows the parts of a message that is signed as a whole, or that the server cannot describe.
	open := m.open(set)
	undescribed := open.Where(func(id snapshot.ID) bool {
		mail := m.Mail(id)
		return mail.Known.Has(view.Parts) && mail.Parts == nil
	})
	if needs.Has(view.Parts) && !m.plan.Needs.Has(view.WholeText) {
		m.load(ctx, snapshot.Load{Set: undescribed, Needs: view.Needs{Facts: view.Parts | view.WholeText}})
	}
	if m.lastCost() == view.RowCost {
		m.decide(open)
	}
}

func (m *Matches) load(ctx context.Context, load snapshot.Load) {
	load.Judge = m.verdict
	m.Load(ctx, load)
}

func (m *Matches) verdict(id snapshot.ID, mail view.Mail) snapshot.Verdict {
	return snapshot.Verdict{Truth: m.eval(id, mail, view.Free), Gaps: m.textless(id, mail)}
}

// textless returns a gap for each of a message's files that has no text to search, and one for its scans.
func (m *Matches) textless(id snapshot.ID, mail view.Mail) []snapshot.Gap {
	if mail.Files == nil {
		return nil
	}
	gaps := slices.Repeat([]snapshot.Gap{m.NewGap(snapshot.Textless, id, nil)}, mail.Files.Textless)
	switch {
	case mail.Files.HasScan:
		gaps = append(gaps, m.NewGap(snapshot.Scanned, id, nil))
	case mail.Files.HasPicture:
		gaps = append(gaps, m.NewGap(snapshot.Pictured, id, nil))
	}
	return gaps
}

// decide ends the judging of those candidates of which all has been read. One that is still undecided does not match,
// and a gap says what could not be read.
func (m *Matches) decide(set snapshot.Set) {
	for id := range m.open(set).All() {
		mail := m.Mail(id)
		if !mail.Known.Covers(m.plan.Needs) || mail.AwaitsText {
			continue
		}
		var reasons []error
		if mail.Text != nil && mail.Text.Shortened {
			reasons = append(reasons, errTextCut)
		}
		if mail.Files != nil {
			reasons = append(reasons, mail.Files.Unread...)
		}
		if reasons == nil { // a lookup has failed, which may pass
			m.noteUndecided(id)
			continue
		}
		verdict := snapshot.Verdict{Truth: query.No, Gaps: m.textless(id, mail)}
		for _, reason := range reasons {
			verdict.Gaps = append(verdict.Gaps, m.NewGap(snapshot.Incomplete, id, reason))
		}
		m.Decide(id, verdict)
	}
}

func (m *Matches) noteUndecided(id snapshot.ID) {
	if !m.IsPartial() {
		m.AddGap(snapshot.Incomplete, id, errUndecided)
	}
}
