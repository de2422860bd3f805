package format

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"mcp-mail/internal/markdown"
	"mcp-mail/internal/message"
	"mcp-mail/internal/sanitize"
)

const maxNameChars = 255

// Output collects a document. All text leaves through Finish, which bounds and cleans it.
type Output struct {
	*Job
	text   strings.Builder
	inList bool
	inline bool // for a table cell or a note, where Markdown has no blocks
}

// Job is the reading of one file: how it was asked for, and what has been found besides text.
type Job struct {
	Options
	Budget *Budget
	// ListsOnly says that only the inner files are wanted, so a reader may spare itself the text.
	ListsOnly bool
	// ReadPart reads a file of any format that is a stretch of this one's text.
	ReadPart Reader

	Document
	Files []Inner
}

// Finish returns the document, with a list of the inner files at its end.
func (o *Output) Finish() Document {
	text := o.text.String() + o.listFiles()
	if len(text) > MaxMarkdown {
		text = strings.ToValidUTF8(text[:MaxMarkdown], "")
		o.Miss(TooMuchText)
	}
	cleaned := markdown.FromPlain(text) // as a whole, since a link's two halves may lie far apart
	o.Markdown = cleaned.Markdown
	o.HiddenChars += cleaned.HiddenChars
	if o.Markdown == "" && !o.ForSearch {
		o.Markdown = "[The file has no visible text.]"
	}
	return o.Document
}

func (o *Output) listFiles() string {
	if len(o.Files) == 0 || o.ForSearch {
		return ""
	}
	var list strings.Builder
	list.WriteString("\n\n[Files inside, by their index for `inner`:]\n")
	for index, file := range o.Files {
		if list.Len() > MaxMarkdown {
			break
		}
		fmt.Fprintf(&list, "\n- %d: %s (%d bytes)", index, cmp.Or(file.Name, "unnamed"), file.Size)
		o.Entries = append(o.Entries, file.Entry)
	}
	return list.String()
}

// AddFile records a file inside this one.
func (o *Output) AddFile(name string, size int, open func() (File, error)) {
	name = fmt.Sprintf("%.*s", maxNameChars, sanitize.Line(name))
	o.Files = append(o.Files, Inner{Entry{name, size}, open})
}

// Decode turns bytes into text, by the character set that the caller chose or else by their label.
func (o *Output) Decode(data []byte, label string) string {
	text, assumed := message.Decode(data, cmp.Or(o.Charset, label))
	o.Assumed = cmp.Or(o.Assumed, assumed)
	return text
}

// Reasons why a part of a file is missing.
var (
	TooMuchText   = fmt.Sprintf("it has over %d MiB of text", MaxMarkdown>>20)
	PartlyDamaged = "it is damaged"
)

// Miss records why a part of the file is missing. The first reason is kept.
func (o *Output) Miss(reason string) { o.Missing = cmp.Or(o.Missing, reason) }

// IsEmpty reports whether no text has been written.
func (o *Output) IsEmpty() bool { return o.text.Len() == 0 }

// Full tells a reader that has more to add to stop.
func (o *Output) Full() bool { return o.fullWith(0) }

func (o *Output) fullWith(pending int) bool {
	isFull := o.text.Len()+pending > MaxMarkdown
	if isFull {
		o.Miss(TooMuchText)
	}
	return isFull
}

func (o *Output) write(prefix, text string, isItem bool) {
	if strings.TrimSpace(text) == "" || o.Full() {
		return
	}
	switch {
	case o.IsEmpty():
	case o.inline, isItem && o.inList:
		o.text.WriteString("\n")
	default:
		o.text.WriteString("\n\n")
	}
	o.text.WriteString(prefix + text)
	o.inList = isItem
}

// Paragraph adds a block of text.
func (o *Output) Paragraph(text string) { o.write("", strings.TrimSpace(text), false) }

// Remark adds the converter's own words, such as what it passed over.
func (o *Output) Remark(format string, args ...any) {
	if !o.ForSearch {
		o.Paragraph("[" + fmt.Sprintf(format, args...) + "]")
	}
}

// Heading adds one of a level from 1.
func (o *Output) Heading(level int, text string) {
	if o.inline {
		o.Paragraph(text)
		return
	}
	o.write(strings.Repeat("#", min(max(level, 1), 6))+" ", o.Line(text), false)
}

// Item adds to a list, at a depth from 0.
func (o *Output) Item(depth int, marker, text string) {
	o.write(strings.Repeat("   ", min(max(depth, 0), 8))+marker+" ", o.Line(text), true)
}

// EndList keeps the next item apart from those before it.
func (o *Output) EndList() { o.inList = false }

// Field adds a named value, unless it is empty.
func (o *Output) Field(name, value string) { o.Item(0, "- "+o.Line(name)+":", value) }

// Converted adds Markdown.
func (o *Output) Converted(text markdown.Text) {
	o.write("", text.Markdown, false)
	o.HiddenChars += text.HiddenChars
	if text.Shortened {
		o.Miss("its HTML or its parts are past a limit")
	}
}

// Line is sanitize.Line, with a count of what that removes.
func (o *Output) Line(text string) string {
	o.HiddenChars += markdown.FromPlain(text).HiddenChars
	return sanitize.Line(text)
}

// Hide counts text that is left out.
func (o *Output) Hide(text string) { o.HiddenChars += utf8.RuneCountInString(strings.TrimSpace(text)) }

// Aside returns an output for a cell or a note. Its Text has no block marks.
func (o *Output) Aside() *Output { return &Output{Job: o.Job, inline: true} }

// Text returns what has been written so far.
func (o *Output) Text() string { return o.text.String() }

// Flatten returns what fill writes, without block marks.
func (o *Output) Flatten(fill func(*Output)) string {
	aside := o.Aside()
	fill(aside)
	return aside.Text()
}
