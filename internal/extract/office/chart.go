package office

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcp-mail/internal/extract/format"
)

// chart writes a chart's titles, and the values that it keeps of its data, as a table.
func (s drawing) chart(root *node, out *format.Output) {
	var titles []string
	for title := range root.all("title") {
		text := out.Flatten(func(inner *format.Output) { s.paragraphs(title.child("tx"), false, inner) })
		if text = cmp.Or(text, title.first("v").content()); text != "" {
			titles = append(titles, text)
		}
	}
	if titles == nil {
		out.Remark("chart")
	} else {
		out.Paragraph("[chart: " + strings.Join(titles, "; ") + "]")
	}

	// Series with the same categories share a table.
	var columns []column
	numbers := NewNumbers(false)
	for i, one := range seriesOf(root) {
		categories := columnOf("", one.categories, numbers)
		if len(columns) > 0 && !maps.Equal(columns[0].cells, categories.cells) {
			writeColumns(columns, out)
			columns = nil
		}
		if columns == nil {
			columns = []column{categories}
		}
		columns = append(columns, columnOf(cmp.Or(one.name, fmt.Sprintf("Series %d", i+1)), one.values, numbers))
		if one.sizes != nil {
			columns = append(columns, columnOf("Size", one.sizes, numbers))
		}
	}
	if !writeColumns(columns, out) {
		out.Remark("The file holds no values for this chart.")
	}
}

type series struct {
	name                      string
	categories, values, sizes *node
}

func seriesOf(root *node) (all []series) {
	for n := range root.all("ser") {
		all = append(all, series{
			name:       n.child("tx").first("v").content(),
			categories: cmp.Or(n.child("cat"), n.child("xVal")),
			values:     cmp.Or(n.child("val"), n.child("yVal")),
			sizes:      n.child("bubbleSize"),
		})
	}
	// The kinds that came with Office 2016, such as waterfalls, keep their data apart.
	for n := range root.all("series") {
		for data := range root.all("data") {
			if data.get("id") == n.child("dataId").get("val") {
				name := n.child("tx").first("v").content()
				all = append(all, series{name: name, categories: data.child("strDim"), values: data.child("numDim")})
			}
		}
	}
	return all
}

type column struct {
	head  string
	cells map[int]string // by point
}

// columnOf shows numbers in their format, as a date on an axis needs.
func columnOf(head string, source *node, numbers *Numbers) column {
	code := source.first("formatCode").content()
	cells := map[int]string{}
	for point := range source.all("pt") { // categories in several levels repeat an index, the innermost first
		index, text := point.number("idx", 0), strings.TrimSpace(point.content())
		if code != "" {
			text = numbers.Show(text, 0, code)
		}
		cells[index] = strings.TrimSpace(text + " " + cells[index])
	}
	return column{head, cells}
}

// writeColumns reports whether the columns have any value.
func writeColumns(columns []column, out *format.Output) bool {
	points := map[int]string{}
	var heads []string
	for _, c := range columns {
		maps.Copy(points, c.cells)
		heads = append(heads, c.head)
	}
	table := format.Table{Out: out}
	table.Add(heads)
	for _, point := range slices.Sorted(maps.Keys(points)) {
		var row []string
		for _, c := range columns {
			row = append(row, c.cells[point])
		}
		table.Add(row)
	}
	table.End()
	return len(points) > 0
}
