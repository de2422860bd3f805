// Package markdown turns HTML and plain text into what a person would read:
// no hidden text, no invisible characters, and nothing that a client would load.
// It is pure, and knows nothing of MIME.
package markdown

import (
	"strings"

	"mcp-mail/internal/sanitize"
)

// Text is the outcome of a conversion.
type Text struct {
	Markdown    string
	HiddenChars int // characters left out because a person would not see them
	// IsUnseenPlain says that a plain part stands in for HTML that is only pictures.
	IsUnseenPlain bool
	Shortened     bool // the source was past a limit, and its end is missing
}

// FromPlain returns plain text as it reads.
func FromPlain(source string) Text {
	text, hidden := sanitize.Visible(source)
	text = strings.TrimRight(strings.TrimLeft(text, "\n"), " \t\n")
	return Text{Markdown: sanitize.DefuseImages(text), HiddenChars: hidden}
}

// Table renders rows, the first as the header.
func Table(rows [][]string) string {
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	var out strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			out.WriteString("| " + strings.ReplaceAll(sanitize.Line(cell), "|", `\|`) + " ")
		}
		if i == 0 {
			out.WriteString(strings.Repeat("|  ", width-len(row)) + "|\n" + strings.Repeat("| --- ", width))
		}
		out.WriteString("|\n")
	}
	return out.String()
}
