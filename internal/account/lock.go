package account

import (
	"context"
	"errors"

	"mcp-mail/internal/failure"
)

var errWaitedTooLong = failure.New(failure.Timeout, "the call ran out of time while it waited for earlier calls "+
	"(call_timeout_seconds). Call again once they are done.")

// Slots bounds how many operations run at once, over all the accounts that share it. Its capacity is that number.
type Slots chan struct{}

// Lock waits until no other operation uses the account, and only then for a slot, so that calls which queue for one
// account do not keep the others waiting.
func (a *Account) Lock(ctx context.Context) error {
	if err := Take(ctx, a.lock); err != nil {
		return err
	}
	if err := Take(ctx, a.slots); err != nil {
		<-a.lock
		return err
	}
	return nil
}

// Unlock ends an operation.
func (a *Account) Unlock() {
	defer func() {
		<-a.slots
		<-a.lock
	}()
	a.Reader.Rest()
}

// Take waits for a place in a channel. One that is free is taken even if ctx has ended.
func Take(ctx context.Context, places chan<- struct{}) error {
	select {
	case places <- struct{}{}:
		return nil
	default:
	}
	select {
	case places <- struct{}{}:
		return nil
	case <-ctx.Done():
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	return errWaitedTooLong
}

// maxHoldingFiles lets two calls convert while a third downloads.
const maxHoldingFiles = 3

// HoldFiles waits until a call may have attachments in memory, so that the calls that queue for the converter hold
// none. The caller must not have the account's lock, which those before it may need.
func (a *Account) HoldFiles(ctx context.Context) (release func(), err error) {
	if err := Take(ctx, a.holdingFiles); err != nil {
		return nil, err
	}
	return func() { <-a.holdingFiles }, nil
}
