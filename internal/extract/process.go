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

// worker has at most one child at a time, which it starts when it needs one.
type worker struct {
	converter *Converter
	child     *exec.Cmd // nil while none runs
	stdin     io.Writer
	stdout    io.Reader
	kill      context.CancelFunc
}

func (w *worker) start(ctx context.Context) error {
	select {
	case w.converter.running <- struct{}{}:
	case <-ctx.Done():
		return failure.From(ctx.Err())
	}
	life, kill := context.WithCancel(ctx)
	w.kill = kill
	w.child = exec.CommandContext(life, w.converter.Program, Command)
	w.child.Env = []string{"GOTRACEBACK=none"} // nothing is inherited, and a crash dumps no core
	var inErr, outErr error
	w.stdin, inErr = w.child.StdinPipe()
	w.stdout, outErr = w.child.StdoutPipe()
	err := errors.Join(inErr, outErr, w.child.Start())
	if err == nil {
		return nil
	}
	w.stop()
	if ctx.Err() != nil {
		return failure.From(ctx.Err())
	}
	return failure.New(failure.ServerError,
		"the converter could not be started. Restart mcp-mail.").Because(err)
}

// stop ends the child, if one runs, and returns its exit status.
func (w *worker) stop() int {
	child := w.child
	if child == nil {
		return 0
	}
	w.child = nil
	w.kill()
	_ = child.Wait() // the status tells why it ended
	<-w.converter.running
	return child.ProcessState.ExitCode()
}

func (w *worker) convert(ctx context.Context, request Request) (Result, error) {
	if w.child == nil {
		if err := w.start(ctx); err != nil {
			return Result{}, err
		}
	}
	limit := time.AfterFunc(startLimit, w.kill)
	answer, err := w.exchange(request, limit)
	timedOut := !limit.Stop()
	if answer.CodeDirFailed {
		w.converter.warnOfCodeDir.Do(func() {
			w.converter.Log.Warn("the PDF engine's cache cannot be used, so each PDF takes some seconds longer",
				"folder", w.converter.CodeDir)
		})
	}
	if err == nil && answer.Failure == nil && answer.Result.Unread == nil && !timedOut {
		return answer.Result, nil
	}

	status := w.stop() // after any trouble, the next file gets a fresh child
	wasKilled := status != exitCrashed && !errors.Is(err, errReplyTooLong)
	switch {
	case err == nil && answer.Failure != nil:
		return Result{}, answer.Failure
	case err == nil:
		return answer.Result, nil
	case ctx.Err() != nil:
		return Result{}, failure.From(ctx.Err())
	case timedOut:
		return Result{}, failure.New(failure.Timeout, "converting the attachment took over %s. "+
			"For a PDF, ask for one `page`.", w.converter.TimeLimit)
	case status == exitOutOfMemory:
		return Result{}, format.OutOfMemory(maxMemory)
	case wasKilled:
		return Result{}, failure.New(failure.ServerError, "the converter was ended from outside, as a system that is "+
			"short of memory does. The attachment may be sound, so try again.").Because(err)
	}
	return Result{}, failure.New(failure.Unsupported, "the converter stopped on this attachment, which may be "+
		"damaged.").Because(fmt.Errorf("exit status %d: %w", status, err))
}

func (w *worker) exchange(request Request, limit *time.Timer) (answer reply, err error) {
	data := request.File.Data
	request.File.Data = nil
	if err := gob.NewEncoder(w.stdin).Encode(order{request, len(data), w.converter.CodeDir}); err != nil {
		return answer, err
	}
	if _, err := io.Copy(w.stdin, bytes.NewReader(data)); err != nil {
		return answer, err
	}
	for signal := make([]byte, 1); signal[0] != signalReply; {
		if _, err := io.ReadFull(w.stdout, signal); err != nil {
			return answer, err
		}
		switch signal[0] {
		case signalCompiling:
			limit.Reset(startLimit)
		case signalWorking:
			limit.Reset(w.converter.TimeLimit)
		}
	}
	bounded := &io.LimitedReader{R: w.stdout, N: int64(maxReplyBytes + request.MaxBytes)}
	err = gob.NewDecoder(bounded).Decode(&answer)
	if err != nil && bounded.N == 0 {
		err = errReplyTooLong
	}
	return answer, err
}
