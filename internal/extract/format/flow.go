package format

import (
	"regexp"
	"strings"
)

// Flow assembles paragraphs and tables for the formats that have no tree, but marks in a stream of text: RTF and .doc.
type Flow struct {
	Out *Output

	paragraph Runs
	run       strings.Builder
	look      Look // of run
	cell      *Output
	row       []string
	table     *Table
}

// Look is the style of some characters, as far as it changes what they say.
type Look struct{ Hidden, Struck, Raised bool }

// Block is the style of a paragraph.
type Block struct {
	Heading int // its level; 0 for body text
	Marker  string
	Depth   int // in its list
	InTable bool
}

// Add appends text to the paragraph.
func (f *Flow) Add(text string, look Look) {
	if look != f.look {
		f.endRun()
	}
	f.look = look
	f.run.WriteString(text)
}

func (f *Flow) endRun() {
	if f.look.Hidden {
		f.Out.Hide(f.run.String())
	} else {
		f.paragraph.Add(f.run.String(), f.look.Struck, f.look.Raised)
	}
	f.run.Reset()
}

// Position returns where in the paragraph the next text goes.
func (f *Flow) Position() int {
	f.endRun()
	return f.paragraph.Len()
}

var hyperlinkField = regexp.MustCompile(`(?i)^\s*HYPERLINK\s+(?:"([^"]+)"|([^\s"\\]+))`)

// EndField makes a link of the text since a position, if the field's code is that of a link.
func (f *Flow) EndField(start int, code string) {
	match := hyperlinkField.FindStringSubmatch(code)
	if match == nil || start > f.Position() { // the paragraph has ended meanwhile
		return
	}
	text := string(f.paragraph.Bytes()[start:])
	f.paragraph.Truncate(start)
	f.paragraph.WriteString(Link(text, match[1]+match[2]))
}

// EndParagraph writes the paragraph.
func (f *Flow) EndParagraph(block Block) {
	f.endRun()
	text := f.paragraph.String()
	f.paragraph.Reset()
	if block.InTable && f.cell == nil {
		f.cell = f.Out.Aside()
	}
	if block.InTable {
		f.cell.Block(block, text)
		return
	}
	f.endTable()
	f.Out.Block(block, text)
}

// EndCell ends a paragraph and the cell that it is in.
func (f *Flow) EndCell(block Block) {
	block.InTable = true
	f.EndParagraph(block)
	f.row, f.cell = append(f.row, f.cell.Text()), nil
}

// EndRow ends a row of cells.
func (f *Flow) EndRow() {
	if f.table == nil {
		f.table = &Table{Out: f.Out}
	}
	f.table.Add(f.row)
	f.row = nil
}

func (f *Flow) endTable() {
	if f.cell != nil {
		f.row, f.cell = append(f.row, f.cell.Text()), nil
	}
	if f.row != nil {
		f.EndRow()
	}
	if f.table != nil {
		f.table.End()
		f.table = nil
	}
}

// Block adds a word processor's paragraph.
func (o *Output) Block(block Block, text string) {
	switch {
	case strings.TrimSpace(text) == "":
	case block.Heading > 0:
		o.Heading(block.Heading, strings.TrimPrefix(block.Marker, "-")+" "+text)
	case block.Marker != "":
		o.Item(block.Depth, block.Marker, text)
	default:
		o.Paragraph(text)
	}
}
