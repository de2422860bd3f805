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

	maxReplyBytes = 4 * format.MaxMarkdown
	cacheBytes    = 16 << 20
	cacheEntries  = 32
	cacheTime     = 5 * time.Minute
)
