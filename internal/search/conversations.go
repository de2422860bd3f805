package search

import (
	"context"
	"slices"
	"time"

	"mcp-mail/internal/account"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/query"
	"mcp-mail/internal/snapshot"
	"mcp-mail/internal/thread"
	"mcp-mail/internal/view"
)

// A list of conversations starts from the newest matches. Their replies may lie in any folder. If little mail has
// come since, all its headers are read, which needs no HEADER search. Otherwise the server is asked for their ids.

const (
	maxRecent        = 3000 // messages whose headers are quicker to read than to search
	hitsPerRow       = 5
	hitsWhenAwaiting = 1000 // few conversations await a reply
)

// Listing asks for the first conversations that match a question.
type Listing struct {
	Question
	Awaiting  string // "" takes any
	Count     int    // one more is returned if there is one
	Shown     thread.Marks
	Elsewhere Elsewhere
}

// Conversations is the answer to a Listing.
type Conversations struct {
	List     []Row
	Unlikely int          // conversations that await a reply but are not known to be likely, in the list or after it
	Answered int          // folders
	Read     snapshot.Set // which has all members
	Own      []string     // the user's addresses
}

// conversationSearch is the thread.Mailbox for a Listing.
type conversationSearch struct {
	replies
	Listing
	matches    *Matches
	named      []string // the folders that the question names
	own        []string
	members    map[snapshot.ID]thread.Member
	checked    snapshot.Set               // by checkMembers
	looked     map[snapshot.ID]view.Needs // by look
	writtenTo  map[string]bool            // the addresses that the user has written to
	grouped    grouping                   // by unshown
	isChoosing bool                       // the order is not yet known, so every conversation is followed

	oldest    time.Time    // of the hits
	since     snapshot.Set // all mail since then
	readSince *time.Time   // from when all mail has been read; nil if from no time
}

// Conversations lists conversations by their newest match.
func (s Searcher) Conversations(ctx context.Context, listing Listing) Conversations {
	c := &conversationSearch{replies: replies{Searcher: s, needs: thread.MemberNeeds}, Listing: listing}
	c.matches, c.members = s.Find(ctx, listing.Question), map[snapshot.ID]thread.Member{}
	c.looked = map[snapshot.ID]view.Needs{}
	answer := Conversations{Answered: len(c.matches.candidates)}
	if answer.Answered == 0 {
		return answer
	}
	c.named = c.namedFolders()
	cannotMatch := c.matches.candidates.WhereFolder(func(in snapshot.InFolder) bool { return !c.canMatch(in.Folder) })
	rows := listing.Count + listing.Shown.Len()
	page := Page{Sort: Sort{By: ByReceived, Count: hitsPerRow * rows}, Shown: cannotMatch}
	if listing.Awaiting != "" {
		page.Count = max(page.Count, hitsWhenAwaiting)
	}

	for ; ; page.Count *= 4 {
		hits := c.matches.First(ctx, page)
		if len(hits) == 0 {
			c.explainEmpty(ctx)
			return answer
		}
		if err := c.begin(ctx); err != nil {
			s.fail(err)
			return Conversations{}
		}
		answer.List, answer.Unlikely = c.gather(ctx, hits)
		answer.Own, answer.Read = c.own, c.read
		if len(hits) < page.Count || len(answer.List) > listing.Count || s.IsUnfinished() {
			return answer
		}
	}
}

func (c *conversationSearch) explainEmpty(ctx context.Context) {
	if len(c.matches.First(ctx, Page{Sort: Sort{By: ByUID, Count: 1}})) > 0 {
		c.AddNote("Only mail in junk, trash or drafts can match. Name the folder, as in in:junk.")
	}
	c.matches.Total() // for its hints
}

func (c *conversationSearch) namedFolders() (named []string) {
	wanted := []string{c.Scope.Folder}
	query.Map(c.Expr, func(leaf query.Expr, negated bool) query.Expr {
		if term, isIn := leaf.(query.In); isIn && !negated {
			wanted = append(wanted, term.Name)
		}
		return leaf
	})
	for _, name := range wanted {
		folders, _ := c.Account.Listing().Named(name) // Find has reported a wrong name
		named = append(named, names(folders)...)
	}
	return named
}

func (c *conversationSearch) canMatch(folder account.Folder) bool {
	isSetAside := slices.Contains([]string{account.Junk, account.Trash, account.Drafts}, folder.Role)
	return !isSetAside || slices.Contains(c.named, folder.Name)
}

// begin learns the user's addresses, and the folders.
func (c *conversationSearch) begin(ctx context.Context) (err error) {
	if !c.Lock(ctx) {
		return c.WhyUnread(snapshot.ID{})
	}
	if c.Awaiting == thread.AwaitingMe {
		c.writtenTo = c.correspondents(ctx)
	}
	c.own = slices.Concat(c.OwnAddresses(ctx), c.Elsewhere.Addresses)
	if len(c.own) == 0 && c.Awaiting != "" {
		return errNoAddress
	}
	c.folders, err = c.Choose(ctx, account.Scope{})
	_, sentErr := c.Account.Listing().Named(account.Sent)
	hasAllMail := slices.ContainsFunc(c.folders.Folders(), func(f account.Folder) bool { return f.Role == account.All })
	if failure.Is(sentErr, failure.FolderNotAllowed) && !hasAllMail {
		c.AddNote("Sent mail is outside the allow-list, so awaiting misses the user's replies.")
	}
	return err
}

// gather lists the conversations of some hits, and reads what it takes to be sure of them.
func (c *conversationSearch) gather(ctx context.Context, hits []Hit) (rows []Row, unlikely int) {
	c.oldest = hits[len(hits)-1].key.date()
	c.readLinks(ctx, c.matches.candidates.Only(idsOf(hits)).With(c.recent(ctx)), snapshot.Incomplete)
	c.tieAllBounces(ctx)
	if c.Awaiting != "" {
		c.choose(ctx)
	}
	thread.Follow(ctx, c)
	c.tieAllBounces(ctx)
	for hasNews := true; hasNews; {
		hasNews = c.checkMembers(ctx)
	}

	rows = c.rows(nil)
	for _, row := range rows {
		if c.Awaiting != "" && !row.IsLikely {
			unlikely++
		}
	}
	rows = rows[:min(len(rows), c.Count+1)]
	if c.Awaiting != "" {
		c.findLaterMail(ctx, rows)
	}
	return rows, unlikely
}

func (c *conversationSearch) tieAllBounces(ctx context.Context) {
	if c.tieBounces(ctx, func(thread.Link) bool { return true }) {
		clear(c.members)
		c.grouped = grouping{}
	}
}

// choose finds out which of all the conversations await a reply, and which of those are likely.
func (c *conversationSearch) choose(ctx context.Context) {
	c.isChoosing = true
	thread.Follow(ctx, c)
	c.isChoosing = false
	c.tieAllBounces(ctx)
	for _, m := range slices.Concat(c.markedMembers(), c.Elsewhere.Sent) {
		if c.writtenTo != nil && !m.IsAside && m.From.IsOneOf(c.own) {
			for _, person := range m.Recipients {
				c.writtenTo[person.Address] = true
			}
		}
	}
	for hasNews := true; hasNews; {
		hasNews = c.findNotices(ctx, slices.DeleteFunc(c.unshown(), c.isBeyondDoubt))
	}
	c.findQuestions(ctx)
}

// isBeyondDoubt reports whether a conversation is not wanted, even if its last word turns out to be a mere notice.
func (c *conversationSearch) isBeyondDoubt(conversation thread.Conversation) bool {
	return len(conversation.Words()) < 2 && conversation.Debt(c.own).Awaiting != c.Awaiting
}

// checkMembers judges the members of the first conversations, of which the older ones may not have been judged, and
// reads their flags again if those are from an earlier call. It reports whether it has met a member for the first time.
func (c *conversationSearch) checkMembers(ctx context.Context) (hasNews bool) {
	var ids []snapshot.ID
	var conversations []thread.Conversation
	for _, row := range c.contenders(nil) {
		conversations = append(conversations, row.Conversation)
		for _, link := range thread.WithCopies(row.Links()) {
			ids = append(ids, idOf(link))
		}
	}
	members := c.read.Only(ids).Without(c.checked)
	c.checked = c.checked.With(members)

	c.Load(ctx, snapshot.Load{Set: members, Needs: view.Needs{Facts: view.Flags}})
	for id := range members.All() {
		delete(c.members, id)
	}
	c.matches.judgeAll(ctx, c.matches.open(members.Where(c.matches.candidates.Has)), view.Needs{})
	if members.Count() > 0 {
		c.grouped = grouping{}
	}
	if c.Awaiting == "" { // the previews need these parts anyway
		var latest []thread.Member
		for _, conversation := range conversations {
			latest = append(latest, conversation.Latest())
		}
		c.look(ctx, latest, c.Show.OfRow().And(partsNeeds))
	}
	return c.findNotices(ctx, conversations) || members.Count() > 0
}

// recent returns all mail since the oldest hit if that is little, and else nothing. It takes all of a small mailbox.
func (c *conversationSearch) recent(ctx context.Context) snapshot.Set {
	isSmall := func() bool { return c.MessagesIn(c.folders) <= maxRecent }
	start := c.oldest
	if isSmall() {
		c.since = c.mailSince(ctx, time.Time{})
	}
	if isSmall() { // now that every folder has been counted
		start = time.Time{}
	} else {
		c.since = c.mailSince(ctx, start)
	}
	if c.since.Count() > maxRecent {
		return nil
	}
	c.readSince = &start
	return c.since
}

func (c *conversationSearch) mailSince(ctx context.Context, start time.Time) snapshot.Set {
	keys := query.Everything
	if !start.IsZero() {
		keys = query.Compile(query.Since{Moment: start}, *c.Server, 0).Ask
	}
	return c.Snapshot.Search(ctx, c.folders, keys)
}

// Size implements thread.Mailbox.
func (c *conversationSearch) Size() int { return c.since.Count() }

// ReadAll reads all mail since the oldest hit, which finds every reply to the hits.
func (c *conversationSearch) ReadAll(ctx context.Context) {
	if !c.hasRead(c.oldest) {
		c.readLinks(ctx, c.since, snapshot.Incomplete)
		c.readSince = new(c.oldest)
	}
}

// ReadSome implements thread.Mailbox.
func (c *conversationSearch) ReadSome(ctx context.Context) { c.ReadAll(ctx) }

// hasRead reports whether all mail from a moment on has been read.
func (c *conversationSearch) hasRead(moment time.Time) bool {
	return c.readSince != nil && !moment.Before(*c.readSince)
}

// OpenIDs implements thread.Mailbox.
func (c *conversationSearch) OpenIDs(asked map[string]bool) (ids []string) {
	if c.isCut {
		return nil
	}
	for _, row := range c.contenders(asked) {
		if open, knowsLastWord := c.openIDs(row.Conversation, asked); !knowsLastWord || !c.isChoosing {
			ids = append(ids, open...)
		}
	}
	return ids
}

// contenders returns the rows that may get onto the page.
func (c *conversationSearch) contenders(asked map[string]bool) []Row {
	rows := c.rows(asked)
	if c.isChoosing {
		return rows
	}
	return rows[:min(len(rows), c.Count+1)]
}

// rows returns the conversations that are wanted, or may turn out to be. A nil asked means that no more will
// be searched.
func (c *conversationSearch) rows(asked map[string]bool) (rows []Row) {
	for _, conversation := range c.unshown() {
		row := c.rowOf(conversation)
		isWanted := c.Awaiting == "" || row.Awaiting == c.Awaiting
		if !isWanted && asked != nil {
			_, knowsLastWord := c.openIDs(conversation, asked)
			isWanted = !knowsLastWord
		}
		if isWanted {
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows, LikelyFirst)
	return rows
}

// unshown leaves out too the conversations whose newest known match is older than the hits: it may not be their newest.
func (c *conversationSearch) unshown() []thread.Conversation {
	state := groupingState{c.Revision(), len(c.links), c.oldest}
	if c.grouped.state != state {
		isLeftOut := func(conversation thread.Conversation) bool {
			return conversation.NewestMatch().Received.Before(c.oldest) || c.Shown.Has(conversation.Links())
		}
		c.grouped = grouping{state, slices.DeleteFunc(thread.Group(c.markedMembers()), isLeftOut)}
	}
	return slices.Clone(c.grouped.conversations)
}

// grouping is kept while nothing new is known, since grouping thousands of members takes milliseconds.
type grouping struct {
	state         groupingState
	conversations []thread.Conversation
}

type groupingState struct {
	revision, links int
	oldest          time.Time
}

// markedMembers returns each message that has been read once, and says whether it matches.
func (c *conversationSearch) markedMembers() (members []thread.Member) {
	for _, link := range c.links {
		id := idOf(link)
		if !c.IsPresent(id) || !c.wasEverRead(id) {
			continue
		}
		if _, isKnown := c.members[id]; !isKnown {
			member := thread.NewMember(link, c.Mail(id))
			isAnswer := func(sent thread.Member) bool { return sent.Answers(member, c.own) }
			member.IsAnswered = member.IsAnswered || slices.ContainsFunc(c.Elsewhere.Sent, isAnswer)
			c.members[id] = member
		}
		member := c.members[id]
		member.IsMatch = c.matches.candidates.Has(id) && c.matches.truth(id) == query.Yes
		members = append(members, member)
	}
	members = thread.WithoutCopies(members, func(folder string) int { return c.read.In(folder).Folder.Rank() })
	for i, m := range members {
		folder := c.read.In(m.Folder).Folder
		members[i].IsDraft = m.IsDraft || folder.Role == account.Drafts
		members[i].IsAside = members[i].IsDraft || folder.Role == account.Junk
		members[i].IsMatch = m.IsMatch && c.canMatch(folder) && (!m.IsDraft || folder.Role == account.Drafts)
	}
	return members
}

// openIDs returns the ids that could lead to further members of a conversation. knowsLastWord says that none of those
// can be newer than the last word that is known.
func (c *conversationSearch) openIDs(
	conversation thread.Conversation, asked map[string]bool,
) (ids []string, knowsLastWord bool) {
	if c.hasRead(time.Time{}) {
		return nil, true
	}
	hasAllReplies := map[string]bool{}
	for _, m := range conversation {
		hasAllReplies[m.ID] = c.hasRead(m.Received)
	}
	last := conversation[0] // without any word, no reply has come since it began
	words := conversation.Words()
	if len(words) > 0 {
		last = words[0]
	}
	knowsLastWord = c.hasRead(last.Received) && (len(words) > 0 || last.Ancestors == nil)
	if first := conversation[0]; knowsLastWord { // its root alone leads to the subject, and to most older matches
		ids = slices.Clone(first.Ancestors[:min(1, len(first.Ancestors))])
	} else {
		for _, m := range conversation {
			ids = append(ids, m.IDs()...)
		}
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return hasAllReplies[id] || asked[id] })
	return ids, knowsLastWord || len(ids) == 0
}
