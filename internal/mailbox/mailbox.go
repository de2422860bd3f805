// Package mailbox holds the operations that the tools offer: folders, search, count, thread, messages and
// attachment. It takes the accounts' locks, fans out over accounts and joins their answers. The work itself is in
// the packages search and account. It knows neither MCP nor go-imap.
package mailbox

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"mcp-mail/internal/account"
	"mcp-mail/internal/cache"
	"mcp-mail/internal/config"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/search"
)

// maxOperations is how many operations run at once, over all accounts.
const maxOperations = 4

// Service reads the configured accounts.
type Service struct {
	accounts  []*account.Account
	converter search.Converter
	slots     chan struct{} // one for each operation that is running
	isOneCall bool

	inquiries  *cache.Cache[string, *inquiry]
	firstPages firstPages
	files      *cache.Cache[fileID, File]
}

// New returns a service. It opens no connection.
func New(cfg config.Config, converter search.Converter, options imapread.Options) *Service {
	s := &Service{
		converter:  converter,
		slots:      make(chan struct{}, maxOperations),
		inquiries:  newInquiries(),
		firstPages: newFirstPages(),
		files:      newFileCache(cfg.Settings),
	}
	for _, configured := range cfg.Accounts {
		s.accounts = append(s.accounts, account.New(configured, cfg.Settings, options))
	}
	return s
}

// ForOneCall says that the process ends after one call, so that no cursor could be used.
func (s *Service) ForOneCall() { s.isOneCall = true }

// Close logs out of every idle connection.
func (s *Service) Close() {
	var closing sync.WaitGroup
	for _, a := range s.accounts {
		closing.Go(a.Reader.Close)
	}
	closing.Wait()
}

func (s *Service) account(name string) (*account.Account, error) {
	var names []string
	for _, a := range s.accounts {
		names = append(names, a.Name)
	}
	i := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
	switch {
	case i >= 0:
		return s.accounts[i], nil
	case name == "" && len(s.accounts) == 1:
		return s.accounts[0], nil
	case name == "":
		return nil, failure.New(failure.InvalidArgument,
			"account is required, since there are several. Use one of: %s.", strings.Join(names, ", "))
	}
	return nil, failure.New(failure.UnknownAccount,
		"there is no such account. Use one of: %s.", strings.Join(names, ", "))
}

// lock waits for the account, and only then for a slot, so that calls which queue for one account do not keep the
// others waiting.
func (s *Service) lock(ctx context.Context, a *account.Account) (unlock func(), err error) {
	if err := a.Lock(ctx); err != nil {
		return nil, waitedTooLong(err)
	}
	select {
	case s.slots <- struct{}{}:
	case <-ctx.Done():
		a.Unlock()
		return nil, waitedTooLong(ctx.Err())
	}
	return func() {
		defer func() { <-s.slots }()
		a.Unlock()
	}, nil
}

func waitedTooLong(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	return failure.New(failure.Timeout, "the call ran out of time while it waited for earlier calls "+
		"(call_timeout_seconds). Call again once they are done.")
}

// lockNamed returns the named account, locked.
func (s *Service) lockNamed(ctx context.Context, name string) (a *account.Account, unlock func(), err error) {
	a, err = s.account(name)
	if err != nil {
		return nil, nil, err
	}
	unlock, err = s.lock(ctx, a)
	return a, unlock, err
}
