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

	"mcp-mail/internal/failure"
)

// For each file, the parent sends a request and then the file's bytes, of which gob would make a copy.
// The child answers with one byte when it is ready to start on the file, and then with a reply.
type (
	request struct {
		File    File
		Size    int
		CodeDir string
	}
	reply struct {
		Document Document
		Failure  *failure.Error
	}
)

// exitOutOfMemory is the status of a child that has passed maxMemory.
const exitOutOfMemory = 3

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

func (w *worker) convert(ctx context.Context, file File) (Document, error) {
	if w.child == nil {
		if err := w.start(ctx); err != nil {
			return Document{}, err
		}
	}
	limit := time.AfterFunc(startLimit, w.kill)
	question := request{File: file, CodeDir: w.converter.CodeDir}
	answer, err := exchange(w.stdin, w.stdout, question, func() { limit.Reset(w.converter.TimeLimit) })
	timedOut := !limit.Stop()
	if err == nil && answer.Failure == nil && !timedOut {
		return answer.Document, nil
	}

	status := w.stop() // after any trouble, the next file gets a fresh child
	switch {
	case err == nil && answer.Failure != nil:
		return Document{}, answer.Failure
	case err == nil:
		return answer.Document, nil
	case ctx.Err() != nil:
		return Document{}, failure.From(ctx.Err())
	case timedOut:
		return Document{}, failure.New(failure.Timeout, "converting the attachment took over %s. "+
			"For a PDF, ask for one `page`.", w.converter.TimeLimit)
	case status == exitOutOfMemory:
		return Document{}, outOfMemory(maxMemory)
	}
	return Document{}, failure.New(failure.Unsupported, "the converter stopped on this attachment, which may be "+
		"damaged.").Because(fmt.Errorf("exit status %d: %w", status, err))
}

func exchange(stdin io.Writer, stdout io.Reader, question request, onReady func()) (answer reply, err error) {
	data := question.File.Data
	question.File.Data, question.Size = nil, len(data)
	if err := gob.NewEncoder(stdin).Encode(question); err != nil {
		return answer, err
	}
	if _, err := io.Copy(stdin, bytes.NewReader(data)); err != nil {
		return answer, err
	}
	if _, err := io.ReadFull(stdout, make([]byte, 1)); err != nil {
		return answer, err
	}
	onReady()
	err = gob.NewDecoder(io.LimitReader(stdout, maxReplyBytes)).Decode(&answer)
	return answer, err
}
