package extract

import (
	"time"

	"mcp-mail/internal/extract/format"
)

// docs/attachments.md lists these limits.
const (
	maxChildren = 2
	timeLimit   = 20 * time.Second
	startLimit  = 40 * time.Second // for compiling the PDF engine, which timeLimit does not count
	orphanLimit = startLimit + 2*timeLimit + time.Second
	maxMemory   = 768 << 20

	keptIdle         = time.Minute
	keptIdleUncached = 10 * time.Minute // where the next child would have to compile the PDF engine again
	maxKeptMemory    = 400 << 20        // of which the PDF engine reserves 200, but hardly touches them
	manyFiles        = 16               // are worth a second child

	maxReplyBytes = 4 * format.MaxMarkdown
	cacheBytes    = 16 << 20
	cacheEntries  = 32
	cacheTime     = 5 * time.Minute
)
