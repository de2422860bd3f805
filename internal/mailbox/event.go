package mailbox

import (
	"context"

	"mcp-mail/internal/extract"
	"mcp-mail/internal/message"
)

// calendar is what has become of a message's calendar part.
type calendar struct {
	extract.Outcome
	isPresent bool
}

// readCalendars converts the calendar part of each tree, in one child process. A tree may be nil.
func (s *Service) readCalendars(ctx context.Context, roots []*message.Part) []calendar {
	calendars := make([]calendar, len(roots))
	if s.converter == nil { // doctor reads a message only to see that it can
		return calendars
	}
	var files []extract.File
	var owners []int
	for i, root := range roots {
		part := root.Calendar()
		calendars[i].isPresent = part != nil
		if part != nil && part.Loaded && !part.Cut {
			files = append(files, extract.File{Data: part.Bytes(), ContentType: "text/calendar", Charset: part.Charset()})
			owners = append(owners, i)
		}
	}
	for i, outcome := range s.converter.ConvertAll(ctx, files) {
		calendars[owners[i]].Outcome = outcome
	}
	return calendars
}

// note says so if a calendar part could not be read.
func (c calendar) note() string {
	if c.isPresent && c.Markdown == "" {
		return "The message has a calendar entry that could not be read here; try read_attachment."
	}
	return ""
}
