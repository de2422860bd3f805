package extract

import "time"

// docs/attachments.md lists these limits.
const (
	maxChildren  = 2
	timeLimit    = 20 * time.Second
	startLimit   = 40 * time.Second // for compiling the PDF engine, before timeLimit begins
	orphanLimit  = startLimit + timeLimit + time.Second
	maxMemory    = 768 << 20
	maxPDFMemory = 2 * maxInflated // within maxMemory; PDFium needs twice a stream's size to inflate it

	maxInflated = 100 << 20
	maxXMLDepth = 200
	maxMarkdown = 2 << 20
	maxColumns  = 256
	maxPDFPages = 1000

	maxPixels     = 100_000_000
	maxImageSide  = 1568
	maxImageBytes = 700_000 / 4 * 3 // 700 KB as base64

	maxReplyBytes = 4 * maxMarkdown
	cacheBytes    = 16 << 20
	cacheEntries  = 32
	cacheTime     = 5 * time.Minute
)
