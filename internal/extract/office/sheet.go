package office

import (
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// sheet is what a sheet of an XLSX file has besides its values. excelize would load all of it to tell.
type sheet struct {
	drawing
	part     relationship
	name     string
	isHidden bool
	looks    looks

	hiddenColumns map[int]bool
	filters       []area
	targets       map[cell]string // of links
	longNumbers   map[cell]string
	marked        map[cell]string // texts with struck or raised parts
	struck        map[cell]bool
	hasObjects    bool
	omissions     Omissions
}

// cell counts from 1.
type cell struct{ row, column int }

var linkFormula = regexp.MustCompile(`^HYPERLINK\("([^"]+)"[,)]`)

// survey also finds broken XML, which excelize takes for a sheet's end.
func (s *sheet) survey() {
	s.hiddenColumns, s.targets, s.longNumbers = map[int]bool{}, map[cell]string{}, map[cell]string{}
	s.marked, s.struck = map[cell]string{}, map[cell]bool{}
	var at cell
	for n := range s.archive.elements(s.part.target, "c", "autoFilter", "customSheetViews") {
		switch n.name {
		case "col":
			for column := max(n.number("min", 1), 1); isTrue(n.get("hidden")) && column <= min(n.number("max", 0), excelize.MaxColumns); column++ {
				s.hiddenColumns[column] = true
			}
		case "row":
			at = cell{row: n.number("r", at.row+1)}
		case "c":
			at.column++
			if named := areaOf(n.get("r")); named.left > 0 {
				at.column = named.left
			}
			s.surveyCell(n, at)
		case "autoFilter":
			s.addFilter(n)
		case "hyperlink":
			first := areaOf(n.get("ref"))
			s.targets[cell{first.top, first.left}] = s.links[n.get("r:id")].target
		case "oleObject":
			s.hasObjects = true
		}
	}
	for _, table := range s.links.allOfKind("table") {
		s.addFilter(s.archive.tree(table).child("autoFilter"))
	}
}

func (s *sheet) surveyCell(n *node, at cell) {
	const generalDigits = 11 // past these, Excel shows an exponent
	value, formula := n.child("v").content(), n.child("f")
	if formula != nil && value == "" && n.get("t") != "str" {
		s.omissions.Uncalculated++
	}
	if match := linkFormula.FindStringSubmatch(formula.content()); match != nil {
		s.targets[at] = match[1]
	}
	s.noteLook(n, at)
	whole, _, _ := strings.Cut(value, ".")
	isNumber := n.get("t") == "" || n.get("t") == "n"
	if isNumber && (len(whole) > generalDigits || strings.Contains(strings.ToUpper(value), "E+")) {
		s.longNumbers[at] = value
	}
}

// addFilter passes over one that has only its buttons: the rows that are hidden there were hidden by hand.
func (s *sheet) addFilter(filter *node) {
	if filter.child("filterColumn") != nil {
		s.filters = append(s.filters, areaOf(filter.get("ref")))
	}
}

// area is a range of cells. Rows and columns count from 1.
type area struct{ top, left, bottom, right int }

func (a area) hasRow(row int) bool { return row >= a.top && row <= a.bottom }

// areaOf reads "B2" or "B2:D9". A corner that it cannot read is not positive.
func areaOf(reference string) (corners area) {
	first, last, isRange := strings.Cut(reference, ":")
	if !isRange {
		last = first
	}
	corners.left, corners.top, _ = excelize.CellNameToCoordinates(first)
	corners.right, corners.bottom, _ = excelize.CellNameToCoordinates(last)
	return corners
}
