package search

import (
	"context"
	"fmt"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/query"
	"mcp-mail/internal/snapshot"
	"mcp-mail/internal/spelling"
	"mcp-mail/internal/survey"
	"mcp-mail/internal/view"
)

// Find has the server name the candidates of a question. If that fails, there are none, and a gap says why.
func (s Searcher) Find(ctx context.Context, question Question) *Matches {
	m := &Matches{Searcher: s, lookups: map[int]lookup{}, judged: map[view.Cost]int{}, tried: map[snapshot.ID]view.Cost{}}
	if !s.Lock(ctx) {
		return m
	}
	meaning, isClear := s.resolve(ctx, question)
	if isClear && s.Server == nil {
		s.learn(ctx, meaning)
		meaning, isClear = s.resolve(ctx, question) // the folder list is current now
	}
	if !isClear {
		return m
	}
	m.propose(ctx, meaning)
	m.addObscured(ctx, meaning)
	m.findOriginals(ctx, meaning.expr)
	if question.Scope.Unique {
		m.dropCopies(ctx)
	}
	m.lookUpAhead(ctx)
	m.judgeFresh(ctx, question.Show.OfRow())
	return m
}

// propose has the server name the candidates. If it refuses a search in every form, a wider one is planned.
func (m *Matches) propose(ctx context.Context, meaning meaning) {
	m.ranking = meaning.ranking
	for {
		searches := m.ask(ctx, meaning, 0)
		if count := m.budgetCount(m.candidates); count > m.plan.GuessesAbove {
			searches = m.ask(ctx, meaning, count)
		}
		if m.plan.Refusal != nil {
			m.fail(m.plan.Refusal)
			return
		}
		searches = slices.DeleteFunc(searches, func(search *snapshot.Search) bool { return !search.WasRefused })
		if len(searches) == 0 {
			break
		}
		if !m.doWithout(searches[0].Keys) {
			for _, search := range searches {
				search.MayBeRefused = false // so that the refusals count as failures
			}
			m.Do(ctx, snapshot.Batch{Searches: searches})
			break
		}
	}
	m.AddNote(m.plan.Notes...)
	for _, caveat := range m.plan.Caveats {
		m.AddGap(snapshot.Incomplete, snapshot.ID{}, caveat)
	}
}

// doWithout has this question's plans do without those of some keys that the server is known to refuse. If it is not
// known which they are, they do without all that seek a text. It reports false if there is no such key.
func (m *Matches) doWithout(keys query.Expr) bool {
	refused := query.TextKeys(keys)
	before, now := m.Server.Refuses, m.Account.Reader.Dialect().Refuses
	if slices.ContainsFunc(refused, now) {
		refused = slices.DeleteFunc(refused, func(key query.Expr) bool { return !now(key) })
	}
	refused = slices.DeleteFunc(refused, before)
	m.Server.Refuses = func(key query.Expr) bool { return before(key) || now(key) || slices.Contains(refused, key) }
	return len(refused) > 0
}

// ask plans the search for so many candidates, and sends it.
func (m *Matches) ask(ctx context.Context, meaning meaning, candidates int) []*snapshot.Search {
	m.plan = query.Compile(meaning.expr, *m.Server, candidates)
	if m.plan.Refusal != nil {
		return nil
	}
	searched := meaning.searched(m.plan)
	m.Queried = searched.Folders()
	searches := meaning.searches(m.plan, *m.Server, candidates)
	m.send(ctx, searches, m.freshSearch(meaning, searched))

	m.named = nil
	for i, term := range meaning.ranking.Optional {
		m.named = append(m.named, nil)
		if query.SeeksText(query.Compile(term, *m.Server, candidates).Ask) {
			m.named[i] = searches[i].Found
		}
	}
	return searches
}

func (m *Matches) send(ctx context.Context, searches []*snapshot.Search, fresh *snapshot.Search) {
	m.Do(ctx, snapshot.Batch{Searches: withFresh(searches, fresh)})
	m.candidates = nil
	for _, search := range searches {
		m.candidates = m.candidates.With(search.Found)
	}
	if fresh != nil { // a folder that has not said which of its mail is fresh cannot be counted
		m.fresh = fresh.Found
		hasSaid := func(in snapshot.InFolder) bool { return m.fresh.HasFolder(in.Folder.Name) }
		m.candidates = m.candidates.WhereFolder(hasSaid)
	}
}

// searches returns the one search for all of a question. Only a ranked one has a search for each optional term.
func (meaning meaning) searches(plan query.Plan, server query.Server, candidates int) (searches []*snapshot.Search) {
	asks := []query.Expr{plan.Ask}
	if optional := meaning.ranking.Optional; optional != nil {
		asks = nil
		for _, term := range optional {
			asks = append(asks, query.Compile(query.And{meaning.ranking.Filter, term}, server, candidates).Ask)
		}
	}
	for _, keys := range asks {
		searches = append(searches, &snapshot.Search{In: meaning.searched(plan), Keys: keys, MayBeRefused: true})
	}
	return searches
}

// searched leaves out the folders that the `in:` terms rule out.
func (meaning meaning) searched(plan query.Plan) snapshot.Set {
	canMatch := func(in snapshot.InFolder) bool { return !query.IsNothing(query.InFolder(plan.Ask, in.Folder.Name)) }
	return meaning.folders.WhereFolder(canMatch)
}

// maxObscured is how many messages are read because the server cannot look into them.
const maxObscured = 100

// addObscured makes candidates of the messages that the server may have missed, if the other terms leave few.
func (m *Matches) addObscured(ctx context.Context, meaning meaning) {
	seeksText := m.plan.Needs.Has(view.WholeText)
	isForeign := !spelling.IsASCII(meaning.expr.String())
	if seeksText {
		sealed := m.Survey.Obscured(m.candidates, survey.Sealed)
		const reason = "are signed in a way that hides their text from the server"
		m.addUnproposed(ctx, sealed, query.WithoutText(m.plan.Ask), reason)
	}
	rare := m.Survey.Obscured(m.candidates, survey.RareEncoding)
	switch {
	case isForeign:
		rare = rare.With(m.Survey.Obscured(m.candidates, survey.RareCharset))
		m.addUnproposed(ctx, rare, query.WithoutSpelling(m.plan.Ask), "are in a character set that the server may not read")
	case seeksText || meaning.isSpelt(*m.Server):
		m.addUnproposed(ctx, rare, query.WithoutSpelling(m.plan.Ask), "")
	}
}

// addUnproposed adds the messages of a set that fit some keys. If they are too many, a note gives the reason, if any.
func (m *Matches) addUnproposed(ctx context.Context, set snapshot.Set, keys query.Expr, reason string) {
	search := &snapshot.Search{In: set.NonEmpty(), Keys: keys, Narrows: true}
	m.Do(ctx, snapshot.Batch{Searches: []*snapshot.Search{search}})
	switch count := search.Found.Without(m.candidates).Count(); {
	case count <= maxObscured:
		m.candidates, m.obscured = m.candidates.With(search.Found), m.obscured.With(search.Found)
	case reason != "":
		const advice = "narrow the search by date, folder or sender"
		m.AddNote(fmt.Sprintf("%d messages %s, and were not read: %s.", count, reason, advice))
	}
}

// choose returns the folders of a scope. It tells an account that lacks the named folder from one that has failed.
func (s Searcher) choose(ctx context.Context, scope account.Scope) (_ snapshot.Set, isFound bool) {
	folders, err := s.Choose(ctx, scope)
	isAbsent := failure.Is(err, failure.FolderNotFound) || failure.Is(err, failure.FolderNotAllowed)
	switch {
	case err == nil:
		return folders, true
	case isAbsent && scope.Folder != "" && s.Account.Listing().Doubt() == nil:
		s.AddGap(snapshot.NoSuchFolder, snapshot.ID{Folder: scope.Folder}, err)
	default:
		s.fail(err)
	}
	return nil, false
}

func names(folders []account.Folder) (names []string) {
	for _, folder := range folders {
		names = append(names, folder.Name)
	}
	return names
}
