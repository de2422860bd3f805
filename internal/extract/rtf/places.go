package rtf

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcp-mail/internal/extract/format"
)

// place says where a group's text goes. The specification calls it a destination.
type place int

const (
	inText        place = iota
	ignored             // with all the groups in it
	passedThrough       // its own text is not shown, but that of a group in it may be
	collected
	fontTable
	htmlTag
)

var skippedPlaces = strings.Fields("colortbl stylesheet info listtable listoverridetable revtbl filetbl pn xe tc txe " +
	"nonshppict nonesttables shprslt sp objdata fldtype ftnsep ftnsepc aftnsep aftnsepc mmathPict")

// field is a link, a page number or the like: a code, and the text that it gave.
type field struct {
	code  strings.Builder
	start int
	form  *format.FormField // nil unless it is one
}

// note is a text that stands outside the body.
type note struct{ label, text string }

// enter reports whether a word begins a place, and goes there.
func (r *reader) enter(word string) bool {
	switch word {
	case "fonttbl":
		r.place = fontTable
	case "htmltag":
		r.place = htmlTag
	case "listtext", "pntext":
		r.place, r.collected = collected, &r.marker
	case "field":
		r.enterField()
	case "fldinst":
		r.place, r.collected = collected, &cmp.Or(r.field, &field{}).code
	case "formfield":
		r.place = passedThrough
		cmp.Or(r.field, &field{}).form = &format.FormField{Result: format.Unanswered}
	case "ffl":
		r.enterChoice()
	case "pict":
		r.mark(format.Picture(""))
	case "object":
		r.mark(format.EmbeddedObject)
	case "mmath":
		r.mark("[equation, not read]")
	case "shpinst", "upr", "do":
		r.place = passedThrough
	case "shppict", "nesttableprops":
	case "ud":
		r.place = inText
	case "footnote", "annotation":
		r.enterCitedNote(map[string]string{"footnote": "footnote", "annotation": "comment"}[word])
	case "shptxt", "dptxbxtext":
		r.enterNote("Text box")
	case "header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf":
		r.enterNote("Page " + word[:len("header")])
	default:
		if !slices.Contains(skippedPlaces, word) {
			return false
		}
		r.place = ignored
	}
	return true
}

// mark stands for a group that is not read.
func (r *reader) mark(text string) {
	if r.place == inText && r.html == nil {
		r.flow.Add(text, format.Look{Hidden: r.hidden || r.deleted})
	}
	r.place = ignored
}

func (r *reader) enterField() {
	entered, flow := &field{start: r.flow.Position()}, r.flow
	r.field = entered
	look := format.Look{Hidden: r.hidden || r.deleted}
	r.onEnd = func() { flow.EndField(entered.start, entered.code.String(), entered.form, look) }
}

// form returns the form field that is being described, or a spare one.
func (r *reader) form() *format.FormField {
	return cmp.Or(cmp.Or(r.field, &field{}).form, &format.FormField{})
}

func (r *reader) describeForm(t token) {
	switch t.word {
	case "fftype":
		r.form().IsList = t.number == 2
	case "ffres":
		r.form().Result = t.number
	case "ffdefres":
		r.form().Default = t.number
	}
}

func (r *reader) enterChoice() {
	form, choice := r.form(), &strings.Builder{}
	r.place, r.collected = collected, choice
	r.onEnd = func() { form.Choices = append(form.Choices, choice.String()) }
}

func (r *reader) enterCitedNote(kind string) {
	if r.hidden || r.deleted {
		r.place = ignored
		return
	}
	r.cited[kind]++
	label := kind + " " + strconv.Itoa(r.cited[kind])
	r.flow.Add("["+label+"]", format.Look{})
	r.enterNote(label)
}

func (r *reader) enterNote(label string) {
	flow, block := &format.Flow{Out: r.out.Aside()}, r.block
	r.place, r.flow, r.block, r.raised = inText, flow, format.Block{}, false
	r.onEnd = func() {
		flow.EndParagraph(format.Block{})
		r.notes, r.block = append(r.notes, note{label, flow.Out.Text()}), block
	}
}

func (r *reader) writeNotes() {
	r.out.EndList()
	written := format.NewNotes(r.out)
	for _, n := range r.notes {
		written.Write(n.label, n.text)
	}
}
