package search

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
)

// Some servers refuse a kind of search, and some answer it wrongly without saying so. This file finds out which,
// with glances (glance.go) and witnesses (witness.go).
//
// Invariants: a probe that fails proves nothing, adds no gap, and is sent again with a later search. A probe that
// is slow is given up (imapread.Query.IsProbe). A verdict against a server is remembered only if it cannot be down
// to one odd mail, and then only for a while.

func (in InFolder) probe(keys query.Expr) imapread.Query {
	return imapread.Query{Folder: in.Folder.Folder, UIDValidity: in.UIDValidity, Keys: keys, IsProbe: true}
}

// needs reports whether a key is answered rightly only by a server with an ability.
func needs(key query.Expr, ability query.Ability) bool {
	switch ability {
	case query.TakesUTF8, query.FindsUTF8:
		return query.SendsUTF8(key)
	case query.TakesKeywords:
		return query.SendsKeyword(key)
	case query.HeedsHeaders:
		return needs(key, query.FindsHeaders)
	}
	switch key := key.(type) {
	case query.HeaderKey:
		return ability == query.AbilityFor(key.Field) || ability == query.Decodes && key.Field != "Message-ID"
	case query.TextKey:
		return ability == query.FindsText || ability == query.Decodes
	case query.GmailKey:
		return ability == query.SearchesAsGmail
	}
	return false
}

func reliesOn(plan query.Plan, ability query.Ability) bool {
	keys := query.Leaves[query.Key](query.And(plan.Ask))
	return slices.ContainsFunc(keys, func(key query.Key) bool { return needs(key, ability) })
}

// widest returns the constant that lets most mail through in place of a leaf.
func widest(negated bool) query.Expr {
	if negated {
		return query.Nothing
	}
	return query.Everything
}

// reconsider returns the abilities without one that the plan relied on and should not have, or else unchanged.
func reconsider(ctx context.Context, run *Run, plan query.Plan, known query.Abilities, a answers) query.Abilities {
	ctx, cancel := run.Step(ctx)
	defer cancel()
	refusal := a.refusal()
	isUnproven := func(ability query.Ability) bool { return known[ability] != query.Yes && reliesOn(plan, ability) }
	switch {
	case refusal != nil && isUnproven(query.TakesKeywords) && !imapread.NamesCharset(refusal):
		return known.Without(query.TakesKeywords)
	case refusal != nil && isUnproven(query.TakesUTF8):
		return known.Without(query.TakesUTF8)
	case refusal != nil && reliesOn(plan, query.SearchesAsGmail):
		return known.Without(query.SearchesAsGmail)
	case !a.hasMail():
		return known
	}

	server := run.Account.Server
	finishGlances(ctx, run, a)
	if server.Abilities().Lacks(query.FindsHeaders) && !known.Lacks(query.FindsHeaders) {
		return known.Without(query.FindsHeaders)
	}
	sample := sync.OnceValue(func() Set { return sampleOf(ctx, run, a.largestFolder()) })
	isUndecoded := isUnproven(query.Decodes) && failsToDecode(ctx, run, a, sample)
	if isUndecoded {
		return known.Without(query.Decodes)
	}
	for _, t := range trials {
		isSuspect := server.Abilities()[t.ability] == query.Unknown && reliesOn(plan, t.ability)
		isGuilty := isSuspect && t.convicts(ctx, run, plan, a, sample)
		if isGuilty {
			return known.Without(t.ability)
		}
	}
	if server.IsDistrusted && reliesOn(plan, query.FindsText) && !a.foundAny() {
		return known.Without(query.FindsText)
	}
	isDoubtful := server.Abilities()[query.Decodes] == query.Unknown && reliesOn(plan, query.FindsText) && !a.foundAny()
	if isDoubtful && missesEncodedBodies(ctx, run, a) {
		return known.Without(query.Decodes)
	}
	return known
}

func finishGlances(ctx context.Context, run *Run, a answers) {
	g := a.glancing
	if g.sawNoMessage() {
		g = newGlancing(a.largestFolder(), g.glances)
		run.Account.Reader.Do(ctx, g.reads()...)
	}
	g.record(run.Account.Server)
}

// trial is the way to test an ability whose lack makes a server find nothing.
type trial struct {
	ability   query.Ability
	witnesses witnessing
	// isGuiltyUnheard is for fields that many servers cannot search. Without a witness, they are read here.
	isGuiltyUnheard bool
}

var trials = []trial{
	{ability: query.FindsHeaders, witnesses: wordInItsField},
	{ability: query.FindsText, witnesses: wordAsText},
	{ability: query.FindsUTF8, witnesses: wordOutsideASCII},
	{ability: query.FindsIDs, witnesses: ownID, isGuiltyUnheard: true},
	{ability: query.FindsOtherFields, witnesses: wordInOtherField, isGuiltyUnheard: true},
}

// convicts reports whether this search must do without the ability. Hits that need the ability prove it for free.
func (t trial) convicts(ctx context.Context, run *Run, plan query.Plan, a answers, sample func() Set) bool {
	server := run.Account.Server
	ifLacking := query.Map(plan.Ask[0], func(key query.Expr, negated bool) query.Expr {
		if needs(key, t.ability) {
			return query.Nothing
		}
		return widest(negated)
	})
	if query.IsNothing(ifLacking) && a.foundAny() {
		server.NoteHas(t.ability)
		return false
	}
	id := fmt.Sprint("trial ", t.ability)
	if _, hasRun := server.Fruitless(id); hasRun {
		return t.isGuiltyUnheard
	}
	heard := tryWitnesses(ctx, run, sample(), t.witnesses)
	heard.record(server, t.ability)
	if heard.isFruitless() && sample() != nil {
		server.NoteFruitless(id, account.Extent{})
	}
	return heard.found == 0 && (heard.missed > 0 || t.isGuiltyUnheard)
}

func (a answers) refusal() error {
	for _, r := range a.replies {
		for _, search := range r.searches {
			if errors.Is(search.Err, imapread.ErrKeysRefused) {
				return search.Err
			}
		}
	}
	return nil
}

// markProbe returns a search for headers that the server shows undecoded, or nil if the plan needs none. It looks
// at no more mail than the plan does, and joins the plan's own searches, so it costs no round trip.
func markProbe(run *Run, plan query.Plan, known query.Abilities) query.Expr {
	if known[query.Decodes] != query.Unknown || !reliesOn(plan, query.Decodes) || run.Account.Server.IsSlow() {
		return nil
	}
	fields := map[string]bool{}
	for _, key := range query.Leaves[query.HeaderKey](query.And(plan.Ask)) {
		fields[key.Field] = true
	}
	if reliesOn(plan, query.FindsText) {
		fields["Subject"], fields["From"] = true, true
	}
	var marked query.Or
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		marked = append(marked, query.HeaderKey{Field: field, Text: query.EncodedWordMark})
	}
	otherKeys := query.Map(plan.Ask[0], func(key query.Expr, negated bool) query.Expr {
		switch key.(type) {
		case query.HeaderKey, query.TextKey, query.GmailKey, query.In:
			return widest(negated)
		}
		return key
	})
	return query.Simplify(query.And{otherKeys, marked})
}

// failsToDecode follows up on the mark probe. A good server finds the mark too, in mail that is wrongly encoded, so
// it is asked for words inside the headers that are sound. If the probe was too slow, a sample stands in for it.
func failsToDecode(ctx context.Context, run *Run, a answers, sample func() Set) bool {
	server := run.Account.Server
	var suspects Set
	var answered []*reply
	wasDropped := false
	for _, r := range a.replies {
		switch {
		case r.probe == nil:
		case r.probe.Err == nil:
			answered = append(answered, r)
			suspects = append(suspects, InFolder{r.folder, r.probe.UIDValidity, r.probe.UIDs})
		case errors.Is(r.probe.Err, imapread.ErrProbeDropped) && r.searches[0].Err == nil:
			wasDropped = true
			server.NoteSlow()
		}
	}
	if suspects.Count() == 0 && (wasDropped || server.IsSlow() && !a.foundAny()) {
		suspects = sample()
	}
	heard := tryWitnesses(ctx, run, suspects, encodedWord)
	heard.record(server, query.Decodes)
	if heard.isFruitless() {
		for _, r := range answered {
			server.NoteFruitless(r.probeID, r.probed())
		}
	}
	return heard.found == 0 && heard.missed > 0
}

// tryOnce tests an ability that is not known. Whatever is heard, the test is not repeated for a while.
func tryOnce(ctx context.Context, run *Run, ability query.Ability, try func(context.Context) testimony) {
	server := run.Account.Server
	id := fmt.Sprint("once ", ability)
	if _, hasRun := server.Fruitless(id); hasRun || server.Abilities()[ability] != query.Unknown {
		return
	}
	ctx, cancel := run.Step(ctx)
	defer cancel()
	try(ctx).record(server, ability)
	server.NoteFruitless(id, account.Extent{})
}

// matchesWholeWords reports whether the server is known to miss a part of a word. It tries a folder's mail once.
func matchesWholeWords(ctx context.Context, run *Run, folder account.Folder) bool {
	tryOnce(ctx, run, query.FindsInsideWords, func(ctx context.Context) testimony {
		return tryWitnesses(ctx, run, sampleOf(ctx, run, folder), partOfWord)
	})
	known := run.Account.Server.Abilities()
	return known.Lacks(query.FindsInsideWords) && !known.Lacks(query.FindsText)
}
