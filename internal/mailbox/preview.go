package mailbox

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcp-mail/internal/account"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/imapread"
)

const (
	previewChars = 200
	leadInChars  = 60 // before the query word
)

var (
	linkTarget = regexp.MustCompile(`\[([^\[\]]*)\]\([^()\s]*\)`)
	decoration = regexp.MustCompile(`(?m)^[ \t]*#+ |\*\*|^[-:|+ ]*--[-:|+ ]*$|[-=_*~]{4,}|<?https?://[^\s)\]]{60,}`)
	// leftOver is brackets that held only a link, and the bars of empty cells.
	leftOver = regexp.MustCompile(`\(\s+\)|\[\s+\]|(?m:^\||\|$)`)
	cellBars = regexp.MustCompile(`\|(\s*\|)+`)
)

// Preview is the start of a message's new text, and what is attached to it.
type Preview struct {
	Text            string
	AttachmentNames []string
	Note            string // why something is missing
	Event           *format.Event
}

func previewOf(row imapread.Row, beginning account.Beginning, enclosed enclosure, words []string) *Preview {
	preview := &Preview{Event: enclosed.Event, Note: enclosed.note()}
	if errors.Is(beginning.Err, imapread.ErrGone) {
		preview.Note = "The message was moved or deleted before its text could be read."
	}
	root := beginning.Root
	if root == nil {
		return preview
	}
	fullest := root
	if root.Cut { // even a flawed structure knows more of the end
		fullest = cmp.Or(row.Structure.Root, root)
	}
	for _, part := range fullest.Attachments() {
		preview.AttachmentNames = append(preview.AttachmentNames, cmp.Or(part.Filename, "("+part.Type+")"))
	}

	body := root.Body()
	text, _ := row.Header.StripQuotes(body.Markdown)
	text = undecorated(cmp.Or(text, enclosed.Markdown))
	if len(words) > 0 && firstMatch(text, words) < 0 {
		if whole := undecorated(body.Markdown); firstMatch(whole, words) >= 0 {
			text = whole // the match is in a quote or the signature
		}
	}
	preview.Text = excerpt(text, words)
	if preview.Text == "" && body.Shortened || fullest.Cut && fullest.IsMultipart() {
		preview.Note = cmp.Or(preview.Note, "Text or attachments lie beyond what a preview reads; get_message has them.")
	}
	return preview
}

// undecorated returns Markdown as one line of plain words.
func undecorated(text string) string {
	text = linkTarget.ReplaceAllString(text, "$1")
	text = decoration.ReplaceAllString(text, " ")
	text = leftOver.ReplaceAllString(text, " ")
	text = cellBars.ReplaceAllString(text, "|")
	return strings.Join(strings.Fields(text), " ")
}

// excerpt returns the start of a text, or the place of the first match if that lies further on.
func excerpt(text string, words []string) string {
	runes := []rune(text)
	start := 0
	if at := firstMatch(text, words); at > previewChars-leadInChars && len(runes) > previewChars {
		start = at - leadInChars
	}
	end := min(len(runes), start+previewChars)
	text = string(runes[start:end])
	if start > 0 {
		text = "…" + text
	}
	if end < len(runes) {
		text += "…"
	}
	return text
}

// firstMatch returns the character at which the first of the words that the text has occurs, or -1.
func firstMatch(text string, words []string) int {
	text = strings.Map(unicode.ToLower, text)
	for _, word := range words {
		if before, _, found := strings.Cut(text, strings.Map(unicode.ToLower, word)); found {
			return utf8.RuneCountInString(before)
		}
	}
	return -1
}
