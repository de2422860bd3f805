package auth

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"mcp-mail/internal/config"
	"mcp-mail/internal/failure"
)

func testVault(k keychain) vault {
	return newVault(k, config.Credential{
		Username: "Robin@example.test",
		OAuth2:   &config.OAuth2{TokenURL: "https://id.example.test/token", ClientID: "app"},
	})
}

// Users' keychains hold these entries: a new format needs a new version, and v1 must stay readable.
func TestEntryFormat(t *testing.T) {
	const name = "robin@example.test/f3e588588f37d3c0"
	a := strings.Repeat("a", 2000)
	for token, entries := range map[string]map[string]string{
		"short token": {name: "v1 1 8ac2cc62b3e179bd short token"},
		a + a + "end": {
			name: "v1 3 cdd1694ec3380c4f " + a, name + "/cdd1694ec3380c4f/2": a,
			name + "/cdd1694ec3380c4f/3": "end",
		},
	} {
		k := newMemory()
		require.NoError(t, testVault(k).save(t.Context(), token))
		assert.Equal(t, entries, k.entries)
		assert.Equal(t, token, stored(t, testVault(k)))
	}
}

func TestNoPieceOutlivesItsToken(t *testing.T) {
	k := newMemory()
	v := testVault(k)
	for _, size := range []int{6001, 4000, 4000, 2000, 2001} {
		token := strings.Repeat("x", size)
		require.NoError(t, v.save(t.Context(), token))
		assert.Equal(t, token, stored(t, v))
		assert.Len(t, k.entries, (size+1999)/2000)
	}
	require.NoError(t, v.remove(t.Context()))
	assert.Empty(t, k.entries)
}

func TestAnInterruptedSaveKeepsTheEarlierToken(t *testing.T) {
	earlier := strings.Repeat("a", 5000)
	for writes := range 3 {
		k := newMemory()
		v := testVault(k)
		require.NoError(t, v.save(t.Context(), earlier))
		k.before = func(operation, _ string) error {
			if operation == "set" {
				if writes--; writes < 0 {
					return errors.New("locked")
				}
			}
			return nil
		}
		require.Error(t, v.save(t.Context(), strings.Repeat("b", 5000)))
		assert.Equal(t, earlier, stored(t, v))
	}
}

func TestATokenReplacedDuringALoadIsReadAgain(t *testing.T) {
	k, newer := newMemory(), strings.Repeat("b", 3000)
	other := newMemory()
	other.entries = k.entries
	require.NoError(t, testVault(k).save(t.Context(), strings.Repeat("a", 3000)))
	k.before = func(_, name string) error {
		if strings.HasSuffix(name, "/2") {
			return testVault(other).save(t.Context(), newer)
		}
		return nil
	}
	assert.Equal(t, newer, stored(t, testVault(k)))
}

func TestAnUnreadableEntryCountsAsMissingAndCanBeRemoved(t *testing.T) {
	for _, entry := range []string{"", "v2 1 0123456789abcdef token", "v1 2 0123456789abcdef half"} {
		k := newMemory()
		v := testVault(k)
		k.entries[v.name] = entry
		_, err := v.load(t.Context())
		require.ErrorIs(t, err, keyring.ErrNotFound)
		require.NoError(t, v.remove(t.Context()))
		assert.Empty(t, k.entries)
	}
}

func TestAHungKeychainHoldsUpNoCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k, release := newMemory(), make(chan struct{})
		defer close(release)
		var asked atomic.Int32
		k.before = func(string, string) error { asked.Add(1); <-release; return nil }
		v := testVault(k)

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		_, err := v.load(ctx)
		assertFailure(t, err, failure.AuthFailed, "did not answer")
		assert.Equal(t, time.Second, time.Since(start), "on the virtual clock")

		assertFailure(t, v.check(t.Context()), failure.AuthFailed, "did not answer")
		ctx, cancel = context.WithCancel(t.Context())
		cancel()
		require.ErrorIs(t, v.remove(ctx), context.Canceled)
		assert.EqualValues(t, 1, asked.Load())
	})
}
