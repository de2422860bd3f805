package search

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
	"mcp-mail/internal/thread"
	"mcp-mail/internal/uids"
)

// Some servers refuse a kind of search, and some miss matches without saying so. This file finds out which.
//
// Invariants: a probe that fails proves nothing, adds no gap, and is sent again with a later search. A probe that
// is slow is given up (imapread.Query.IsProbe). A verdict against a server is remembered only if the server said so
// itself or missed several witnesses, and then only for a while.

const (
	sampleSize      = 100 // messages whose headers are read to find witnesses
	probeNeighbours = 50  // on each side of a message, among which a reply is sought
)

func (in InFolder) probe(keys query.Expr) imapread.Query {
	q := in.query(keys)
	q.IsProbe = true
	return q
}

// probeSyntax tries keys of a new kind on one message, since a server may hang up once every folder has refused them.
func probeSyntax(
	ctx context.Context, run *Run, folders []account.Folder, plan query.Plan, known query.Abilities,
) query.Abilities {
	triesUTF8 := sendsUTF8(plan) && known[query.TakesUTF8] == query.Unknown
	triesKeyword := sendsKeyword(plan) && known[query.TakesKeywords] == query.Unknown
	if !triesUTF8 && !triesKeyword {
		return known
	}
	in := InFolder{Folder: slices.MinFunc(folders, func(a, b account.Folder) int { return a.Rank() - b.Rank() })}
	onNewest := func(absent query.Expr) *imapread.Search {
		return imapread.NewSearch(in.probe(query.And{query.UIDKey{}, query.Not{Expr: absent}}))
	}
	control := onNewest(query.Nothing)
	utf8 := onNewest(query.HeaderKey{Field: "Subject", Text: "ǂǂǂ"})
	keyword := onNewest(query.FlagKey{Flag: "$NoSuchKeyword"})
	reads := []imapread.Read{control}
	if triesUTF8 {
		reads = append(reads, utf8)
	}
	if triesKeyword {
		reads = append(reads, keyword)
	}
	ctx, cancel := StepContext(ctx)
	defer cancel()
	run.Account.Reader.Do(ctx, reads...)

	server := run.Account.Server
	switch {
	case !triesUTF8:
	case imapread.NamesCharset(utf8.Err), utf8.Err == nil && len(utf8.UIDs) < len(control.UIDs):
		server.NoteLacks(query.TakesUTF8)
	case utf8.Err == nil && len(utf8.UIDs) > 0:
		server.NoteHas(query.TakesUTF8)
	}
	switch {
	case !triesKeyword:
	case imapread.NotUnderstood(keyword.Err) && control.Err == nil:
		server.NoteLacks(query.TakesKeywords)
	case keyword.Err == nil:
		server.NoteHas(query.TakesKeywords)
	}
	return server.Abilities()
}

func sendsUTF8(plan query.Plan) bool    { return query.SendsUTF8(query.And(plan.Ask)) }
func sendsKeyword(plan query.Plan) bool { return query.SendsKeyword(query.And(plan.Ask)) }

// findFlaw looks at a plan's replies for an ability that the plan relied on, and should not have.
func findFlaw(
	ctx context.Context, run *Run, plan query.Plan, known query.Abilities, all replies,
) (flaw query.Ability, found bool) {
	ctx, cancel := StepContext(ctx)
	defer cancel()
	refusal := all.refusal()
	newUTF8 := sendsUTF8(plan) && known[query.TakesUTF8] != query.Yes
	newKeyword := sendsKeyword(plan) && known[query.TakesKeywords] != query.Yes
	switch {
	case refusal != nil && newKeyword && !imapread.NamesCharset(refusal):
		return query.TakesKeywords, true
	case refusal != nil && newUTF8:
		return query.TakesUTF8, true
	}

	isUndecoded := failsToDecode(ctx, run, all)
	if isUndecoded {
		return query.Decodes, true
	}
	if sendsUTF8(plan) && known[query.FindsUTF8] == query.Unknown {
		flaw, found = doubtUTF8(ctx, run, plan, all)
	}
	if found {
		return flaw, true
	}
	searchesText := query.Leaves[query.TextKey](plan.Ask[0]) != nil
	return query.FindsText, run.Account.Server.IsDistrusted && searchesText && !all.foundAny()
}

func (all replies) refusal() error {
	for _, r := range all {
		for _, search := range r.searches {
			if errors.Is(search.Err, imapread.ErrKeysRefused) {
				return search.Err
			}
		}
	}
	return nil
}

// decodingProbe returns a search for undecoded headers, or nil if the plan needs none. It looks at no more mail than
// the plan does, and joins the plan's own searches, so it costs no round trip.
func decodingProbe(plan query.Plan, known query.Abilities) query.Expr {
	fields := map[string]bool{}
	otherKeys := query.Map(plan.Ask[0], func(key query.Expr, negated bool) query.Expr {
		if _, isText := textOf(key); isText {
			return widest(negated)
		}
		return key
	})
	for _, key := range query.Leaves[query.Key](query.And(plan.Ask)) {
		switch key := key.(type) {
		case query.HeaderKey:
			fields[key.Field] = true
		case query.TextKey:
			fields["Subject"], fields["From"] = true, true
		}
	}
	if len(fields) == 0 || known[query.Decodes] != query.Unknown {
		return nil
	}
	var undecoded query.Or
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		undecoded = append(undecoded, query.HeaderKey{Field: field, Text: query.EncodedWordMark})
	}
	return query.Simplify(query.And{otherKeys, undecoded})
}

func textOf(key query.Expr) (text string, isText bool) {
	switch key := key.(type) {
	case query.HeaderKey:
		return key.Text, true
	case query.TextKey:
		return key.Text, true
	}
	return "", false
}

// widest returns the constant that lets most mail through in place of a leaf.
func widest(negated bool) query.Expr {
	if negated {
		return query.Nothing
	}
	return query.Everything
}

// failsToDecode follows up on what the decoding probe found. A good server finds something too, in mail that is
// wrongly encoded, so it is asked for words inside the headers that are sound.
func failsToDecode(ctx context.Context, run *Run, all replies) bool {
	server := run.Account.Server
	answered := slices.DeleteFunc(slices.Clone(all), func(r *reply) bool { return r.probe == nil || r.probe.Err != nil })
	var suspects Set
	for _, r := range answered {
		suspects = append(suspects, InFolder{r.folder, r.probe.UIDValidity, r.probe.UIDs})
	}
	verdict := tryWitnesses(ctx, run, suspects, encodedWord)
	verdict.record(server, query.Decodes)
	if verdict.isFruitless() {
		for _, r := range answered {
			server.NoteFruitless(r.probeID)
		}
	}
	// Even one miss puts this answer in doubt, since the server has also shown the mark of that header.
	return verdict.found == 0 && verdict.missed > 0
}

// doubtUTF8 checks an answer that does not itself show that the server finds text outside ASCII.
func doubtUTF8(ctx context.Context, run *Run, plan query.Plan, all replies) (flaw query.Ability, found bool) {
	ifBlind := query.Map(plan.Ask[0], func(key query.Expr, negated bool) query.Expr {
		if query.SendsUTF8(key) {
			return query.Nothing
		}
		return widest(negated)
	})
	if query.IsNothing(ifBlind) && all.foundAny() {
		run.Account.Server.NoteHas(query.FindsUTF8)
		return 0, false
	}
	if len(all) == 0 {
		return 0, false
	}
	largest := slices.MaxFunc(all, func(a, b *reply) int { return a.searches[0].Exists - b.searches[0].Exists })
	in := InFolder{Folder: largest.folder}
	everything := run.Account.Reader.Search(ctx, []imapread.Query{in.probe(query.Everything)})[0]
	in.UIDValidity, in.UIDs = everything.UIDValidity, everything.UIDs

	verdict := tryWitnesses(ctx, run, Set{in}, wordOutsideASCII)
	verdict.record(run.Account.Server, query.FindsUTF8)
	switch {
	case verdict.found > 0:
		return 0, false
	case verdict.isDamning():
		return query.FindsUTF8, true
	}
	// Nothing is proved, so the headers at least are read here.
	isOutsideASCII := func(key query.HeaderKey) bool { return !query.IsASCII(key.Text) }
	return query.FindsHeaders, slices.ContainsFunc(query.Leaves[query.HeaderKey](query.And(plan.Ask)), isOutsideASCII)
}

// missesReplies reports whether the server fails to find a reply by its parent's id. It tries the start of a thread
// if that is a reply, and else the replies among its neighbours.
func missesReplies(ctx context.Context, run *Run, home InFolder, start thread.Link) bool {
	ctx, cancel := StepContext(ctx)
	defer cancel()
	byParent := func(link thread.Link) query.Expr {
		if len(link.Ancestors) == 0 || !query.IsASCII(link.Ancestors[0]) {
			return nil
		}
		return repliesTo(link.Ancestors[0])
	}
	var verdict testimony
	if keys := byParent(start); keys != nil {
		verdict = hear(ctx, run, []imapread.Query{home.witness(start.UID, keys)})
	} else {
		home.UIDs = neighbours(start.UID)
		verdict = tryWitnesses(ctx, run, Set{home}, witnessing{
			fields: thread.Fields,
			keys:   func(row imapread.Row) query.Expr { return byParent(linkOf(home.Folder.Name, row)) },
		})
	}
	verdict.record(run.Account.Server, query.FindsReplies)
	return verdict.found == 0 && !verdict.isFruitless()
}

func neighbours(uid uint32) (around []uint32) {
	first := max(1, int64(uid)-probeNeighbours)
	last := min(math.MaxUint32, int64(uid)+probeNeighbours)
	for neighbour := first; neighbour <= last; neighbour++ {
		around = append(around, uint32(neighbour))
	}
	return uids.Without(around, []uint32{uid})
}
