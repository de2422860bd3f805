// Package failure is the error that every layer reports. It keeps what a tool's
// caller is told, which names no host, user, secret or server text, apart from
// the cause, which only the log and doctor show.
package failure

import (
	"context"
	"errors"
	"fmt"
)

// Code is the kind of a failure. Clients rely on these names.
type Code string

// The codes.
const (
	InvalidArgument    Code = "invalid_argument"
	UnknownAccount     Code = "unknown_account"
	FolderNotAllowed   Code = "folder_not_allowed"
	FolderNotFound     Code = "folder_not_found"
	UIDValidityChanged Code = "uidvalidity_changed"
	MessageNotFound    Code = "message_not_found"
	TooLarge           Code = "too_large"
	Unsupported        Code = "unsupported"
	AuthFailed         Code = "auth_failed"
	TLSFailed          Code = "tls_failed"
	Unreachable        Code = "unreachable"
	Timeout            Code = "timeout"
	Throttled          Code = "throttled"
	ServerError        Code = "server_error"
)

// Error is a coded failure.
type Error struct {
	Code    Code
	Message string // the cause and the next step
	Cause   error  `json:"-"`
}

// New returns a failure with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Because returns the failure with the error behind it.
func (e *Error) Because(cause error) *Error {
	return &Error{Code: e.Code, Message: e.Message, Cause: cause}
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }
func (e *Error) Unwrap() error { return e.Cause }

// From returns err as a coded failure. The text of any other error stays in the cause.
func From(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return New(Timeout, "the call ran out of time (call_timeout_seconds). Try again, "+
			"or raise that setting.").Because(err)
	}
	if errors.Is(err, context.Canceled) {
		return New(Timeout, "the call was cancelled. Call again to get an answer.").Because(err)
	}
	return New(ServerError, "the request could not be completed. Try again; if it keeps failing, "+
		"run `mcp-mail doctor`.").Because(err)
}

// Is reports whether err is a failure with the code.
func Is(err error, code Code) bool { return err != nil && From(err).Code == code }
