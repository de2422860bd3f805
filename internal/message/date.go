package message

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	// exactLayouts are tried first. Nearly all mail has the first, and a sort reads the date of every message.
	exactLayouts = []string{"Mon, 2 Jan 2006 15:04:05 -0700", time.RFC3339}

	comment = regexp.MustCompile(`\([^()]*\)`)
	// rfcDate follows RFC 5322 §3.3 and §4.3, after any day of the week.
	rfcDate = regexp.MustCompile(`^(?:[^\d\s,]+[\s,]*)?(\d{1,2})[\s-]*([a-z]{3})[a-z]*\.?[\s,-]*(\d{2,4}),?\s+` +
		`(\d{1,2})\s*:\s*(\d{1,2})(?:\s*:\s*(\d{1,2}))?` +
		`\s*(?:(?:gmt|utc)?([+-]\d\d):?([0-5]\d)(?:\s.*)?|([a-z]+))$`)

	// monthFirst is "Tue, Mar 17 2026", and yearLast is C's "Tue Mar 17 08:15:00 PDT 2026".
	monthFirst = regexp.MustCompile(`^(?:[a-z]+[\s,]+)?([a-z]{3,9})\.?\s+(\d{1,2}),?\s+(\d{4}\b)`)
	yearLast   = regexp.MustCompile(`^(?:[a-z]+[\s,]+)?([a-z]{3,9})\s+(\d{1,2})\s+(\d+:\S+\s+\S+)\s+(\d{4})$`)

	months = strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")
	// zoneHours has the names of RFC 5322, and those others that have one meaning. IST and BST have several.
	zoneHours = map[string]float64{
		"ut": 0, "utc": 0, "gmt": 0, "z": 0, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8,
		"pdt": -7,
		"wet": 0, "west": 1, "cet": 1, "cest": 2, "met": 1, "mest": 2, "mez": 1, "mesz": 2, "eet": 2, "eest": 3, "msk": 3,
		"wat": 1, "sast": 2, "eat": 3, "pkt": 5, "wib": 7, "hkt": 8, "sgt": 8, "jst": 9, "kst": 9,
		"awst": 8, "acst": 9.5, "acdt": 10.5, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13,
		"hst": -10, "akst": -9, "akdt": -8, "brt": -3, "ndt": -2.5,
	}
)

// ParseDate returns the instant of a Date field, in UTC. It is the zero time
// if the date is absent, invalid or has no known zone: a guess would misplace the mail.
func ParseDate(value string) time.Time {
	if len(value) > 300 {
		return time.Time{}
	}
	for _, layout := range exactLayouts {
		exact, err := time.Parse(layout, value)
		_, offset := exact.Zone()
		if err == nil && exact.Year() >= 1900 && exact.UTC().Year() <= 9999 && max(offset, -offset) < 24*60*60 {
			return exact.UTC()
		}
	}
	if strings.Contains(value, "(") {
		value = comment.ReplaceAllString(value, " ")
	}
	value = strings.ToLower(strings.TrimSpace(value))
	value = monthFirst.ReplaceAllString(value, "$2 $1 $3")
	value = yearLast.ReplaceAllString(value, "$2 $1 $4 $3")
	match := rfcDate.FindStringSubmatch(value)
	if match == nil {
		return time.Time{}
	}
	number := func(i int) int {
		n, _ := strconv.Atoi(match[i]) // an absent group is zero
		return n
	}
	offset := number(7)*60 + number(8)
	if strings.HasPrefix(match[7], "-") {
		offset = number(7)*60 - number(8)
	}
	if name := match[9]; name != "" {
		hours, known := zoneHours[name]
		if isMilitary := len(name) == 1 && name != "j"; !known && !isMilitary { // §4.3 reads those as -0000
			return time.Time{}
		}
		offset = int(hours * 60)
	}
	year := number(3)
	if len(match[3]) == 2 && year < 50 {
		year += 2000
	} else if len(match[3]) < 4 {
		year += 1900
	}
	month := time.Month(slices.Index(months, match[2]) + 1)
	local := time.Date(year, month, number(1), number(4), number(5), min(number(6), 59), 0, time.UTC)
	instant := local.Add(-time.Duration(offset) * time.Minute)
	if local.Month() != month || local.Day() != number(1) || local.Minute() != number(5) || number(6) > 60 ||
		year < 1900 || instant.Year() > 9999 || max(offset, -offset) >= 24*60 {
		return time.Time{}
	}
	return instant
}
