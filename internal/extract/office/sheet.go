package office

import (
	"regexp"
	"strconv"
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
	numbers  *Numbers

	hiddenColumns map[int]bool
	filters       []area
	targets       map[cell]string // of links
	hiddenRows    map[int]bool
	corrected     map[cell]string // the numbers that excelize would show wrongly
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
	s.hiddenColumns, s.targets, s.corrected = map[int]bool{}, map[cell]string{}, map[cell]string{}
	s.marked, s.struck, s.hiddenRows = map[cell]string{}, map[cell]bool{}, map[int]bool{}
	var at cell
	for n := range s.archive.elements(s.part.target, "c", "autoFilter", "customSheetViews") {
		switch n.name {
		case "col":
			first, last := max(n.number("min", 1), 1), min(n.number("max", 0), excelize.MaxColumns)
			for column := first; column <= last && isTrue(n.get("hidden")); column++ {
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
	value, formula := n.child("v").content(), n.child("f")
	if formula != nil && value == "" && n.get("t") != "str" {
		s.omissions.Uncalculated++
	}
	if match := linkFormula.FindStringSubmatch(formula.content()); match != nil {
		s.targets[at] = match[1]
	}
	s.noteLook(n, at)
	number, err := strconv.ParseFloat(value, 64)
	isNumber := err == nil && (n.get("t") == "" || n.get("t") == "n")
	style := s.looks.formats[n.number("s", 0)]
	if isNumber && (isLong(number) || isHalfway(number) && !style.isGeneral()) {
		s.corrected[at] = s.numbers.Show(value, style.id, style.code)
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
