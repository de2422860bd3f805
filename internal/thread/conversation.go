package thread

import (
	"cmp"
	"slices"
	"time"

	"mcp-mail/internal/message"
	"mcp-mail/internal/view"
)

// MemberNeeds is what NewMember reads.
var MemberNeeds = LinkNeeds.And(view.Needs{
	Facts:  view.Flags,
	Fields: slices.Concat([]string{"From", "To", "Cc", "Bcc", "Reply-To"}, message.BulkFields, message.AutomaticFields),
})

// Member is what a list of conversations knows of one message.
type Member struct {
	Link
	From       message.Person
	Recipients []message.Person // those in To first
	InTo       int
	ReplyTo    []message.Person

	IsAutomatic, IsUnread, IsAnswered, IsDraft bool

	MayBeNotice bool // as far as its header shows
	// These are false until its parts or its text have been read.
	IsNotice, AsksQuestion bool

	// The caller sets these.
	IsMatch bool
	IsAside bool // a draft or junk, which is no part of what has been said
}

// NewMember reads a member from a message's header.
func NewMember(link Link, mail view.Mail) Member {
	header := mail.Header
	kind := message.PartOfType(header.Get("Content-Type"))
	return Member{
		Link:         link,
		From:         header.Author(),
		Recipients:   header.Recipients(),
		InTo:         len(message.PeopleIn(header.Addresses("To"))),
		ReplyTo:      message.PeopleIn(header.Addresses("Reply-To")),
		MayBeNotice:  kind.IsMultipart() || kind.IsCalendar(),
		IsNotice:     mail.IsOnlyANotice(),
		AsksQuestion: mail.Text != nil && mail.AsksQuestion(),
		IsAutomatic:  header.IsAutomatic(),
		IsUnread:     !mail.Has(message.Seen),
		IsAnswered:   mail.Has(message.Answered),
		IsDraft:      mail.Has(message.Draft),
	}
}

// Conversation is members that ids tie together, each once, in the order of their arrival.
type Conversation []Member

// WithoutCopies keeps each message under the folder with the lowest rank. It matches, or is answered, if any copy does.
func WithoutCopies(members []Member, rank func(folder string) int) (kept []Member) {
	members = slices.Clone(members)
	slices.SortFunc(members, func(a, b Member) int { return byRank(a.Link, b.Link, rank) })
	seen := copies{}
	for _, m := range members {
		i, isCopy := seen.original(m.Link, len(kept))
		if !isCopy {
			kept = append(kept, m)
			continue
		}
		kept[i].Copies = append(kept[i].Copies, m.Link)
		kept[i].IsMatch = kept[i].IsMatch || m.IsMatch
		kept[i].IsAnswered = kept[i].IsAnswered || m.IsAnswered
	}
	return kept
}

// Group returns the conversations that have a match, by their newest match, newest first.
func Group(members []Member) (conversations []Conversation) {
	ties := newTies(Conversation(members).Links())
	for i, m := range members {
		if !m.IsMatch || ties.taken[i] {
			continue
		}
		var c Conversation
		for _, j := range ties.take(i) {
			c = append(c, members[j])
		}
		arrival := afterParents(c.Links(), func(l Link) time.Time { return l.Received })
		slices.SortStableFunc(c, func(a, b Member) int {
			return cmp.Or(arrival(a.Link).Compare(arrival(b.Link)), a.Sent.Compare(b.Sent), len(a.Ancestors)-len(b.Ancestors))
		})
		conversations = append(conversations, c)
	}
	slices.SortStableFunc(conversations, NewestFirst)
	return conversations
}

// Links returns those of the members.
func (c Conversation) Links() []Link {
	links := make([]Link, len(c))
	for i, m := range c {
		links[i] = m.Link
	}
	return links
}

// NewestFirst orders conversations by their newest match.
func NewestFirst(a, b Conversation) int {
	return b.NewestMatch().Received.Compare(a.NewestMatch().Received)
}

func (c Conversation) newest(suits func(*Member) bool) (Member, bool) {
	for i := len(c) - 1; i >= 0; i-- {
		if suits(&c[i]) { // a member is too large to copy for each comparison of a sort
			return c[i], true
		}
	}
	return Member{}, false
}

// NewestMatch returns the member that gives the conversation its place in a list.
func (c Conversation) NewestMatch() Member {
	m, _ := c.newest(func(m *Member) bool { return m.IsMatch })
	return m
}

// Latest returns the newest member that is not aside, or else the newest match.
func (c Conversation) Latest() Member {
	if m, found := c.newest(func(m *Member) bool { return !m.IsAside }); found {
		return m
	}
	return c.NewestMatch()
}

// People returns the names of those who wrote, and of those whom the user wrote to.
func (c Conversation) People(own []string) (names []string) {
	places := map[string]int{}
	for _, m := range c {
		people := []message.Person{m.From}
		if m.From.IsOneOf(own) {
			people = m.Recipients
		}
		for _, p := range people {
			i, isListed := places[p.Address]
			switch {
			case p.IsOneOf(own), p.Address == "", m.IsAside && !m.IsMatch:
			case !isListed:
				places[p.Address], names = len(names), append(names, cmp.Or(p.Name, p.Address))
			case names[i] == p.Address:
				names[i] = cmp.Or(p.Name, p.Address)
			}
		}
	}
	return names
}

// Matches counts the members that match, and how many of those are unread.
func (c Conversation) Matches() (matched, unread int) {
	for _, m := range c {
		if m.IsMatch {
			matched++
		}
		if m.IsMatch && m.IsUnread {
			unread++
		}
	}
	return matched, unread
}
