package mailbox

import (
	"context"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/quote"
	"mcp-mail/internal/snapshot"
	"mcp-mail/internal/thread"
	"mcp-mail/internal/view"
)

// ThreadRequest asks for the conversation around a message.
type ThreadRequest struct {
	Account            string
	Start              account.Ref
	Limit              int // from the newest
	AllFolders, Bodies bool
}

// Thread is a page of a conversation, oldest first.
type Thread struct {
	Account    string
	Start      account.Ref
	Total      int
	NextOffset int // 0 if no older member is left
	Members    []Member
	snapshot.Coverage
}

// Member is a message of a thread.
type Member struct {
	Message
	Offset int // from the newest, which has 0
}

// Thread returns the messages that Message-ID, References and In-Reply-To tie to one.
func (s *Service) Thread(ctx context.Context, request ThreadRequest, position *Position) (Thread, error) {
	a, err := s.account(request.Account)
	if err != nil {
		return Thread{}, err
	}
	c, err := s.begin(ctx, a.Name, position)
	if err != nil {
		return Thread{}, err
	}
	defer c.end()
	var result Thread
	var links []thread.Link
	c.answer(ctx, func() { result, links, err = c.threadPage(ctx, request) })
	if err != nil {
		return Thread{}, err
	}
	result.Coverage, err = c.assess(1)
	if len(links) > 0 && len(result.Members) == 0 && !result.CanResume {
		return Thread{}, c.searchers[0].WhyUnread(idOf(links[0]))
	}
	if result.NextOffset == 0 && len(result.Members) > 0 && c.owesFolder() {
		result.NextOffset = position.Offset() + len(links)
	}

	var marks []mark
	for _, link := range links {
		isIt := func(m Member) bool { return m.Folder == link.Folder && m.UID == link.UID }
		if slices.ContainsFunc(result.Members, isIt) {
			marks = append(marks, mark{conversation: thread.MarkOfOne(link)})
		}
	}
	position.show(marks, c.gaps())
	return result, err
}

// threadPage returns too the links of the page, newest first.
func (c *call) threadPage(ctx context.Context, request ThreadRequest) (Thread, []thread.Link, error) {
	s, position := c.searchers[0], c.position
	whole, err := s.Thread(ctx, request.Start, request.AllFolders)
	if err != nil {
		return Thread{}, nil, err
	}
	result := Thread{Account: s.Account.Name, Start: whole.Start, Total: len(whole.Members)}
	shown := position.conversationsShown("")
	links := slices.DeleteFunc(whole.Members, func(link thread.Link) bool { return shown.Has([]thread.Link{link}) })
	slices.Reverse(links)
	links = links[min(position.skip(), len(links)):]
	if len(links) > request.Limit {
		links, result.NextOffset = links[:request.Limit], position.Offset()+request.Limit
	}

	needs := summaryNeeds
	if request.Bodies {
		needs = messageNeeds
	}
	var ids []snapshot.ID
	for _, link := range links {
		ids = append(ids, idOf(link))
	}
	s.Load(ctx, snapshot.Load{Set: whole.Read.Only(ids), Needs: needs, IsForPage: !request.Bodies})
	s.Unmask(ctx, snapshot.Load{Set: whole.Read.Only(ids), IsForPage: true})
	for i, id := range slices.Backward(ids) {
		if s.IsPresent(id) && s.Knows(id, needs) {
			summary := Summary{s.Account.Name, whole.Read.Ref(id), s.Mail(id)}
			if summary.Withheld > 0 && !request.Bodies {
				s.AddNote(view.WithheldNote)
			}
			result.Members = append(result.Members, Member{Message{Summary: summary}, position.Offset() + i})
		}
	}
	if request.Bodies {
		addNewTexts(result.Members)
	}
	return result, links, nil
}

func idOf(link thread.Link) snapshot.ID { return snapshot.ID{Folder: link.Folder, UID: link.UID} }

// addNewTexts gives each member its body, without what that quotes from the members before it.
func addNewTexts(members []Member) {
	links := make([]thread.Link, len(members))
	for i, m := range members {
		links[i] = thread.NewLink(m.Folder, m.UID, m.Mail)
	}
	answered := thread.Answered(links)
	history := quote.NewHistory()
	for i, m := range members {
		text, wasStripped := history.Next(m.Text.Markdown, answered[i])
		content := newContent(m.Text, text, wasStripped)
		if alone, _ := m.OwnText(); alone != content.Markdown {
			content.Whole = m.Text.Markdown
		}
		members[i].Content = &content
	}
}
