package search

import (
	"context"
	"fmt"
	"slices"

	"mcp-mail/internal/probe"
	"mcp-mail/internal/query"
	"mcp-mail/internal/snapshot"
	"mcp-mail/internal/survey"
	"mcp-mail/internal/view"
)

// Before a question is first answered, this file finds out what its plan must know: what the server can do, and how
// the mail spells the question's words. Both are kept for the account, so most questions find nothing left to learn.

// sampledForWitnesses is how much mail is surveyed on a server that needs no spellings.
const sampledForWitnesses = 500

// learn sets s.Server.
func (s Searcher) learn(ctx context.Context, meaning meaning) {
	server := s.knownServer()
	plan := query.Compile(meaning.expr, server, 0)
	if plan.Refusal != nil {
		s.Server = &server
		return
	}
	scope := survey.Scope{Folders: meaning.searched(plan), Keys: query.WithoutSpelling(plan.Ask)}
	scope.Observe = s.Probes.Observe
	seeksText := plan.Needs.Has(view.WholeText)
	isSpelt := meaning.isSpelt(server)

	abilities := meaning.probing(server).Abilities
	if isSpelt {
		abilities = append(abilities, query.FindsAnyPart)
	}
	if isSpelt && server.SendsLiterals && !server.Lacks(query.TakesUTF8) {
		abilities = append(abilities, query.IgnoresAccents)
	}
	slices.Sort(abilities)
	glances := s.Probes.Glance(meaning.folders.ByRank()[0].Folder, slices.Compact(abilities))
	batch := snapshot.Batch{Probes: glances.Reads()}
	if seeksText || isSpelt && !ignoresAccents(server) {
		batch.Searches = s.Survey.Listings(scope)
	}
	// The search goes along if it will most likely stand. One for text costs too much to send twice.
	if !glances.MustGoFirst() && (!seeksText || s.Survey.IsCurrent(scope.Folders)) {
		searches := withFresh(meaning.searches(plan, server, 0), s.freshSearch(meaning, scope.Folders))
		batch.Searches = append(batch.Searches, searches...)
	}
	s.Do(ctx, batch)
	glances.Record()

	if folders, err := s.Choose(ctx, meaning.scope); err == nil { // with any folder that is new
		meaning.folders = folders
		scope.Folders = meaning.searched(plan)
	}
	note := s.extendSurvey(ctx, scope, isSpelt, seeksText)
	server = s.checkedServer(ctx, meaning)
	server.Note = note
	s.Server = &server
}

// extendSurvey returns a note if it has not seen all the mail.
func (s Searcher) extendSurvey(ctx context.Context, scope survey.Scope, isSpelt, seeksText bool) (note string) {
	server := s.knownServer()
	needsSpellings := isSpelt && !ignoresAccents(server)
	scope.KeepsAllWords = server.Abilities[query.FindsAnyPart] != query.Yes
	switch {
	case needsSpellings:
		scope.Most = s.Account.Settings.MaxScanMessages
	case seeksText:
		scope.Most = sampledForWitnesses
	default:
		return ""
	}
	seen, left := s.Survey.Extend(ctx, s.Snapshot, scope)
	if left == 0 || !needsSpellings {
		return ""
	}
	return fmt.Sprintf("Other spellings, such as with accents, were looked for in the names and subjects of the newest "+
		"%d messages, and not in %d older ones. Later searches look further.", seen, left)
}

func ignoresAccents(server query.Server) bool {
	return server.Abilities[query.IgnoresAccents] == query.Yes && server.Abilities[query.FindsAnyPart] == query.Yes
}

// knownServer returns the server as far as it is known without asking.
func (s Searcher) knownServer() query.Server { return s.serverWith(s.Probes.Known()) }

func (s Searcher) serverWith(abilities query.Abilities) query.Server {
	spellings := map[bool]map[string][]string{false: {}, true: {}} // a plan is compiled many times
	return query.Server{
		Abilities:     abilities,
		Refuses:       s.Account.Reader.Dialect().Refuses,
		IsGmail:       s.Account.IsGmail(),
		SendsLiterals: s.Account.Reader.SendsLiterals(),
		Spellings: func(word string, asWholeWords bool) []string {
			known := spellings[asWholeWords]
			if _, isKnown := known[word]; !isKnown {
				known[word] = s.Survey.Spellings(word, asWholeWords)
			}
			return known[word]
		},
	}
}

// checkedServer probes what the plan relies on. Doing without one ability may make it rely on another.
func (s Searcher) checkedServer(ctx context.Context, meaning meaning) query.Server {
	server := s.knownServer()
	var checked []query.Ability
	for {
		question := meaning.probing(server)
		question.Abilities = slices.DeleteFunc(question.Abilities, func(a query.Ability) bool {
			return slices.Contains(checked, a) || server.Abilities[a] == query.Yes
		})
		if len(question.Abilities) == 0 {
			return server
		}
		checked = append(checked, question.Abilities...)
		abilities := s.Probes.Check(ctx, s.Snapshot, question)
		for _, ability := range checked {
			if server.Lacks(ability) { // for this question only
				abilities[ability] = query.No
			}
		}
		server = s.serverWith(abilities)
	}
}

// probing asks about the abilities that the plan relies on.
func (meaning meaning) probing(server query.Server) probe.Question {
	return probe.Question{
		Abilities: query.ReliedOn(meaning.expr, server, probe.All()),
		Folders:   meaning.folders,
		OfBodies:  query.NeedsOf(meaning.expr).Has(view.WholeText),
	}
}

// isSpelt reports whether the plan depends on how the mail spells its words.
func (meaning meaning) isSpelt(server query.Server) (isAsked bool) {
	server.Spellings = func(string, bool) []string {
		isAsked = true
		return nil
	}
	plan := query.Compile(meaning.expr, server, query.Many)
	return isAsked && (!query.IsEverything(plan.Ask) || len(plan.Lookups) > 0)
}
