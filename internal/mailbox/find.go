package mailbox

import (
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

func (f Filter) question(leftOut []search.Gap) search.Question {
	return search.Question{Scope: f.Scope, Expr: f.Expr, LeftOut: leftOut}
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
	found   search.Found // empty if the answer had gaps, or was too large
	foundAt time.Time
}

func newPageCache() *cache.Cache[string, earlierPage] {
	limits := cache.Limits{Lifetime: leftOutLifetime, Entries: 64, Cost: maxCachedUIDs}
	return cache.New[string](limits, func(page earlierPage) int { return page.found.Matches.Count() })
}

func (f Filter) cacheKey(a *account.Account) string {
	return fmt.Sprintf("%q %q %t %s", a.Name, f.Scope.Folder, f.Scope.Unique, f.Expr)
}

func (p earlierPage) hasFreshMatches() bool {
	return p.found.Matches != nil && time.Since(p.foundAt) < matchesLifetime
}
