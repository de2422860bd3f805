// Package mailbox holds the operations that the tools offer: folders, search, count, thread, messages and
// attachment. It keeps the cursors, fans out over accounts and joins their answers. The work itself is in the
// packages search and account. It knows neither MCP nor go-imap.
package mailbox

import (
	"context"
	"slices"
	"strings"
	"sync"

	"mcp-mail/internal/account"
	"mcp-mail/internal/cache"
	"mcp-mail/internal/config"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/probe"
	"mcp-mail/internal/snapshot"
	"mcp-mail/internal/survey"
)

// maxOperations is how many operations run at once, over all accounts.
const maxOperations = 4

// Service reads the configured accounts.
type Service struct {
	accounts  []served
	converter snapshot.Converter
	isOneCall bool

	questions  *cache.Cache[string, *question] // by their ids
	firstAsked *cache.Cache[string, string]    // the id of the latest first page, by its question's text
	files      *cache.Cache[fileID, File]
	longTexts  *cache.Cache[textID, longText]
}

// served is an account, and what this process has learnt of it.
type served struct {
	*account.Account
	probes *probe.Server
	survey *survey.Survey
}

// New returns a service. It opens no connection.
func New(cfg config.Config, converter snapshot.Converter, options imapread.Options) *Service {
	s := &Service{converter: converter, questions: newQuestions(), firstAsked: newFirstAsked()}
	s.files, s.longTexts = newFileCache(cfg.Settings), newLongTexts()
	slots := make(account.Slots, maxOperations)
	for _, configured := range cfg.Accounts {
		a := account.New(configured, cfg.Settings, slots, options)
		s.accounts = append(s.accounts, served{a, probe.New(a), survey.New()})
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

func (s *Service) account(name string) (served, error) {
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
		return served{}, failure.New(failure.InvalidArgument,
			"account is required, since there are several. Use one of: %s.", strings.Join(names, ", "))
	}
	return served{}, failure.New(failure.UnknownAccount,
		"there is no such account. Use one of: %s.", strings.Join(names, ", "))
}

// lockNamed returns the named account, locked. unlock may be called more than once.
func (s *Service) lockNamed(ctx context.Context, name string) (_ *account.Account, unlock func(), err error) {
	a, err := s.account(name)
	if err == nil {
		err = a.Lock(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	return a.Account, sync.OnceFunc(a.Unlock), nil
}
