package office

import "mcp-mail/internal/extract/format"

// HiddenSheet is the remark in place of one.
const HiddenSheet = "A hidden sheet is left out."

// Omissions count where a sheet's table differs from what its file holds, or from what Excel shows.
type Omissions struct {
	HiddenCells  int
	FilteredRows int
	Uncalculated int // formulas, as scripts write them
}

// Report writes them under the table.
func (o Omissions) Report(out *format.Output) {
	if o.HiddenCells > 0 {
		out.Remark("Cells left out, since their row or column is hidden: %d.", o.HiddenCells)
	}
	if o.FilteredRows > 0 {
		out.Remark("Rows shown here although a filter hides them: %d.", o.FilteredRows)
	}
	if o.Uncalculated > 0 {
		out.Remark("Formulas shown as empty, since the file does not hold their results: %d.", o.Uncalculated)
	}
}
