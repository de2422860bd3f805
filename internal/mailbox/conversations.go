package mailbox

import (
	"context"
	"fmt"
	"slices"

	"mcp-mail/internal/search"
	"mcp-mail/internal/snapshot"
	"mcp-mail/internal/thread"
	"mcp-mail/internal/view"
)

// ConversationRequest asks for a page of conversations.
type ConversationRequest struct {
	Filter
	Awaiting string // "" takes any
	Limit    int

	elsewhere map[string]search.Elsewhere
}

// Conversation is a row of a list.
type Conversation struct {
	Subject                string
	People                 []string
	Matched, Unread        int
	Awaiting               string
	HasDraft, HasLaterMail bool
	Latest                 Hit
}

// ConversationPage is the answer to a ConversationRequest.
type ConversationPage struct {
	Conversations []Conversation
	HasNext       bool
	snapshot.Coverage

	likely, unlikely int // the first on this page, and the others on it or after it
}

func (p ConversationPage) unlikelyNote() string {
	if p.likely == len(p.Conversations) && p.HasNext {
		const mayGoOn = "All here are likely to await a reply, and more such may follow. " +
			"Last come %d in which no question was seen."
		return fmt.Sprintf(mayGoOn, p.unlikely)
	}
	return fmt.Sprintf("The first %d here are likely to await a reply. %d others follow, in which no question was seen.",
		p.likely, p.unlikely)
}

// row is a conversation with the account that it is in.
type row struct {
	search.Row
	account int // its place among the call's
}

// Conversations lists the conversations that have a matching message, by their newest match.
func (s *Service) Conversations(
	ctx context.Context, request ConversationRequest, position *Position,
) (ConversationPage, error) {
	c, err := s.begin(ctx, request.Account, position)
	if err != nil {
		return ConversationPage{}, err
	}
	defer c.end()
	elsewhere, isWhole := s.sentElsewhere(ctx)
	request.elsewhere = elsewhere
	if !isWhole {
		c.searchers[0].AddNote(elsewhereNote)
	}
	c.refreshLaterPage(ctx)
	var page ConversationPage
	var marks []mark
	answered := 0
	c.answer(ctx, func() { page, marks, answered = c.conversationPage(ctx, request) })
	if page.unlikely > 0 {
		c.searchers[0].AddNote(page.unlikelyNote())
	}
	page.HasNext = page.HasNext || len(marks) > 0 && c.owesFolder()
	position.show(marks, c.gaps())
	page.Coverage, err = c.assess(answered)
	return page, err
}

func (c *call) conversationPage(
	ctx context.Context, request ConversationRequest,
) (page ConversationPage, marks []mark, answered int) {
	lists := make([]search.Conversations, len(c.searchers))
	c.inEach(func(i int, s search.Searcher) {
		listing := search.Listing{Question: request.question(), Awaiting: request.Awaiting, Count: request.Limit}
		listing.Show, listing.Elsewhere = previewNeeds, request.elsewhere[s.Account.Name]
		listing.Shown = c.position.conversationsShown(s.Account.Name)
		lists[i] = s.Conversations(ctx, listing)
	})
	var rows []row
	for i, list := range lists {
		answered, page.unlikely = answered+list.Answered, page.unlikely+list.Unlikely
		for _, conversation := range list.List {
			rows = append(rows, row{conversation, i})
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int { return search.LikelyFirst(a.Row, b.Row) })
	page.HasNext = len(rows) > request.Limit
	rows = rows[:min(len(rows), request.Limit)]

	latest := make([]map[snapshot.ID]Hit, len(c.searchers))
	c.inEach(func(i int, s search.Searcher) {
		firstIDs, latestIDs := endsOf(rows, i)
		latest[i] = describe(ctx, s, lists[i].Read.Only(latestIDs), previewNeeds, focusOn(request.Expr))
		s.Unmask(ctx, snapshot.Load{Set: lists[i].Read.Only(firstIDs), IsForPage: true})
	})
	for _, r := range rows {
		if r.IsLikely {
			page.likely++
		}
		s := c.searchers[r.account]
		name := s.Account.Name
		described := r.described(name, lists[r.account], latest[r.account])
		described.Subject = s.Mail(idOf(r.Conversation[0].Link)).Field("Subject")
		page.Conversations = append(page.Conversations, described)
		marks = append(marks, mark{account: name, conversation: thread.MarkOf(r.Links())})
	}
	return page, marks, answered
}

// endsOf returns the first and the latest message of each of an account's rows.
func endsOf(rows []row, account int) (first, latest []snapshot.ID) {
	for _, r := range rows {
		if r.account == account {
			first = append(first, idOf(r.Conversation[0].Link))
			latest = append(latest, idOf(r.Latest().Link))
		}
	}
	return first, latest
}

// described falls back on what is known of the latest message if it could not be read again. A gap then says so.
func (r row) described(accountName string, all search.Conversations, read map[snapshot.ID]Hit) Conversation {
	c := Conversation{People: r.People(all.Own), Awaiting: r.Awaiting, HasDraft: r.HasDraft, HasLaterMail: r.HasLaterMail}
	c.Matched, c.Unread = r.Matches()
	latest := r.Latest()
	hit, wasRead := read[idOf(latest.Link)]
	if !wasRead {
		hit.Account, hit.Ref, hit.Received = accountName, all.Read.Ref(idOf(latest.Link)), latest.Received
		hit.Preview = &view.Preview{Note: "The message could not be read."}
	}
	c.Latest = hit
	return c
}
