// Package search answers questions about the mail of one account, in stages:
//
//   - Select has the server find the candidates.
//   - Refine judges here what the server could not.
//   - Order ranks the matches, and reads only the dates that decide the first places.
//   - Fetch, Count and Trace then tell what is wanted of them.
//
// A stage takes values, and returns a value and its gaps. None changes what it was given, and none decides whether
// an answer is partial: Assess does, from the gaps. The package knows nothing of pages, of other accounts or of JSON.
package search

import (
	"context"
	"time"

	"mcp-mail/internal/account"
)

// Run is one operation's use of an account, whose lock the caller holds during each stage.
type Run struct {
	Account *account.Account

	converter Converter
	scanLeft  int                       // of max_scan_messages
	keys      map[string]Table[sortKey] // that have been read, by sort, so that no stage reads one again
}

// NewRun returns a run that may read the headers or dates of scanBudget messages.
func NewRun(a *account.Account, converter Converter, scanBudget int) *Run {
	run := &Run{Account: a, converter: converter, scanLeft: scanBudget, keys: map[string]Table[sortKey]{}}
	for by := range measures {
		run.keys[by] = Table[sortKey]{}
	}
	return run
}

// StepContext gives one step 70% of the time that is left, so that a slow folder does not cost the others' answer.
func StepContext(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, hasDeadline := ctx.Deadline()
	if !hasDeadline {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Until(deadline)*7/10)
}
