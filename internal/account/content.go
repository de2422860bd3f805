package account

import (
	"time"

	"mcp-mail/internal/cache"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/message"
)

var mailCacheLimits = cache.Limits{Lifetime: 30 * time.Second, Entries: 32, Cost: 20 << 20}

// content is as much of a message as has been downloaded.
type content struct {
	root   *message.Part
	source source
	bytes  int
}

// source says where a tree of parts came from.
type source int

const (
	fromNowhere   source = iota
	fromStructure        // so the parts that are missing can be fetched by number
	fromBeginning        // of the message's bytes
	fromWhole
)

func parsed(raw []byte, isCut bool) *content {
	c := &content{source: fromWhole, bytes: len(raw)}
	if isCut {
		c.source = fromBeginning
	}
	_, c.root = message.Parse(raw, isCut)
	return c
}

// firstContent makes the most of a message's structure and of its beginning, of which limit bytes were asked for.
func firstContent(row imapread.Row, limit int) *content {
	beginning := row.Sections[""]
	switch {
	case len(beginning) > 0 && len(beginning) < limit && !seemsCut(beginning, row):
		return parsed(beginning, false)
	case row.Structure.Sound:
		c := &content{root: row.Structure.Root, source: fromStructure, bytes: len(beginning)}
		c.adopt(parsed(beginning, true).root)
		return c
	case len(beginning) > 0:
		return parsed(beginning, true)
	}
	return &content{}
}

// seemsCut catches a server that sends less than was asked for. RFC822.SIZE alone proves nothing, since it can be
// an estimate.
func seemsCut(beginning []byte, row imapread.Row) bool {
	if !row.Structure.Sound || len(beginning) >= row.Size {
		return false
	}
	size := 0
	for _, part := range row.Structure.Root.Walk() {
		size += part.Size
	}
	return len(beginning) < size
}

// adopt takes the parts that the message's beginning holds whole.
func (c *content) adopt(beginning *message.Part) {
	whole := map[string]*message.Part{}
	for _, part := range beginning.Walk() {
		if part.Loaded && !part.Cut {
			whole[part.Section] = part
		}
	}
	for _, part := range c.root.Walk() {
		twin := whole[part.Section]
		if twin == nil || twin.Type != part.Type || part.Size == 0 {
			continue
		}
		// A size that agrees, give or take a line end, shows that both mean the same bytes.
		if max(twin.Size-part.Size, part.Size-twin.Size) <= len("\r\n") {
			part.Load(twin.Data, false)
		}
	}
}
