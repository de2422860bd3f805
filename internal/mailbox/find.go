package mailbox

import (
	"context"
	"fmt"
	"time"

	"mcp-mail/internal/account"
	"mcp-mail/internal/cache"
	"mcp-mail/internal/query"
	"mcp-mail/internal/search"
)

// Filter chooses messages.
type Filter struct {
	Account string // "" is all of them
	Scope   account.Scope
	Expr    query.Expr
}

// found is the matches of a Filter in one account.
type found struct {
	queried []account.Folder
	matches search.Set
}

func find(ctx context.Context, run *search.Run, filter Filter, leftOut []search.Gap) (found, []search.Gap) {
	question := search.Question{Scope: filter.Scope, Expr: filter.Expr, LeftOut: leftOut}
	selection, gaps := search.Select(ctx, run, question)
	matches, refineGaps := search.Refine(ctx, run, selection)
	return found{selection.Queried, matches}, append(gaps, refineGaps...)
}

// An offset counts from the first page, so later pages must see the folders as that page did.
const (
	matchesLifetime = 10 * time.Second
	leftOutLifetime = 10 * time.Minute
	maxCachedUIDs   = 200_000
)

// earlierPage is what a page of a search leaves for the next, in one account.
type earlierPage struct {
	leftOut []search.Gap // the folders that failed
	found   found        // empty if the answer had gaps, or was too large
	foundAt time.Time
}

func newPageCache() *cache.Cache[string, earlierPage] {
	limits := cache.Limits{Lifetime: leftOutLifetime, Entries: 64, Cost: maxCachedUIDs}
	return cache.New[string](limits, func(page earlierPage) int { return page.found.matches.Count() })
}

func (f Filter) cacheKey(a *account.Account) string {
	return fmt.Sprintf("%q %q %t %s", a.Name, f.Scope.Folder, f.Scope.Unique, f.Expr)
}

func (p earlierPage) hasFreshMatches() bool {
	return p.found.matches != nil && time.Since(p.foundAt) < matchesLifetime
}
