package extract

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"mcp-mail/internal/message"
)

// The methods of RFC 5546 §1.4.
var calendarMethods = map[string]string{
	"REQUEST": "Invitation", "CANCEL": "Cancellation", "REPLY": "Reply to an invitation", "COUNTER": "Proposal of a change",
}

// conferenceProperties hold dial-in links: RFC 7986 §5.11, and Google's and Microsoft's own.
var conferenceProperties = []ics.ComponentProperty{
	"CONFERENCE", "X-GOOGLE-CONFERENCE", "X-MICROSOFT-SKYPETEAMSMEETINGURL", "X-MICROSOFT-ONLINEMEETINGEXTERNALLINK",
}

func readCalendar(file File, out *output) error {
	text := message.DecodeText(file.Data, cmp.Or(file.Charset, "utf-8")) // RFC 5545 §3.1.4
	// A file may hold several calendars, and the library takes one.
	for one := range strings.SplitAfterSeq(text, "\nEND:VCALENDAR") {
		if one = strings.TrimSpace(one); one != "" && (out.text.Len() == 0 || strings.Contains(one, "BEGIN:VCALENDAR")) {
			if err := writeCalendar(one, out); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeCalendar(text string, out *output) error {
	calendar, err := ics.ParseCalendarWithOptions(strings.NewReader(text),
		ics.WithPropertyParser(ics.FallbackParser(ics.LooseParser, ics.SkipPropertyParser)),
		ics.WithUnknownPropertyHandler(ics.AcceptUnknownPropertyHandler))
	if err != nil {
		return err
	}
	var method string
	for _, property := range calendar.CalendarProperties {
		if property.IANAToken == string(ics.PropertyMethod) {
			method = strings.ToUpper(property.Value)
		}
	}
	zones := newZones(calendar)
	if events := calendar.Events(); len(events) > 0 && out.Event == nil {
		out.Event = mainEvent(method, events, zones)
	}
	for _, event := range calendar.Events() {
		writeEntry(cmp.Or(calendarMethods[method], "Event"), &event.ComponentBase, zones, out)
	}
	for _, task := range calendar.Todos() {
		writeEntry("Task", &task.ComponentBase, zones, out)
	}
	return nil
}

func writeEntry(kind string, entry *ics.ComponentBase, zones zones, out *output) {
	out.heading(2, kind+": "+cmp.Or(valueOf(entry, "SUMMARY"), "(no title)"))
	out.field("Status", strings.ToLower(valueOf(entry, "STATUS")))
	for _, field := range [][2]string{
		{"DTSTART", "Start"}, {"DTEND", "End"}, {"DUE", "Due"}, {"RDATE", "Also on"}, {"EXDATE", "Not on"},
	} {
		for _, property := range entry.GetProperties(ics.ComponentProperty(field[0])) {
			for value := range strings.SplitSeq(property.Value, ",") {
				if day, err := time.Parse(icsDate, value); err == nil && field[0] == "DTEND" && value != valueOf(entry, "DTSTART") {
					value = day.AddDate(0, 0, -1).Format(icsDate) // the file names the first day after
				}
				out.field(field[1], zones.describe(value, parameter(property, "TZID")))
			}
		}
	}
	for _, id := range entry.GetProperties(ics.ComponentPropertyRecurrenceId) {
		out.field(occurrenceLabel(id), zones.describe(id.Value, parameter(id, "TZID")))
	}
	out.field("Duration", valueOf(entry, "DURATION"))
	out.field("Repeats", valueOf(entry, "RRULE"))
	out.field("Place", valueOf(entry, "LOCATION"))
	out.field("Link", valueOf(entry, "URL"))
	for _, name := range conferenceProperties {
		for _, property := range entry.GetProperties(name) {
			out.field(cmp.Or(parameter(property, "LABEL"), "Join"), property.Value)
		}
	}
	for _, property := range entry.GetProperties(ics.ComponentPropertyOrganizer) {
		out.field("Organiser", person(property))
	}
	for _, property := range entry.GetProperties(ics.ComponentPropertyAttendee) {
		out.field("Attendee", person(property))
	}
	out.field("Comment", valueOf(entry, "COMMENT"))
	out.paragraph(valueOf(entry, "DESCRIPTION"))
}

func person(property *ics.IANAProperty) string {
	address := property.Value
	if scheme, rest, _ := strings.Cut(address, ":"); strings.EqualFold(scheme, "mailto") {
		address = rest
	}
	text := fmt.Sprintf("%s <%s>", parameter(property, "CN"), address)
	if parameter(property, "ROLE") == "OPT-PARTICIPANT" {
		text += ", optional"
	}
	if answer := strings.ToLower(parameter(property, "PARTSTAT")); answer != "" {
		text += ", " + strings.Replace(answer, "needs-action", "no answer yet", 1)
	}
	return text
}

func valueOf(component *ics.ComponentBase, name ics.ComponentProperty) string {
	if property := component.GetProperty(name); property != nil {
		return property.Value
	}
	return ""
}

func parameter(property *ics.IANAProperty, name string) string {
	return strings.Join(property.ICalParameters[name], ",")
}
