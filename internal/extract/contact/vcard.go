// Package contact reads contact cards, from vCard 2.1 to 4.0 (RFC 6350), as their decoded fields. Photos, sounds and
// keys are left out.
package contact

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"mcp-mail/internal/extract/format"
)

// labels are of the properties that say something to a person.
var labels = map[string]string{
	"NICKNAME": "Nickname", "ORG": "Organisation", "TITLE": "Title", "ROLE": "Role",
	"TEL": "Phone", "EMAIL": "Email", "ADR": "Address", "LABEL": "Address label", "URL": "Web",
	"IMPP": "Chat", "X-MS-IMADDRESS": "Chat", "X-SOCIALPROFILE": "Profile", "GEO": "Position", "TZ": "Time zone",
	"BDAY": "Birthday", "ANNIVERSARY": "Anniversary", "X-MS-ANNIVERSARY": "Anniversary", "X-ABDATE": "Date",
	"RELATED": "Related", "X-ABRELATEDNAMES": "Related", "X-MS-SPOUSE": "Spouse", "X-MS-MANAGER": "Manager",
	"X-MS-ASSISTANT": "Assistant", "X-MS-TEL": "Phone", "MEMBER": "Member", "LANG": "Language", "GENDER": "Gender",
	"CATEGORIES": "Categories", "NOTE": "Note",
}

// Read reads all the cards of a file.
func Read(file format.File, out *format.Output) error {
	var card []property
	cards := 0
	for _, p := range propertiesOf(file, out) {
		if p.name != "BEGIN" {
			card = append(card, p)
			continue
		}
		write(card, out)
		card, cards = nil, cards+1
	}
	if cards == 0 {
		return errors.New("there is no card")
	}
	write(card, out)
	return nil
}

func write(card []property, out *format.Output) {
	var name, parts string
	ownLabels := map[string]string{} // Apple's, by group
	for _, p := range card {
		switch p.name {
		case "FN":
			name = cmp.Or(name, p.text())
		case "N":
			parts = nameOf(p.components())
		case "X-ABLABEL":
			ownLabels[p.group] = strings.Trim(p.text(), "_$!<>")
		}
	}
	out.EndList()
	out.Heading(2, cmp.Or(name, parts))
	if !strings.Contains(name, parts) && name != "" {
		out.Field("Name", parts)
	}
	for _, p := range card {
		label := labels[p.name]
		if label == "" {
			continue
		}
		if kind := cmp.Or(ownLabels[p.group], strings.Join(p.types, ", ")); kind != "" {
			label += " (" + kind + ")"
		}
		out.Field(label, p.shown())
	}
}

// nameOf puts the parts of N in the order in which they are spoken.
func nameOf(parts []string) string {
	parts = append(parts, make([]string, 5)...)
	family, given, middle, prefix, suffix := parts[0], parts[1], parts[2], parts[3], parts[4]
	return joined([]string{prefix, given, middle, family, suffix}, " ")
}

func (p property) shown() string {
	switch p.name {
	case "ADR", "ORG":
		return joined(strings.Split(strings.Join(p.components(), "\n"), "\n"), ", ")
	case "TEL":
		return strings.TrimPrefix(p.text(), "tel:")
	}
	return joined(strings.Split(p.text(), "\n"), "; ")
}

func joined(parts []string, separator string) string {
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
