package mailbox

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"mcp-mail/internal/account"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/search"
)

// team is the accounts that a search or a count covers.
//
// Invariant: no call holds one account while it waits for another, so calls cannot deadlock. A team of one is
// locked throughout; in a larger one, each account is locked for one phase at a time.
type team struct {
	service  *Service
	accounts []*account.Account
	position *Position
}

// team returns the named account, or all. done must be called.
func (s *Service) team(ctx context.Context, accountName string, position *Position) (t team, done func(), err error) {
	if accountName == "" && len(s.accounts) > 1 {
		return team{s, s.accounts, position}, func() {}, nil
	}
	a, unlock, err := s.lockNamed(ctx, accountName)
	return team{s, []*account.Account{a}, position}, unlock, err
}

func (t team) isSeveral() bool { return len(t.accounts) > 1 }

// newRuns shares max_scan_messages among the accounts.
func (t team) newRuns() []*search.Run {
	runs := make([]*search.Run, len(t.accounts))
	for i, a := range t.accounts {
		budget := max(1, a.Settings.MaxScanMessages/len(t.accounts))
		runs[i] = search.NewRun(a, t.position.inquiry.memories[a.Name], t.service.converter, budget)
	}
	return runs
}

// refresh lets a resumed call see what has changed in the mailbox. A later page keeps to what the first one saw.
func (t team) refresh(ctx context.Context, run *search.Run) {
	if t.position.isResume {
		search.Refresh(ctx, run)
	}
}

// qualify puts the account before a folder's name where there are several.
func (t team) qualify(a *account.Account, folder string) string {
	if t.isSeveral() {
		return a.Name + ":" + folder
	}
	return folder
}

// phase is a piece of work on one account.
type phase[T any] func(context.Context, *search.Run) (T, []search.Gap)

// inEach does a phase for some of the team's runs side by side, and returns the values by account name.
func inEach[T any](ctx context.Context, t team, runs []*search.Run, work phase[T]) (map[string]T, []search.Gap) {
	values := make([]T, len(runs))
	gaps := make([][]search.Gap, len(runs))
	panics := make([]*failure.Panic, len(runs))
	var running sync.WaitGroup
	for i, run := range runs {
		running.Go(func() {
			panics[i] = failure.Catch(func() { values[i], gaps[i] = inOne(ctx, t, run, work) })
		})
	}
	running.Wait()
	if caught := cmp.Or(panics...); caught != nil {
		panic(caught)
	}

	byAccount := map[string]T{}
	for i, run := range runs {
		byAccount[run.Account.Name] = values[i]
		t.position.hasMoved = t.position.hasMoved || run.HasMoved()
	}
	return byAccount, slices.Concat(gaps...)
}

func inOne[T any](ctx context.Context, t team, run *search.Run, work phase[T]) (value T, gaps []search.Gap) {
	if t.isSeveral() {
		waiting, cancel := run.Step(ctx)
		defer cancel()
		unlock, err := t.service.lock(waiting, run.Account)
		if err != nil {
			return value, []search.Gap{run.Gap(search.FolderFailed, "", 0, err)}
		}
		defer unlock()
	}
	defer run.Measure()
	return work(ctx, run)
}

func ofAccount(gaps []search.Gap, a *account.Account) []search.Gap {
	return slices.DeleteFunc(slices.Clone(gaps), func(gap search.Gap) bool { return gap.Account != a.Name })
}

// assess fails if no account has a folder that was named, or if no folder has answered and resuming would not help.
// An error names its account only where there are several.
func (t team) assess(answered int, gaps []search.Gap) (search.Coverage, error) {
	lacking := map[string]map[string]bool{} // the accounts, by folder name
	for _, gap := range search.OfKind(gaps, search.NoSuchFolder) {
		if lacking[gap.Folder] == nil {
			lacking[gap.Folder] = map[string]bool{}
		}
		lacking[gap.Folder][gap.Account] = true
		if len(lacking[gap.Folder]) == len(t.accounts) {
			return search.Coverage{}, gap.Err
		}
	}
	// Only a call that got further is resumed, so that resuming comes to an end.
	canResume := search.AnyUnfinished(gaps) && t.position.hasMoved && !t.service.isOneCall
	if err := search.FirstFailure(gaps); answered == 0 && err != nil && !canResume {
		return search.Coverage{}, err
	}
	if canResume {
		gaps = search.ToBeResumed(gaps)
	}
	coverage := search.Assess(gaps)
	coverage.CanResume = canResume
	if !t.isSeveral() {
		for i := range coverage.Errors {
			coverage.Errors[i].Account = ""
		}
	}
	return coverage, nil
}
