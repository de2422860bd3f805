package calendar

import (
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files

	ics "github.com/arran4/golang-ical"
)

const (
	icsDate   = "20060102"
	icsTime   = "20060102T150405"
	localTime = "2006-01-02T15:04:05"
)

// zones are the rules of a calendar's VTIMEZONEs, by name. They come before the
// system's, because Outlook makes up names such as "Customized Time Zone".
type zones map[string][]*ics.ComponentBase

func newZones(calendar *ics.Calendar) zones {
	z := zones{}
	for _, zone := range calendar.Timezones() {
		name := valueOf(&zone.ComponentBase, "TZID")
		for _, component := range zone.Components {
			switch rule := component.(type) {
			case *ics.Standard:
				z[name] = append(z[name], &rule.ComponentBase)
			case *ics.Daylight:
				z[name] = append(z[name], &rule.ComponentBase)
			}
		}
	}
	return z
}

// describe writes a date or time as ISO 8601 with its zone.
func (z zones) describe(value, zone string) string {
	moment, remark := z.moment(value, zone)
	if remark == "" {
		return moment
	}
	return moment + " (" + remark + ")"
}

// moment returns a date or time as ISO 8601, and a remark on its zone. It guesses no offset.
func (z zones) moment(value, zone string) (moment, remark string) {
	if day, err := time.Parse(icsDate, value); err == nil {
		return day.Format(time.DateOnly), "all day"
	}
	digits, isUTC := strings.CutSuffix(value, "Z")
	wall, err := time.Parse(icsTime, digits)
	switch {
	case err != nil:
		return value, ""
	case isUTC:
		return wall.Format(time.RFC3339), "UTC"
	case zone == "":
		return wall.Format(localTime), "local time, no zone given"
	}
	location := z.location(zone, wall)
	if location == nil {
		return wall.Format(localTime), zone + ", offset unknown"
	}
	instant, _ := time.ParseInLocation(icsTime, digits, location)
	return instant.Format(time.RFC3339), zone
}

// location returns the zone as it is at a time on its clocks, or nil.
func (z zones) location(name string, wall time.Time) (location *time.Location) {
	var latest time.Time
	for _, rule := range z[name] {
		offset, err := time.Parse("-0700", valueOf(rule, "TZOFFSETTO"))
		for _, onset := range onsets(rule, wall.Year()) {
			if err == nil && !onset.After(wall) && onset.After(latest) {
				_, seconds := offset.Zone()
				latest, location = onset, time.FixedZone("", seconds)
			}
		}
	}
	if location != nil {
		return location
	}
	// A name may have a registry's prefix, as in /mozilla.org/20050126_1/Europe/Stockholm (RFC 5545 §3.2.19).
	for rest := name; rest != "" && rest != "Local"; _, rest, _ = strings.Cut(rest, "/") {
		if known, err := time.LoadLocation(rest); err == nil {
			return known
		}
	}
	return ics.WindowsTimezoneToIANA(name)
}

// onsets returns times at which a rule takes effect, with the last two up to a year.
func onsets(rule *ics.ComponentBase, year int) []time.Time {
	start, err := time.Parse(icsTime, valueOf(rule, "DTSTART"))
	if err != nil {
		return nil
	}
	times := []time.Time{start}
	for _, property := range rule.GetProperties(ics.ComponentPropertyRdate) {
		for value := range strings.SplitSeq(property.Value, ",") {
			if onset, err := time.Parse(icsTime, value); err == nil {
				times = append(times, onset)
			}
		}
	}
	yearly, err := ics.ParseRecurrenceRule(valueOf(rule, "RRULE"))
	if err != nil || len(yearly.ByMonth) == 0 {
		return times
	}
	if !yearly.Until.IsZero() {
		year = min(year, yearly.Until.Year())
	}
	for _, year := range []int{year - 1, year} {
		day := time.Date(year, time.Month(yearly.ByMonth[0]), 1, start.Hour(), start.Minute(), 0, 0, time.UTC)
		for month := day.Month(); day.Month() == month; day = day.AddDate(0, 0, 1) {
			if day.After(start) && fallsOn(yearly, day, start) {
				times = append(times, day)
			}
		}
	}
	return times
}

// fallsOn reports whether a day of the rule's month is the one, such as its last Sunday.
func fallsOn(yearly *ics.RecurrenceRule, day, start time.Time) bool {
	if len(yearly.ByMonthDay) > 0 && !slices.Contains(yearly.ByMonthDay, day.Day()) {
		return false
	}
	if len(yearly.ByDay) == 0 {
		return len(yearly.ByMonthDay) > 0 || day.Day() == start.Day()
	}
	daysLeft := time.Date(day.Year(), day.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day() - day.Day()
	wanted := yearly.ByDay[0]
	isThatWeekday := strings.EqualFold(string(wanted.Day), day.Weekday().String()[:2])
	weekFromStart, weekFromEnd := (day.Day()+6)/7, -1-daysLeft/7
	return isThatWeekday && slices.Contains([]int{0, weekFromStart, weekFromEnd}, wanted.OrdWeek)
}
