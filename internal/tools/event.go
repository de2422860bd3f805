package tools

import (
	"strings"
	"time"

	"mcp-mail/internal/extract/format"
)

// event is the gist of an invitation.
type event struct {
	Kind     string `json:"kind" enum:"invitation update cancellation reply"`
	Title    string `json:"title,omitempty"`
	Start    string `json:"start,omitempty"`
	End      string `json:"end,omitempty"`
	Location string `json:"location,omitempty"`
	Repeats  string `json:"repeats,omitempty"`
	UID      string `json:"uid,omitempty"`
	Sequence int    `json:"sequence"`
}

func (s *Server) eventOf(e *format.Event) *event {
	if e == nil {
		return nil
	}
	start, end := s.instantInZone(e.Start), s.instantInZone(e.End)
	return &event{e.Kind, e.Title, start, end, e.Location, s.repeats(e), e.UID, e.Sequence}
}

// repeats gives an occurrence in the user's zone. A rule names days in the organiser's, which may not be the user's.
func (s *Server) repeats(e *format.Event) string {
	words := strings.Fields(e.Repeats)
	for i, word := range words {
		words[i] = s.instantInZone(word)
	}
	start, err := time.Parse(time.RFC3339, e.Start)
	isOnOtherDay := err == nil && start.Day() != start.In(s.settings.Timezone).Day()
	if isOnOtherDay && strings.Contains(e.Repeats, "DAY=") {
		words = append(words, "(its days are those of "+e.Start+")")
	}
	return strings.Join(words, " ")
}

// instantInZone leaves a day, or a time without an offset, as it is.
func (s *Server) instantInZone(text string) string {
	instant, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return text
	}
	return s.inZone(instant)
}

// inZone returns "" for a time that is unknown.
func (s *Server) inZone(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.In(s.settings.Timezone).Format(time.RFC3339)
}

func (c *clipper) event(e *event) *event {
	if e == nil {
		return nil
	}
	short := *e
	for _, field := range []*string{&short.Title, &short.Start, &short.End, &short.Location, &short.Repeats, &short.UID} {
		c.text(field)
	}
	return &short
}
