package format

import (
	"fmt"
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

// onOneLine keeps the lines of a cell apart, so that 1 and 250 do not read as one number, nor two labels as one.
func onOneLine(cell string) string {
	if !strings.Contains(cell, "\n") {
		return cell
	}
	var text strings.Builder
	separator := ""
	for line := range strings.Lines(cell) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		text.WriteString(separator + line)
		separator = "; "
		if strings.ContainsAny(line[len(line)-1:], ",;:") {
			separator = " "
		}
	}
	return text.String()
}

// Add reports whether a further row like this one would be kept.
func (t *Table) Add(cells []string) bool {
	if t.Full() {
		return false
	}
	var row []string
	for i, cell := range cells {
		if !t.Out.ForSearch {
			cell = onOneLine(cell)
		}
		cell = t.Out.Line(cell)
		if cell == "" {
			continue
		}
		if i >= MaxColumns {
			t.Out.Miss(fmt.Sprintf("a table has over %d columns", MaxColumns))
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
