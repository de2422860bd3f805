package format

import (
	"regexp"
	"slices"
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
	rows      []flowRow
}

// flowRow is a row of a table, with the right edge of each cell if the file gives those.
type flowRow struct {
	cells []string
	edges []int
}

// Look is the style of some characters, as far as it changes what they say.
type Look struct{ Hidden, Struck, Raised, Lowered bool }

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
		f.paragraph.Add(f.run.String(), f.look)
	}
	f.run.Reset()
}

// Position returns where in the paragraph the next text goes.
func (f *Flow) Position() int {
	f.endRun()
	return f.paragraph.Len()
}

var formField = regexp.MustCompile(`^\s*FORM(CHECKBOX|DROPDOWN)`)

var hyperlinkField = regexp.MustCompile(`(?i)^\s*HYPERLINK\s+(?:"([^"]+)"|([^\s"\\]+))`)

// EndField makes a link of the text since a position, if the field's code is that of a link. For a check box or a
// list it adds the answer, which is no part of the text.
func (f *Flow) EndField(start int, code string, form *FormField, look Look) {
	if formField.MatchString(code) && start == f.Position() {
		f.Add(form.Answer(), look)
	}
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

// EndRow ends a row of cells. Their right edges tell which of them span several columns.
func (f *Flow) EndRow(edges []int) {
	f.rows, f.row = append(f.rows, flowRow{f.row, slices.Clone(edges[:min(len(edges), len(f.row))])}), nil
}

func (f *Flow) endTable() {
	if f.cell != nil {
		f.row, f.cell = append(f.row, f.cell.Text()), nil
	}
	if f.row != nil {
		f.EndRow(nil)
	}
	if f.rows == nil {
		return
	}
	grid := slices.MaxFunc(f.rows, func(a, b flowRow) int { return len(a.edges) - len(b.edges) }).edges
	table := Table{Out: f.Out}
	for _, row := range f.rows {
		table.Add(row.onGrid(grid))
	}
	table.End()
	f.rows = nil
}

// onGrid puts an empty cell after each one that spans a further column.
func (r flowRow) onGrid(grid []int) (cells []string) {
	const tolerance = 60 // in twentieths of a point
	if len(r.edges) < len(r.cells) || len(r.cells) == len(grid) {
		return r.cells
	}
	for i, cell := range r.cells {
		cells = append(cells, cell)
		for len(cells) < min(len(grid), MaxColumns) && grid[len(cells)] <= r.edges[i]+tolerance {
			cells = append(cells, "")
		}
	}
	return cells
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
