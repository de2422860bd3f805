package account

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"mcp-mail/internal/query"
)

func TestNextStepOfADownload(t *testing.T) {
	for p, want := range map[progress]downloadStep{
		{source: fromWhole}:     finish,
		{source: fromStructure}: fetchParts,

		{source: fromStructure, partsFailed: true, fitsWhole: true}:  fetchWhole,
		{source: fromStructure, partsFailed: true}:                   fetchBeginning,
		{source: fromStructure, partsFailed: true, rangesFail: true}: failTooLarge,
		{source: fromStructure, partsFailed: true, triedBytes: true}: failWithheld,

		{source: fromNowhere, fitsWhole: true}:  fetchWhole,
		{source: fromNowhere, triedBytes: true}: failWithheld,
		{source: fromNowhere, isSpent: true}:    failTooLarge,

		{source: fromBeginning, canHaveMore: true}:                   fetchBeginning,
		{source: fromBeginning, canHaveMore: true, triedBytes: true}: finish,
		{source: fromBeginning}:                                      finish,
	} {
		assert.Equal(t, want, nextStep(p), "%+v", p)
	}
}

func TestAVerdictAgainstAServerExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newKnowledge(false)
		k.NoteHas(query.TakesUTF8)
		k.NoteLacks(query.Decodes)
		assert.Equal(t, query.Abilities{query.TakesUTF8: query.Yes, query.Decodes: query.No}, k.Abilities())
		time.Sleep(verdictLifetime) // the clock is virtual
		assert.Equal(t, query.Abilities{query.TakesUTF8: query.Yes}, k.Abilities())
	})
}
