package mailbox

import (
	"context"

	"mcp-mail/internal/extract"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/message"
)

// enclosure is what has become of the attachment that is read along with a message's text: see Part.Enclosure.
type enclosure struct {
	extract.Outcome
	part *message.Part // nil if the message has none
}

// readEnclosures converts the enclosure of each tree, in one child process. A tree may be nil.
func (s *Service) readEnclosures(ctx context.Context, roots []*message.Part, charset string) []enclosure {
	enclosures := make([]enclosure, len(roots))
	if s.converter == nil { // doctor reads a message only to see that it can
		return enclosures
	}
	var requests []extract.Request
	var owners []int
	for i, root := range roots {
		part := root.Enclosure()
		enclosures[i].part = part
		if part == nil || !part.Loaded || part.Cut {
			continue
		}
		file := format.FileOf(part)
		if part.IsCalendar() {
			file.Name, file.ContentType = "", "text/calendar"
		}
		requests = append(requests, extract.Request{File: file, Options: format.Options{Charset: charset}})
		owners = append(owners, i)
	}
	for i, outcome := range s.converter.ConvertAll(ctx, requests) {
		enclosures[owners[i]].Outcome = outcome
	}
	return enclosures
}

// note says where the rest is.
func (e enclosure) note() string {
	switch {
	case e.part == nil:
	case e.part.IsCalendar() && e.Markdown == "":
		return "The message has a calendar entry that could not be read here; try read_attachment."
	case e.Markdown == "":
		return "The message's text is inside its attachment winmail.dat; try read_attachment."
	case len(e.Entries) > 0:
		return "The message's files are inside its attachment winmail.dat; read_attachment reaches them with inner."
	}
	return ""
}
