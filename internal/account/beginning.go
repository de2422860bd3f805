package account

import (
	"context"
	"errors"
	"strings"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/message"
)

// This file downloads the first few KB of each message's text, for previews.

const (
	previewPlainBytes = 2 << 10
	previewHTMLBytes  = 6 << 10
	previewParts      = 2
	maxUnrangedBytes  = 32 << 10 // of a part that a server gives only whole
)

var errNoText = failure.New(failure.ServerError,
	"the server gave no text for this preview. get_message reads the message.")

// Described is a message whose size and structure have been fetched.
type Described struct {
	Folder      Folder
	UIDValidity uint32
	Row         imapread.Row
}

// Beginning is the start of a message's text.
type Beginning struct {
	Root *message.Part // with the start of its body parts loaded; nil if nothing is known
	Err  error
}

// Beginnings downloads the start of each message's text.
func (a *Account) Beginnings(ctx context.Context, messages []Described) []Beginning {
	beginnings := make([]Beginning, len(messages))
	for i, m := range messages {
		beginnings[i].Root = m.Row.Structure.Root
	}
	// Some servers send a range empty. Those messages get a second round without one.
	for _, isRanged := range []bool{true, false} {
		requests := make([]imapread.Request, len(messages))
		for i, m := range messages {
			if isRanged || errors.Is(beginnings[i].Err, errNoText) {
				requests[i] = m.request(isRanged)
			}
		}
		for i, rows := range imapread.FetchAll(ctx, a.Reader, requests, imapread.WholeRow) {
			if requests[i].UIDs != nil {
				beginnings[i].absorb(requests[i], rows)
			}
		}
	}
	return beginnings
}

// request names no message if there is nothing to ask for.
func (m Described) request(isRanged bool) imapread.Request {
	request := imapread.Request{Folder: m.Folder.Folder, UIDValidity: m.UIDValidity}
	add := func(part string, size, limit int) {
		if isRanged || size <= maxUnrangedBytes {
			section := imapread.Section{Part: part, Limit: limit, Whole: !isRanged || size <= limit}
			request.Items.Sections = append(request.Items.Sections, section)
			request.UIDs = []uint32{m.Row.UID}
		}
	}
	if !m.Row.Structure.Sound {
		add("", m.Row.Size, previewPlainBytes+previewHTMLBytes)
		return request
	}
	parts := m.Row.Structure.Root.BodyParts()
	for _, part := range parts[:min(len(parts), previewParts)] {
		switch {
		case part.Loaded:
		case strings.HasSuffix(part.Type, "html"):
			add(part.Section, part.Size, previewHTMLBytes)
		default:
			add(part.Section, part.Size, previewPlainBytes)
		}
	}
	if part := m.Row.Structure.Root.Enclosure(); part != nil && !part.Loaded && part.Size <= message.MaxCalendarBytes {
		add(part.Section, part.Size, message.MaxCalendarBytes+1)
	}
	return request
}

func (b *Beginning) absorb(request imapread.Request, rows imapread.Rows[imapread.Row]) {
	row, err := rows.Get(request.UIDs[0])
	b.Err = err
	if err != nil {
		return
	}
	for _, section := range request.Items.Sections {
		data, came := row.Sections[section.Part]
		isCut := len(data) == section.Limit
		switch {
		case !came || len(data) == 0 && !section.Whole:
			b.Err = errNoText
		case section.Part != "":
			b.Root.Leaf(section.Part).Load(data, isCut)
		case len(data) > 0:
			_, b.Root = message.Parse(data, isCut)
		}
	}
}
