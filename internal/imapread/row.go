package imapread

import (
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"mcp-mail/internal/message"
	"mcp-mail/internal/sanitize"
	"mcp-mail/internal/wire"
)

// Items says what to fetch of each message.
type Items struct {
	Flags, Received, Size, Structure bool
	Fields                           []string // of the header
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
	UID       uint32
	Flags     []string
	Received  time.Time // zero if unknown
	Size      int
	Header    message.Header
	Structure Structure
	Sections  map[string][]byte // by part; one that the server withheld is absent
}

func (items Items) options() *imap.FetchOptions {
	options := &imap.FetchOptions{
		UID: true, Flags: items.Flags, InternalDate: items.Received,
		// A row of flags alone cannot be told from news of another client's change.
		RFC822Size: items.Size || !items.Received && !items.Structure && items.Fields == nil && items.Sections == nil,
	}
	if items.Structure {
		options.BodyStructure = &imap.FetchItemBodyStructure{Extended: true}
	}
	if items.Fields != nil {
		options.BodySection = append(options.BodySection, &imap.FetchItemBodySection{Specifier: imap.PartSpecifierHeader, HeaderFields: items.Fields})
	}
	for _, section := range items.Sections {
		item := &imap.FetchItemBodySection{}
		for number := range strings.FieldsFuncSeq(section.Part, func(r rune) bool { return r == '.' }) {
			n, _ := strconv.Atoi(number) // sections are numbered by this program
			item.Part = append(item.Part, n)
		}
		if !section.Whole {
			item.Partial = &imap.SectionPartial{Size: int64(section.Limit)}
		}
		options.BodySection = append(options.BodySection, item)
	}
	for _, item := range options.BodySection {
		item.Peek = true
	}
	return options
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

// readRow reports too whether the flags and the header came, if they were asked for.
func readRow(data *imapclient.FetchMessageData, items Items) (row Row, complete bool) {
	hasFlags, hasHeader := false, false
	for item := data.Next(); item != nil; item = data.Next() {
		switch item := item.(type) {
		case imapclient.FetchItemDataUID:
			row.UID = uint32(item.UID)
		case imapclient.FetchItemDataInternalDate:
			row.Received = item.Time.UTC()
		case imapclient.FetchItemDataRFC822Size:
			row.Size = int(item.Size)
		case imapclient.FetchItemDataFlags:
			hasFlags = true
			for _, flag := range item.Flags {
				row.Flags = append(row.Flags, sanitize.Line(wire.Unveil(string(flag))))
			}
		case imapclient.FetchItemDataBodySection:
			content := make([]byte, item.Literal.Size())
			n, _ := io.ReadFull(item.Literal, content) // wire passes on whole responses only
			switch content = content[:n]; item.Section.Specifier {
			case wire.HeaderSection:
				hasHeader = true
				row.Header, _ = message.ParseHeader(content)
			case wire.StructureSection:
				row.Structure = readStructure(content)
			default:
				row.keepSection(items.Sections, item.Section.Part, content)
			}
		}
	}
	return row, (hasFlags || !items.Flags) && (hasHeader || items.Fields == nil)
}

func (row *Row) keepSection(asked []Section, numbers []int, content []byte) {
	part := ""
	for _, number := range numbers {
		part = message.ChildSection(part, number-1)
	}
	for _, section := range asked {
		if section.Part == part {
			if row.Sections == nil {
				row.Sections = map[string][]byte{}
			}
			row.Sections[part] = content[:min(len(content), section.Limit)]
		}
	}
}
