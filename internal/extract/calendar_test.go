package extract

import (
	"strings"
	"testing"

	"mcp-mail/internal/extract/format"

	"github.com/stretchr/testify/assert"
)

func TestInvitation(t *testing.T) {
	assert.Equal(t, `## Invitation: Committee meeting

- Start: 2026-04-07T18:30:00+02:00 (W. Europe Standard Time)
- End: 2026-04-07T20:00:00+02:00 (W. Europe Standard Time)
- Repeats: FREQ=MONTHLY;COUNT=12;BYDAY=1TU
- Place: Café, back room
- Organiser: Okafor, Ines <ines@example.test>
- Attendee: Robin Vale <robin@example.test>, no answer yet
- Attendee: Tomas Lind <tomas@example.test>, optional, accepted

Agenda:
fees, then water.`, read(t, attachment(t, "invite.ics")).Markdown)
	assert.Contains(t, read(t, attachment(t, "cancel.ics")).Markdown,
		"## Cancellation: Committee meeting\n\n- Status: cancelled")
}

func TestCalendarTimes(t *testing.T) {
	rule := func(kind, start, offset, repeat string) string {
		return "BEGIN:" + kind + "\nDTSTART:" + start + "\nTZOFFSETTO:" + offset + "\n" + repeat + "\nEND:" + kind + "\n"
	}
	zones := "BEGIN:VTIMEZONE\nTZID:South\n" +
		rule("STANDARD", "16010101T030000", "+1000", "RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=4") +
		rule("DAYLIGHT", "16010101T020000", "+1100", "RRULE:FREQ=YEARLY;BYDAY=SU;BYMONTHDAY=1,2,3,4,5,6,7;BYMONTH=10") +
		"END:VTIMEZONE\nBEGIN:VTIMEZONE\nTZID:(UTC+03:00) Ended\\, once\n" +
		rule("DAYLIGHT", "19960331T020000", "+0400", "RRULE:FREQ=YEARLY;UNTIL=20100327T230000Z;BYDAY=-1SU;BYMONTH=3") +
		rule("STANDARD", "19961027T030000", "+0300", "RDATE:20141026T020000") + "END:VTIMEZONE\n"
	for property, want := range map[string]string{
		"DTSTART;TZID=South:20260115T090000":                     "2026-01-15T09:00:00+11:00 (South)",
		"DTSTART;TZID=South:20260405T010000":                     "2026-04-05T01:00:00+11:00 (South)",
		"DTSTART;TZID=South:20260405T030000":                     "2026-04-05T03:00:00+10:00 (South)",
		"DTSTART;TZID=South:20261003T090000":                     "2026-10-03T09:00:00+10:00 (South)",
		"DTSTART;TZID=South:20261004T090000":                     "2026-10-04T09:00:00+11:00 (South)",
		`DTSTART;TZID="(UTC+03:00) Ended, once":20260701T090000`: "2026-07-01T09:00:00+03:00",

		"DTSTART;TZID=America/New_York:20260701T090000": "2026-07-01T09:00:00-04:00 (America/New_York)",

		"DTSTART;TZID=Tokyo Standard Time:20260701T090000": "2026-07-01T09:00:00+09:00",

		"DTSTART;TZID=Nowhere:20260701T090000": "2026-07-01T09:00:00 (Nowhere, offset unknown)",

		"DTSTART:20260701T090000": "2026-07-01T09:00:00 (local time, no zone given)",

		"DTSTART:20260701T090000Z": "2026-07-01T09:00:00Z",

		"DTSTART;VALUE=DATE:20260701\nDTEND;VALUE=DATE:20260704": "2026-07-01 (all day)\n- End: 2026-07-03 (all day)",

		"DTSTART;VALUE=DATE:20260701\nDTEND;VALUE=DATE:20260701":                   "End: 2026-07-01 (all day)",
		"EXDATE:20260701T090000Z,20260708T090000Z":                                 "Not on: 2026-07-08T09:00:00Z",
		"a line that lost its indent\nDTSTART:20260701T090000Z":                    "Start: 2026-07-01T09:00:00Z",
		"END:VEVENT\nEND:VCALENDAR\nBEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Return": "Event: Return",
	} {
		text := "BEGIN:VCALENDAR\n" + zones + "BEGIN:VEVENT\n" + property + "\nEND:VEVENT\nEND:VCALENDAR\n\n"
		t.Run(want, func(t *testing.T) {
			assert.Contains(t, read(t, format.File{Data: []byte(strings.ReplaceAll(text, "\n", "\r\n"))}).Markdown, want)
		})
	}
}
