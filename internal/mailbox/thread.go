package mailbox

import (
	"context"
	"errors"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/search"
	"mcp-mail/internal/thread"
)

// ThreadRequest asks for the conversation around a message.
type ThreadRequest struct {
	Account            string
	Start              account.Ref
	Limit, Offset      int // from the newest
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
func (s *Service) Thread(ctx context.Context, request ThreadRequest) (Thread, error) {
	a, unlock, err := s.lockNamed(ctx, request.Account)
	if err != nil {
		return Thread{}, err
	}
	defer unlock()
	run := search.NewRun(a, s.converter, a.Settings.MaxScanMessages)
	trail, gaps, err := search.Trace(ctx, run, request.Start, request.AllFolders)
	if err != nil {
		return Thread{}, err
	}
	rank := func(folder string) int { return trail.Folders.In(folder).Folder.Rank() }
	links := thread.InOrder(thread.Around(trail.Links), rank)

	end := max(0, len(links)-request.Offset)
	start := max(0, end-request.Limit)
	result := Thread{Account: a.Name, Start: request.Start, Total: len(links)}
	result.Start.Folder = trail.Links[0].Folder
	if start > 0 {
		result.NextOffset = len(links) - start
	}

	describe := summarizeMembers
	if request.Bodies {
		describe = readMembers
	}
	messages, readGaps := describe(ctx, run, trail.Folders, links[start:end])
	for i, link := range links[start:end] {
		if m, came := messages[link.Folder][link.UID]; came {
			result.Members = append(result.Members, Member{m, len(links) - 1 - start - i})
		}
	}
	if unread := search.Assess(readGaps).Errors; len(result.Members) == 0 && len(unread) > 0 {
		return Thread{}, unread[0].Err
	}
	alone := team{accounts: []*account.Account{a}}
	result.Coverage, err = alone.assess(len(trail.Folders), slices.Concat(gaps, readGaps))
	return result, err
}

func summarizeMembers(
	ctx context.Context, run *search.Run, folders search.Set, links []thread.Link,
) (search.Table[Message], []search.Gap) {
	wanted := folders.Map(func(in search.InFolder) (uids []uint32) {
		for _, link := range links {
			if link.Folder == in.Folder.Name {
				uids = append(uids, link.UID)
			}
		}
		slices.Sort(uids)
		return uids
	})
	return search.Fetch(ctx, run, wanted, summaryItems(), func(folder string, row imapread.Row) Message {
		return Message{Summary: summaryOf(run.Account, wanted.In(folder), row)}
	})
}

func readMembers(
	ctx context.Context, run *search.Run, folders search.Set, links []thread.Link,
) (search.Table[Message], []search.Gap) {
	wishes := make([]account.Wish, len(links))
	for i, link := range links {
		in := folders.In(link.Folder)
		wishes[i] = bodyWish(in.Folder, account.Ref{Folder: link.Folder, UID: link.UID, UIDValidity: in.UIDValidity})
	}
	messages := search.Table[Message]{}
	var gaps []search.Gap
	for _, m := range readBodies(ctx, run.Account, wishes, true) {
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
