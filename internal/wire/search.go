package wire

import (
	"bytes"
	"strings"
)

// Matches is one SEARCH or ESEARCH response.
type Matches struct {
	Ranges []Range // in any order
	Count  int     // as the server counted them; 0 if it did not
}

// Range is the UIDs from First to Last, where First is not the higher.
type Range struct{ First, Last uint32 }

// receiveSearch keeps a plain reply for the search that completes next, since it does not name its command.
func (c *Conn) receiveSearch(rest []byte) {
	rest, _, _ = bytes.Cut(rest, []byte("(")) // a MODSEQ
	var matches Matches
	for word := range bytes.FieldsSeq(rest) {
		uid, ok := Value{Text: word}.Number()
		if !ok {
			c.noteGarbled()
			return
		}
		matches.add(uid)
	}
	c.keepUntagged(matches)
}

func (m *Matches) add(uid uint32) {
	last := len(m.Ranges) - 1
	switch {
	case uid == 0:
	case last >= 0 && m.Ranges[last].Last == uid-1:
		m.Ranges[last].Last = uid
	default:
		m.Ranges = append(m.Ranges, Range{uid, uid})
	}
}

func (c *Conn) keepUntagged(matches Matches) {
	if c.oldest(nameSearch) != nil {
		c.untagged = append(c.untagged, matches)
	}
}

func (c *Conn) receiveESearch(rest []byte) {
	tag, matches, ok := readESearch(rest)
	cmd := c.tagged(tag)
	switch {
	case ok && tag == "":
		c.keepUntagged(matches)
	case ok && cmd != nil:
		cmd.Matches = append(cmd.Matches, matches)
	default:
		c.noteGarbled()
	}
}

// readESearch reads `(TAG "a") UID ALL 1:3,7 COUNT 4` (RFC 4731), and passes over the items that it does not know.
func readESearch(text []byte) (tag string, matches Matches, ok bool) {
	var items Value
	for len(skipSpaces(text)) > 0 {
		var item Value
		item, text, ok = ReadValue(text)
		if !ok {
			return "", matches, false
		}
		items.List = append(items.List, item)
	}
	ok = true
	areUIDs := false
	for i, item := range items.List {
		switch strings.ToUpper(item.String()) {
		case "UID":
			areUIDs = true
		case "ALL":
			matches.Ranges, ok = readRanges(items.At(i + 1).String())
		case "COUNT":
			count, _ := items.At(i + 1).Number()
			matches.Count = int(count)
		}
	}
	return items.At(0).At(1).String(), matches, ok && (areUIDs || matches.Ranges == nil)
}

func readRanges(set string) (ranges []Range, ok bool) {
	for piece := range strings.FieldsFuncSeq(set, func(r rune) bool { return r == ',' }) {
		from, to, isRange := strings.Cut(piece, ":")
		if !isRange {
			to = from
		}
		a, okFrom := parseNumber(from)
		b, okTo := parseNumber(to)
		if !okFrom || !okTo || a == 0 || b == 0 {
			return nil, false
		}
		ranges = append(ranges, Range{min(a, b), max(a, b)})
	}
	return ranges, true
}
