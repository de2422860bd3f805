// Package search answers questions about the mail of one account, in stages:
//
//   - Select has the server find the candidates.
//   - Refine judges here what the server could not.
//   - Order ranks the matches, and reads only the dates that decide the first places.
//   - Fetch, Count and Trace then tell what is wanted of them.
//
// A stage takes values, and returns a value and its gaps. None decides whether an answer is partial: Assess does,
// from the gaps. What a stage learns from the server goes into the run's Memory, so a later call that runs the same
// stages carries on where this one stopped. The package knows nothing of pages, of other accounts or of JSON.
package search

import (
	"context"
	"time"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
)

// Run is one call's use of an account, whose lock the caller holds during each stage.
type Run struct {
	Account *account.Account
	// PageItems, if set, are what the caller will fetch of its hits. They may then come along with the dates.
	PageItems *imapread.Items

	memory    *Memory
	converter Converter
	scanLeft  int  // of max_scan_messages
	hasMoved  bool // the memory has grown

	choices  map[account.Scope]chosen
	failures map[searchID]error  // which this call does not meet twice
	pageRows Table[imapread.Row] // those that came with the dates
}

// NewRun returns a run that may read the headers or dates of scanBudget messages.
func NewRun(a *account.Account, memory *Memory, converter Converter, scanBudget int) *Run {
	return &Run{
		Account:   a,
		memory:    memory,
		converter: converter,
		scanLeft:  scanBudget,
		choices:   map[account.Scope]chosen{},
		failures:  map[searchID]error{},
		pageRows:  Table[imapread.Row]{},
	}
}

// HasMoved reports whether the run got any further than earlier calls did.
func (r *Run) HasMoved() bool { return r.hasMoved }

// Step bounds a piece of work that may be slow, so that time is left to tell what it found. The first such piece
// can take 90% of the call, and later ones 96%.
func (r *Run) Step(ctx context.Context) (context.Context, context.CancelFunc) {
	end, hasDeadline := ctx.Deadline()
	if !hasDeadline || ctx.Value(inStep{}) != nil {
		return context.WithCancel(ctx)
	}
	call := r.Account.Settings.CallTimeout
	keptBack := min(call/10, max(time.Until(end)/2, call/25))
	return context.WithDeadline(context.WithValue(ctx, inStep{}, true), end.Add(-keptBack))
}

// inStep marks the context of a step, so that a step inside it keeps back no more time.
type inStep struct{}
