package pdf

import "slices"

// A table goes on after a page break or a line across it. A column that is empty in that part must still be there, or
// credits would read as debits.

const (
	rememberedTables = 6 // a page's head and foot may be tables too
	edgeTolerance    = 2 // in points
)

// table is what is remembered of one.
type table struct {
	columns   []box
	textCells []box
}

func (l *layout) remember(t table) {
	l.tables = append(l.tables[max(0, len(l.tables)-rememberedTables):], t)
}

// textCells returns those of the latest tables.
func (l *layout) textCells() (cells []box) {
	for _, t := range l.tables {
		cells = append(cells, t.textCells...)
	}
	return cells
}

// continued returns the place of each column in an earlier table that has more, or nil if there is no such table.
func (l *layout) continued(columns []box) []int {
	for _, earlier := range slices.Backward(l.tables) {
		if places := placesIn(earlier.columns, columns); places != nil {
			return places
		}
	}
	return nil
}

func placesIn(earlier, columns []box) (places []int) {
	if len(columns) >= len(earlier) {
		return nil
	}
	linedUp := 0
	for i, column := range columns {
		place := columnOf(earlier, column)
		// A column that has had only its head so far may be wider than that, with its numbers to the right.
		isLeftOfPlace := column.right <= earlier[place].left
		if isLeftOfPlace && i > 0 && place-1 > places[i-1] {
			place--
		}
		if i > 0 && place <= places[i-1] {
			return nil
		}
		if column.offsetFrom(earlier[place]) < edgeTolerance {
			linedUp++
		}
		places = append(places, place)
	}
	if linedUp < max(2, len(columns)-1) {
		return nil
	}
	return places
}

func spreadOut(rows [][]string, places []int) [][]string {
	for i, row := range rows {
		rows[i] = make([]string, slices.Max(places)+1)
		for column, cell := range row {
			rows[i][places[column]] = cell
		}
	}
	return rows
}
