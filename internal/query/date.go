package query

import (
	"strings"
	"time"

	"mcp-mail/internal/failure"
)

// A server's days begin somewhere between these two offsets from UTC.
const (
	westmostZone = -12 * time.Hour
	eastmostZone = 14 * time.Hour
	day          = 24 * time.Hour
)

// Since holds for mail that arrived at a moment or later.
type Since struct {
	Moment time.Time
	IsDay  bool // the moment stands for a whole day in the server's zone
}

// ParseSince reads a day or an instant. The error starts with the name under which the text was given.
func ParseSince(name, text string) (Since, error) {
	text = strings.ToUpper(strings.TrimSpace(text))
	isDay := len(text) == len(time.DateOnly)
	layout := time.RFC3339
	if isDay {
		layout = time.DateOnly
	}
	moment, err := time.Parse(layout, text)
	if err != nil || moment.Year() < 1900 {
		return Since{}, failure.New(failure.InvalidArgument, "%s must be a day (YYYY-MM-DD, such as 2026-03-31) "+
			"or an RFC 3339 instant with its zone (2026-03-31T08:00:00+02:00), from 1900 on.", name)
	}
	return Since{moment, isDay}, nil
}

func (t Since) String() string {
	if t.IsDay {
		return "since:" + t.Moment.Format(time.DateOnly)
	}
	return "since:" + t.Moment.UTC().Format(time.RFC3339Nano)
}

// Form allows for any zone, since SINCE takes whole days in the server's.
func (t Since) Form(Abilities) Form {
	if t.IsDay {
		return Exactly(SinceKey{t.Moment})
	}
	return Between(sinceDayOf(t.Moment.Add(eastmostZone+day)), sinceDayOf(t.Moment.Add(westmostZone)))
}

func sinceDayOf(moment time.Time) Expr {
	if moment.UTC().Year() > 9999 { // IMAP's years have four digits
		return Nothing
	}
	return SinceKey{moment.UTC().Truncate(day)}
}

// Needs implements Term.
func (Since) Needs() Needs { return Needs{Received: true} }

// Test implements Term.
func (t Since) Test(m Message) Truth {
	switch {
	case m.Received.IsZero():
		return Unknown
	case t.IsDay:
		return TruthOf(m.Received.Format(time.DateOnly) >= t.Moment.Format(time.DateOnly))
	}
	return TruthOf(!m.Received.Before(t.Moment))
}
