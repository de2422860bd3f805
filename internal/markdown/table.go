package markdown

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	maxTableColumns = 64
	maxColumnSpan   = 12
	maxRowSpan      = 100
	maxDataCell     = 300 // bytes of text; longer cells are columns of a page
)

func isCell(n *html.Node) bool { return n.DataAtom == atom.Td || n.DataAtom == atom.Th }

// isDataTable tells a table that holds rows of values from one that lays out a page.
func isDataTable(table *html.Node) bool {
	hasHeader, longCell := false, false
	rows, fullRows, allCells, columns := 0, 0, 0, 0
	for n := range table.Descendants() {
		isStrayCell := isCell(n) && n.Parent.DataAtom != atom.Tr
		isStrayRow := n.DataAtom == atom.Tr && n.Parent != table && n.Parent.Parent != table
		if n.DataAtom == atom.Table || isStrayCell || isStrayRow {
			return false
		}
	}
	for row := range table.Descendants() {
		if row.DataAtom != atom.Tr {
			continue
		}
		cells, filled := 0, 0
		for cell := range row.ChildNodes() {
			text := strings.Join(strings.Fields(textOf(cell)), " ")
			if isCell(cell) {
				cells++
				filled += min(1, len(text))
			}
			hasHeader, longCell = hasHeader || cell.DataAtom == atom.Th, longCell || len(text) > maxDataCell
		}
		rows, allCells, columns = rows+1, allCells+cells, max(columns, cells)
		if filled >= 2 {
			fullRows++
		}
	}
	isGrid := columns <= maxTableColumns && rows*columns <= 4*allCells // short rows get padded
	return isGrid && valueOf(table, "role") != "presentation" && fullRows >= 2 && (hasHeader || !longCell)
}

// addTable writes spans out as empty cells, within bounds that keep the result
// about as large as its source.
func (o *outliner) addTable(source *html.Node, at place) {
	for child := range source.ChildNodes() {
		if child.DataAtom == atom.Caption {
			o.addParagraph(child, at)
		}
	}
	table := o.element(at.parent, atom.Table)
	var coveredUntil [maxTableColumns]int // by column, the row where a span from above ends
	rowNumber := 0
	for row := range source.Descendants() {
		if row.DataAtom != atom.Tr || o.full() {
			continue
		}
		line, column := o.element(table, atom.Tr), 0
		for cell := range row.ChildNodes() {
			if !isCell(cell) {
				continue
			}
			for ; column < maxTableColumns && coveredUntil[column] > rowNumber; column++ {
				o.element(line, atom.Td)
			}
			o.children(cell, place{parent: o.element(line, atom.Td), oneLine: true, inCell: true, marks: at.marks})
			if column < maxTableColumns {
				end := min(column+numberIn(cell, "colspan", maxColumnSpan), maxTableColumns)
				for covered := column; covered < end; covered++ {
					coveredUntil[covered] = rowNumber + numberIn(cell, "rowspan", maxRowSpan)
				}
			}
			column++
		}
		rowNumber++
	}
}
