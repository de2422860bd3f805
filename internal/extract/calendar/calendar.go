// Package calendar reads invitations and other iCalendar files.
package calendar

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"mcp-mail/internal/extract/format"

	ics "github.com/arran4/golang-ical"
)

// The methods of RFC 5546 §1.4.
var calendarMethods = map[string]string{
	"REQUEST": "Invitation", "CANCEL": "Cancellation", "REPLY": "Reply to an invitation",
	"COUNTER": "Proposal of a change",
}

// conferenceProperties hold dial-in links: RFC 7986 §5.11, and Google's and Microsoft's own.
var conferenceProperties = []ics.ComponentProperty{
	"CONFERENCE", "X-GOOGLE-CONFERENCE", "X-MICROSOFT-SKYPETEAMSMEETINGURL", "X-MICROSOFT-ONLINEMEETINGEXTERNALLINK",
}

// Read writes each event and task of a file.
func Read(file format.File, out *format.Output) error {
	text := out.Decode(file.Data, cmp.Or(file.Charset, "utf-8")) // RFC 5545 §3.1.4
	// A file may hold several calendars, and the library takes one.
	for one := range strings.SplitAfterSeq(text, "\nEND:VCALENDAR") {
		if one = strings.TrimSpace(one); one != "" && (out.IsEmpty() || strings.Contains(one, "BEGIN:VCALENDAR")) {
			if err := writeCalendar(one, out); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeCalendar(text string, out *format.Output) error {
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
	events := calendar.Events()
	switch {
	case len(events) == 0:
	case out.Event == nil:
		out.Event = mainEvent(method, events, zones, out.Today)
	default:
		out.Event.MoreEvents += countEvents(events)
	}
	for _, event := range events {
		writeEntry(cmp.Or(calendarMethods[method], "Event"), &event.ComponentBase, zones, out)
	}
	for _, task := range calendar.Todos() {
		writeEntry("Task", &task.ComponentBase, zones, out)
	}
	return nil
}

func writeEntry(kind string, entry *ics.ComponentBase, zones zones, out *format.Output) {
	out.Heading(2, kind+": "+cmp.Or(valueOf(entry, "SUMMARY"), "(no title)"))
	out.Field("Status", strings.ToLower(valueOf(entry, "STATUS")))
	for _, field := range [][2]string{
		{"DTSTART", "Start"}, {"DTEND", "End"}, {"DUE", "Due"}, {"RDATE", "Also on"}, {"EXDATE", "Not on"},
	} {
		for _, property := range entry.GetProperties(ics.ComponentProperty(field[0])) {
			for value := range strings.SplitSeq(property.Value, ",") {
				isLaterEnd := field[0] == "DTEND" && value != valueOf(entry, "DTSTART")
				if day, err := time.Parse(icsDate, value); err == nil && isLaterEnd {
					value = day.AddDate(0, 0, -1).Format(icsDate) // the file names the first day after
				}
				out.Field(field[1], zones.describe(value, parameter(property, "TZID")))
			}
		}
	}
	for _, id := range entry.GetProperties(ics.ComponentPropertyRecurrenceId) {
		out.Field(occurrenceLabel(id), zones.describe(id.Value, parameter(id, "TZID")))
	}
	out.Field("Duration", valueOf(entry, "DURATION"))
	out.Field("Repeats", valueOf(entry, "RRULE"))
	out.Field("Place", valueOf(entry, "LOCATION"))
	out.Field("Link", valueOf(entry, "URL"))
	for _, name := range conferenceProperties {
		for _, property := range entry.GetProperties(name) {
			out.Field(cmp.Or(parameter(property, "LABEL"), "Join"), property.Value)
		}
	}
	for _, property := range entry.GetProperties(ics.ComponentPropertyOrganizer) {
		out.Field("Organiser", person(property))
	}
	for _, property := range entry.GetProperties(ics.ComponentPropertyAttendee) {
		out.Field("Attendee", person(property))
	}
	out.Field("Comment", valueOf(entry, "COMMENT"))
	out.Paragraph(valueOf(entry, "DESCRIPTION"))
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
