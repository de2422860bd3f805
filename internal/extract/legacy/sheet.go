package legacy

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/extract/office"
)

// sheet gathers the records of one sheet of an .xls.
type sheet struct {
	sheetEntry
	book          *workbook
	cells         map[cell]content
	targets       map[cell]string // of links
	hiddenRows    map[int]bool
	hiddenColumns map[int]bool
	isFiltered    bool
	shapes        []shape
	comments      []comment
	lastFormula   cell // whose text the next String record has
}

// cell counts from 0.
type cell struct{ row, column int }

type content struct {
	value    string
	isNumber bool
	style    int
}

type shape struct {
	kind, id int
	text     string
}

type comment struct {
	cell
	shape  int
	author string
}

// The kinds of shapes.
const (
	shapeChart   = 0x05
	shapePicture = 0x08
	shapeComment = 0x19
)

func newSheet(book *workbook, entry sheetEntry) *sheet {
	return &sheet{
		sheetEntry: entry, book: book, cells: map[cell]content{}, targets: map[cell]string{},
		hiddenRows: map[int]bool{}, hiddenColumns: map[int]bool{},
	}
}

// read returns how many bytes the sheet has.
func (s *sheet) read(stream binfile.Bytes) (int, error) {
	const chartSheet = 0x20
	if stream.U16(recordHead+2) == chartSheet {
		s.shapes = []shape{{kind: shapeChart}}
		return 0, nil
	}
	depth := 0 // a chart's records lie within the sheet's
	for rest := stream; ; {
		r, after, err := nextRecord(rest)
		if err != nil {
			return 0, err
		}
		rest = after
		switch {
		case r.kind == recordBOF:
			depth++
		case r.kind == recordEOF && depth <= 1:
			return len(stream) - len(rest), nil
		case r.kind == recordEOF:
			depth--
		case depth == 1:
			s.takeCell(r)
			s.takeOther(r)
		}
	}
}

func (s *sheet) takeCell(r record) {
	at, style := cell{r.data.U16(0), r.data.U16(2)}, r.data.U16(4)
	switch r.kind {
	case recordShared:
		if index := r.data.U32(6); index < len(s.book.strings) {
			s.cells[at] = content{value: s.book.strings[index], style: style}
		}
	case recordLabel:
		s.cells[at] = content{value: r.stringsFrom(6).next(2)}
	case recordNumber:
		s.cells[at] = numberContent(math.Float64frombits(r.data.U64(6)), style)
	case recordShort:
		s.cells[at] = numberContent(shortNumber(r.data.U32(6)), style)
	case recordNumbers:
		const entryBytes = 6
		for rest := r.data.From(4); len(rest) >= entryBytes; rest = rest[entryBytes:] {
			s.cells[at] = numberContent(shortNumber(rest.U32(2)), rest.U16(0))
			at.column++
		}
	case recordBoolOrErr:
		s.cells[at] = content{value: truthOrError(r.data.U8(6), r.data.U8(7) != 0)}
	case recordFormula:
		s.cells[at], s.lastFormula = resultOf(r.data.Slice(6, 8), style), at
	case recordString:
		s.cells[s.lastFormula] = content{value: r.stringsFrom(0).next(2)}
	}
}

func (s *sheet) takeOther(r record) {
	switch r.kind {
	case recordRow:
		s.hiddenRows[r.data.U16(0)] = r.data.U8(12)&0x20 != 0
	case recordColumns:
		for column := r.data.U16(0); column <= min(r.data.U16(2), format.MaxColumns); column++ {
			s.hiddenColumns[column] = r.data.U8(8)&1 != 0
		}
	case recordFilterMode:
		s.isFiltered = true
	case recordLink:
		s.targets[cell{r.data.U16(0), r.data.U16(4)}] = linkTarget(r.data)
	case recordObject:
		s.shapes = append(s.shapes, shape{kind: r.data.U16(4), id: r.data.U16(6)})
	case recordTextBox:
		if length := r.data.U16(10); length > 0 && len(s.shapes) > 0 {
			s.shapes[len(s.shapes)-1].text = (&stringReader{more: r.continued}).text(length)
		}
	case recordNote:
		at := cell{r.data.U16(0), r.data.U16(2)}
		s.comments = append(s.comments, comment{at, r.data.U16(6), r.stringsFrom(8).next(2)})
	}
}

func numberContent(number float64, style int) content {
	return content{value: strconv.FormatFloat(number, 'g', -1, 64), isNumber: true, style: style}
}

// shortNumber reads an RkNumber: 30 bits of a whole number or of a float, maybe in hundredths.
func shortNumber(bits int) float64 {
	number := math.Float64frombits(uint64(bits&^3) << 32)
	if bits&2 != 0 {
		number = float64(int32(bits) >> 2)
	}
	if bits&1 != 0 {
		number /= 100
	}
	return number
}

func resultOf(result binfile.Bytes, style int) content {
	const isNoNumber, isTruth, isError = 0xFFFF, 1, 2
	switch kind := result.U8(0); {
	case result.U16(6) != isNoNumber:
		return numberContent(math.Float64frombits(result.U64(0)), style)
	case kind == isTruth, kind == isError:
		return content{value: truthOrError(result.U8(2), kind == isError)}
	}
	return content{}
}

var errorValues = map[int]string{0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!"}

func truthOrError(value int, isError bool) string {
	if isError {
		return cmp.Or(errorValues[value], "#N/A")
	}
	return strings.ToUpper(strconv.FormatBool(value != 0))
}

// linkTarget finds an address by the class id that comes before it ([MS-OSHARED] §2.3.7.2).
func linkTarget(link binfile.Bytes) string {
	const urlMoniker = "\xE0\xC9\xEA\x79\xF9\xBA\xCE\x11\x8C\x82\x00\xAA\x00\x4B\xA9\x0B"
	_, after, _ := strings.Cut(string(link), urlMoniker)
	address, _, _ := strings.Cut(binfile.Bytes(after).From(4).UTF16(), "\x00")
	return address
}

func (s *sheet) write(out *format.Output) {
	if s.isHidden {
		for _, c := range s.cells {
			out.Hide(c.value)
		}
		out.Remark(office.HiddenSheet)
		return
	}
	out.Heading(2, s.name)
	s.writeCells(out)
	texts := map[int]string{}
	for _, drawn := range s.shapes {
		switch texts[drawn.id] = drawn.text; drawn.kind {
		case shapeComment:
		case shapeChart:
			out.Remark("chart, not read")
		case shapePicture:
			out.Paragraph(format.Picture(""))
		default:
			out.Paragraph(drawn.text)
		}
	}
	for _, c := range s.comments {
		if s.hides(c.cell) {
			out.Hide(texts[c.shape])
			continue
		}
		name, _ := excelize.CoordinatesToCellName(c.column+1, c.row+1) // a column past the last has no name
		out.Field(format.ByAuthor("Comment on "+name, c.author), texts[c.shape])
	}
}

func (s *sheet) hides(at cell) bool {
	return s.hiddenColumns[at.column] || s.hiddenRows[at.row] && !s.isFiltered
}

func (s *sheet) writeCells(out *format.Output) {
	var omissions office.Omissions
	table := format.Table{Out: out}
	order := slices.SortedFunc(maps.Keys(s.cells), func(a, b cell) int { return cmp.Or(a.row-b.row, a.column-b.column) })
	var row []string
	for i, at := range order {
		text := s.shown(s.cells[at])
		if text != "" && s.hides(at) {
			out.Hide(text)
			omissions.HiddenCells++
		} else if at.column <= format.MaxColumns {
			row = append(row, make([]string, at.column-len(row))...)
			row = append(row, format.Link(text, s.targets[at]))
		}
		if i+1 < len(order) && order[i+1].row == at.row {
			continue
		}
		if table.Add(row) && s.hiddenRows[at.row] {
			omissions.FilteredRows++
		}
		if row = nil; table.Full() {
			break
		}
	}
	table.End()
	omissions.Report(out)
}

func (s *sheet) shown(c content) string {
	var style cellStyle
	if c.style < len(s.book.styles) {
		style = s.book.styles[c.style]
	}
	text := c.value
	if c.isNumber {
		text = s.book.numbers.Show(c.value, style.format, s.book.formats[style.format])
	}
	if s.book.fonts.at(style.font).Struck {
		return format.Struck(text)
	}
	return text
}
