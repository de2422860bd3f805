package mailbox

import (
	"context"
	"slices"

	"mcp-mail/internal/search"
	"mcp-mail/internal/thread"
)

// ConversationRequest asks for a page of conversations.
type ConversationRequest struct {
	Filter
	Awaiting string // "" takes any
	Limit    int
}

// Conversation is a row of a list.
type Conversation struct {
	Subject         string
	People          []string
	Matched, Unread int
	Awaiting        string
	Latest          Hit
}

// ConversationPage is the answer to a ConversationRequest.
type ConversationPage struct {
	Conversations []Conversation
	HasNext       bool
	search.Coverage
}

// row is a conversation with the account that it is in.
type row struct {
	thread.Conversation
	account string
}

// Conversations lists the conversations that have a matching message, by their newest match.
func (s *Service) Conversations(
	ctx context.Context, request ConversationRequest, position *Position,
) (ConversationPage, error) {
	t, done, err := s.team(ctx, request.Account, position)
	if err != nil {
		return ConversationPage{}, err
	}
	defer done()
	runs := t.newRuns()
	list := func(ctx context.Context, run *search.Run) (search.Conversations, []search.Gap) {
		return request.list(ctx, run, position)
	}
	byAccount, gaps := inEach(ctx, t, runs, list)
	var rows []row
	answered := 0
	for _, a := range t.accounts {
		answered += len(byAccount[a.Name].Folders)
		for _, c := range byAccount[a.Name].List {
			rows = append(rows, row{c, a.Name})
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int { return thread.NewestFirst(a.Conversation, b.Conversation) })
	page := ConversationPage{HasNext: len(rows) > request.Limit}
	rows = rows[:min(len(rows), request.Limit)]

	describe := func(ctx context.Context, run *search.Run) (search.Table[Hit], []search.Gap) {
		run.PageItems = new(previewItems())
		wanted := byAccount[run.Account.Name].Folders.Only(latestOf(rows, run.Account.Name))
		return s.describeHits(ctx, run, wanted, Search{Filter: request.Filter, Preview: true})
	}
	latest, latestGaps := inEach(ctx, t, runs, describe)
	var marks []mark
	for _, r := range rows {
		page.Conversations = append(page.Conversations, r.described(byAccount[r.account], latest[r.account]))
		marks = append(marks, mark{account: r.account, key: r.NewestMatch().Identity()})
	}
	position.show(marks)
	page.Coverage, err = t.assess(answered, append(gaps, latestGaps...))
	return page, err
}

func (request ConversationRequest) list(
	ctx context.Context, run *search.Run, position *Position,
) (search.Conversations, []search.Gap) {
	if position.hasCursor() { // a reply that has come meanwhile changes who is waiting
		search.Refresh(ctx, run)
	}
	listing := search.Listing{Question: request.question(nil), Awaiting: request.Awaiting, Count: request.Limit}
	for _, m := range position.shown() {
		if m.account == run.Account.Name {
			listing.Shown = append(listing.Shown, m.key)
		}
	}
	return search.Converse(ctx, run, listing)
}

func latestOf(rows []row, accountName string) (hits []search.Hit) {
	for _, r := range rows {
		if r.account == accountName {
			hits = append(hits, search.Hit{Folder: r.Latest().Folder, UID: r.Latest().UID})
		}
	}
	return hits
}

// described falls back on what is known of the latest message if it could not be read again. A gap then says so.
func (r row) described(all search.Conversations, read search.Table[Hit]) Conversation {
	c := Conversation{Subject: r.Conversation[0].Subject, People: r.People(all.Own), Awaiting: r.Awaiting(all.Own)}
	c.Matched, c.Unread = r.Matches()
	latest := r.Latest()
	hit, wasRead := read[latest.Folder][latest.UID]
	if !wasRead {
		hit.Account, hit.Folder, hit.UID = r.account, latest.Folder, latest.UID
		hit.UIDValidity, hit.Received = all.Folders.In(latest.Folder).UIDValidity, latest.Received
		hit.Preview = &Preview{Note: "The message could not be read."}
	}
	c.Latest = hit
	return c
}
