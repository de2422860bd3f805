// Package legacy reads the binary documents of Word and Excel 97 to 2003. Its names for their structures are those
// of [MS-DOC] and [MS-XLS].
package legacy

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/markdown"
)

// The characters that have a meaning in Word's text.
const (
	markPicture    = 0x01
	markCell       = 0x07
	markDrawing    = 0x08
	markLine       = 0x0B
	markPage       = 0x0C
	markParagraph  = 0x0D
	markField      = 0x13
	markFieldValue = 0x14
	markFieldEnd   = 0x15
	markHyphen     = 0x1E
)

// ReadWord reads a .doc as it looks with all changes accepted.
func ReadWord(streams binfile.Streams, out *format.Output) error {
	file, err := openWord(streams)
	if err != nil {
		return err
	}
	if err := out.Budget.Spend(uint64(file.length())); err != nil { // pieces may repeat the same bytes
		return err
	}
	w := &wordReader{wordFile: file, styles: readStyles(file), lists: readLists(file), cited: map[int]string{}}
	w.characters, w.paragraphs = file.formatting(plcBteChpx), file.formatting(plcBtePapx)
	notes := w.notes()
	w.read(0, file.storyLength(storyMain), out)

	out.EndList()
	written := format.NewNotes(out)
	for _, n := range notes {
		if _, isUnseen := w.cited[n.reference]; isUnseen && n.reference >= 0 { // its reference is hidden or deleted
			continue
		}
		written.Write(n.label, out.Flatten(func(aside *format.Output) { w.read(n.start, n.end, aside) }))
	}
	return nil
}

type wordReader struct {
	*wordFile
	styles     styles
	lists      []*format.List
	characters formatting
	paragraphs formatting
	cited      map[int]string // the labels of notes by the position of their reference, until that is read
}

// note is a stretch of text outside the body.
type note struct {
	label      string
	start, end int
	reference  int // its position in the body, or -1
}

// notes returns the stories that follow the body in Word's text, cut into their notes.
func (w *wordReader) notes() (notes []note) {
	for _, kind := range []struct {
		story, bounds, references, referenceBytes int
		label                                     string
	}{
		{storyFootnotes, plcFootnoteText, plcFootnoteRef, 2, "footnote"},
		{storyEndnotes, plcEndnoteText, plcEndnoteRef, 2, "endnote"},
		{storyComments, plcCommentText, plcCommentRef, 30, "comment"},
	} {
		start, end := w.story(kind.story)
		bounds, references := w.table(kind.bounds), w.table(kind.references)
		for i, from := 0, start; i < (len(references)-4)/(4+kind.referenceBytes); i++ {
			to := min(max(start+bounds.U32(4*i+4), from), end)
			n := note{kind.label + " " + strconv.Itoa(i+1), from, to, references.U32(4 * i)}
			notes, w.cited[n.reference], from = append(notes, n), n.label, to
		}
	}
	for _, story := range []int{storyTextBoxes, storyHeaderTextBoxes} {
		start, end := w.story(story)
		notes = append(notes, note{"text box", start, end, -1})
	}

	// After six separators, each section has six stories.
	const separators = 6
	labels := []string{"page header", "page header", "page footer", "page footer", "page header", "page footer"}
	start, end := w.story(storyHeaders)
	bounds := w.table(plcHeaders)
	for i, from := separators, start+bounds.U32(4*separators); bounds.Has(4*i, 8); i++ {
		to := min(max(start+bounds.U32(4*i+4), from), end)
		notes, from = append(notes, note{labels[i%len(labels)], from, to, -1}), to
	}
	return notes
}

// wordField is a link, a page number or the like: a code, and then the text that it gave.
type wordField struct {
	code   strings.Builder
	inCode bool
	start  int
	form   *format.FormField
}

// read writes the text between two positions.
func (w *wordReader) read(start, end int, out *format.Output) {
	flow := &format.Flow{Out: out}
	var fields []*wordField
	codesOpen := 0
	var highHalf rune
	for position := start; position < end && !out.Full(); position++ {
		letter, offset := w.char(position)
		style := w.styles.of(w.characters.at(offset), w.paragraphs.at(offset))
		last := len(fields) - 1
		switch {
		case letter == markField:
			fields, codesOpen = append(fields, &wordField{inCode: true, start: flow.Position()}), codesOpen+1
		case (letter == markFieldValue || letter == markFieldEnd) && last >= 0:
			if fields[last].inCode {
				fields[last].inCode, codesOpen = false, codesOpen-1
			}
			if letter == markFieldEnd {
				flow.EndField(fields[last].start, fields[last].code.String(), fields[last].form, style.plain())
				fields = fields[:last]
			}
		case codesOpen > 0 && letter == markPicture:
			fields[last].form = readFormField(w.data.From(style.dataOffset))
		case codesOpen > 0:
			fields[last].code.WriteRune(letter)
		case letter == markParagraph, letter == markCell:
			w.endParagraph(flow, letter, style)
		case utf16.IsSurrogate(letter) && highHalf == 0:
			highHalf = letter
		default:
			if highHalf != 0 {
				letter, highHalf = utf16.DecodeRune(highHalf, letter), 0
			}
			flow.Add(w.shown(letter, position, style))
		}
	}
	flow.EndParagraph(format.Block{})
}

func (w *wordReader) endParagraph(flow *format.Flow, mark rune, style wordStyle) {
	block := format.Block{Heading: style.heading, Depth: style.listDepth, InTable: style.inTable}
	if style.list > 0 && style.list <= len(w.lists) && !style.deleted {
		block.Marker = w.lists[style.list-1].Next(style.listDepth)
	}
	switch {
	case style.endsRow:
		flow.EndRow(style.cellEdges)
	case mark == markCell:
		flow.EndCell(block)
	default:
		flow.EndParagraph(block)
	}
}

// shown returns what stands for a character.
func (w *wordReader) shown(letter rune, position int, style wordStyle) (string, format.Look) {
	plain := style.plain()
	if label, isReference := w.cited[position]; isReference && !plain.Hidden {
		delete(w.cited, position)
		return "[" + label + "]", plain
	}
	switch {
	case letter == markPicture && style.isObject:
		return format.EmbeddedObject, plain
	case letter == markPicture:
		return format.Picture(""), plain
	case letter == markDrawing:
		return "[drawing]", plain
	case letter == markLine, letter == markPage:
		return "\n", plain
	case letter == markHyphen:
		return "-", plain
	case letter < ' ' && letter != '\t':
		return "", plain
	case style.symbol != 0:
		letter = style.symbol
	}
	text := markdown.InFont(string(letter), w.styles.font(style.font))
	return text, format.Look{Hidden: plain.Hidden, Struck: style.struck, Raised: style.raised, Lowered: style.lowered}
}

// readFormField reads an FFData, which follows a header of a stated length. It is nil for any other data.
func readFormField(data binfile.Bytes) *format.FormField {
	const version, checkBox, list, maxChoices = 0xFFFFFFFF, 1, 2, 25
	data = data.From(data.U16(4))
	kind := data.U16(4) & 3
	if data.U32(0) != version || kind != checkBox && kind != list {
		return nil
	}
	form := &format.FormField{IsList: kind == list, Result: data.U16(4) >> 2 & 31}
	skipText := func() { data = data.From(2 + 2*data.U16(0) + 2) }
	data = data.From(10)
	skipText() // its name
	form.Default, data = data.U16(0), data.From(2)
	for range 5 { // a format, two help texts and two macros
		skipText()
	}
	count := min(data.U16(2), maxChoices)
	for data = data.From(6); form.IsList && len(form.Choices) < count; data = data.From(2 + 2*data.U16(0)) {
		form.Choices = append(form.Choices, data.Slice(2, 2*min(data.U16(0), 255)).UTF16())
	}
	return form
}
