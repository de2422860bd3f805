package imapread

import (
	"strconv"
	"strings"

	"github.com/emersion/go-imap/v2"

	"mcp-mail/internal/message"
	"mcp-mail/internal/sanitize"
	"mcp-mail/internal/wire"
)

// Items says what to fetch of each message.
type Items struct {
	Flags, Received, Size, Structure bool
	Fields                           []string // of the header
	AllFields                        bool     // in place of Fields, which must be set all the same
	Sections                         []Section
}

// Section is a message's text, or one of its parts.
type Section struct {
	Part  string // "" is the whole message
	Limit int    // the most bytes that are kept
	Whole bool   // ask for no range, which some servers answer wrongly
}

// Row is what a server said of one message.
type Row struct {
	UID uint32
	message.Metadata
	Header    message.Header
	Structure Structure
	Sections  map[string][]byte // by part; one that the server withheld is absent
}

func (items Items) options() *imap.FetchOptions {
	// A row of flags alone could not be told from news of another client's change.
	isFlagsAlone := !items.Received && !items.Structure && items.Fields == nil && items.Sections == nil
	options := &imap.FetchOptions{
		UID:          true,
		Flags:        items.Flags,
		InternalDate: items.Received,
		RFC822Size:   items.Size || isFlagsAlone,
	}
	if items.Structure {
		options.BodyStructure = &imap.FetchItemBodyStructure{Extended: true}
	}
	if items.Fields != nil {
		header := &imap.FetchItemBodySection{Specifier: imap.PartSpecifierHeader, HeaderFields: items.Fields}
		if items.AllFields {
			header.HeaderFields = nil
		}
		options.BodySection = append(options.BodySection, header)
	}
	for _, section := range items.Sections {
		options.BodySection = append(options.BodySection, section.item())
	}
	for _, item := range options.BodySection {
		item.Peek = true
	}
	return options
}

func (s Section) item() *imap.FetchItemBodySection {
	item := &imap.FetchItemBodySection{}
	for number := range strings.FieldsFuncSeq(s.Part, func(r rune) bool { return r == '.' }) {
		n, _ := strconv.Atoi(number) // sections are numbered by this program
		item.Part = append(item.Part, n)
	}
	if !s.Whole {
		item.Partial = &imap.SectionPartial{Size: int64(s.Limit)}
	}
	return item
}

// literalSize is the most that is kept of one literal in the reply.
func (items Items) literalSize() (size int) {
	if items.Fields != nil {
		size = message.MaxHeaderBytes
	}
	for _, section := range items.Sections {
		size = max(size, section.Limit)
	}
	return size
}

// areIn reports whether a row has the flags and the header, if they were asked for. The rest can be done without.
func (items Items) areIn(raw wire.Row) bool {
	return (raw.HasFlags || !items.Flags) && (raw.HasHeader || items.Fields == nil)
}

func (items Items) read(raw wire.Row) Row {
	row := Row{UID: raw.UID, Structure: readStructure(raw.Structure)}
	row.Received, row.Size = raw.Received, raw.Size
	for _, flag := range raw.Flags {
		row.Flags = append(row.Flags, sanitize.Line(flag))
	}
	row.Header, _ = message.ParseHeader(raw.Header)
	for _, section := range items.Sections {
		content, came := raw.Sections[section.Part]
		if !came {
			continue
		}
		if row.Sections == nil {
			row.Sections = map[string][]byte{}
		}
		row.Sections[section.Part] = content[:min(len(content), section.Limit)]
	}
	return row
}
