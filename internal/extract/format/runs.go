package format

import (
	"bytes"
	"slices"
	"strings"
)

// EmbeddedObject stands for another program's document within a text.
const EmbeddedObject = "[embedded object, not read]"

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
	runs.Add(text, !strings.Contains(text, "~~"), false)
	return runs.String()
}

// Runs joins the pieces of a paragraph.
type Runs struct{ bytes.Buffer }

// Add marks the two styles that change a meaning, as in HTML: a price that is struck out, and 10^6.
func (r *Runs) Add(text string, struck, raised bool) {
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
