// Package extract turns an attachment into Markdown or an image that a model
// can read. The parsers run in a child process of the same binary, which has no
// credentials and a time and memory limit. Nothing of a mail touches the disk.
package extract

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"mcp-mail/internal/cache"
)

// Command is the hidden first argument that makes the binary call Serve.
const Command = "convert"

// File is an attachment, with what its sender says of it.
type File struct {
	Data                       []byte
	Name, ContentType, Charset string
	Page                       int // 0, or a PDF page, from 1, that is wanted as an image
	// ForSearch asks for the file's own words alone: no image, and none of the converter's remarks.
	// A picture, a scan or a format that cannot be read then gives an empty document.
	ForSearch bool
}

// Image is a picture, or a page of a PDF.
type Image struct {
	MIMEType string
	Data     []byte
	Page     int // 0 unless it is a page of a PDF
}

// Document is what can be read of a file.
type Document struct {
	Markdown    string
	HiddenChars int  // characters left out because a person would not see them
	Shortened   bool // the file was past a limit, and a part of it is missing
	Pages       int  // of a PDF
	Image       *Image
	Event       *Event // of a calendar
}

func (d Document) size() int {
	if d.Image == nil {
		return len(d.Markdown)
	}
	return len(d.Markdown) + len(d.Image.Data)
}

// Converter runs conversions in child processes, and keeps the latest in memory.
// Set its fields before the first call.
type Converter struct {
	Program   string        // the path of the binary
	CodeDir   string        // where the compiled PDF engine is kept; empty for nowhere
	TimeLimit time.Duration // for one file

	running chan struct{}
	recent  *cache.Cache[cacheKey, Document]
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
		running:   make(chan struct{}, maxChildren),
		recent:    cache.New[cacheKey](limits, Document.size),
	}
	if dir, err := os.UserCacheDir(); err == nil {
		converter.CodeDir = filepath.Join(dir, "mcp-mail", "pdf-engine")
	}
	return converter
}

// Outcome is what became of one file.
type Outcome struct {
	Document
	Err error // a *failure.Error
}

// Convert returns what can be read of a file. Its error is a *failure.Error.
// The document's image is shared with later calls, and must not be changed.
func (c *Converter) Convert(ctx context.Context, file File) (Document, error) {
	outcome := c.ConvertAll(ctx, []File{file})[0]
	return outcome.Document, outcome.Err
}

// ConvertAll converts files one after another in the same child. If one of them ends it, the next gets a new one.
func (c *Converter) ConvertAll(ctx context.Context, files []File) []Outcome {
	worker := &worker{converter: c}
	defer worker.stop()
	outcomes := make([]Outcome, len(files))
	for i, file := range files {
		key := keyOf(file)
		document, isKnown := c.recent.Get(key)
		var err error
		if !isKnown {
			document, err = worker.convert(ctx, file)
		}
		if !isKnown && err == nil {
			c.recent.Put(key, document)
		}
		outcomes[i] = Outcome{document, err}
	}
	return outcomes
}

func keyOf(file File) cacheKey {
	data := file.Data
	file.Data = nil
	return cacheKey{data: sha256.Sum256(data), labels: sha256.Sum256(fmt.Appendf(nil, "%#v", file))}
}
