// Package cache keeps values in memory for a fixed time. An expired value is let go even if the process is idle,
// so no mail stays in memory for good. Nothing is written to disk.
package cache

import (
	"sync"
	"time"

	"github.com/jellydator/ttlcache/v3"
)

// Limits bound a cache. Past Entries or Cost, the values that were used least recently go first.
type Limits struct {
	Lifetime time.Duration // from when a value was put; reading it adds no time
	Entries  int
	Cost     int // of all values together, in the unit of the cache's cost function
}

// Cache is safe for concurrent use.
type Cache[K comparable, V any] struct {
	limits Limits
	cost   func(V) int
	items  *ttlcache.Cache[K, V]

	mu       sync.Mutex
	sweeping bool // a timer is set to remove expired values
}

// New returns an empty cache.
func New[K comparable, V any](limits Limits, cost func(V) int) *Cache[K, V] {
	costOfItem := func(item ttlcache.CostItem[K, V]) uint64 { return uint64(cost(item.Value)) }
	items := ttlcache.New(
		ttlcache.WithTTL[K, V](limits.Lifetime),
		ttlcache.WithDisableTouchOnHit[K, V](),
		ttlcache.WithCapacity[K, V](uint64(limits.Entries)),
		ttlcache.WithMaxCost(uint64(limits.Cost), costOfItem),
	)
	return &Cache[K, V]{limits: limits, cost: cost, items: items}
}

// Get returns a value that has not expired.
func (c *Cache[K, V]) Get(key K) (value V, found bool) {
	item := c.items.Get(key)
	if item == nil {
		return value, false
	}
	return item.Value(), true
}

// Drop forgets a value.
func (c *Cache[K, V]) Drop(key K) { c.items.Delete(key) }

// Put keeps a value, and reports whether it did. One that costs more than the whole limit is not kept.
func (c *Cache[K, V]) Put(key K, value V) bool {
	c.Drop(key)
	if c.cost(value) > c.limits.Cost {
		return false
	}
	c.items.Set(key, value, ttlcache.DefaultTTL)
	c.sweepLater()
	return true
}

// sweepLater uses a timer, since the library's own sweeper is a goroutine that someone would have to stop.
func (c *Cache[K, V]) sweepLater() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.sweeping {
		c.sweeping = true
		time.AfterFunc(c.limits.Lifetime/10, c.sweep)
	}
}

func (c *Cache[K, V]) sweep() {
	c.mu.Lock()
	c.sweeping = false
	c.mu.Unlock()

	c.items.DeleteExpired()
	if c.items.Len() > 0 {
		c.sweepLater()
	}
}
