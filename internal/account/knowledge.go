package account

import (
	"time"

	"mcp-mail/internal/cache"
	"mcp-mail/internal/query"
)

// verdictLifetime bounds the harm of a wrong verdict against a server, and lets a mended server be noticed.
const verdictLifetime = 30 * time.Minute

// Knowledge is what a server has shown of its SEARCH. search/probe.go gathers it.
type Knowledge struct {
	// IsDistrusted is the setting `search: local`.
	IsDistrusted bool

	abilities query.Abilities
	lacksTill map[query.Ability]time.Time
	fruitless *cache.Cache[string, struct{}]
}

func newKnowledge(isDistrusted bool) *Knowledge {
	const maxProbes = 2000
	limits := cache.Limits{Lifetime: verdictLifetime, Entries: maxProbes, Cost: maxProbes}
	return &Knowledge{
		IsDistrusted: isDistrusted,
		lacksTill:    map[query.Ability]time.Time{},
		fruitless:    cache.New[string](limits, func(struct{}) int { return 1 }),
	}
}

// Abilities returns the verdicts that hold now.
func (k *Knowledge) Abilities() query.Abilities {
	abilities := k.abilities
	for ability, end := range k.lacksTill {
		if time.Now().Before(end) {
			abilities[ability] = query.No
		}
	}
	if k.IsDistrusted {
		abilities[query.FindsHeaders] = query.No
	}
	return abilities
}

// NoteHas notes that the server has proved an ability.
func (k *Knowledge) NoteHas(ability query.Ability) { k.abilities[ability] = query.Yes }

// NoteLacks notes that the server lacks an ability. After a while it is unknown again.
func (k *Knowledge) NoteLacks(ability query.Ability) {
	k.abilities[ability] = query.Unknown
	k.lacksTill[ability] = time.Now().Add(verdictLifetime)
}

// NoteFruitless remembers for a while that a probe ran and found nothing to judge the server by.
func (k *Knowledge) NoteFruitless(probe string) { k.fruitless.Put(probe, struct{}{}) }

// WasFruitless reports whether a probe is not worth repeating yet.
func (k *Knowledge) WasFruitless(probe string) bool {
	_, found := k.fruitless.Get(probe)
	return found
}
