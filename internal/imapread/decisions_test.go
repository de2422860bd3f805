package imapread

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRemedies(t *testing.T) {
	for name, c := range map[string]struct {
		setbacks []setback
		want     []remedy
	}{
		"time is up":                {[]setback{outOfTime}, []remedy{giveUpAll}},
		"nothing listens":           {[]setback{noConnection}, []remedy{giveUpAll}},
		"the guard":                 {[]setback{guardRefused}, []remedy{giveUpAll}},
		"throttling":                {[]setback{throttled, throttled, throttled}, []remedy{pause, pause, giveUpAll}},
		"a busy Exchange":           {[]setback{notConnected, wasLostOnTheWay}, []remedy{pauseAndReconnect, repeatSingly}},
		"a folder that opens later": {[]setback{didNotOpen}, []remedy{repeat}},
		"a slow probe is free": {
			[]setback{probeTooSlow, wasLostOnTheWay}, []remedy{repeat, repeatSingly},
		},
		"a sleeping laptop": {[]setback{wasStale, wasLostOnTheWay}, []remedy{repeat, giveUpFirstJob}},
		"a dead socket, or a folder that stalls": {
			[]setback{mayBeStale, fellSilent}, []remedy{repeatWarily, giveUpFirstJob},
		},
		"a bad network": {
			[]setback{wasLostOnTheWay, wasLostOnTheWay, wasLostOnTheWay},
			[]remedy{repeatSingly, giveUpFirstJob, giveUpAll},
		},
		"silence": {[]setback{fellSilent, fellSilent, fellSilent}, []remedy{giveUpFirstJob, giveUpFirstJob, giveUpAll}},
		"unreadable mail": {
			[]setback{hungUp, hungUpAgain, hungUp, hungUpAgain},
			[]remedy{repeatSingly, blameCommand, repeatSingly, blameCommand},
		},
	} {
		var used spent
		got := make([]remedy, len(c.setbacks))
		for i, what := range c.setbacks {
			got[i], used = decide(what, used)
		}
		assert.Equal(t, c.want, got, name)
	}

	next, _ := decide(hungUp, spent{hangUps: maxHangUps, replacements: maxReplacements})
	assert.Equal(t, giveUpAll, next, "hang-ups are bounded too")
}

func TestNarrowing(t *testing.T) {
	for s, want := range map[shortfall]narrowing{
		{missing: 900, chunk: maxFetchUIDs, nothingCame: true}:                          trySample,
		{missing: 3, chunk: maxFetchUIDs, nothingCame: true}:                            trySingly,
		{missing: 900, chunk: maxFetchUIDs}:                                             trySmallChunks,
		{missing: 40, chunk: smallChunk}:                                                trySingly,
		{missing: 9000, chunk: smallChunk}:                                              blameFolder,
		{missing: 2, chunk: 1}:                                                          blameMessages,
		{missing: 2, chunk: 1, withStructure: true}:                                     tryWithoutTheTree,
		{missing: 1, chunk: 1, wasSample: true}:                                         tryTheRest,
		{missing: 4, chunk: 1, wasSample: true, nothingCame: true}:                      blameFolder,
		{missing: 4, chunk: 1, wasSample: true, nothingCame: true, withStructure: true}: tryWithoutTheTree,
	} {
		assert.Equal(t, want, narrow(s), "%+v", s)
	}
}
