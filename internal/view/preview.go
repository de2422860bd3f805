package view

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mcp-mail/internal/extract/format"
)

var (
	decoration = regexp.MustCompile(`(?m)^[ \t]*#+ |\*\*|^[-:|+ ]*--[-:|+ ]*$|[-=_*~]{4,}|<?https?://[^\s)\]]{60,}`)
	labelled   = regexp.MustCompile(`\[([^\[\]]*)` + linkTarget.String())
	// leftOver is brackets that held only a link, and the bars of empty cells.
	leftOver = regexp.MustCompile(`\(\s+\)|\[\s+\]|(?m:^\||\|$)`)
	cellBars = regexp.MustCompile(`\|(\s*\|)+`)
)

// Preview is a passage of a message's own text, and what is attached to it.
type Preview struct {
	Text            string
	File            string // the attachment that Text is from, if any
	AttachmentNames []string
	Note            string // why something is missing
	Event           *format.Event
}

// Preview puts a passage together with what a list tells beside it.
func (m Mail) Preview(passage, file string) Preview {
	preview := Preview{Text: passage, File: file, AttachmentNames: m.attachmentNames()}
	if m.Text == nil {
		return preview
	}
	preview.Event, preview.Note = m.Text.Event, m.Text.ReadAlongNote
	lacksParts := m.Parts != nil && m.Parts.Cut && m.Parts.IsMultipart()
	if preview.Text == "" && m.Text.Shortened || lacksParts {
		preview.Note = cmp.Or(preview.Note, "Text or attachments lie beyond what a preview reads; get_message has them.")
	}
	return preview
}

// attachmentNames marks the parts that no person attached. They stay, so that a name's place is its index.
func (m Mail) attachmentNames() (names []string) {
	if m.Parts == nil {
		return nil
	}
	attached := m.Parts.AttachedFiles()
	for _, part := range m.Parts.Attachments() {
		name := cmp.Or(nameOf(part, m.IsFresh), "("+part.Type+")")
		if m.Text.Withheld() > 0 {
			name = m.Text.Secrets.Withhold(name)
		}
		switch {
		case slices.Contains(attached, part):
		case part.IsPicture():
			name += " (logo)"
		case strings.HasSuffix(part.Type, "-signature"):
			name += " (signature)"
		}
		names = append(names, name)
	}
	return names
}

// OnOneLine returns Markdown as one line of plain words.
func OnOneLine(text string) string {
	text = labelled.ReplaceAllString(text, "$1")
	text = decoration.ReplaceAllString(text, " ")
	text = leftOver.ReplaceAllString(text, " ")
	text = cellBars.ReplaceAllString(text, "|")
	return strings.Join(strings.Fields(text), " ")
}
