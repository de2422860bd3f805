// Package extract turns an attachment into Markdown or an image that a model
// can read. The parsers run in a child process of the same binary, which has no
// credentials and a time and memory limit. Nothing of a mail touches the disk.
// The readers are in the packages below this one, and formats.go lists them.
package extract

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"mcp-mail/internal/cache"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/failure"
)

// Command is the hidden first argument that makes the binary call Serve.
const Command = "convert"

// Request is a file, and what is wanted of it.
type Request struct {
	File    format.File
	Options format.Options
	Inner   []int // leads to a file inside it, by indexes from the outside in
	// MaxBytes, if above 0, asks for that file's bytes in place of its text. A longer file is only described.
	MaxBytes int
}

// Result is what a conversion gives.
type Result struct {
	format.Document
	Reached *Reached // with Inner
	Data    []byte   // with MaxBytes

	// A search reads the inner files too. These fell short:
	Textless int
	Unread   []Unread // the first maxUnread
}

const maxUnread = 10

// Reached describes the file that Inner led to.
type Reached struct {
	Name, ContentType string
	Size              int
}

// Unread is an inner file that could not be opened.
type Unread struct {
	Name string
	Err  *failure.Error
}

func (r Result) size() int {
	size := len(r.Markdown) + len(r.Data) + 64*len(r.Entries)
	if r.Image != nil {
		size += len(r.Image.Data)
	}
	return size
}

// Converter runs conversions in child processes, and keeps the latest in memory.
// Set its fields before the first call.
type Converter struct {
	Program   string        // the path of the binary
	CodeDir   string        // where the compiled PDF engine is kept; empty for nowhere
	TimeLimit time.Duration // for one file
	Log       *slog.Logger

	warnOfCodeDir sync.Once
	running       chan struct{}
	recent        *cache.Cache[cacheKey, Result]
}

type cacheKey struct {
	data   [sha256.Size]byte
	labels [sha256.Size]byte
}

// New returns a converter that runs program. It starts nothing.
func New(program string) *Converter {
	limits := cache.Limits{Lifetime: cacheTime, Entries: cacheEntries, Cost: cacheBytes}
	converter := &Converter{
		Program:   program,
		TimeLimit: timeLimit,
		Log:       slog.New(slog.DiscardHandler),
		running:   make(chan struct{}, maxChildren),
		recent:    cache.New[cacheKey](limits, Result.size),
	}
	if dir, err := os.UserCacheDir(); err == nil {
		converter.CodeDir = filepath.Join(dir, "mcp-mail", "pdf-engine")
	}
	return converter
}

// Outcome is what became of one file.
type Outcome struct {
	Result
	Err error // a *failure.Error
}

// Convert returns what can be read of a file. Its error is a *failure.Error.
// The document's image is shared with later calls, and must not be changed.
func (c *Converter) Convert(ctx context.Context, request Request) (Result, error) {
	outcome := c.ConvertAll(ctx, []Request{request})[0]
	return outcome.Result, outcome.Err
}

// ConvertAll converts files one after another in the same child. If one of them ends it, the next gets a new one.
func (c *Converter) ConvertAll(ctx context.Context, requests []Request) []Outcome {
	worker := &worker{converter: c}
	defer worker.stop()
	outcomes := make([]Outcome, len(requests))
	for i, request := range requests {
		key := keyOf(request)
		result, isKnown := c.recent.Get(key)
		var err error
		if !isKnown {
			result, err = worker.convert(ctx, request)
		}
		if !isKnown && err == nil {
			c.recent.Put(key, result)
		}
		outcomes[i] = Outcome{result, err}
	}
	return outcomes
}

func keyOf(request Request) cacheKey {
	data := request.File.Data
	request.File.Data = nil
	return cacheKey{data: sha256.Sum256(data), labels: sha256.Sum256(fmt.Appendf(nil, "%#v", request))}
}
