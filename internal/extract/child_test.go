package extract

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/failure"
)

func standInConverter(t *testing.T) *Converter {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	converter := New(self)
	t.Cleanup(converter.Close)
	return converter
}

// childOf returns the name of the stand-in that has converted a file.
func childOf(outcome Outcome) string {
	name, _, _ := strings.Cut(outcome.Markdown, "#")
	return name
}

func TestChildInheritsNoVariables(t *testing.T) {
	t.Setenv("IMAP_PASSWORD", "made-up")
	document, err := standInConverter(t).Convert(t.Context(), Request{File: format.File{Name: "environment"}})
	require.NoError(t, err)
	assert.NotContains(t, document.Markdown, "made-up")
	if runtime.GOOS != "windows" { // which adds SYSTEMROOT
		assert.Equal(t, "GOTRACEBACK=none", document.Markdown)
	}
}

func TestChildIsEndedAtTheTimeLimit(t *testing.T) {
	converter := standInConverter(t)
	converter.TimeLimit = time.Nanosecond
	_, err := converter.Convert(t.Context(), Request{File: format.File{Name: "hang"}})
	requireFailure(t, err, failure.Timeout, "converting the attachment took over")
	assert.Empty(t, converter.running)
}

func TestChildIsEndedWithTheCall(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := standInConverter(t).Convert(ctx, Request{File: format.File{Name: "hang"}})
	requireFailure(t, err, failure.Timeout, "call_timeout_seconds")
}

func TestChildIsEndedAtTheMemoryLimit(t *testing.T) {
	// The head of a progressive JPEG of 9,999 × 9,999 pixels, whose decoder wants 1.5 GB.
	const head = "\xff\xd8\xff\xc2\x00\x11\x08\x27\x0f\x27\x0f\x03\x01\x11\x00\x02\x11\x00\x03\x11\x00"
	const table = "\xff\xc4\x00\x14\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	const scan = "\xff\xda\x00\x0c\x03\x01\x00\x02\x00\x03\x00\x00\x00\x00"
	_, err := realConverter(t).Convert(t.Context(),
		Request{File: format.File{Data: append([]byte(head+table+scan), make([]byte, 1<<20)...)}})
	requireFailure(t, err, failure.TooLarge, "768 MiB of memory")
}

func TestBrokenChild(t *testing.T) {
	for _, name := range []string{"crash", "flood"} {
		_, err := standInConverter(t).Convert(t.Context(), Request{File: format.File{Name: name}})
		requireFailure(t, err, failure.Unsupported, "converter stopped")
		assert.NotContains(t, err.Error(), "sender")
	}
	_, err := standInConverter(t).Convert(t.Context(), Request{File: format.File{Name: "killed"}})
	requireFailure(t, err, failure.ServerError, "ended from outside")
	_, err = New(filepath.Join(t.TempDir(), "missing")).Convert(t.Context(), Request{File: format.File{}})
	requireFailure(t, err, failure.ServerError, "could not be started")
}

func TestFilesShareAChildUntilOneCrashesIt(t *testing.T) {
	var requests []Request
	for _, name := range []string{"a", "b", "crash", "c"} {
		requests = append(requests, Request{File: format.File{Name: name}})
	}
	outcomes := standInConverter(t).ConvertAll(t.Context(), requests)
	require.NotEmpty(t, outcomes[0].Markdown)
	assert.Equal(t, childOf(outcomes[0]), childOf(outcomes[1]))
	requireFailure(t, outcomes[2].Err, failure.Unsupported, "converter stopped")
	require.NoError(t, outcomes[3].Err)
	assert.NotEqual(t, childOf(outcomes[0]), childOf(outcomes[3]))
}

func TestAChildIsKeptUnlessItHasHadAPassword(t *testing.T) {
	converter := standInConverter(t)
	convert := func(name, password string) Outcome {
		request := Request{File: format.File{Name: name}, Options: format.Options{Password: password}}
		outcome := converter.ConvertAll(t.Context(), []Request{request})[0]
		require.NoError(t, outcome.Err)
		return outcome
	}
	first := childOf(convert("a", ""))
	assert.Equal(t, first, childOf(convert("b", "rhubarb")))
	second := childOf(convert("c", ""))
	assert.NotEqual(t, first, second)

	converter.kept[0].kill()
	assert.NotEqual(t, second, childOf(convert("d", "")), "one that died while it was idle costs no file")
}

func TestTheSameRequestsAtOnceAreConvertedOnce(t *testing.T) {
	converter := standInConverter(t)
	var calls sync.WaitGroup
	for range 6 {
		calls.Go(func() {
			document, err := converter.Convert(t.Context(), Request{})
			assert.NoError(t, err)
			assert.True(t, strings.HasSuffix(document.Markdown, "#1"))
		})
	}
	calls.Wait()
	assert.Len(t, converter.kept, 1)
}

func TestThirdConversionWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		converter := New("never-started")
		converter.running <- struct{}{}
		converter.running <- struct{}{}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		_, err := converter.Convert(ctx, Request{File: format.File{}})
		requireFailure(t, err, failure.Timeout, "call_timeout_seconds")
	})
}

func TestOnlyTheSameRequestIsServedFromMemory(t *testing.T) {
	converter := standInConverter(t)
	requests := []Request{
		{}, {File: format.File{Data: []byte("a")}}, {File: format.File{Name: "a"}}, {File: format.File{ContentType: "a"}},
		{File: format.File{Charset: "a"}}, {Options: format.Options{Page: 1}}, {Inner: []int{0}}, {Inner: []int{1}},
		{MaxBytes: 1},
	}
	children := map[string]int{}
	for range 2 {
		for _, request := range requests {
			document, err := converter.Convert(t.Context(), request)
			require.NoError(t, err)
			children[document.Markdown]++
		}
		_, err := converter.Convert(t.Context(), Request{File: format.File{Name: "flood"}})
		require.Error(t, err, "too large to be kept")
	}
	assert.Len(t, children, len(requests))
}

func TestFileIsNotCopiedOnItsWayToTheChild(t *testing.T) {
	file := format.File{Data: make([]byte, 8<<20)}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := standInConverter(t).Convert(t.Context(), Request{File: file})
	runtime.ReadMemStats(&after)
	require.NoError(t, err)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(len(file.Data)/2))
}
