package legacy

import (
	"iter"
	"strings"

	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/format"
)

// wordStyle is as much of the formatting of a character and its paragraph as changes what the text says.
type wordStyle struct {
	hidden, deleted, struck, raised, lowered, isObject bool
	font                                               int
	symbol                                             rune

	heading, list, listDepth int
	inTable, endsRow         bool
	cellEdges                []int // at the end of a row
	dataOffset               int   // of a form field
}

// plain is the look of what stands for a character, such as a picture's mark.
func (style *wordStyle) plain() format.Look {
	return format.Look{Hidden: style.hidden || style.deleted}
}

// styles are the named styles and the fonts of a document.
type styles struct {
	named []namedStyle
	fonts []string
	known map[[2]*formatted]wordStyle
}

type namedStyle struct {
	builtIn, base int
	properties    []binfile.Bytes
}

func readStyles(w *wordFile) styles {
	s := styles{known: map[[2]*formatted]wordStyle{}}
	sheet := w.table(stylesheet)
	count, baseBytes := sheet.U16(2), sheet.U16(4)
	for rest := sheet.From(2 + sheet.U16(0)); len(s.named) < count && len(rest) > 0; rest = rest.From(2 + rest.U16(0)) {
		s.named = append(s.named, readStyle(rest.Slice(2, rest.U16(0)), baseBytes))
	}
	const nameOffset = 40
	for rest := w.table(fontTable).From(4); len(rest) > 0; rest = rest.From(1 + rest.U8(0)) {
		name, _, _ := strings.Cut(rest.Slice(nameOffset, rest.U8(0)+1-nameOffset).UTF16(), "\x00")
		s.fonts = append(s.fonts, name)
	}
	return s
}

func readStyle(std binfile.Bytes, baseBytes int) namedStyle {
	const forParagraphs, forCharacters = 1, 2
	style := namedStyle{builtIn: std.U16(0) & 0xFFF, base: std.U16(2) >> 4}
	first := std.From(baseBytes + 2 + 2*std.U16(baseBytes) + 2) // after the name
	second := first.From(2 + (first.U16(0)+1)&^1)
	switch std.U16(2) & 0xF {
	case forParagraphs:
		style.properties = []binfile.Bytes{first.Slice(4, first.U16(0)-2), second.Slice(2, second.U16(0))}
	case forCharacters:
		style.properties = []binfile.Bytes{first.Slice(2, first.U16(0))}
	}
	return style
}

func (s styles) font(index int) string {
	if index < len(s.fonts) {
		return s.fonts[index]
	}
	return ""
}

// of returns the style of the characters in a run and a paragraph, either of which may be nil.
func (s styles) of(run, paragraph *formatted) wordStyle {
	style, isKnown := s.known[[2]*formatted{run, paragraph}]
	if isKnown {
		return style
	}
	if paragraph != nil {
		s.applyNamed(&style, paragraph.properties.U16(0), 0)
		style.apply(paragraph.properties.From(2))
	}
	if run != nil {
		for code, operand := range sprms(run.properties) {
			if code == sprmCIstd {
				s.applyNamed(&style, operand.U16(0), 0)
			}
		}
		style.apply(run.properties)
	}
	s.known[[2]*formatted{run, paragraph}] = style
	return style
}

func (s styles) applyNamed(style *wordStyle, index, depth int) {
	const title, maxDepth = 62, 16 // styles may form a ring
	if index >= len(s.named) || depth > maxDepth {
		return
	}
	named := s.named[index]
	s.applyNamed(style, named.base, depth+1)
	for _, properties := range named.properties {
		style.apply(properties)
	}
	if named.builtIn >= 1 && named.builtIn <= format.ListLevels {
		style.heading = named.builtIn
	} else if named.builtIn == title {
		style.heading = 1
	}
}

// The codes of properties.
const (
	sprmCFRMarkDel   = 0x0800
	sprmCFOle2       = 0x080A
	sprmCFStrike     = 0x0837
	sprmCFVanish     = 0x083C
	sprmCIss         = 0x2A48
	sprmCFDStrike    = 0x2A53
	sprmCIstd        = 0x4A30
	sprmCRgFtc0      = 0x4A4F
	sprmCPicLocation = 0x6A03
	sprmCSymbol      = 0x6A09
	sprmPFInTable    = 0x2416
	sprmPFTtp        = 0x2417
	sprmPIlvl        = 0x260A
	sprmPOutLvl      = 0x2640
	sprmPIlfo        = 0x460B
	sprmPHugePapx    = 0x6646
	sprmTDefTable    = 0xD608
)

func (style *wordStyle) apply(properties binfile.Bytes) {
	for code, operand := range sprms(properties) {
		value := operand.U8(0)
		switch code {
		case sprmCFRMarkDel:
			toggle(&style.deleted, value)
		case sprmCFVanish:
			toggle(&style.hidden, value)
		case sprmCFStrike, sprmCFDStrike:
			toggle(&style.struck, value)
		case sprmCFOle2:
			style.isObject = value != 0
		case sprmCIss:
			style.raised, style.lowered = value == 1, value == 2
		case sprmCRgFtc0:
			style.font = operand.U16(0)
		case sprmCSymbol:
			style.font, style.symbol = operand.U16(0), rune(operand.U16(2))
		case sprmCPicLocation:
			style.dataOffset = operand.U32(0)
		case sprmTDefTable: // its length, the number of cells, and their edges from the left one on
			style.cellEdges = make([]int, operand.U8(2))
			for i := range style.cellEdges {
				style.cellEdges[i] = int(int16(operand.U16(5 + 2*i)))
			}
		case sprmPFInTable:
			style.inTable = value != 0
		case sprmPFTtp:
			style.endsRow = value != 0
		case sprmPHugePapx: // they lie in another stream. Only the end of a row has so many
			style.inTable, style.endsRow = true, true
		case sprmPIlvl:
			style.listDepth = value
		case sprmPIlfo:
			style.list = operand.U16(0)
		case sprmPOutLvl:
			style.heading = (value + 1) % (format.ListLevels + 1) // the level after the last is body text
		}
	}
}

func toggle(property *bool, value int) {
	const asTheStyle, unlikeTheStyle = 0x80, 0x81
	switch value {
	case asTheStyle:
	case unlikeTheStyle:
		*property = !*property
	default:
		*property = value != 0
	}
}

// sprms yields each property's code and operand. The code's top bits tell the operand's length.
func sprms(rest binfile.Bytes) iter.Seq2[int, binfile.Bytes] {
	return func(yield func(int, binfile.Bytes) bool) {
		for len(rest) > 2 {
			code := rest.U16(0)
			length := []int{1, 1, 2, 4, 2, 2, 1 + rest.U8(2), 3}[code>>13]
			if code == sprmTDefTable {
				length = 1 + rest.U16(2)
			}
			if !yield(code, rest.Slice(2, length)) {
				return
			}
			rest = rest.From(2 + length)
		}
	}
}
