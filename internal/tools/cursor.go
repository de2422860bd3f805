package tools

import (
	"fmt"
	"time"

	"mcp-mail/internal/mailbox"
)

const aboutCursor = "Only from next_call or resume_call."

// placeArguments say where a page starts. The cursor wins.
type placeArguments struct {
	Offset int    `json:"offset,omitempty"`
	Cursor string `json:"cursor,omitempty"`
}

func (p *placeArguments) moveTo(place placeArguments) { *p = place }

// position returns where a call starts. question is its arguments, less those that may differ between its pages.
func (s *Server) position(question any, place placeArguments) (*mailbox.Position, error) {
	text := fmt.Sprintf("%T %s", question, encode(question))
	if place.Cursor == "" {
		return s.mail.Begin(text, place.Offset), nil
	}
	return s.mail.Continue(text, place.Cursor)
}

// asked is when the question was first put, in the user's zone.
func (s *Server) asked(position *mailbox.Position) time.Time {
	return position.Asked().In(s.settings.Timezone)
}

// paged is a pointer to arguments that embed placeArguments.
type paged[A any] interface {
	*A
	moveTo(placeArguments)
}

// following returns next_call and resume_call for a result that shows some items. A nextOffset of 0 means that no
// page follows.
func following[A any, P paged[A]](
	tool string, args A, position *mailbox.Position, items, nextOffset int, canResume bool,
) (next, again *toolCall) {
	callAt := func(place placeArguments) *toolCall {
		moved := args
		P(&moved).moveTo(place)
		return &toolCall{tool, moved}
	}
	if nextOffset > 0 {
		next = callAt(placeArguments{nextOffset, position.After(items)})
	}
	if canResume {
		again = callAt(placeArguments{position.Offset(), position.Again()})
	}
	return next, again
}
