package extract

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/extract/pdf"
	"mcp-mail/internal/failure"
)

// Serve is the child's main: it reads files and writes their outcomes until stdin ends. It ends the process when
// that passes its memory limit, or takes longer over one file than its parent would wait.
func Serve(stdin io.Reader, stdout io.Writer) error {
	debug.SetMemoryLimit(maxMemory * 3 / 4) // collect garbage before it counts
	orphaned := time.AfterFunc(orphanLimit, func() { os.Exit(1) })
	requests := bufio.NewReader(stdin) // or gob would read ahead into a buffer of its own
	c := service{stdout: stdout}
	for {
		next, err := receive(requests)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		orphaned.Reset(orphanLimit)
		stopWatching := watchMemory()
		if err := c.answer(next); err != nil {
			return err
		}
		stopWatching()
		orphaned.Stop()
	}
}

func receive(requests *bufio.Reader) (next order, err error) {
	if err := gob.NewDecoder(requests).Decode(&next); err != nil {
		return next, err
	}
	next.Request.File.Data = make([]byte, next.Size)
	_, err = io.ReadFull(requests, next.Request.File.Data)
	return next, err
}

// service is what lasts from one file to the next.
type service struct {
	stdout  io.Writer
	codeDir string
	engine  *pdf.Engine // nil until the first PDF
}

func (c *service) answer(next order) error {
	c.codeDir = next.CodeDir
	c.signal(signalWorking)
	work := conversion{Request: next.Request, readPDF: c.readPDF}
	result, err := work.run()
	answer := reply{Result: result, CodeDirFailed: c.engine != nil && !c.engine.IsCached}
	if err != nil {
		answer.Result, answer.Failure = Result{}, failure.From(err)
	}
	answer.Memory = memoryInUse()
	c.signal(signalReply)
	return gob.NewEncoder(c.stdout).Encode(answer)
}

func (c *service) signal(signal byte) {
	_, _ = c.stdout.Write([]byte{signal}) // a parent that has gone fails the reply too
}

func (c *service) readPDF(file format.File, out *format.Output) error {
	if c.engine == nil {
		c.signal(signalCompiling)
		engine, err := pdf.Start(c.codeDir)
		if err != nil {
			return failure.New(failure.ServerError, "the PDF engine could not be started on this machine.")
		}
		c.engine = engine
		c.signal(signalWorking)
	}
	return c.engine.Read(file, out)
}

// watchMemory enforces the memory limit in the same way on every system: macOS ignores the resource limits for memory,
// and Windows has none.
func watchMemory() (stop func()) {
	done := make(chan struct{})
	go func() {
		for ticks := time.Tick(5 * time.Millisecond); ; {
			select {
			case <-done:
				return
			case <-ticks:
			}
			if memoryInUse() > maxMemory {
				os.Exit(exitOutOfMemory)
			}
		}
	}()
	return func() { close(done) }
}

// memoryInUse covers the PDF engine's, which comes from the Go runtime too.
func memoryInUse() int {
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(memory)
	return int(memory[0].Value.Uint64() - memory[1].Value.Uint64())
}
