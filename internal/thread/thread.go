// Package thread ties messages into conversations by the ids in their headers. Equal subjects tie nothing.
// The package is pure: links go in, conversations come out. Follow says which to look for, and search finds them.
package thread

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"mcp-mail/internal/message"
	"mcp-mail/internal/view"
)

// LinkNeeds is what NewLink reads.
var LinkNeeds = view.IdentityNeeds.And(view.Needs{
	Fields: []string{"In-Reply-To", "References", "Date", "Subject", "Thread-Index", "Thread-Topic", "From"},
})

// IndexMark starts an id that was made of a Thread-Index. No Message-ID holds a space.
const IndexMark = "index "

// indexChars of a Thread-Index are the same throughout a conversation: its first 22 bytes are, and 21 of them make
// whole characters of base64 ([MS-OXOMSG] §2.2.1.3).
const indexChars = 28

// Link is what ties one message into a conversation.
type Link struct {
	Folder string
	UID    uint32

	ID             string   // without its angle brackets; "" if the message has none
	Ancestors      []string // the root first, the parent last
	Index, Topic   string   // Outlook's id and subject for the whole conversation; "" if there are none
	Subject        string
	Sent, Received time.Time
	size           int

	IsBounce bool
	Identity view.Identity
	Copies   []Link // that InOrder or WithoutCopies has left out in its favour
}

// NewLink reads a link from a message's header.
func NewLink(folder string, uid uint32, mail view.Mail) Link {
	header := mail.Header
	link := Link{Folder: folder, UID: uid, Received: mail.Received.UTC(), size: mail.Size, Identity: mail.Identity()}
	link.Subject, link.Sent = mail.Field("Subject"), message.ParseDate(header.Get("Date"))
	link.IsBounce = header.IsBounce()
	if ids := bareIDs(header, "Message-ID"); len(ids) > 0 {
		link.ID = ids[0]
	}
	link.Ancestors = append(bareIDs(header, "References"), bareIDs(header, "In-Reply-To")...)
	if index := header.Text("Thread-Index"); len(index) >= indexChars {
		link.Index, link.Topic = IndexMark+index[:indexChars], header.Text("Thread-Topic")
	}
	return link
}

func bareIDs(header message.Header, field string) []string {
	ids := header.IDs(field)
	for i, id := range ids {
		ids[i] = strings.Trim(id, "<>")
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// IDs returns the message's own id, then its ancestors', and then its index.
func (l Link) IDs() []string {
	ids := slices.Concat([]string{l.ID}, l.Ancestors, []string{l.Index})
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// ties finds the links that shared ids tie together, however indirectly.
type ties struct {
	links   []Link
	holders map[string][]int // of each id, as indexes into links
	taken   []bool
}

func newTies(links []Link) ties {
	t := ties{links: links, holders: map[string][]int{}, taken: make([]bool, len(links))}
	for i, link := range links {
		for _, id := range link.IDs() {
			t.holders[id] = append(t.holders[id], i)
		}
	}
	return t
}

// take returns the indexes of a link and of those that are tied to it.
func (t ties) take(first int) []int {
	members := []int{first}
	t.taken[first] = true
	for next := 0; next < len(members); next++ {
		for _, id := range t.links[members[next]].IDs() {
			for _, i := range t.holders[id] {
				if !t.taken[i] {
					t.taken[i] = true
					members = append(members, i)
				}
			}
			delete(t.holders, id)
		}
	}
	return members
}

// Around returns the first link, and the others that are tied to it.
func Around(links []Link) (members []Link) {
	for _, i := range newTies(links).take(0) {
		members = append(members, links[i])
	}
	return members
}

// InOrder returns the members oldest first. Of the copies of one message, only the first in the folder with the
// lowest rank is kept.
func InOrder(all []Link, rank func(folder string) int) (members []Link) {
	all = slices.SortedFunc(slices.Values(all), func(a, b Link) int { return byRank(a, b, rank) })
	seen := copies{}
	for _, link := range all {
		if i, isCopy := seen.original(link, len(members)); isCopy {
			members[i].Copies = append(members[i].Copies, link)
		} else {
			members = append(members, link)
		}
	}
	date := afterParents(members, Link.date)
	slices.SortStableFunc(members, func(a, b Link) int {
		return cmp.Or(date(a).Compare(date(b)), len(a.Ancestors)-len(b.Ancestors))
	})
	return members
}

// maxSkew is how far two computers' clocks may differ. A reply that is older still has a wrong id or date.
const maxSkew = 15 * time.Minute

// afterParents returns dates to sort by, in which a quick reply is not before its parent for a slow clock.
func afterParents(links []Link, dateOf func(Link) time.Time) func(Link) time.Time {
	byID := map[string]Link{}
	for _, link := range links {
		byID[link.ID] = link
	}
	asParent := map[string]time.Time{}
	var corrected func(Link) time.Time
	corrected = func(link Link) time.Time {
		date := dateOf(link)
		if len(link.Ancestors) == 0 {
			return date
		}
		id := link.Ancestors[len(link.Ancestors)-1]
		if _, isKnown := asParent[id]; !isKnown {
			asParent[id] = time.Time{} // ids may form a ring
			asParent[id] = corrected(byID[id])
		}
		if parent := asParent[id]; !parent.Before(date) && parent.Sub(date) <= maxSkew {
			return parent.Add(time.Nanosecond)
		}
		return date
	}
	return corrected
}

// copies holds the links that have been kept, by their letter.
type copies map[letter][]keptLink

type keptLink struct {
	Link
	place int
}

// original returns the place of the link that another is a copy of, or else keeps that one at the given place.
func (c copies) original(link Link, place int) (_ int, isCopy bool) {
	for _, kept := range c[link.letter()] {
		if kept.Identity == link.Identity && kept.Subject == link.Subject {
			return kept.place, true
		}
	}
	for _, kept := range c[link.letter()] {
		if kept.Folder != link.Folder || isDeliveredTwice(kept.Link, link) {
			return kept.place, true
		}
	}
	c[link.letter()] = append(c[link.letter()], keptLink{link, place})
	return place, false
}

// isDeliveredTwice compares two messages of one folder that share an id and a date. Programs that send alerts give
// those to different messages too, but write no replies. A reply's size may differ with its route.
func isDeliveredTwice(a, b Link) bool {
	return a.Subject == b.Subject && (a.size == b.size || len(a.Ancestors) > 0)
}

func byRank(a, b Link, rank func(folder string) int) int {
	return cmp.Or(rank(a.Folder)-rank(b.Folder), strings.Compare(a.Folder, b.Folder), cmp.Compare(a.UID, b.UID))
}

// Earliest returns the earlier of the message's two dates, or zero if one is unknown.
func (l Link) Earliest() time.Time {
	if l.Sent.Before(l.Received) {
		return l.Sent
	}
	return l.Received
}

func (l Link) date() time.Time { return cmp.Or(l.Sent, l.Received) }

// letter is the same for a mail as it was sent and as it came back, such as through a list, although their bytes
// differ.
type letter struct {
	id       string
	sent     int64
	identity view.Identity // only without an id
}

func (l Link) letter() letter {
	if l.ID == "" {
		return letter{identity: l.Identity}
	}
	return letter{id: l.ID, sent: l.Sent.Unix()}
}

// WithCopies returns some links, and the copies that were left out in their favour.
func WithCopies(links []Link) (all []Link) {
	for _, link := range links {
		all = append(append(all, link), link.Copies...)
	}
	return all
}
