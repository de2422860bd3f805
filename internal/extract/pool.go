package extract

import (
	"context"
	"slices"
	"time"

	"mcp-mail/internal/failure"
)

// Starting a child and its PDF engine takes longer than reading most files. So a child that has met no trouble is
// kept for a while, and takes the next file.

// inChild waits for a place, and converts one file.
func (c *Converter) inChild(ctx context.Context, request Request) Outcome {
	select {
	case c.running <- struct{}{}:
		defer func() { <-c.running }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return Outcome{Err: failure.From(ctx.Err())}
	}
	if kept := c.takeKept(); kept != nil {
		outcome := c.convertWith(ctx, kept, request)
		if !failure.Is(outcome.Err, failure.ServerError) { // or else it may have been ended while it was idle
			return outcome
		}
	}
	fresh, err := startChild(c.Program)
	if err != nil {
		return Outcome{Err: err}
	}
	return c.convertWith(ctx, fresh, request)
}

func (c *Converter) convertWith(ctx context.Context, worker *child, request Request) Outcome {
	answer, isAlive, err := worker.convert(ctx, order{Request: request, CodeDir: c.CodeDir}, c.TimeLimit)
	keptFor := keptIdle
	if answer.CodeDirFailed {
		keptFor = keptIdleUncached
		c.warnOfCodeDir.Do(func() {
			c.Log.Warn("the PDF engine's cache cannot be used, so a PDF after a pause takes some seconds longer",
				"folder", c.CodeDir)
		})
	}
	hadTrouble := answer.Failure != nil || answer.Result.Unread != nil
	switch {
	case !isAlive:
	case hadTrouble, request.Options.Password != "", answer.Memory > maxKeptMemory:
		worker.stop()
	default:
		c.keep(worker, keptFor)
	}
	if err == nil && answer.Failure != nil {
		err = answer.Failure
	}
	if err != nil {
		return Outcome{Err: err}
	}
	return Outcome{Result: answer.Result}
}

func (c *Converter) keep(worker *child, lifetime time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.isClosed {
		worker.stop()
		return
	}
	c.kept = append(c.kept, worker)
	worker.idle = time.AfterFunc(lifetime, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if at := slices.Index(c.kept, worker); at >= 0 {
			c.kept = slices.Delete(c.kept, at, at+1)
			worker.stop()
		}
	})
}

// takeKept returns the child that was used last, or nil.
func (c *Converter) takeKept() *child {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.kept) == 0 {
		return nil
	}
	worker := c.kept[len(c.kept)-1]
	c.kept = c.kept[:len(c.kept)-1]
	worker.idle.Stop()
	return worker
}

// Close ends the children that are kept.
func (c *Converter) Close() {
	c.mu.Lock()
	c.isClosed = true
	c.mu.Unlock()
	for worker := c.takeKept(); worker != nil; worker = c.takeKept() {
		worker.stop()
	}
}
