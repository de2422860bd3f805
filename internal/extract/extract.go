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
	"sync/atomic"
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

	mu       sync.Mutex
	pending  map[cacheKey]*pending
	kept     []*child
	isClosed bool
}

// pending is a conversion that others may wait for.
type pending struct {
	done     chan struct{}
	outcome  Outcome
	isShared bool // it was not cut short by its own caller
}

type cacheKey struct {
	data   [sha256.Size]byte
	labels [sha256.Size]byte
}

// New returns a converter that runs program. It starts nothing, and Close ends what it has kept.
func New(program string) *Converter {
	limits := cache.Limits{Lifetime: cacheTime, Entries: cacheEntries, Cost: cacheBytes}
	converter := &Converter{
		Program:   program,
		TimeLimit: timeLimit,
		Log:       slog.New(slog.DiscardHandler),
		running:   make(chan struct{}, maxChildren),
		pending:   map[cacheKey]*pending{},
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

// ConvertAll converts files in their order. Other calls' files get their turns in between.
func (c *Converter) ConvertAll(ctx context.Context, requests []Request) []Outcome {
	outcomes := make([]Outcome, len(requests))
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(requests); i = int(next.Add(1)) - 1 {
			outcomes[i] = c.convertOnce(ctx, requests[i])
		}
	}
	var helping sync.WaitGroup
	if len(requests) >= manyFiles {
		helping.Go(work)
	}
	work()
	helping.Wait()
	return outcomes
}

// convertOnce takes the outcome of the same request from memory, or from a call that is already at it.
func (c *Converter) convertOnce(ctx context.Context, request Request) Outcome {
	key := keyOf(request)
	for {
		c.mu.Lock()
		result, isKnown := c.recent.Get(key)
		conversion, isBegun := c.pending[key]
		if !isKnown && !isBegun {
			conversion = &pending{done: make(chan struct{})}
			c.pending[key] = conversion
		}
		c.mu.Unlock()
		switch {
		case isKnown:
			return Outcome{Result: result}
		case !isBegun:
			return c.carryOut(ctx, request, key, conversion)
		}
		select {
		case <-ctx.Done():
			return Outcome{Err: failure.From(ctx.Err())}
		case <-conversion.done:
		}
		if conversion.isShared {
			return conversion.outcome
		}
	}
}

func (c *Converter) carryOut(ctx context.Context, request Request, key cacheKey, conversion *pending) Outcome {
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.pending, key)
		close(conversion.done)
	}()
	conversion.outcome = c.inChild(ctx, request)
	conversion.isShared = ctx.Err() == nil
	if conversion.outcome.Err == nil {
		c.recent.Put(key, conversion.outcome.Result)
	}
	return conversion.outcome
}

func keyOf(request Request) cacheKey {
	data := request.File.Data
	request.File.Data = nil
	return cacheKey{data: sha256.Sum256(data), labels: sha256.Sum256(fmt.Appendf(nil, "%#v", request))}
}
