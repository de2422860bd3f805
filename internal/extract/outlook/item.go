package outlook

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/format"
)

// Outlook saves appointments, contacts and tasks as mails, with what matters in further properties.

// A named property has an id of its own in each file. Here it is kept under the number that names it, plus named.
const (
	firstNamed = 0x8000
	named      = 0x10000
)

// isOutlookSet reports whether a GUID is that of one of Outlook's property sets, 000620xx-0000-0000-C000-000000000046.
// Their numbers do not collide.
func isOutlookSet(guid binfile.Bytes) bool {
	return bytes.Equal(guid.Slice(1, 15), []byte("\x20\x06\x00\x00\x00\x00\x00\xC0\x00\x00\x00\x00\x00\x00\x46"))
}

// field is a line of an item. The first of its properties that is there gives its value.
type field struct {
	label string
	tags  []int
}

// The ids are from [MS-OXOCAL], [MS-OXOCNTC] and [MS-OXOTASK].
var (
	appointmentFields = []field{
		{"Start", []int{named + 0x820D, 0x0060}},
		{"End", []int{named + 0x820E, 0x0061}},
		{"Place", []int{named + 0x8208}},
		{"Repeats", []int{named + 0x8232}},
		{"The organiser's time zone", []int{named + 0x8234}},
	}
	contactFields = []field{
		{"Name", []int{tagName}},
		{"Nickname", []int{0x3A4F}},
		{"Organisation", []int{0x3A16}},
		{"Department", []int{0x3A18}},
		{"Title", []int{0x3A17}},
		{"Email", []int{named + 0x8083}},
		{"Email", []int{named + 0x8093}},
		{"Email", []int{named + 0x80A3}},
		{"Phone", []int{0x3A1A}},
		{"Phone (work)", []int{0x3A08}},
		{"Phone (work)", []int{0x3A1B}},
		{"Phone (company)", []int{0x3A57}},
		{"Phone (home)", []int{0x3A09}},
		{"Phone (home)", []int{0x3A2F}},
		{"Phone (cell)", []int{0x3A1C}},
		{"Phone (other)", []int{0x3A1F}},
		{"Fax", []int{0x3A24, 0x3A23, 0x3A25}},
		{"Address (work)", []int{named + 0x801B}},
		{"Address (home)", []int{named + 0x801A}},
		{"Address (other)", []int{named + 0x801C}},
		{"Postal address", []int{0x3A15}},
		{"Web", []int{named + 0x802B, 0x3A51, 0x3A50}},
		{"Chat", []int{named + 0x8062}},
		{"Birthday", []int{named + 0x80DE, 0x3A42}},
	}
	taskFields = []field{
		{"Start", []int{named + 0x8104}},
		{"Due", []int{named + 0x8105}},
		{"Done", []int{named + 0x810F}},
	}
)

// details returns the fields of an item that is no ordinary mail, as a list.
func (m *mail) details(out *format.Output) string {
	const tagClass = 0x001A
	var fields []field
	layout := time.DateOnly
	switch class := strings.ToLower(m.text(m.properties, out, tagClass)); {
	case strings.HasPrefix(class, "ipm.appointment"), strings.HasPrefix(class, "ipm.schedule.meeting"):
		fields, layout = appointmentFields, time.RFC3339
	case strings.HasPrefix(class, "ipm.contact"):
		fields = contactFields
	case strings.HasPrefix(class, "ipm.task"):
		fields = taskFields
	}

	var list strings.Builder
	isListed := map[string]bool{"": true}
	for _, f := range fields {
		value := m.valueOf(f, layout, out)
		if f.label != "Postal address" && value != "" || !isListed[value] { // it repeats one of the others
			fmt.Fprintf(&list, "- %s: %s\n", f.label, value)
		}
		isListed[value] = true
	}
	return list.String()
}

func (m *mail) valueOf(f field, layout string, out *format.Output) string {
	for _, tag := range f.tags {
		switch found := m.properties[tag]; found.kind {
		case typeTime:
			at := timeOf(found.data.U64(0))
			if layout == time.DateOnly { // a day is stored as its midnight in some zone
				at = at.Round(24 * time.Hour)
			}
			return at.Format(layout)
		case typeString8, typeUnicode:
			lines := strings.FieldsFunc(m.text(m.properties, out, tag), func(r rune) bool { return r == '\r' || r == '\n' })
			return strings.TrimSpace(strings.Join(lines, ", "))
		}
	}
	return ""
}

func timeOf(ticks uint64) time.Time {
	const perSecond, until1970 = 10_000_000, 11_644_473_600 // Windows counts from 1601
	return time.Unix(int64(ticks/perSecond)-until1970, 0).UTC()
}

// namesIn returns, by its id in a .msg, the key of each named property that is read here ([MS-OXMSG] §2.2.3).
func namesIn(streams binfile.Streams) map[int]int {
	const prefix, entryBytes, guidBytes, firstListedSet = "__nameid_version1.0/" + propertyPrefix, 8, 16, 3
	guids, names := streams[prefix+"00020102"], map[int]int{}
	for entries := streams[prefix+"00030102"]; len(entries) >= entryBytes; entries = entries[entryBytes:] {
		isNamedByText, set := entries.U16(4)&1 != 0, entries.U16(4)>>1-firstListedSet
		if !isNamedByText && set >= 0 && isOutlookSet(guids.Slice(set*guidBytes, guidBytes)) {
			names[firstNamed+entries.U16(6)] = named + entries.U16(0)
		}
	}
	return names
}
