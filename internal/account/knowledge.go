package account

import (
	"time"

	"mcp-mail/internal/cache"
	"mcp-mail/internal/query"
)

const (
	// verdictLifetime bounds the harm of a wrong verdict against a server, and lets a mended server be noticed.
	verdictLifetime = 30 * time.Minute
	broadProbePause = 5 * time.Minute
	maxProbesKept   = 2000
)

// Knowledge is what a server has shown of its SEARCH. search/probe.go gathers it.
type Knowledge struct {
	// IsDistrusted is the setting `search: local`.
	IsDistrusted bool

	abilities  query.Abilities
	lacksUntil map[query.Ability]time.Time
	fruitless  *cache.Cache[string, Extent]
	slowUntil  time.Time
}

// Extent is the mail of a folder that a probe has looked at.
type Extent struct{ UIDValidity, UIDNext uint32 }

func newKnowledge(isDistrusted bool) *Knowledge {
	limits := cache.Limits{Lifetime: verdictLifetime, Entries: maxProbesKept, Cost: maxProbesKept}
	return &Knowledge{
		IsDistrusted: isDistrusted,
		lacksUntil:   map[query.Ability]time.Time{},
		fruitless:    cache.New[string](limits, func(Extent) int { return 1 }),
	}
}

// Abilities returns the verdicts that hold now.
func (k *Knowledge) Abilities() query.Abilities {
	abilities := k.abilities
	for ability, end := range k.lacksUntil {
		if time.Now().Before(end) {
			abilities[ability] = query.No
		}
	}
	if k.IsDistrusted {
		return abilities.Without(query.FindsHeaders).Without(query.FindsIDs).Without(query.FindsOtherFields)
	}
	return abilities
}

// NoteHas notes that the server has proved an ability.
func (k *Knowledge) NoteHas(ability query.Ability) { k.abilities[ability] = query.Yes }

// NoteLacks notes that the server lacks an ability. After a while it is unknown again.
func (k *Knowledge) NoteLacks(ability query.Ability) {
	k.abilities[ability] = query.Unknown
	k.lacksUntil[ability] = time.Now().Add(verdictLifetime)
}

// NoteFruitless remembers for a while that a probe found nothing in some mail to judge the server by.
func (k *Knowledge) NoteFruitless(probe string, seen Extent) { k.fruitless.Put(probe, seen) }

// Fruitless returns the mail that a probe need not look at again.
func (k *Knowledge) Fruitless(probe string) (seen Extent, hasRun bool) { return k.fruitless.Get(probe) }

// NoteSlow notes that a probe of whole folders took too long.
func (k *Knowledge) NoteSlow() { k.slowUntil = time.Now().Add(broadProbePause) }

// IsSlow reports whether probes of whole folders should wait.
func (k *Knowledge) IsSlow() bool { return time.Now().Before(k.slowUntil) }
