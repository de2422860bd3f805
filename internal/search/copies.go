package search

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
)

// Where folders are labels (Gmail, Proton), one message lies in several of them, under a different UID in each.
// This file recognises the copies.

const copiesLabel = "copies of "

// Fingerprint is the same for the copies of one message.
type Fingerprint uint64

// FingerprintOf needs a row with the size, the date of arrival and the Message-ID.
func FingerprintOf(row imapread.Row) Fingerprint {
	hash := fnv.New64a()
	fmt.Fprintln(hash, row.Size, row.Received.Unix(), row.Header.Get("Message-ID"))
	return Fingerprint(hash.Sum64())
}

func readFingerprints(ctx context.Context, run *Run, set Set) (Table[Fingerprint], []Gap) {
	items := imapread.Items{Received: true, Size: true, Fields: []string{"Message-ID"}}
	how := scanning{items: items, whenCut: Incomplete}
	return scan(ctx, run, set, how, func(_ string, row imapread.Row) Fingerprint { return FingerprintOf(row) })
}

// withoutCopies keeps each message under the best of the folders in which it matched.
func withoutCopies(ctx context.Context, run *Run, matches Set) (Set, []Gap) {
	folders := matches.nonEmpty()
	if !run.Account.MayShareMail(folders.folders()) {
		return matches, nil
	}
	prints, gaps := readFingerprints(ctx, run, matches)
	slices.SortStableFunc(folders, func(a, b InFolder) int { return a.Folder.Rank() - b.Folder.Rank() })
	keptUnder := map[Fingerprint]string{}
	for _, in := range slices.Backward(folders) {
		for _, fingerprint := range prints[in.Folder.Name] {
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
	folders := emptySet(named)
	found, gaps := setOf(run, folders, searchEach(ctx, run, folders, keys))
	table, readGaps := readFingerprints(ctx, run, found)
	prints := map[Fingerprint]bool{}
	for _, byUID := range table {
		for _, fingerprint := range byUID {
			prints[fingerprint] = true
		}
	}
	return prints, append(gaps, readGaps...)
}
