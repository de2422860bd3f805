package search

import (
	"cmp"
	"context"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
)

// This file gives the terms `me` and `in:` their meaning in one account.

func resolve(ctx context.Context, run *Run, question Question) (Question, []Gap, error) {
	question, gaps, err := resolveFolders(ctx, run, question)
	if err != nil || query.Leaves[query.Me](question.Expr) == nil {
		return question, gaps, err
	}
	addresses, ownGaps := OwnAddresses(ctx, run)
	if len(addresses) == 0 {
		return question, nil, cmp.Or[error](FirstFailure(ownGaps), errNoAddress)
	}
	question.Expr = query.Map(question.Expr, func(leaf query.Expr, _ bool) query.Expr {
		if me, isMe := leaf.(query.Me); isMe {
			return me.WithAddresses(addresses)
		}
		return leaf
	})
	return question, append(gaps, asDoubts(ownGaps)...), nil
}

// asDoubts keeps the failures of a side question from leaving their folders out of the answer.
func asDoubts(gaps []Gap) []Gap {
	doubts := slices.Clone(gaps)
	for i := range doubts {
		if doubts[i].Kind == FolderFailed {
			doubts[i].Kind = Incomplete
		}
	}
	return doubts
}

// resolveFolders checks the names of `in:` terms. Where labels repeat mail, such a term also holds for the copies of
// its folder's mail, unless it simply says which folders to search.
func resolveFolders(ctx context.Context, run *Run, question Question) (Question, []Gap, error) {
	var names []string
	for _, term := range query.Leaves[query.In](question.Expr) {
		names = append(names, term.Name)
	}
	if names == nil {
		return question, nil, nil
	}
	listing, err := run.Account.ListingWith(ctx, names...)
	if err != nil {
		return question, nil, err
	}
	gaps, err := checkFolderNames(run, listing, question.Expr)

	conjuncts := query.Conjuncts(question.Expr)
	scope := slices.IndexFunc(conjuncts, namesFoldersOnly)
	for i, conjunct := range conjuncts {
		if i == scope && question.Scope.Folder == "" {
			question.Scope.Unique = false // it would hide the named folders behind All Mail
		} else {
			conjuncts[i] = withCopies(run, conjunct)
		}
	}
	question.Expr = query.Simplify(query.And(conjuncts))
	return question, gaps, err
}

func namesFoldersOnly(e query.Expr) bool {
	switch e := e.(type) {
	case query.In:
		return true
	case query.Or:
		return !slices.ContainsFunc(e, func(operand query.Expr) bool { return !namesFoldersOnly(operand) })
	}
	return false
}

// checkFolderNames lets a role be excluded that the account has no folder for.
func checkFolderNames(run *Run, listing account.Listing, e query.Expr) (gaps []Gap, err error) {
	query.Map(e, func(leaf query.Expr, negated bool) query.Expr {
		term, isIn := leaf.(query.In)
		if !isIn {
			return leaf
		}
		_, lookUpErr := listing.Named(term.Name)
		// The copies of a folder that may not be opened cannot be told from other mail.
		hidesCopies := failure.Is(lookUpErr, failure.FolderNotAllowed) && negated && run.Account.RepeatsMail()
		switch {
		case lookUpErr == nil:
		case hidesCopies, failure.Is(lookUpErr, failure.InvalidArgument), listing.Doubt() != nil:
			err = lookUpErr
		case !negated || account.RoleNamed(term.Name) == "":
			gaps = append(gaps, run.Gap(NoSuchFolder, term.Name, 0, lookUpErr))
		}
		return leaf
	})
	return gaps, err
}

// keysIn returns the keys for one folder, in which each `in:` term is true or false.
func (r *Run) keysIn(folder account.Folder, keys query.Expr) query.Expr {
	return query.Map(keys, func(leaf query.Expr, _ bool) query.Expr {
		term, isIn := leaf.(query.In)
		if !isIn {
			return leaf
		}
		named, _ := r.Account.Listing().Named(term.Name) // an unknown name is no folder's
		if slices.ContainsFunc(named, func(other account.Folder) bool { return other.Name == folder.Name }) {
			return query.Everything
		}
		return query.Nothing
	})
}

func (r *Run) query(in InFolder, keys query.Expr) imapread.Query {
	return imapread.Query{Folder: in.Folder.Folder, UIDValidity: in.UIDValidity, Keys: r.keysIn(in.Folder, keys)}
}
