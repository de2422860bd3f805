package search

import (
	"context"
	"maps"
	"math"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/query"
	"mcp-mail/internal/rank"
	"mcp-mail/internal/snapshot"
	"mcp-mail/internal/view"
)

// Relevance is an order with a pool. The server names the mail for each word, which shows how rare the words are and
// which candidates are likeliest. Those are read and scored. Later pages take the best of the pool that are left, and
// it grows only when it cannot fill a page.

// How many candidates one round adds to the pool, and of how many it reads the rows to choose them.
const (
	readsPerRound = 60
	rowsPerRound  = 200
	// Few messages have a document, and only their rows show which.
	documentsPerRound = 40
	rowsForDocuments  = 2000
	// After so many rounds a page may stay short, such as where all candidates are near-identical.
	mostRounds = 4
)

// mostRelevant returns the best matches that have not been shown.
func (m *Matches) mostRelevant(ctx context.Context, page Page) (hits []Hit) {
	ctx, cancel := m.Step(ctx)
	defer cancel()
	for round := 0; ; round++ {
		hits = m.bestOfPool(page)
		isEnough := len(hits) == page.Count || len(hits) > 0 && round >= mostRounds
		if m.HasPool && isEnough || !m.growPool(ctx, page.Show) {
			return hits
		}
		m.HasPool = m.HasPool || !m.IsUnfinished()
		if m.IsUnfinished() {
			return m.bestOfPool(page)
		}
	}
}

// bestOfPool lets each hit stand for the near-identical ones that score lower.
func (m *Matches) bestOfPool(page Page) []Hit {
	scale := m.scale(m.rarity())
	var pool []Hit
	for id := range m.pool().All() {
		pool = append(pool, m.scored(id, m.Evidence(id), scale))
	}
	wasShown := func(hit Hit) bool { return page.Shown.Has(hit.ID) }
	pool = page.first(len(pool)).First(pool)
	unshown := slices.DeleteFunc(slices.Clone(pool), wasShown)
	distinct := slices.DeleteFunc(pool, func(hit Hit) bool { return !wasShown(hit) })

	var folded []snapshot.ID
	for _, hit := range unshown {
		isLikeIt := func(other Hit) bool { return m.Evidence(hit.ID).IsLike(m.Evidence(other.ID)) }
		i := slices.IndexFunc(distinct, isLikeIt)
		if i < 0 {
			distinct = append(distinct, hit)
			continue
		}
		if !wasShown(distinct[i]) && isNewerAndAsGood(hit.key, distinct[i].key) {
			hit.Similar = distinct[i].Similar
			distinct[i], hit = hit, distinct[i]
		}
		distinct[i].Similar++
		folded = append(folded, hit.ID)
	}
	m.folded = m.candidates.Only(folded)
	return page.First(slices.DeleteFunc(distinct, wasShown))
}

func (m *Matches) pool() snapshot.Set {
	return m.Present(m.candidates).Where(func(id snapshot.ID) bool {
		return m.Evidence(id) != nil && m.truth(id) == query.Yes
	})
}

// scored gives a message a key that goes by its score, and then by its date.
func (m *Matches) scored(id snapshot.ID, evidence *rank.Evidence, scale rank.Scale) Hit {
	const steps = 1000 // closer scores count as equal
	score := scale.Score(evidence, m.candidates.In(id.Folder).Folder.Role == account.Junk)
	date := min(max(1, m.Mail(id).Received.Unix()), math.MaxUint32)
	return Hit{Account: m.Account.Name, ID: id, key: sortKey(score*steps)<<32 | sortKey(date)}
}

// isNewerAndAsGood overlooks what a few letters more or less do to a score.
func isNewerAndAsGood(key, other sortKey) bool {
	return uint32(key) > uint32(other) && key >= other-other/50
}

func (m *Matches) scale(rarity rank.Rarity) rank.Scale {
	terms := query.SoughtBy(m.ranking.Optional)
	return rank.Scale{Terms: terms, Weights: rarity.Weights(), WantsBulk: m.ranking.AsksForBulk()}
}

// rarity goes by the server, which also finds a word in markup, in other fields and inside longer words. The pool shows
// how large a share that is.
func (m *Matches) rarity() rank.Rarity {
	rarity := rank.Rarity{Messages: m.MessagesIn(m.candidates), Having: make([]int, len(m.named))}
	if m.named == nil { // a search that is not ranked need not go through its candidates
		return rarity
	}
	pool := m.pool()
	for i, named := range m.named {
		having := pool.Where(func(id snapshot.ID) bool { return m.Evidence(id).Has(i) })
		proposed, confirmed := pool.Where(named.Has).Count(), having.Where(named.Has).Count()
		rarity.Having[i] = having.Count() + (named.Count()-proposed)*(confirmed+1)/(proposed+1)
	}
	return rarity
}

func (m *Matches) isNamed(id snapshot.ID) func(term int) bool {
	return func(term int) bool { return m.named[term].Has(id) }
}

// growPool reads and judges the likeliest candidates that are left. It reports false if there are none.
func (m *Matches) growPool(ctx context.Context, show view.Needs) bool {
	unread := m.Present(m.candidates).Where(func(id snapshot.ID) bool {
		return m.Evidence(id) == nil && m.tried[id] < view.TextCost && m.truth(id) != query.No
	})
	if unread.Count() == 0 {
		return false
	}
	scale := m.scale(m.rarity())
	needs := m.plan.Needs.And(rank.Needs).And(view.Needs{Facts: view.WholeText})
	row := needs.OfRow().And(show.OfRow())
	batch := m.likeliest(ctx, unread.Without(m.fresh), scale, row)
	batch = batch.With(unread.Where(m.fresh.Has)) // the server's word does not count for these

	// A word in the subject would decide a candidate, but its score takes all that can be read of it.
	m.Load(ctx, snapshot.Load{Set: batch, Needs: needs.Without(view.FileTexts)})
	m.Load(ctx, snapshot.Load{Set: batch.Where(m.hasFiles), Needs: needs})
	for id := range batch.All() {
		if mail := m.Mail(id); mail.Text != nil && (mail.Known.Covers(needs) || !m.hasFiles(id)) {
			m.KeepEvidence(id, scale.Read(mail, m.isNamed(id)))
			m.Decide(id, m.verdict(id, mail))
		}
	}
	m.judgeAll(ctx, batch, view.Needs{})
	for id := range batch.All() {
		m.tried[id] = max(m.tried[id], view.TextCost)
	}
	return true
}

func (m *Matches) hasFiles(id snapshot.ID) bool { return m.Mail(id).HasFiles() }

// likeliest chooses the candidates to read: first by the words that the server names them for, and then by their rows.
func (m *Matches) likeliest(ctx context.Context, unread snapshot.Set, scale rank.Scale, row view.Needs) snapshot.Set {
	if unread.Count() <= m.plan.FewToRead {
		m.load(ctx, snapshot.Load{Set: unread, Needs: row})
		return unread.Where(func(id snapshot.ID) bool { return m.truth(id) != query.No })
	}
	readsFiles := m.plan.Needs.Has(view.FileTexts)
	described := m.mostNamed(unread, scale.Weights, rowsPerRound)
	m.load(ctx, snapshot.Load{Set: described, Needs: row})
	if readsFiles {
		more := m.mostNamed(unread, scale.Weights, rowsForDocuments)
		m.load(ctx, snapshot.Load{Set: more, Needs: view.Needs{Facts: view.Parts | view.Received}})
		described = described.With(more.Where(m.hasFiles))
		m.load(ctx, snapshot.Load{Set: more.Where(m.isOpen), Needs: m.plan.Needs.OfRow()})
	}

	var hits []Hit
	for id := range described.All() {
		switch {
		case !m.Knows(id, m.plan.Needs.OfRow()):
			m.tried[id] = view.TextCost // a gap says why
		case m.truth(id) != query.No:
			hits = append(hits, m.scored(id, scale.Estimate(m.Mail(id), m.isNamed(id)), scale))
		}
	}
	hits = Sort{By: ByRelevance, Count: len(hits)}.First(hits)
	chosen := slices.Clone(hits[:min(len(hits), readsPerRound)])
	if readsFiles {
		hits = slices.DeleteFunc(hits, func(hit Hit) bool { return !m.hasFiles(hit.ID) })
		chosen = append(chosen, hits[:min(len(hits), documentsPerRound)]...)
	}
	return m.candidates.Only(idsOf(chosen))
}

// mostNamed returns the messages whose words are worth most. Among equals, it takes each folder's latest.
func (m *Matches) mostNamed(set snapshot.Set, weights []float64, count int) (chosen snapshot.Set) {
	byWorth := map[float64][]snapshot.ID{}
	for id := range set.All() {
		worth := 0.0
		for i, named := range m.named {
			if named.Has(id) {
				worth += weights[i]
			}
		}
		byWorth[worth] = append(byWorth[worth], id)
	}
	chosen = set.Only(nil)
	for _, worth := range slices.Backward(slices.Sorted(maps.Keys(byWorth))) {
		if chosen.Count() >= count {
			break
		}
		chosen = chosen.With(set.Only(byWorth[worth]).Highest(count - chosen.Count()))
	}
	return chosen
}

// Join returns the first of the hits that several accounts have found, and what the terms weigh. Scores can be compared
// only once the words' rarity is counted over all accounts.
func (s Sort) Join(accounts []*Matches, hits []Hit) (_ []Hit, weights []float64) {
	var rarity rank.Rarity
	for _, m := range accounts {
		rarity.Add(m.rarity())
	}
	for _, m := range accounts {
		scale := m.scale(rarity)
		for i, hit := range hits {
			if hit.Account == m.Account.Name && m.named != nil {
				hits[i].key = m.scored(hit.ID, m.Evidence(hit.ID), scale).key
			}
		}
	}
	return s.First(hits), rarity.Weights()
}
