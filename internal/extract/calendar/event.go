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
func mainEvent(method string, events []*ics.VEvent, zones zones, today string) *format.Event {
	isSeries := func(event *ics.VEvent) bool { return !event.HasProperty(ics.ComponentPropertyRecurrenceId) }
	entry := &events[max(0, slices.IndexFunc(events, isSeries))].ComponentBase
	text := func(name ics.ComponentProperty) string { return sanitize.Line(valueOf(entry, name)) }
	event := &format.Event{Title: text("SUMMARY"), Location: text("LOCATION"), UID: text("UID"), Repeats: text("RRULE")}
	event.Sequence, _ = strconv.Atoi(text("SEQUENCE")) // 0 is its default
	event.Start, event.End = momentOf(entry, "DTSTART", zones), endOf(entry, zones)

	occurrence := entry.GetProperty(ics.ComponentPropertyRecurrenceId)
	if occurrence != nil {
		date := momentOf(entry, "RECURRENCE-ID", zones)
		event.Repeats = strings.TrimSpace(occurrenceLabel(occurrence) + " " + date + " " + event.Repeats)
	}
	event.Occurrence, event.MoreEvents = canonical(momentOf(entry, "RECURRENCE-ID", zones)), countEvents(events)-1
	switch {
	case method == "COUNTER":
		event.Kind = "proposal"
	case method == "REPLY":
		event.Kind, event.Answer = "reply", answerIn(entry)
	case method == "CANCEL", strings.EqualFold(text("STATUS"), "CANCELLED"):
		event.Kind = "cancellation"
	case event.Sequence > 0, occurrence != nil:
		event.Kind = "update"
	default:
		event.Kind = "invitation"
	}
	if occurrence == nil && (entry.HasProperty("RRULE") || entry.HasProperty("RDATE")) {
		s := series{entry, changesOf(event.UID, events), zones}
		excepted := s.exceptions()
		event.Exceptions = len(excepted)
		day, err := time.Parse(time.DateOnly, today)
		if err == nil && (event.Kind == "invitation" || event.Kind == "update") {
			event.Starts = s.startsAround(day, excepted)
		}
	}
	return event
}

func changesOf(uid string, events []*ics.VEvent) (changes []*ics.ComponentBase) {
	for _, event := range events {
		if event.HasProperty("RECURRENCE-ID") && sanitize.Line(valueOf(&event.ComponentBase, "UID")) == uid {
			changes = append(changes, &event.ComponentBase)
		}
	}
	return changes
}

// countEvents takes a series with its changed dates for one. Without the series, each of those is one.
func countEvents(events []*ics.VEvent) (count int) {
	hasSeries := map[string]bool{}
	for _, event := range events {
		if !event.HasProperty("RECURRENCE-ID") {
			hasSeries[valueOf(&event.ComponentBase, "UID")] = true
		}
	}
	for _, event := range events {
		if !event.HasProperty("RECURRENCE-ID") || !hasSeries[valueOf(&event.ComponentBase, "UID")] {
			count++
		}
	}
	return count
}

// answerIn is "" unless a reply has just one answer. It should name only the one who replies (RFC 5546 §3.2.3).
func answerIn(entry *ics.ComponentBase) string {
	var answers []string
	for _, attendee := range entry.GetProperties(ics.ComponentPropertyAttendee) {
		answer := strings.ToLower(parameter(attendee, "PARTSTAT"))
		if slices.Contains([]string{"accepted", "declined", "tentative"}, answer) {
			answers = append(answers, answer)
		}
	}
	if answers = slices.Compact(answers); len(answers) != 1 {
		return ""
	}
	return answers[0]
}

// asWritten returns a date or a time. Outlook writes a whole day as the time from midnight to midnight.
func asWritten(entry *ics.ComponentBase, value string) string {
	if strings.EqualFold(valueOf(entry, "X-MICROSOFT-CDO-ALLDAYEVENT"), "TRUE") {
		return strings.TrimSuffix(value, "T000000")
	}
	return value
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
	moment, _ := zones.moment(asWritten(entry, property.Value), parameter(property, "TZID"))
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
