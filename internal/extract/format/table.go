package format

import (
	"slices"
	"strings"

	"mcp-mail/internal/markdown"
)

// Table collects rows for an output, without the empty rows and columns.
type Table struct {
	Out  *Output
	rows [][]string
	used [MaxColumns]bool
	size int
}

// withNumbersApart parts the numbers on two lines of a cell, which would read as one on a single line: 1 250.
func withNumbersApart(cell string) string {
	if !strings.Contains(cell, "\n") {
		return cell
	}
	var text strings.Builder
	endsInDigit := false
	for line := range strings.Lines(cell) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if endsInDigit && isDigit(line[0]) {
			text.WriteString(";")
		}
		text.WriteString(" " + line)
		endsInDigit = isDigit(line[len(line)-1])
	}
	return text.String()
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// Add reports whether a further row like this one would be kept.
func (t *Table) Add(cells []string) bool {
	if t.Full() {
		return false
	}
	var row []string
	for i, cell := range cells {
		cell = t.Out.Line(withNumbersApart(cell))
		if cell == "" {
			continue
		}
		if i >= MaxColumns {
			t.Out.Shortened = true
			break
		}
		t.size += len(cell) + len("|  ")*(i+1-len(row))
		row = append(append(row, make([]string, i-len(row))...), cell)
		t.used[i] = true
	}
	if row != nil {
		t.rows = append(t.rows, row)
	}
	return row != nil
}

// Full tells a reader to stop.
func (t *Table) Full() bool { return t.Out.fullWith(t.size) }

// End writes the table.
func (t *Table) End() {
	for i, row := range t.rows {
		column := -1
		t.rows[i] = slices.DeleteFunc(row, func(string) bool { column++; return !t.used[column] })
		if t.Out.inline {
			t.Out.Paragraph(strings.Join(t.rows[i], ", ") + ";")
		}
	}
	if !t.Out.inline {
		t.Out.Paragraph(markdown.Table(t.rows))
	}
}
