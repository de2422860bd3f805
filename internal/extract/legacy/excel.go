package legacy

import (
	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/extract/office"
)

// workbook is what the sheets of an .xls share.
type workbook struct {
	strings  []string
	formats  map[int]string // codes by id
	styles   []int          // the id of each one's format
	from1904 bool
	sheets   []sheetEntry
	numbers  *office.Numbers
}

type sheetEntry struct {
	name     string
	offset   int
	isHidden bool
}

// ReadExcel reads an .xls as an XLSX file is read.
func ReadExcel(stream binfile.Bytes, out *format.Output) error {
	const excel97 = 0x0600
	if stream.U16(0) == recordBOF && stream.U16(recordHead) != excel97 {
		return format.Unsupported("a workbook of Excel 95 or earlier")
	}
	stream, err := unlocked(stream)
	if err != nil {
		return err
	}
	book, err := readWorkbook(stream)
	if err != nil {
		return err
	}
	for _, entry := range book.sheets {
		if out.Full() {
			break
		}
		s := newSheet(book, entry)
		length, err := s.read(stream.From(entry.offset))
		if err != nil {
			return err
		}
		if err := out.Budget.Spend(uint64(length)); err != nil { // many entries may name one sheet
			return err
		}
		s.write(out)
	}
	return nil
}

func readWorkbook(stream binfile.Bytes) (*workbook, error) {
	const macros = 6 // a kind of sheet that has no records here
	book := &workbook{formats: map[int]string{}}
	for {
		r, rest, err := nextRecord(stream)
		if err != nil {
			return nil, err
		}
		stream = rest
		switch r.kind {
		case record1904:
			book.from1904 = r.data.U8(0) != 0
		case recordFormat:
			book.formats[r.data.U16(0)] = r.stringsFrom(2).next(2)
		case recordStyle:
			book.styles = append(book.styles, r.data.U16(2))
		case recordSheet:
			if r.data.U8(5) != macros {
				book.sheets = append(book.sheets, sheetEntry{r.stringsFrom(6).next(1), r.data.U32(0), r.data.U8(4)&3 != 0})
			}
		case recordStrings:
			for list := r.stringsFrom(8); list.hasMore(); {
				book.strings = append(book.strings, list.next(2))
			}
		case recordEOF:
			book.numbers = office.NewNumbers(book.from1904)
			return book, nil
		}
	}
}
