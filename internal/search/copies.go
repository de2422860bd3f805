package search

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/message"
	"mcp-mail/internal/query"
)

// Where folders are labels (Gmail, Proton), one message lies in several of them, under a different UID in each.
// This file recognises the copies.

const copiesLabel = "copies of "

// Fingerprint is the same for the copies of one message.
type Fingerprint uint64

// FingerprintOf needs the size, the date of arrival and the Message-ID.
func FingerprintOf(m message.Metadata, header message.Header) Fingerprint {
	hash := fnv.New64a()
	fmt.Fprintln(hash, m.Size, m.Received.Unix(), header.Get("Message-ID"))
	return Fingerprint(hash.Sum64())
}

func readFingerprints(ctx context.Context, run *Run, set Set) (Table[Fingerprint], []Gap) {
	items := imapread.Items{Received: true, Size: true, Fields: []string{"Message-ID"}}
	how := scanning{name: "fingerprint", items: items, whenCut: Incomplete}
	return scan(ctx, run, set, how, func(_ string, row imapread.Row) Fingerprint {
		return FingerprintOf(row.Metadata, row.Header)
	})
}

// Sighting is a message as an earlier page showed it.
type Sighting struct {
	account.Ref
	Print Fingerprint
}

// Recognise returns the messages of a set that have been sighted, also if their folder was rebuilt since.
func Recognise(ctx context.Context, run *Run, set Set, sightings []Sighting) (Set, []Gap) {
	sighted := Table[bool]{}
	renumbered := map[string]map[Fingerprint]bool{} // by folder
	for _, s := range sightings {
		if set.In(s.Folder).UIDValidity == s.UIDValidity {
			sighted.Put(s.Folder, s.UID, true)
			continue
		}
		if renumbered[s.Folder] == nil {
			renumbered[s.Folder] = map[Fingerprint]bool{}
		}
		renumbered[s.Folder][s.Print] = true
	}
	rebuilt := set.Where(func(folder string, _ uint32) bool { return renumbered[folder] != nil })
	prints, gaps := readFingerprints(ctx, run, rebuilt)
	return set.Where(func(folder string, uid uint32) bool {
		return sighted.Has(folder, uid) || renumbered[folder][prints[folder][uid]]
	}), gaps
}

// withoutCopies keeps each message under the best of the folders in which it matched.
func withoutCopies(ctx context.Context, run *Run, matches Set) (Set, []Gap) {
	folders := matches.nonEmpty()
	if !run.Account.MayShareMail(folders.folders()) {
		return matches, nil
	}
	prints, gaps := readFingerprints(ctx, run, matches)
	slices.SortStableFunc(folders, byRank)
	keptUnder := map[Fingerprint]string{}
	for _, in := range slices.Backward(folders) {
		for fingerprint := range prints.of(Set{in}) {
			keptUnder[fingerprint] = in.Folder.Name
		}
	}
	return matches.Less(gaps).Where(func(folder string, uid uint32) bool {
		fingerprint, wasRead := prints[folder][uid]
		return !wasRead || keptUnder[fingerprint] == folder
	}), gaps
}

// withCopies lets each `in:` term hold for the copies of its folder's mail too.
func withCopies(run *Run, e query.Expr) query.Expr {
	return query.Map(e, func(leaf query.Expr, _ bool) query.Expr {
		term, isIn := leaf.(query.In)
		if !isIn {
			return leaf
		}
		folders, _ := run.Account.Listing().Named(term.Name) // an unknown name has no copies
		if !slices.ContainsFunc(folders, run.Account.HasCopies) {
			return leaf
		}
		return query.Or{leaf, query.Deferred{Label: copiesLabel + term.Name}}
	})
}

// settleCopies finds the candidates that are copies of the mail in each named folder.
func settleCopies(ctx context.Context, run *Run, selection Selection) (Selection, []Gap) {
	var gaps []Gap
	var candidatePrints Table[Fingerprint]
	for _, term := range query.Leaves[query.Deferred](selection.Plan.Check) {
		name, isCopies := strings.CutPrefix(term.Label, copiesLabel)
		if !isCopies {
			continue
		}
		folders, _ := run.Account.Listing().Named(name)
		originals, originalGaps := fingerprintsIn(ctx, run, folders, selection.Plan.Ask[0])
		gaps = append(gaps, asDoubts(originalGaps)...)
		if len(originals) > 0 && candidatePrints == nil {
			var readGaps []Gap
			candidatePrints, readGaps = readFingerprints(ctx, run, selection.Candidates())
			gaps = append(gaps, readGaps...)
		}
		selection = selection.settle(term, selection.Candidates().Where(func(folder string, uid uint32) bool {
			return originals[candidatePrints[folder][uid]]
		}))
	}
	return selection, gaps
}

// fingerprintsIn returns those of the mail in some folders that could be a candidate wherever it lay.
func fingerprintsIn(
	ctx context.Context, run *Run, named []account.Folder, keys query.Expr,
) (map[Fingerprint]bool, []Gap) {
	keys = query.Map(keys, func(leaf query.Expr, negated bool) query.Expr {
		if _, isIn := leaf.(query.In); isIn {
			return widest(negated)
		}
		return leaf
	})
	found, gaps := setOf(run, searchEach(ctx, run, emptySet(named), keys))
	table, readGaps := readFingerprints(ctx, run, found)
	prints := map[Fingerprint]bool{}
	for fingerprint := range table.of(found) {
		prints[fingerprint] = true
	}
	return prints, append(gaps, readGaps...)
}
