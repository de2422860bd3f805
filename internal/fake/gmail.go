package fake

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file has Gmail's extension (X-GM-EXT-1), which imapserver cannot parse.

const gmailSearch = "X-GM-RAW"

const gmailTerm = `-?(has:attachment|is:important|category:[a-z]+|filename:\w+|\w+)`

// gmailTerms is as much of the web's syntax as the fake evaluates. Above all it lacks in: and label:.
var gmailTerms = regexp.MustCompile(`^(` + gmailTerm + ` )+$`)

// withoutGmailItems returns a command as imapserver can take it. Gmail's search travels as a header field.
func withoutGmailItems(c Command, text string) string {
	switch {
	case c.wantsLabels():
		return strings.Replace(text, " X-GM-LABELS", "", 1)
	case c.Name == "UID SEARCH" && strings.Contains(c.skeleton, gmailSearch):
		return strings.ReplaceAll(text, " "+gmailSearch+" ", " HEADER "+gmailSearch+" ")
	}
	return text
}

func (c Command) wantsLabels() bool {
	return c.Name == "UID FETCH" && strings.Contains(c.skeleton, " X-GM-LABELS")
}

// labelsItem leaves out the categories, which Gmail tells only through a search.
func labelsItem(m *Message) string {
	var quoted []string
	for _, label := range m.Labels {
		if !strings.HasPrefix(label, "category:") {
			quoted = append(quoted, strconv.Quote(label))
		}
	}
	return "X-GM-LABELS (" + strings.Join(quoted, " ") + ")"
}

// matchesGmail evaluates terms in which OR binds tighter than the space.
func (p Profile) matchesGmail(m *Message, search string) bool {
	return all(strings.Fields(strings.ReplaceAll(search, " OR ", "|")), func(alternatives string) bool {
		return slices.ContainsFunc(strings.Split(alternatives, "|"), func(term string) bool {
			term, isNegated := strings.CutPrefix(term, "-")
			return p.matchesGmailTerm(m, term) != isNegated
		})
	})
}

func (p Profile) matchesGmailTerm(m *Message, term string) bool {
	operator, value, _ := strings.Cut(term, ":")
	files := m.tree().gmailFiles()
	switch operator {
	case "has":
		return len(files) > 0
	case "is":
		return slices.Contains(m.Labels, `\Important`)
	case "category":
		return slices.Contains(m.Labels, term)
	case "filename":
		return slices.ContainsFunc(files, func(file *entity) bool { return p.contains(p.decodeHeader(file.name()), value) })
	}
	// The index is taken to read a file's bytes as they are, so it cannot see into an archive.
	return p.matchesText(m.tree(), term) ||
		slices.ContainsFunc(files, func(file *entity) bool { return p.contains(p.decodeBody(file), term) })
}

// gmailFiles counts logos and signatures too, but no embedded picture without a name. Gmail does not document its
// rule, so the fake's errs in both directions.
func (e *entity) gmailFiles() (files []*entity) {
	if e.isMultipart() {
		for _, child := range e.children {
			files = append(files, child.gmailFiles()...)
		}
		return files
	}
	isBody := e.mediaType == "text/plain" || e.mediaType == "text/html" || e.get("Content-ID") != ""
	if isBody && e.name() == "" && !strings.HasPrefix(e.get("Content-Disposition"), "attachment") {
		return nil
	}
	return []*entity{e}
}

func (e *entity) name() string {
	_, params := splitValue(e.get("Content-Disposition"))
	return cmp.Or(params["filename"], params["filename*"], params["filename*0*"], e.params["name"])
}
