// Package thread ties messages into conversations by the ids in their headers. Equal subjects tie nothing.
// The package is pure: links go in, conversations come out. search finds the links.
package thread

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcp-mail/internal/message"
)

// Fields are the header fields that NewLink reads.
var Fields = []string{"Message-ID", "In-Reply-To", "References", "Date"}

// Link is what ties one message into a conversation.
type Link struct {
	Folder string
	UID    uint32

	ID             string   // without its angle brackets; "" if the message has none
	Ancestors      []string // the root first, the parent last
	Sent, Received time.Time
}

// NewLink reads a link from a message's header.
func NewLink(folder string, uid uint32, header message.Header, received time.Time) Link {
	link := Link{Folder: folder, UID: uid, Sent: message.ParseDate(header.Get("Date")), Received: received.UTC()}
	if ids := bareIDs(header, "Message-ID"); len(ids) > 0 {
		link.ID = ids[0]
	}
	link.Ancestors = append(bareIDs(header, "References"), bareIDs(header, "In-Reply-To")...)
	return link
}

func bareIDs(header message.Header, field string) []string {
	ids := header.IDs(field)
	for i, id := range ids {
		ids[i] = strings.Trim(id, "<>")
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// IDs returns the message's own id, and then its ancestors'.
func (l Link) IDs() []string {
	if l.ID == "" {
		return l.Ancestors
	}
	return append([]string{l.ID}, l.Ancestors...)
}

// Around returns the first link, and the others that shared ids tie to it, however indirectly.
func Around(links []Link) []Link {
	holders := map[string][]int{} // of each id, as indexes into links
	for i, link := range links {
		for _, id := range link.IDs() {
			holders[id] = append(holders[id], i)
		}
	}
	members := []Link{links[0]}
	taken := map[int]bool{0: true}
	for next := 0; next < len(members); next++ {
		for _, id := range members[next].IDs() {
			for _, i := range holders[id] {
				if !taken[i] {
					taken[i] = true
					members = append(members, links[i])
				}
			}
			delete(holders, id)
		}
	}
	return members
}

// InOrder returns the members oldest first. A message that several folders hold is kept only under the folder
// with the lowest rank.
func InOrder(members []Link, rank func(folder string) int) []Link {
	members = slices.Clone(members)
	slices.SortFunc(members, func(a, b Link) int {
		return cmp.Or(rank(a.Folder)-rank(b.Folder), strings.Compare(a.Folder, b.Folder), cmp.Compare(a.UID, b.UID))
	})
	keptUnder := map[string]string{}
	members = slices.DeleteFunc(members, func(link Link) bool {
		key := link.Identity()
		keptUnder[key] = cmp.Or(keptUnder[key], link.Folder)
		return keptUnder[key] != link.Folder
	})
	slices.SortStableFunc(members, func(a, b Link) int {
		return cmp.Or(a.date().Compare(b.date()), len(a.Ancestors)-len(b.Ancestors))
	})
	return members
}

// Earliest returns the earlier of the message's two dates, or zero if one is unknown.
func (l Link) Earliest() time.Time {
	if l.Sent.Before(l.Received) {
		return l.Sent
	}
	return l.Received
}

func (l Link) date() time.Time { return cmp.Or(l.Sent, l.Received) }

// Identity is the same for the copies of one message.
func (l Link) Identity() string {
	if l.ID == "" { // its links and its second of arrival are all that tell it apart
		return fmt.Sprint(l.Ancestors, l.Received.Unix())
	}
	return fmt.Sprint(l.ID, " ", l.Sent.Unix())
}
