package search

import (
	"context"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
)

// A glance is a probe of a folder's newest message, whose answer is known without reading that message. It costs
// the server next to nothing.

// nowhere is a text that no mail has.
const nowhere = "zq7f3a9cx"

// glance is a search that must find the newest message.
type glance struct {
	ability query.Ability
	keys    query.Expr
}

var (
	utf8Glance    = glance{query.TakesUTF8, query.Not{Expr: query.HeaderKey{Field: "Subject", Text: "ǂǂǂ"}}}
	keywordGlance = glance{query.TakesKeywords, query.Not{Expr: query.FlagKey{Flag: "$NoSuchKeyword"}}}
	heedGlance    = glance{query.HeedsHeaders, query.Not{Expr: query.Or{
		query.HeaderKey{Field: "From", Text: nowhere},
		query.HeaderKey{Field: "To", Text: nowhere},
		query.HeaderKey{Field: "Cc", Text: nowhere},
		query.HeaderKey{Field: "Bcc", Text: nowhere},
		query.HeaderKey{Field: "Subject", Text: nowhere},
	}}}
	// These two prove an ability if they find the message. A good server may miss it, such as one that goes by words.
	headerGlance = glance{query.FindsHeaders, query.HeaderKey{Field: "From", Text: "@"}}
	textGlance   = glance{query.FindsText, query.TextKey{Text: "From"}}
)

// glancing is some glances on their way to one folder.
type glancing struct {
	glances  []glance
	searches []*imapread.Search
	control  *imapread.Search // finds the message whatever the server can do; nil without glances
}

func newGlancing(folder account.Folder, glances []glance) glancing {
	atNewest := func(keys query.Expr) *imapread.Search {
		return imapread.NewSearch(InFolder{Folder: folder}.probe(query.And{query.UIDKey{}, keys}))
	}
	g := glancing{glances: glances}
	for _, one := range glances {
		g.searches = append(g.searches, atNewest(one.keys))
	}
	if glances != nil {
		g.control = atNewest(query.Everything)
	}
	return g
}

func (g glancing) reads() (reads []imapread.Read) {
	if g.control == nil {
		return nil
	}
	for _, search := range append([]*imapread.Search{g.control}, g.searches...) {
		reads = append(reads, search)
	}
	return reads
}

// sawNoMessage reports whether the glances are worth repeating in a folder that has mail.
func (g glancing) sawNoMessage() bool {
	return g.control != nil && g.control.Err == nil && len(g.control.UIDs) == 0
}

// record notes what the answers prove.
func (g glancing) record(server *account.Knowledge) {
	for i, one := range g.glances {
		answer := g.searches[i].Matches
		isRefused := imapread.NamesCharset(answer.Err) || imapread.NotUnderstood(answer.Err) && g.control.Err == nil
		isMissed := answer.Err == nil && len(answer.UIDs) < len(g.control.UIDs)
		switch {
		case len(answer.UIDs) > 0:
			server.NoteHas(one.ability)
		case one.ability == query.HeedsHeaders && isMissed:
			server.NoteLacks(query.FindsHeaders)
		case (one.ability == query.TakesUTF8 || one.ability == query.TakesKeywords) && (isRefused || isMissed):
			server.NoteLacks(one.ability)
		}
	}
}

// unknownOf returns the glances at abilities that a plan relies on, and that are unknown.
func unknownOf(plan query.Plan, known query.Abilities, glances ...glance) (due []glance) {
	for _, one := range glances {
		if known[one.ability] == query.Unknown && reliesOn(plan, one.ability) {
			due = append(due, one)
		}
	}
	return due
}

// trySyntax tries keys of a new kind before the search itself, since a server may hang up once every folder has
// refused them.
func trySyntax(ctx context.Context, run *Run, folders []account.Folder, plan query.Plan) {
	server := run.Account.Server
	ctx, cancel := run.Step(ctx)
	defer cancel()
	g := newGlancing(likeliest(folders), unknownOf(plan, server.Abilities(), utf8Glance, keywordGlance))
	run.Account.Reader.Do(ctx, g.reads()...)
	g.record(server)
}

// likeliest returns the folder that is most likely to have mail.
func likeliest(folders []account.Folder) account.Folder {
	return slices.MinFunc(folders, func(a, b account.Folder) int { return a.Rank() - b.Rank() })
}
