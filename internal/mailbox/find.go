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

// An offset without a cursor counts from the first page, so later pages must see the folders as that page did.
const (
	matchesLifetime = 10 * time.Second
	leftOutLifetime = 10 * time.Minute
	maxMatchesBytes = 4 << 20
)

// firstPages keeps, for each account and filter, what the latest first page has found.
type firstPages struct {
	memories *cache.Cache[string, *search.Memory]
	leftOut  *cache.Cache[string, []search.Gap] // the folders that failed
}

func newFirstPages() firstPages {
	memories := cache.Limits{Lifetime: matchesLifetime, Entries: 64, Cost: maxMatchesBytes}
	leftOut := cache.Limits{Lifetime: leftOutLifetime, Entries: 64, Cost: 64}
	return firstPages{
		memories: cache.New[string](memories, (*search.Memory).Size),
		leftOut:  cache.New[string](leftOut, func([]search.Gap) int { return 1 }),
	}
}

func (f Filter) cacheKey(a *account.Account) string {
	return fmt.Sprintf("%q %q %t %s", a.Name, f.Scope.Folder, f.Scope.Unique, f.Expr)
}

func (p firstPages) keep(t team, filter Filter, failures []search.Gap) {
	for _, a := range t.accounts {
		p.memories.Put(filter.cacheKey(a), t.position.inquiry.memories[a.Name])
		p.leftOut.Put(filter.cacheKey(a), ofAccount(failures, a))
	}
}

// restore gives a new inquiry the matches of the first page, if they are fresh, and returns the folders that failed.
func (p firstPages) restore(t team, filter Filter) (failures []search.Gap) {
	for _, a := range t.accounts {
		if memory, isFresh := p.memories.Get(filter.cacheKey(a)); isFresh {
			t.position.inquiry.memories[a.Name] = memory
		}
		leftOut, _ := p.leftOut.Get(filter.cacheKey(a))
		failures = append(failures, leftOut...)
	}
	return failures
}
