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
	styles   []cellStyle
	fonts    fonts
	from1904 bool
	sheets   []sheetEntry
	numbers  *office.Numbers
}

// cellStyle has the ids of a font and of a number format.
type cellStyle struct{ font, format int }

type fonts []format.Look

func (f fonts) at(id int) format.Look {
	if id > 4 { // no font has the id 4
		id--
	}
	if id >= len(f) {
		return format.Look{}
	}
	return f[id]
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
	stream, err := unlocked(stream, out.Password)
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
			book.styles = append(book.styles, cellStyle{r.data.U16(0), r.data.U16(2)})
		case recordFont:
			book.fonts = append(book.fonts, lookOfFont(r.data))
		case recordSheet:
			if r.data.U8(5) != macros {
				book.sheets = append(book.sheets, sheetEntry{r.stringsFrom(6).next(1), r.data.U32(0), r.data.U8(4)&3 != 0})
			}
		case recordStrings:
			list := r.stringsFrom(8)
			for list.fonts = book.fonts; list.hasMore(); {
				book.strings = append(book.strings, list.next(2))
			}
		case recordEOF:
			book.numbers = office.NewNumbers(book.from1904)
			return book, nil
		}
	}
}

func lookOfFont(font binfile.Bytes) format.Look {
	const struck, raised, lowered = 0x08, 1, 2
	return format.Look{Struck: font.U8(2)&struck != 0, Raised: font.U16(8) == raised, Lowered: font.U16(8) == lowered}
}
