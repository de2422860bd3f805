package search

import (
	"context"
	"maps"
	"slices"
	"time"

	"mcp-mail/internal/account"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
	"mcp-mail/internal/thread"
	"mcp-mail/internal/uids"
)

// A list of conversations starts from the newest matches. Their replies may lie in any folder. If little mail has
// come since, all its headers are read, which needs no HEADER search. Otherwise the server is asked for their ids.

const (
	maxWindow          = 3000 // messages whose headers are quicker to read than to search
	hitsPerRow         = 5
	hitsWhenAwaiting   = 1000 // few conversations await a reply
	maxFollowingRounds = 4 * maxSearchRounds
)

var (
	memberItems = imapread.Items{Flags: true, Received: true, Size: true, Fields: thread.MemberFields}

	errTangled = failure.New(failure.TooLarge, "the replies to some of these messages were not looked for. "+
		"Narrow the search by date, or lower limit.")
)

// Listing asks for the first conversations that match a question.
type Listing struct {
	Question
	Awaiting string   // "" takes any
	Count    int      // one more is returned if there is one
	Shown    []string // the identities of members of conversations that are left out
}

// Conversations is the answer to a Listing.
type Conversations struct {
	List    []thread.Conversation
	Folders Set      // all that members can lie in, without messages
	Own     []string // the user's addresses
}

// gathering is the members that have been read for a Listing.
type gathering struct {
	Listing
	Conversations
	run     *Run
	named   map[string]bool // the folders that the question names
	matches Set
	read    Set
	members Table[thread.Member]

	windowStart time.Time // all mail since then has been read, if hasWindow
	hasWindow   bool
	asked       map[string]bool // ids
	gaps        []Gap
}

// Converse lists conversations.
func Converse(ctx context.Context, run *Run, listing Listing) (Conversations, []Gap) {
	found, gaps := Find(ctx, run, listing.Question)
	if len(found.Matches) == 0 {
		return Conversations{}, gaps
	}
	g := &gathering{Listing: listing, run: run, named: namedFolders(run, listing.Question), gaps: gaps}
	anywhere := found.Matches.Count()
	found.Matches = found.Matches.Map(func(in InFolder) []uint32 {
		if !g.canMatch(in.Folder) {
			return nil
		}
		return in.UIDs
	})
	g.Folders = found.Matches.withoutMessages()
	if found.Matches.Count() == 0 && anywhere > 0 {
		gaps = append(gaps, run.Remark("Only mail in junk, trash or drafts can match. Name the folder, as in in:junk."))
	}
	if found.Matches.Count() == 0 {
		return g.Conversations, gaps
	}
	if err := g.begin(ctx); err != nil {
		return Conversations{}, []Gap{run.Gap(FolderFailed, "", 0, err)}
	}

	sort := Sort{By: ByReceived, Count: hitsPerRow * (listing.Count + len(listing.Shown))}
	if listing.Awaiting != "" {
		sort.Count = max(sort.Count, hitsWhenAwaiting)
	}
	for hasMore := true; hasMore; sort.Count *= 4 {
		ranking, rankGaps := Rank(ctx, run, found, sort, nil)
		g.matches, g.gaps = ranking.Matches, append(g.gaps, rankGaps...)
		if len(ranking.Hits) > 0 {
			g.gather(ctx, ranking.Hits)
		}
		hasMore = len(ranking.Hits) == sort.Count && len(g.List) <= listing.Count && !AnyUnfinished(g.gaps)
	}
	return g.Conversations, g.gaps
}

func namedFolders(run *Run, question Question) map[string]bool {
	names := []string{question.Scope.Folder}
	query.Map(question.Expr, func(leaf query.Expr, negated bool) query.Expr {
		if term, isIn := leaf.(query.In); isIn && !negated {
			names = append(names, term.Name)
		}
		return leaf
	})
	named := map[string]bool{}
	for _, name := range names {
		folders, _ := run.Account.Listing().Named(name) // Find has reported a wrong name
		for _, folder := range folders {
			named[folder.Name] = true
		}
	}
	return named
}

func (g *gathering) canMatch(folder account.Folder) bool {
	isSetAside := slices.Contains([]string{account.Junk, account.Trash, account.Drafts}, folder.Role)
	return !isSetAside || g.named[folder.Name]
}

// begin learns the user's addresses, and the folders.
func (g *gathering) begin(ctx context.Context) error {
	own, gaps := OwnAddresses(ctx, g.run)
	if len(own) == 0 && g.Awaiting != "" {
		return errNoAddress
	}
	choice, err := g.run.Account.Choose(ctx, account.Scope{})
	g.Own, g.Folders, g.asked = own, emptySet(choice.Folders), map[string]bool{}
	g.read = g.Folders
	g.gaps = slices.Concat(g.gaps, asDoubts(gaps), g.run.doubts(choice.Doubt))
	_, sentErr := g.run.Account.Listing().Named(account.Sent)
	hasAllMail := slices.ContainsFunc(choice.Folders, func(f account.Folder) bool { return f.Role == account.All })
	if failure.Is(sentErr, failure.FolderNotAllowed) && !hasAllMail {
		g.gaps = append(g.gaps, g.run.Remark("Sent mail is outside the allow-list, so awaiting misses the user's replies."))
	}
	return err
}

// gather lists the conversations of some hits, and reads what it takes to be sure of them.
func (g *gathering) gather(ctx context.Context, hits []Hit) {
	oldest := hits[len(hits)-1].key.date()
	hitSet := g.matches.Only(hits)
	window := g.window(ctx, oldest)
	g.readMembers(ctx, hitSet.with(window))
	for round := 0; ; round++ {
		ids := g.list(oldest)
		switch {
		case ids == nil || AnyUnfinished(g.gaps):
		case round == maxFollowingRounds:
			g.gaps = append(g.gaps, g.run.doubts(errTangled)...)
		default:
			g.follow(ctx, ids, hitSet, oldest, round)
			continue
		}
		g.List = slices.DeleteFunc(g.List, func(c thread.Conversation) bool { return !g.isWanted(c) })
		return
	}
}

// window returns all mail since a moment if that is little, and else nothing. It takes all of a small mailbox.
func (g *gathering) window(ctx context.Context, start time.Time) Set {
	isSmall := func() bool { return g.run.memory.messagesIn(g.Folders) <= maxWindow }
	var recent Set
	var gaps []Gap
	if isSmall() {
		recent, gaps = g.mailSince(ctx, time.Time{})
	}
	if isSmall() { // now that every folder has been counted
		start = time.Time{}
	} else {
		recent, gaps = g.mailSince(ctx, start)
	}
	g.gaps = append(g.gaps, gaps...)
	if recent.Count() > maxWindow {
		return nil
	}
	g.windowStart, g.hasWindow = start, true
	return recent
}

func (g *gathering) mailSince(ctx context.Context, start time.Time) (Set, []Gap) {
	keys := query.Everything
	if !start.IsZero() {
		keys = measures[ByReceived].beyond(dateKey(start), false)
	}
	recent, gaps := setOf(g.run, searchEach(ctx, g.run, g.Folders, keys))
	return recent, asDoubts(gaps)
}

func (g *gathering) readMembers(ctx context.Context, more Set) {
	members, gaps := scan(ctx, g.run, more, scanning{name: "member", items: memberItems, whenCut: Incomplete},
		func(folder string, row imapread.Row) thread.Member {
			return thread.NewMember(linkOf(folder, row), row.Header, row.Metadata)
		})
	g.members, g.gaps = members, append(g.gaps, asDoubts(gaps)...)
	g.read = g.read.with(more)
	for i, in := range g.Folders {
		g.Folders[i].UIDValidity = g.run.memory.folder(in).in.UIDValidity
	}
}

// list sets the first conversations that are or may yet be wanted, and returns the ids to ask about next.
func (g *gathering) list(oldest time.Time) (ids []string) {
	g.List = nil
	for _, c := range thread.Group(g.markedMembers()) {
		// A conversation whose newest known match is older than the hits may have a newer one that is not known.
		if len(g.List) > g.Count || c.NewestMatch().Received.Before(oldest) {
			break
		}
		open, isSure := g.openIDs(c)
		wasShown := slices.ContainsFunc(c, func(m thread.Member) bool { return slices.Contains(g.Shown, m.Identity()) })
		if !wasShown && (g.isWanted(c) || !isSure) {
			g.List, ids = append(g.List, c), append(ids, open...)
		}
	}
	return ids
}

func (g *gathering) isWanted(c thread.Conversation) bool {
	return g.Awaiting == "" || c.Awaiting(g.Own) == g.Awaiting
}

// markedMembers returns each message that has been read once, and says whether it matches.
func (g *gathering) markedMembers() []thread.Member {
	var members []thread.Member
	folders := map[string]account.Folder{}
	for _, in := range g.read {
		folders[in.Folder.Name] = in.Folder
		matches := g.matches.In(in.Folder.Name).UIDs
		for m := range g.members.of(Set{in}) {
			m.IsMatch = uids.Contains(matches, m.UID)
			members = append(members, m)
		}
	}
	members = thread.WithoutCopies(members, func(folder string) int { return folders[folder].Rank() })
	for i, m := range members {
		folder := folders[m.Folder]
		members[i].IsAside = m.IsDraft || folder.Role == account.Drafts || folder.Role == account.Junk
		members[i].IsMatch = m.IsMatch && g.canMatch(folder) && (!m.IsDraft || folder.Role == account.Drafts)
	}
	return members
}

// openIDs returns the ids that could lead to further members, and whether its last word is known all the same.
func (g *gathering) openIDs(c thread.Conversation) (ids []string, isSure bool) {
	if g.hasWindow && g.windowStart.IsZero() {
		return nil, true
	}
	isInWindow := func(m thread.Member) bool { return g.hasWindow && !m.Received.Before(g.windowStart) }
	answered := map[string]bool{}
	for _, m := range c {
		answered[m.ID] = isInWindow(m) // so all its replies are too
	}
	last, hasLast := c.LastWord()
	isSure = hasLast && isInWindow(last)
	for _, m := range c {
		wanted := m.IDs()
		if isSure { // its root alone leads to the subject, and to most older matches
			wanted = m.Ancestors[:min(1, len(m.Ancestors))]
		}
		for _, id := range wanted {
			if !answered[id] && !g.asked[id] && query.IsASCII(id) {
				ids = append(ids, id)
			}
		}
		if isSure {
			break
		}
	}
	return ids, isSure || ids == nil
}

// follow asks the server for some ids. If its HEADER search cannot be trusted, or has taken many rounds, all mail
// since the oldest hit is read.
func (g *gathering) follow(ctx context.Context, ids []string, hits Set, oldest time.Time, round int) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	hasReadAll := g.hasWindow && !g.windowStart.After(oldest)
	isTooSlow := round >= maxSearchRounds && !hasReadAll
	if !isTooSlow && findsThreads(ctx, g.run, hits) {
		ids = ids[:min(len(ids), maxSearchedIDs)]
		var known []thread.Link
		for m := range g.members.of(g.read) {
			known = append(known, m.Link)
		}
		found, gaps := setOf(g.run, searchEach(ctx, g.run, g.Folders, keysFor(ids, known, false)))
		g.gaps = append(g.gaps, asDoubts(gaps)...)
		g.readMembers(ctx, found)
	} else if !hasReadAll {
		recent, gaps := g.mailSince(ctx, oldest)
		g.windowStart, g.hasWindow, g.gaps = oldest, true, append(g.gaps, gaps...)
		g.readMembers(ctx, recent)
		return
	}
	for _, id := range ids {
		g.asked[id] = true
	}
}

// findsThreads reports whether the server has shown that it finds mail by the ids of its parents.
func findsThreads(ctx context.Context, run *Run, sample Set) bool {
	tryOnce(ctx, run, query.FindsReplies, func(ctx context.Context) testimony {
		heard := tryWitnesses(ctx, run, sample, parentID)
		if heard.isFruitless() {
			heard = tryWitnesses(ctx, run, sentSample(ctx, run), parentID)
		}
		return heard
	})
	return run.Account.Server.Abilities()[query.FindsReplies] == query.Yes
}

// sentSample returns the latest sent mail, which is the likeliest to hold replies.
func sentSample(ctx context.Context, run *Run) Set {
	sent, err := run.Account.Listing().Named(account.Sent)
	if err != nil {
		return nil
	}
	return sampleOf(ctx, run, sent[0])
}

// messagesIn returns how many messages some folders had, as far as they have been opened.
func (m *Memory) messagesIn(folders Set) (count int) {
	for folder := range maps.Values(m.folders) {
		if folders.has(folder.in.Folder.Name) {
			count += folder.exists
		}
	}
	return count
}
