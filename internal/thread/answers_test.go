package thread

import (
	"testing"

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
