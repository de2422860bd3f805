package wire

import (
	"bytes"
	"slices"
	"strings"
	"time"
)

const internalDateLayout = "_2-Jan-2006 15:04:05 -0700"

// Row is what a FETCH reply said of one message. Its bytes are not used again, so the receiver may keep them.
type Row struct {
	UID         uint32
	Flags       []string
	HasFlags    bool
	IsImportant bool      // it has Gmail's label for that. Its other labels may name folders outside the allow-list
	Received    time.Time // zero if absent or invalid
	Size        int
	Structure   Value // empty if absent
	Header      []byte
	HasHeader   bool
	Sections    map[string][]byte // by part number, "" for the whole message; one that came as NIL is absent
}

// partialRow is a Row that may go on: a server can spread a message over several responses, the UID in the last.
type partialRow struct {
	Row
	number    uint32 // the message's sequence number
	begun     bool
	hasLabels bool
	hasData   bool // it says more than flags, so it answers a FETCH and is no news of a change
}

func (c *Conn) receiveRow(number uint32, items []byte) {
	c.row.number, c.row.begun = number, true
	earlierUID := c.row.UID
	ok := c.row.read(items)
	if !ok || earlierUID != 0 && earlierUID != c.row.UID {
		c.row = partialRow{}
		c.noteGarbled()
	}
}

// endRow hands the row to the command that asked for it. Any other response ends a row.
func (c *Conn) endRow() {
	if !c.row.begun {
		return
	}
	row := c.row
	c.row = partialRow{}
	switch {
	case !row.hasData && (row.HasFlags || row.hasLabels):
		c.noteNews()
	case !row.hasData || row.UID == 0:
		c.noteGarbled()
	default:
		fetch := c.find(func(cmd *Command) bool { return cmd.Wants != nil && cmd.Wants(row.UID) })
		if fetch != nil {
			fetch.RowsOwed--
			fetch.OnRow(row.Row)
		}
	}
}

// read adds a response's items to the row, and reports whether they could be parsed.
func (r *partialRow) read(text []byte) bool {
	text, opens := bytes.CutPrefix(text, []byte("("))
	if !opens {
		return false
	}
	for text = skipSpaces(text); len(text) > 0 && text[0] != ')'; text = skipSpaces(text) {
		name, rest := cutItemName(text)
		value, rest, ok := ReadValue(rest)
		if !ok {
			return false
		}
		r.add(name, value)
		text = rest
	}
	return string(text) == ")"
}

// cutItemName returns a name such as UID. Of `BODY[1.2]<0>` it returns `BODY[1.2`.
func cutItemName(text []byte) (name string, rest []byte) {
	name, rest = cutWord(text)
	if !strings.Contains(name, "[") {
		return name, rest
	}
	name, _, _ = strings.Cut(name, "]")
	_, rest, _ = bytes.Cut(text, []byte("]"))
	if bytes.HasPrefix(rest, []byte("<")) {
		_, rest, _ = bytes.Cut(rest, []byte(">"))
	}
	return name, rest
}

func (r *partialRow) add(name string, value Value) {
	switch name {
	case "UID":
		r.UID, _ = value.Number()
	case "FLAGS":
		r.Flags, r.HasFlags = value.Strings(), true
	case "X-GM-LABELS":
		r.IsImportant, r.hasLabels = slices.Contains(value.Strings(), `\Important`), true
	case "INTERNALDATE":
		r.Received, r.hasData = readInternalDate(value.String()), true
	case "RFC822.SIZE":
		size, _ := value.Number()
		r.Size, r.hasData = int(size), true
	case "BODYSTRUCTURE":
		r.Structure, r.hasData = value, true
	default:
		r.addSection(name, value)
	}
}

func readInternalDate(text string) time.Time {
	date, err := time.Parse(internalDateLayout, text)
	if err != nil || date.Year() <= 1 {
		return time.Time{}
	}
	return date
}

func (r *partialRow) addSection(name string, value Value) {
	part, isSection := strings.CutPrefix(name, "BODY[")
	if !isSection {
		return
	}
	r.hasData = true
	switch {
	case value.IsNil:
	case strings.HasPrefix(part, "HEADER"):
		r.Header, r.HasHeader = value.Text, true
	case r.Sections == nil:
		r.Sections = map[string][]byte{part: value.Text}
	default:
		r.Sections[part] = value.Text
	}
}
