package format

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcp-mail/internal/markdown"
)

// EmbeddedObject stands for another program's document within a text.
const EmbeddedObject = "[embedded object, not read]"

// UnreadPicture stands for a picture that covers a real part of a page.
const UnreadPicture = "[picture, not read]"

var escapeTarget = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20")

// CanBeFollowed reports whether a link's target is one that a person could follow.
func CanBeFollowed(target string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(target), ":")
	return slices.Contains([]string{"http", "https", "mailto", "tel"}, scheme)
}

// Link keeps a target only if it can be followed, and says more than the text.
func Link(text, target string) string {
	_, address, _ := strings.Cut(target, ":")
	if !CanBeFollowed(target) || strings.TrimSpace(text) == "" || text == target || text == address {
		return text
	}
	return "[" + text + "](" + escapeTarget.Replace(target) + ")"
}

// Picture stands for an image in a document.
func Picture(description string) string {
	if description = strings.TrimSpace(description); description == "" {
		return "[image]"
	}
	return "[image: " + description + "]"
}

// ByAuthor adds to the label of a comment who wrote it, if that is known.
func ByAuthor(label, author string) string {
	if strings.TrimSpace(author) == "" {
		return label
	}
	return label + " by " + author
}

// Struck marks a whole text as struck out, unless a part of it is marked already.
func Struck(text string) string {
	var runs Runs
	runs.Add(text, Look{Struck: !strings.Contains(text, "~~")})
	return runs.String()
}

// Runs joins the pieces of a paragraph.
type Runs struct {
	bytes.Buffer
	subscript string // the last piece, if it is one and has been left plain
}

// Add marks the styles that change a meaning, as in HTML: a price that is struck out, 10^6, and 101₂.
func (r *Runs) Add(text string, look Look) {
	if text == "" {
		return
	}
	if markdown.StartsWithDigit(text) && !look.Lowered && bytes.HasSuffix(r.Bytes(), []byte(r.subscript)) {
		r.Truncate(r.Len() - len(r.subscript))
		r.WriteString(markdown.Subscript(r.subscript))
	}
	last, _ := utf8.DecodeLastRune(r.Bytes())
	switch {
	case !look.Lowered:
		r.subscript = ""
	case unicode.IsNumber(last) && r.subscript == "":
		text = markdown.Subscript(text)
	default:
		r.subscript += text
	}

	core := strings.TrimSpace(text)
	before, after, _ := strings.Cut(text, core)
	if look.Raised && core != "" {
		core = "^" + core
	}
	if look.Struck && core != "" {
		core = "~~" + core + "~~"
	}
	goesOnStruck := before == "" && strings.HasPrefix(core, "~~") && bytes.HasSuffix(r.Bytes(), []byte("~~"))
	if goesOnStruck { // editors split words into runs
		r.Truncate(r.Len() - 2)
		core = core[2:]
	}
	r.WriteString(before + core + after)
}
