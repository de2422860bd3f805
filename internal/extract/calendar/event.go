package calendar

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcp-mail/internal/extract/format"

	ics "github.com/arran4/golang-ical"

	"mcp-mail/internal/sanitize"
)

// mainEvent returns a series in preference to one of its exceptions.
func mainEvent(method string, events []*ics.VEvent, zones zones) *format.Event {
	isSeries := func(event *ics.VEvent) bool { return !event.HasProperty(ics.ComponentPropertyRecurrenceId) }
	entry := &events[max(0, slices.IndexFunc(events, isSeries))].ComponentBase
	text := func(name ics.ComponentProperty) string { return sanitize.Line(valueOf(entry, name)) }
	event := &format.Event{Title: text("SUMMARY"), Location: text("LOCATION"), UID: text("UID"), Repeats: text("RRULE")}
	event.Sequence, _ = strconv.Atoi(text("SEQUENCE")) // 0 is its default
	event.Start, event.End = momentOf(entry, "DTSTART", zones), endOf(entry, zones)

	occurrence := entry.GetProperty(ics.ComponentPropertyRecurrenceId)
	if occurrence != nil {
		event.Repeats = strings.TrimSpace(occurrenceLabel(occurrence) + " " + momentOf(entry, "RECURRENCE-ID", zones) + " " + event.Repeats)
	}
	switch {
	case method == "REPLY", method == "COUNTER":
		event.Kind = "reply"
	case method == "CANCEL", strings.EqualFold(text("STATUS"), "CANCELLED"):
		event.Kind = "cancellation"
	case event.Sequence > 0, occurrence != nil:
		event.Kind = "update"
	default:
		event.Kind = "invitation"
	}
	return event
}

// occurrenceLabel says which occurrences of a series an entry is about (RFC 5545 §3.2.13).
func occurrenceLabel(id *ics.IANAProperty) string {
	if strings.EqualFold(parameter(id, "RANGE"), "THISANDFUTURE") {
		return "This and all later occurrences, from"
	}
	return "Only the occurrence of"
}

func momentOf(entry *ics.ComponentBase, name ics.ComponentProperty, zones zones) string {
	property := entry.GetProperty(name)
	if property == nil {
		return ""
	}
	moment, _ := zones.moment(property.Value, parameter(property, "TZID"))
	return sanitize.Line(moment)
}

var duration = regexp.MustCompile(`^\+?P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$`)

func endOf(entry *ics.ComponentBase, zones zones) string {
	start, end := momentOf(entry, "DTSTART", zones), momentOf(entry, "DTEND", zones)
	if parts := duration.FindStringSubmatch(valueOf(entry, "DURATION")); end == "" && parts != nil {
		var length time.Duration
		for i, unit := range []time.Duration{7 * 24 * time.Hour, 24 * time.Hour, time.Hour, time.Minute, time.Second} {
			count, _ := strconv.Atoi(parts[i+1]) // a unit that is left out counts 0
			length += time.Duration(count) * unit
		}
		for _, layout := range []string{time.RFC3339, localTime, time.DateOnly} {
			if began, err := time.Parse(layout, start); err == nil {
				end = began.Add(length).Format(layout)
			}
		}
	}
	if day, err := time.Parse(time.DateOnly, end); err == nil && end != start {
		return day.AddDate(0, 0, -1).Format(time.DateOnly) // the file names the first day after
	}
	return end
}
