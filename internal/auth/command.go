package auth

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"

	"mcp-mail/internal/failure"
)

const (
	commandTimeout = 30 * time.Second // enough to unlock a password manager
	maxOutputBytes = 1 << 16
)

// fromCommand runs a program for each connection. It gets no stdin, and its
// stderr is discarded, since it may repeat the secret.
func fromCommand(key string, words []string, isToken bool) Source {
	return func(ctx context.Context, _ bool) (Secret, error) {
		limited, cancel := context.WithTimeout(ctx, commandTimeout)
		defer cancel()
		var output head
		command := exec.CommandContext(limited, words[0], words[1:]...)
		command.Stdout = &output
		command.WaitDelay = 200 * time.Millisecond // an agent that it started may keep the pipe open
		err := command.Run()
		line, _, _ := strings.Cut(string(output), "\n")
		line = strings.TrimPrefix(strings.TrimRight(line, "\r"), "\uFEFF")
		problem := ""
		switch exit, exited := errors.AsType[*exec.ExitError](err); {
		case errors.Is(ctx.Err(), context.Canceled):
			return Secret{}, ctx.Err()
		case limited.Err() != nil:
			problem = "did not finish in time; it cannot ask for input"
		case exited:
			problem = "failed with " + exit.String()
		case err != nil && !errors.Is(err, exec.ErrWaitDelay):
			problem = "could not be started; give the program's full path"
		case line == "":
			problem = "printed nothing on its first line"
		default:
			return Secret{Value: line, IsToken: isToken}, nil
		}
		return Secret{}, failure.New(failure.AuthFailed,
			"the %s %s. Run it in a terminal to see why.", key, problem).Because(err)
	}
}

// head keeps the beginning of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), maxOutputBytes-len(*h))]...)
	return len(p), nil
}
