package office

import (
	"slices"
	"strings"

	"mcp-mail/internal/extract/format"
)

// odfTable is a table whose rows and columns come with repeat counts, which run to millions.
type odfTable struct {
	format.Table
	hidden        bool
	hiddenColumns []bool
	omissions     Omissions
}

func (d *openDocument) readSheets(a *archive, main string, out *format.Output) {
	sheet := &odfTable{Table: format.Table{Out: out}}
	for n := range a.elements(main, "table-row", "shapes", "tracked-changes", "dde-links") {
		switch n.name {
		case "table":
			sheet.end()
			if sheet = (&odfTable{Table: format.Table{Out: out}, hidden: d.isHidden(n)}); !sheet.hidden {
				out.Heading(2, n.get("name"))
			} else {
				out.Remark(HiddenSheet)
			}
		case "shapes":
			if !sheet.hidden {
				d.blocks(n, out)
			}
		case "table-column":
			sheet.hiddenColumns = appendRepeated(sheet.hiddenColumns, d.isHidden(n), n)
		case "table-row":
			d.addRow(sheet, n)
		}
		if sheet.Full() {
			break
		}
	}
	sheet.end()
}

func (t *odfTable) end() {
	t.End()
	if !t.hidden {
		t.omissions.Report(t.Out)
	}
}

func (d *openDocument) addRow(t *odfTable, row *node) {
	if t.hidden || d.isHidden(row) {
		t.Out.Hide(row.content())
		t.omissions.HiddenCells += len(slices.Collect(row.all("p")))
		return
	}
	if row.get("visibility") == "filter" {
		t.omissions.FilteredRows += row.number("number-rows-repeated", 1)
	}
	var cells []string
	for _, cell := range row.children {
		switch {
		case cell.name == "covered-table-cell":
			cells = appendRepeated(cells, "", cell)
		case cell.name != "table-cell":
		case cell.get("value-type") == "date":
			date := strings.TrimSuffix(cell.get("date-value"), "T00:00:00")
			cells = appendRepeated(cells, strings.Replace(date, "T", " ", 1), cell)
		default:
			d.cellStrike = d.strikeOf(cell, "table-cell")
			cells = appendRepeated(cells, d.flat(cell, t.Out), cell)
			d.cellStrike = ""
		}
	}
	for i, hidden := range t.hiddenColumns {
		if hidden && i < len(cells) && cells[i] != "" {
			t.omissions.HiddenCells++
			t.Out.Hide(cells[i])
			cells[i] = ""
		}
	}
	for range row.number("number-rows-repeated", 1) {
		if !t.Add(cells) {
			break
		}
	}
}

// appendRepeated keeps one value for an element past format.MaxColumns, so that the table sees the loss.
func appendRepeated[T any](columns []T, value T, n *node) []T {
	count := min(n.number("number-columns-repeated", 1), format.MaxColumns+1-len(columns))
	return append(columns, slices.Repeat([]T{value}, max(count, 1))...)
}
