package cache

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func numbers() *Cache[string, int] {
	return New[string](Limits{Lifetime: time.Minute, Entries: 3, Cost: 100}, func(n int) int { return n })
}

func TestOldestValuesMakeRoom(t *testing.T) {
	c := numbers()
	for _, key := range []string{"a", "b", "c", "d"} {
		assert.True(t, c.Put(key, 1))
	}
	assert.ElementsMatch(t, []string{"b", "c", "d"}, c.items.Keys())

	assert.False(t, c.Put("huge", 101))
	assert.ElementsMatch(t, []string{"b", "c", "d"}, c.items.Keys(), "it pushes nothing out")

	c.Put("large", 99)
	assert.ElementsMatch(t, []string{"d", "large"}, c.items.Keys())
}

func TestAnIdleCacheLetsGo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := numbers()
		c.Put("early", 1)
		time.Sleep(59 * time.Second) // the clock is virtual
		c.Put("late", 1)
		_, found := c.Get("early")
		assert.True(t, found)

		time.Sleep(8 * time.Second)
		assert.EqualValues(t, 1, c.items.Metrics().Evictions, "reading a value does not keep it longer")
		time.Sleep(time.Minute)
		assert.EqualValues(t, 2, c.items.Metrics().Evictions)
	})
}
