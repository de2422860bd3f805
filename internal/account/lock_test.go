package account

import (
	"context"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"

	"mcp-mail/internal/config"
	"mcp-mail/internal/imapread"
)

func TestFewCallsHoldFiles(t *testing.T) {
	a := New(config.Account{}, config.Defaults(), nil, imapread.Options{Log: slog.New(slog.DiscardHandler)})
	unwilling, cancel := context.WithCancel(t.Context()) // so that a call which would wait fails
	cancel()
	var release func()
	for range maxHoldingFiles {
		var err error
		release, err = a.HoldFiles(unwilling)
		require.NoError(t, err)
	}
	_, err := a.HoldFiles(unwilling)
	require.Error(t, err)
	release()
	_, err = a.HoldFiles(unwilling)
	require.NoError(t, err)
}
