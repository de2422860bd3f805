package mailbox

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
)

const (
	previewChars = 200
	leadInChars  = 60 // before the query word
)

var (
	linkTarget = regexp.MustCompile(`\[([^\[\]]*)\]\([^()\s]*\)`)
	decoration = regexp.MustCompile(`(?m)^[ \t]*#+ |\*\*|(\| --- )+|[-=_*~]{4,}|<?https?://\S{60,}`)
)

// Preview is the start of a message's new text, and what is attached to it.
type Preview struct {
	Text            string
	AttachmentNames []string
	Note            string // why something is missing
}

func previewOf(row imapread.Row, beginning account.Beginning, words []string) *Preview {
	preview := &Preview{}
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
	preview.Text = excerpt(undecorated(text), words)
	if preview.Text == "" && body.Shortened || fullest.Cut && fullest.IsMultipart() {
		preview.Note = cmp.Or(preview.Note, "Text or attachments lie beyond what a preview reads; get_message has them.")
	}
	return preview
}

// undecorated returns Markdown as one line of plain words.
func undecorated(text string) string {
	text = linkTarget.ReplaceAllString(text, "$1")
	text = decoration.ReplaceAllString(text, " ")
	return strings.Join(strings.Fields(text), " ")
}

// excerpt returns the start of a text, or the place of the first word if that lies further on.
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

// firstMatch returns the character at which the first word occurs, or 0.
func firstMatch(text string, words []string) int {
	if len(words) == 0 {
		return 0
	}
	before, _, found := strings.Cut(strings.Map(unicode.ToLower, text), strings.Map(unicode.ToLower, words[0]))
	if !found {
		return 0
	}
	return utf8.RuneCountInString(before)
}
