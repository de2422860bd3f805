package extract

import (
	"bytes"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"mcp-mail/internal/markdown"
	"mcp-mail/internal/sanitize"
)

// output collects a document. All text leaves through finish, which bounds and cleans it.
type output struct {
	Document
	text      strings.Builder
	forSearch bool // see File.ForSearch
	inList    bool
	inline    bool // for a table cell or a note, where Markdown has no blocks
}

func (o *output) finish() Document {
	text := o.text.String()
	if len(text) > maxMarkdown {
		text, o.Shortened = strings.ToValidUTF8(text[:maxMarkdown], ""), true
	}
	cleaned := markdown.FromPlain(text) // as a whole, since a link's two halves may lie far apart
	o.Markdown = cleaned.Markdown
	o.HiddenChars += cleaned.HiddenChars
	if o.Markdown == "" && !o.forSearch {
		o.Markdown = "[The file has no visible text.]"
	}
	return o.Document
}

// full tells a reader that has more to add to stop.
func (o *output) full() bool { return o.fullWith(0) }

func (o *output) fullWith(pending int) bool {
	isFull := o.text.Len()+pending > maxMarkdown
	o.Shortened = o.Shortened || isFull
	return isFull
}

func (o *output) write(prefix, text string, isItem bool) {
	if strings.TrimSpace(text) == "" || o.full() {
		return
	}
	switch {
	case o.text.Len() == 0:
	case o.inline:
		o.text.WriteString(" ")
	case isItem && o.inList:
		o.text.WriteString("\n")
	default:
		o.text.WriteString("\n\n")
	}
	o.text.WriteString(prefix + text)
	o.inList = isItem
}

func (o *output) paragraph(text string) { o.write("", strings.TrimSpace(text), false) }

func (o *output) heading(level int, text string) {
	if o.inline {
		o.paragraph(text)
		return
	}
	o.write(strings.Repeat("#", min(max(level, 1), 6))+" ", o.line(text), false)
}

// item adds to a list, at a depth from 0.
func (o *output) item(depth int, marker, text string) {
	o.write(strings.Repeat("   ", min(max(depth, 0), 8))+marker+" ", o.line(text), true)
}

// field adds a named value, unless it is empty.
func (o *output) field(name, value string) { o.item(0, "- "+o.line(name)+":", value) }

func (o *output) converted(text markdown.Text) {
	o.write("", text.Markdown, false)
	o.HiddenChars += text.HiddenChars
	o.Shortened = o.Shortened || text.Shortened
}

// line is sanitize.Line, with a count of what that removes.
func (o *output) line(text string) string {
	o.HiddenChars += markdown.FromPlain(text).HiddenChars
	return sanitize.Line(text)
}

// hide counts text that is left out.
func (o *output) hide(text string) { o.HiddenChars += utf8.RuneCountInString(strings.TrimSpace(text)) }

// flatten returns what fill writes, without block marks.
func (o *output) flatten(fill func(*output)) string {
	inner := output{inline: true}
	fill(&inner)
	o.HiddenChars += inner.HiddenChars
	o.Shortened = o.Shortened || inner.Shortened
	return inner.text.String()
}

// link keeps a target only if it is one that a person could follow.
func link(text, target string) string {
	address, err := url.Parse(target)
	if err != nil || !slices.Contains([]string{"http", "https", "mailto", "tel"}, address.Scheme) || strings.TrimSpace(text) == "" || text == target || text == address.Opaque {
		return text
	}
	return "[" + text + "](" + strings.NewReplacer("(", "%28", ")", "%29", " ", "%20").Replace(target) + ")"
}

// picture stands for an image in a document.
func picture(description string) string {
	if description = strings.TrimSpace(description); description == "" {
		return "[image]"
	}
	return "[image: " + description + "]"
}

// runs joins the pieces of a paragraph.
type runs struct{ bytes.Buffer }

// add marks the two styles that change a meaning, as in HTML: a price that is struck out, and 10^6.
func (r *runs) add(text string, struck, raised bool) {
	core := strings.TrimSpace(text)
	before, after, _ := strings.Cut(text, core)
	if raised && core != "" {
		core = "^" + core
	}
	if struck && core != "" {
		core = "~~" + core + "~~"
	}
	if before == "" && strings.HasPrefix(core, "~~") && bytes.HasSuffix(r.Bytes(), []byte("~~")) { // editors split words into runs
		r.Truncate(r.Len() - 2)
		core = core[2:]
	}
	r.WriteString(before + core + after)
}
