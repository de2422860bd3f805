package mailbox

import (
	"context"
	"errors"
	"maps"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/markdown"
	"mcp-mail/internal/search"
	"mcp-mail/internal/thread"
	"mcp-mail/internal/uids"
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
	search.Coverage
}

// Member is a message of a thread.
type Member struct {
	Message
	Offset int // from the newest, which has 0
}

// Thread returns the messages that Message-ID, References and In-Reply-To tie to one.
func (s *Service) Thread(ctx context.Context, request ThreadRequest, position *Position) (Thread, error) {
	a, unlock, err := s.lockNamed(ctx, request.Account)
	if err != nil {
		return Thread{}, err
	}
	defer unlock()
	t := team{s, []*account.Account{a}, position}
	run := t.newRuns()[0]
	defer run.Measure()
	t.refresh(ctx, run)
	trail, gaps, err := search.Trace(ctx, run, request.Start, request.AllFolders)
	if err != nil {
		return Thread{}, err
	}
	rank := func(folder string) int { return trail.Folders.In(folder).Folder.Rank() }
	links := thread.InOrder(thread.Around(trail.Links), rank)
	result := Thread{Account: a.Name, Start: request.Start, Total: len(links)}
	result.Start.Folder = trail.Links[0].Folder

	shown := position.shown()
	links = slices.DeleteFunc(links, func(link thread.Link) bool { return slices.Contains(shown, markOf(link)) })
	slices.Reverse(links)
	links = links[min(position.skip(), len(links)):]
	if len(links) > request.Limit {
		links, result.NextOffset = links[:request.Limit], position.Offset()+request.Limit
	}

	messages, readGaps := s.describeMembers(ctx, run, trail.Folders, links, request.Bodies)
	var marks []mark
	for i, link := range links {
		if m, came := messages[link.Folder][link.UID]; came {
			result.Members, marks = append(result.Members, Member{m, position.Offset() + i}), append(marks, markOf(link))
		}
	}
	slices.Reverse(result.Members)
	if request.Bodies {
		removeHistory(result.Members)
	}
	position.show(marks)

	position.hasMoved = run.HasMoved()
	result.Coverage, err = t.assess(len(trail.Folders), slices.Concat(gaps, readGaps))
	if unread := search.Assess(readGaps).Errors; len(marks) == 0 && len(unread) > 0 && !result.CanResume {
		return Thread{}, unread[0].Err
	}
	return result, err
}

// removeHistory leaves out of each body what it quotes from the members before it.
func removeHistory(members []Member) {
	links := make([]thread.Link, len(members))
	for i, m := range members {
		links[i] = thread.NewLink(m.Folder, m.UID, m.Header, m.Metadata)
	}
	answered := thread.Answered(links)
	history := markdown.NewHistory()
	for i, m := range members {
		content := *m.Content // the original may be needed again by a resumed call
		content.Markdown, content.QuotesRemoved = history.Next(m.Content.Markdown, answered[i])
		if alone, _ := m.Header.StripQuotes(m.Content.Markdown); alone != content.Markdown {
			content.Whole = m.Content.Markdown
		}
		members[i].Content = &content
	}
}

func markOf(link thread.Link) mark { return mark{key: link.Identity() + link.Subject} }

// describeMembers takes the links newest first, which is the order in which they are downloaded.
func (s *Service) describeMembers(
	ctx context.Context, run *search.Run, folders search.Set, links []thread.Link, withBodies bool,
) (search.Table[Message], []search.Gap) {
	listed := search.Table[bool]{}
	for _, link := range links {
		listed.Put(link.Folder, link.UID, true)
	}
	wanted := folders.Map(func(in search.InFolder) []uint32 { return slices.Sorted(maps.Keys(listed[in.Folder.Name])) })
	if !withBodies {
		return search.Fetch(ctx, run, wanted, summaryItems(), func(folder string, row imapread.Row) Message {
			return Message{Summary: summaryOf(run.Account, wanted.In(folder), row)}
		})
	}
	read := func(unread search.Set) (search.Table[Message], []search.Gap) {
		wasRead := func(link thread.Link) bool { return !uids.Contains(unread.In(link.Folder).UIDs, link.UID) }
		return s.readMembers(ctx, run, folders, slices.DeleteFunc(slices.Clone(links), wasRead))
	}
	members, gaps := search.ReadAcrossCalls(run, "members", wanted, read)
	search.ForgetIfFinished(run, gaps, "members")
	return members, gaps
}

func (s *Service) readMembers(
	ctx context.Context, run *search.Run, folders search.Set, links []thread.Link,
) (search.Table[Message], []search.Gap) {
	ctx, cancel := run.Step(ctx)
	defer cancel()
	wishes := make([]account.Wish, len(links))
	for i, link := range links {
		in := folders.In(link.Folder)
		ref := account.Ref{Folder: link.Folder, UID: link.UID, UIDValidity: in.UIDValidity}
		wishes[i] = bodyWish(in.Folder, ref, Reading{})
	}
	messages := search.Table[Message]{}
	var gaps []search.Gap
	for _, m := range s.readBodies(ctx, run.Account, wishes, Reading{}) {
		switch {
		case m.Err == nil:
			messages.Put(m.Folder, m.UID, m)
		case errors.Is(m.Err, imapread.ErrGone):
			gaps = append(gaps, run.Gap(search.Vanished, m.Folder, m.UID, nil))
		default:
			gaps = append(gaps, run.Gap(search.Incomplete, m.Folder, m.UID, m.Err))
		}
	}
	return messages, gaps
}
