package extract

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/failure"
)

// For each file, the parent sends an order and then the file's bytes, of which gob would make a copy. The child
// answers with signals of one byte, the last of which announces the reply.
type (
	order struct {
		Request Request
		Size    int
		CodeDir string
	}
	reply struct {
		Result        Result
		Failure       *failure.Error
		CodeDirFailed bool
		Memory        int // that the child has in use
	}
)

const (
	signalCompiling = 'c' // startLimit applies
	signalWorking   = 'w' // the time limit starts
	signalReply     = 'r'
)

// The statuses with which a child ends itself.
const (
	exitCrashed     = 2 // Go's own, after a panic
	exitOutOfMemory = 3 // it has passed maxMemory
)

var errReplyTooLong = errors.New("the reply is too long")

// child is the parent's handle on one process, which converts one file at a time.
type child struct {
	process *exec.Cmd
	stdin   io.Writer
	stdout  io.Reader
	idle    *time.Timer // ends it while it is kept
}

func startChild(program string) (*child, error) {
	c := &child{process: exec.Command(program, Command)}
	c.process.Env = []string{"GOTRACEBACK=none"} // nothing is inherited, and a crash dumps no core
	var inErr, outErr error
	c.stdin, inErr = c.process.StdinPipe()
	c.stdout, outErr = c.process.StdoutPipe()
	if err := errors.Join(inErr, outErr, c.process.Start()); err != nil {
		return nil, failure.New(failure.ServerError, "the converter could not be started. Restart mcp-mail.").Because(err)
	}
	return c, nil
}

func (c *child) kill() { _ = c.process.Process.Kill() } // it fails only if the child has ended

// stop ends the child, and returns its exit status.
func (c *child) stop() int {
	c.kill()
	_ = c.process.Wait() // the status tells why it ended
	return c.process.ProcessState.ExitCode()
}

// convert returns the child's reply. If that is an error, or if ok is false, the child has been stopped.
func (c *child) convert(ctx context.Context, next order, timeLimit time.Duration) (_ reply, ok bool, err error) {
	spare := context.AfterFunc(ctx, c.kill)
	limit := time.AfterFunc(startLimit, c.kill)
	answer, err := c.exchange(next, limit, timeLimit)
	timedOut, wasCancelled := !limit.Stop(), !spare()
	if err == nil && !timedOut && !wasCancelled {
		return answer, true, nil
	}

	status := c.stop()
	switch {
	case err == nil:
	case wasCancelled:
		err = failure.From(ctx.Err())
	case timedOut:
		err = failure.New(failure.Timeout,
			"converting the attachment took over %s. For a PDF, ask for one `page`.", timeLimit)
	case status == exitOutOfMemory:
		err = format.OutOfMemory(maxMemory)
	case status == exitCrashed, errors.Is(err, errReplyTooLong):
		cause := fmt.Errorf("exit status %d: %w", status, err)
		err = failure.New(failure.Unsupported, "the converter stopped on this attachment, which may be damaged.").
			Because(cause)
	default:
		err = errKilled.Because(err)
	}
	return answer, false, err
}

var errKilled = failure.New(failure.ServerError, "the converter was ended from outside, as a system that is short of "+
	"memory does. The attachment may be sound, so try again.")

func (c *child) exchange(next order, limit *time.Timer, timeLimit time.Duration) (answer reply, err error) {
	data := next.Request.File.Data
	next.Request.File.Data, next.Size = nil, len(data)
	if err := gob.NewEncoder(c.stdin).Encode(next); err != nil {
		return answer, err
	}
	if _, err := io.Copy(c.stdin, bytes.NewReader(data)); err != nil {
		return answer, err
	}
	for signal := make([]byte, 1); signal[0] != signalReply; {
		if _, err := io.ReadFull(c.stdout, signal); err != nil {
			return answer, err
		}
		switch signal[0] {
		case signalCompiling:
			limit.Reset(startLimit)
		case signalWorking:
			limit.Reset(timeLimit)
		}
	}
	bounded := &io.LimitedReader{R: c.stdout, N: int64(maxReplyBytes + next.Request.MaxBytes)}
	err = gob.NewDecoder(bounded).Decode(&answer)
	if err != nil && bounded.N == 0 {
		err = errReplyTooLong
	}
	return answer, err
}
