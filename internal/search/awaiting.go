package search

import (
	"context"
	"slices"

	"mcp-mail/internal/query"
	"mcp-mail/internal/snapshot"
	"mcp-mail/internal/thread"
	"mcp-mail/internal/view"
)

// Headers say who wrote last, but not whether that was only a notice, nor whether it asks anything. This file reads as
// little more as it takes to tell.

// How many conversations have their unanswered texts read for a question: at first, and at most.
const firstTextsRead, mostTextsRead = 25, 400

// Row is a conversation with what a list tells of it.
type Row struct {
	thread.Conversation
	thread.Debt
	// Only where the list is of those who await a reply:
	IsLikely     bool
	HasDraft     bool
	HasLaterMail bool
}

// LikelyFirst orders the rows of a list.
func LikelyFirst(a, b Row) int {
	switch {
	case a.IsLikely && !b.IsLikely:
		return -1
	case b.IsLikely && !a.IsLikely:
		return 1
	}
	return thread.NewestFirst(a.Conversation, b.Conversation)
}

func (c *conversationSearch) rowOf(conversation thread.Conversation) Row {
	row := Row{Conversation: conversation, Debt: conversation.Debt(c.own)}
	if c.Awaiting == "" || row.Awaiting != c.Awaiting {
		return row
	}
	asks := func(m thread.Member) bool { return m.AsksQuestion }
	isKnown := row.Awaiting == thread.AwaitingMe && c.writtenTo[row.Last().From.Address]
	row.IsLikely = isKnown || slices.ContainsFunc(row.Unanswered, asks)
	row.HasDraft = conversation.HasDraft(row.Last())
	return row
}

// look reads more of some members, unless this call has.
func (c *conversationSearch) look(ctx context.Context, members []thread.Member, needs view.Needs) (hasNews bool) {
	var ids []snapshot.ID
	for _, m := range members {
		if id := idOf(m.Link); !c.looked[id].Covers(needs) {
			ids, c.looked[id] = append(ids, id), c.looked[id].And(needs)
			delete(c.members, id)
		}
	}
	c.Load(ctx, snapshot.Load{Set: c.read.Only(ids), Needs: needs})
	return ids != nil
}

var (
	partsNeeds = view.Needs{Facts: view.Parts}
	textNeeds  = view.Needs{Facts: view.Parts | view.Opening}
)

// findNotices looks at the last words of some conversations, and reports whether it has met one for the first time.
func (c *conversationSearch) findNotices(ctx context.Context, conversations []thread.Conversation) (hasNews bool) {
	var suspects []thread.Member
	for _, conversation := range conversations {
		if words := conversation.Words(); len(words) > 0 && words[0].MayBeNotice {
			suspects = append(suspects, words[0])
		}
	}
	hasNews = c.look(ctx, suspects, partsNeeds)
	suspects = slices.DeleteFunc(suspects, func(m thread.Member) bool {
		part := c.Mail(idOf(m.Link)).Parts.PartReadAlong()
		return part == nil || !part.IsCalendar()
	})
	return c.look(ctx, suspects, textNeeds) || hasNews
}

// findQuestions reads the unanswered texts, the newest first, until enough rows are known to be likely.
func (c *conversationSearch) findQuestions(ctx context.Context) {
	for _, most := range []int{max(firstTextsRead, 2*c.Count), mostTextsRead} {
		rows := c.rows(nil)
		slices.SortStableFunc(rows, func(a, b Row) int { return thread.NewestFirst(a.Conversation, b.Conversation) })
		var unread []thread.Member
		likely, doubtful := 0, 0
		for _, row := range rows {
			switch {
			case likely > c.Count, doubtful == most:
			case row.IsLikely:
				likely++
			default:
				doubtful++
				unread = append(unread, row.Unanswered...)
			}
		}
		c.look(ctx, unread, view.Needs{Facts: view.Opening})
	}
}

// findLaterMail marks the rows whose debtor has since written to the other in another conversation.
func (c *conversationSearch) findLaterMail(ctx context.Context, rows []Row) {
	var unknown query.Or
	for _, row := range rows {
		if !c.hasRead(row.Last().Received) {
			unknown = append(unknown, laterMailOf(row.Debt))
		}
	}
	if unknown != nil {
		keys := query.Compile(unknown, *c.Server, query.Many).Ask
		later := &snapshot.Search{In: c.folders, Keys: keys, MayBeRefused: true}
		c.Do(ctx, snapshot.Batch{Searches: []*snapshot.Search{later}})
		c.readLinks(ctx, later.Found.Highest(maxRecent), snapshot.Incomplete)
	}
	members := slices.Concat(c.markedMembers(), c.Elsewhere.Sent)
	for i, row := range rows {
		rows[i].HasLaterMail = slices.ContainsFunc(members, func(m thread.Member) bool {
			isOfRow := func(other thread.Member) bool { return other.Identity == m.Identity }
			return row.IsPaidElsewhere(m, c.own) && !slices.ContainsFunc(row.Conversation, isOfRow)
		})
	}
}

func laterMailOf(debt thread.Debt) query.Expr {
	last := debt.Last()
	people := query.Or{query.People(query.RecipientFields, "<"+last.From.Address+">")}
	if debt.Awaiting == thread.AwaitingThem {
		people = nil
		for _, p := range last.Recipients {
			people = append(people, query.People([]string{"From"}, "<"+p.Address+">"))
		}
	}
	return query.And{query.Since{Moment: last.Received}, people}
}
