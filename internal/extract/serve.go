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

	"mcp-mail/internal/failure"
)

// Serve is the child's main: it reads files and writes their outcomes until stdin ends. It ends the process when
// that passes its memory limit, or takes longer over one file than its parent would wait.
func Serve(stdin io.Reader, stdout io.Writer) error {
	go watch()
	orphaned := time.AfterFunc(orphanLimit, func() { os.Exit(1) })
	requests := bufio.NewReader(stdin) // or gob would read ahead into a buffer of its own
	var engine *pdfEngine
	for {
		question, err := receive(requests)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		orphaned.Reset(orphanLimit)
		kind := identify(question.File)
		if kind.read == nil && engine == nil {
			engine, err = startPDFium(question.CodeDir)
		}
		if err != nil {
			return err
		}
		if kind.read == nil {
			kind.read = engine.read
		}
		if _, err := stdout.Write([]byte{'\n'}); err != nil {
			return err
		}
		document, refusal := convert(kind, question.File)
		if err := gob.NewEncoder(stdout).Encode(reply{Document: document, Failure: refusal}); err != nil {
			return err
		}
	}
}

func receive(requests *bufio.Reader) (question request, err error) {
	if err := gob.NewDecoder(requests).Decode(&question); err != nil {
		return question, err
	}
	question.File.Data = make([]byte, question.Size)
	_, err = io.ReadFull(requests, question.File.Data)
	return question, err
}

// watch enforces the memory limit in the same way on every system: macOS ignores
// the resource limits for memory, and Windows has none. All of a conversion's
// memory, the PDF engine's included, comes from the Go runtime.
func watch() {
	debug.SetMemoryLimit(maxMemory * 3 / 4) // collect garbage before it counts
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(5 * time.Millisecond) {
		if metrics.Read(memory); memory[0].Value.Uint64()-memory[1].Value.Uint64() > maxMemory {
			os.Exit(exitOutOfMemory)
		}
	}
}

func convert(kind format, file File) (Document, *failure.Error) {
	if file.Page < 0 || file.Page > 0 && kind.description != pdfFormat.description {
		return Document{}, failure.New(failure.InvalidArgument, "`page` counts from 1 and applies only to a PDF. Leave it out, and use `offset` to read on.")
	}
	if file.ForSearch && kind.hasNoText {
		return Document{}, nil
	}
	out := output{forSearch: file.ForSearch}
	if err := kind.read(file, &out); err != nil {
		if refusal, ok := errors.AsType[*failure.Error](err); ok {
			return Document{}, refusal
		}
		return Document{}, damaged(kind.description) // a parser's own words may quote the file
	}
	return out.finish(), nil
}
