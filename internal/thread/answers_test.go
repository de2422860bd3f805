package thread

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAnswered(t *testing.T) {
	assert.Equal(t, [][]bool{{}, {true}, {true, false}, {true, false, true}, {true, true, true, true}}, Answered([]Link{
		{ID: "root"},
		{ID: "one", Ancestors: []string{"root"}},
		{ID: "sibling", Ancestors: []string{"root"}},
		{ID: "through the sibling", Ancestors: []string{"sibling"}},
		{ID: "names no member", Ancestors: []string{"gone"}},
	}))
}

func TestASlowClockPutsNoReplyBeforeItsParent(t *testing.T) {
	at := func(minute int) time.Time { return time.Date(2026, time.March, 2, 10, minute, 0, 0, time.UTC) }
	links := []Link{
		{ID: "a", UID: 3, Sent: at(5)},
		{ID: "b", UID: 2, Sent: at(1), Ancestors: []string{"a"}},
		{ID: "c", UID: 1, Sent: at(3), Ancestors: []string{"b"}},
	}
	assert.Equal(t, links, InOrder(links, func(string) int { return 0 }))
}
