// Package rtf reads Rich Text, also the kind in which Outlook wraps a mail's HTML.
package rtf

import (
	"cmp"
	"errors"
	"strings"
	"unicode/utf16"

	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/markdown"
)

const maxGroups = 500 // open at once

// state is what a group sets, and passes on to the groups in it.
type state struct {
	place         place
	flow          *format.Flow
	collected     *strings.Builder // in a place whose text is needed later
	field         *field
	hidden        bool
	deleted       bool
	struck        bool
	raised        bool
	lowered       bool
	onlyInRTF     bool // text that the wrapped HTML lacks
	font          int
	fallbackChars int // that follow a Unicode character, for older readers
	onEnd         func()
}

type reader struct {
	out   *format.Output
	state // of the innermost group
	outer []state

	fonts       map[int]font
	defaultFont int
	codePage    int
	block       format.Block
	marker      strings.Builder
	cellEdges   []int
	notes       []note
	cited       map[string]int   // notes, by kind
	html        *strings.Builder // nil unless HTML is wrapped

	bytes      []byte   // of text that is yet to be decoded
	units      []uint16 // likewise, in UTF-16
	toSkip     int      // fallback characters
	isOptional bool     // the next word may be passed over with its group
}

// Read writes a document as it looks with all changes accepted.
func Read(file format.File, out *format.Output) error {
	body := &format.Flow{Out: out}
	r := &reader{out: out, state: state{flow: body, fallbackChars: 1}, fonts: map[int]font{}, cited: map[string]int{}}
	for source := file.Data; len(source) > 0 && !out.Full(); {
		var t token
		t, source = next(source)
		r.take(t)
		if len(r.outer) > maxGroups {
			return errors.New("groups are nested too deeply")
		}
		if t.word == "}" && len(r.outer) == 0 {
			break
		}
	}
	r.decode()
	if r.html != nil {
		out.Converted(markdown.FromHTML(r.html.String()))
		return nil
	}
	body.EndParagraph(format.Block{})
	if len(r.outer) > 0 && !out.Full() {
		out.Miss(format.PartlyDamaged)
		out.Remark("The file stops short here.")
	}
	r.writeNotes()
	return nil
}

func (r *reader) take(t token) {
	switch t.word {
	case "":
		skipped := min(r.toSkip, len(t.text))
		r.toSkip -= skipped
		if r.place != ignored && len(t.text) > skipped {
			r.decodeUnits()
			r.bytes = append(r.bytes, t.text[skipped:]...)
		}
		return
	case "u":
		r.decodeBytes()
		r.units, r.toSkip = append(r.units, uint16(t.number)), r.fallbackChars
		return
	case "uc":
		r.fallbackChars = max(t.number, 0)
		return
	}
	r.decode()
	r.toSkip = 0
	isOptional := r.isOptional
	r.isOptional = t.word == "*"
	switch {
	case t.word == "{":
		r.outer = append(r.outer, r.state)
		r.onEnd = nil
	case t.word == "}":
		r.endGroup()
	case r.place == ignored, r.enter(t.word), r.place == fontTable && r.describeFont(t):
	case isOptional:
		r.place = ignored
	default:
		r.apply(t)
	}
}

func (r *reader) endGroup() {
	if r.onEnd != nil {
		r.onEnd()
	}
	if last := len(r.outer) - 1; last >= 0 {
		r.state, r.outer = r.outer[last], r.outer[:last]
	}
}

// decode writes the text that has gathered. A character's bytes come as separate tokens.
func (r *reader) decode() {
	r.decodeBytes()
	r.decodeUnits()
}

func (r *reader) decodeBytes() {
	if len(r.bytes) > 0 {
		r.write(r.out.Decode(r.bytes, r.label()))
		r.bytes = r.bytes[:0]
	}
}

func (r *reader) decodeUnits() {
	if len(r.units) > 0 {
		r.write(string(utf16.Decode(r.units)))
		r.units = r.units[:0]
	}
}

func (r *reader) write(text string) {
	switch {
	case r.place == ignored, r.place == passedThrough:
	case r.place == fontTable:
		described := r.fonts[r.font]
		described.name = cmp.Or(described.name, text)
		r.fonts[r.font] = described
	case r.html != nil:
		if r.place == htmlTag || r.place == inText && !r.onlyInRTF {
			r.html.WriteString(text)
		}
	case r.place == collected:
		r.collected.WriteString(text)
	default:
		look := format.Look{Hidden: r.hidden || r.deleted, Struck: r.struck, Raised: r.raised, Lowered: r.lowered}
		r.flow.Add(markdown.InFont(text, r.fonts[r.font].name), look)
	}
}

var symbols = map[string]string{
	"tab": "\t", "line": "\n", "~": " ", "_": "-", "emdash": "—", "endash": "–", "bullet": "•", "emspace": " ",
	"enspace": " ",
	"lquote":  "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "nestcell": ", ", "nestrow": "; ",
}

// apply follows a control word within the text.
func (r *reader) apply(t token) {
	isOn := t.number != 0
	switch t.word {
	case "ansicpg":
		r.codePage = t.number
	case "mac":
		r.codePage = macRoman
	case "deff":
		r.defaultFont, r.font = t.number, t.number
	case "f":
		r.font = t.number
	case "fromhtml":
		r.html = &strings.Builder{}
	case "htmlrtf":
		r.onlyInRTF = isOn
	case "plain":
		r.hidden, r.deleted, r.struck, r.font = false, false, false, r.defaultFont
		r.raised, r.lowered = false, false
	case "v":
		r.hidden = isOn
	case "deleted", "mvdel":
		r.deleted = isOn
	case "strike", "striked":
		r.struck = isOn
	case "super":
		r.raised, r.lowered = isOn, false
	case "sub":
		r.raised, r.lowered = false, isOn
	case "nosupersub":
		r.raised, r.lowered = false, false
	case "fftype", "ffres", "ffdefres":
		r.describeForm(t)
	default:
		r.write(symbols[t.word])
		if r.place == inText {
			r.applyToParagraph(t)
		}
	}
}

func (r *reader) applyToParagraph(t token) {
	switch t.word {
	case "pard":
		r.block = format.Block{}
	case "intbl":
		r.block.InTable = true
	case "ilvl":
		r.block.Depth = t.number
	case "outlinelevel":
		r.block.Heading = (t.number + 1) % (format.ListLevels + 1) // the level after the last is body text
	case "par", "sect", "page":
		if r.html != nil {
			r.write("\n")
			return
		}
		r.flow.EndParagraph(r.markedBlock())
	case "cell":
		r.flow.EndCell(r.markedBlock())
	case "trowd":
		r.cellEdges = nil
	case "cellx":
		r.cellEdges = append(r.cellEdges, t.number)
	case "row":
		r.flow.EndRow(r.cellEdges)
	}
}

// markedBlock takes the list marker that the writer left for older readers.
func (r *reader) markedBlock() format.Block {
	block := r.block
	block.Marker = strings.TrimSpace(r.marker.String())
	if block.Marker != "" && !strings.ContainsAny(block.Marker, "0123456789.)") {
		block.Marker = "-"
	}
	r.marker.Reset()
	return block
}
