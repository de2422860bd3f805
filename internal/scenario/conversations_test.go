package scenario

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mcp-mail/internal/fake"
)

// conversationRow is a row of list_conversations, as far as it is compared.
type conversationRow struct {
	Matched, Unread int
	Awaiting        string
	Latest          struct {
		ReceivedAt time.Time `json:"received_at"`
	}
}

// naiveConversation is a conversation's letters. It leaves out drafts and deleted ones.
type naiveConversation struct {
	members, matches []letter // newest first
}

// groupNaively follows each letter's parents to the root, and orders the conversations by their newest match.
func groupNaively(letters []letter, q question) []*naiveConversation {
	parents := map[string]string{}
	for _, l := range letters {
		if !l.has(`\Deleted`) {
			parents[l.id] = l.parent
		}
	}
	newestFirst := func(a, b letter) int { return b.received.Compare(a.received) }
	byRoot := map[string]*naiveConversation{}
	for _, l := range slices.SortedStableFunc(slices.Values(letters), newestFirst) {
		if l.has(`\Deleted`) || l.has(`\Draft`) {
			continue
		}
		root := l.id
		for parents[root] != "" {
			root = parents[root]
		}
		c := cmp.Or(byRoot[root], &naiveConversation{})
		byRoot[root] = c
		c.members = append(c.members, l)
		if q.matches(l) {
			c.matches = append(c.matches, l)
		}
	}
	maps.DeleteFunc(byRoot, func(_ string, c *naiveConversation) bool { return c.matches == nil })
	return slices.SortedFunc(maps.Values(byRoot), func(a, b *naiveConversation) int {
		return cmp.Or(newestFirst(a.matches[0], b.matches[0]), cmp.Compare(a.matches[0].id, b.matches[0].id))
	})
}

// awaiting returns who waits. Of letters that arrived together either may be the last word, and then it is not sure.
func (c *naiveConversation) awaiting() (who string, isSure bool) {
	isNewsletter := func(l letter) bool { return l.list != "" && l.parent == "" }
	words := slices.DeleteFunc(slices.Clone(c.members), isNewsletter)
	var sentSince []letter
	isSure = true
	for i, l := range words {
		if i+1 < len(words) && words[i+1].received.Equal(l.received) {
			isSure = false
		}
		if l.from.isUser() {
			sentSince = append(sentSince, l)
			continue
		}
		isReply := func(sent letter) bool { return sent.to.address == l.from.address }
		if l.to.isUser() && l.toField == "To" && !l.has(`\Answered`) && !slices.ContainsFunc(sentSince, isReply) {
			return "me", isSure
		}
		break
	}
	if len(sentSince) > 0 && !sentSince[0].to.isUser() {
		return "them", isSure
	}
	return "", isSure
}

// row counts some of the conversation's matches.
func (c *naiveConversation) row(matches []letter) (row conversationRow) {
	row.Matched = len(matches)
	for _, l := range matches {
		row.Unread += countTrue(!l.has(`\Seen`))
	}
	row.Awaiting, _ = c.awaiting()
	row.Latest.ReceivedAt = c.members[0].received
	return row
}

// fits lets a large mailbox miss an old reply that does not name the first message, as docs/conversations.md does.
func (c *naiveConversation) fits(got conversationRow, isLarge bool) bool {
	most := c.row(c.matches)
	least := most
	if isLarge {
		mayBeMissed := func(l letter) bool { return l.id != c.matches[0].id && !l.namesRoot() }
		least = c.row(slices.DeleteFunc(slices.Clone(c.matches), mayBeMissed))
	}
	_, isSure := c.awaiting()
	return least.Matched <= got.Matched && got.Matched <= most.Matched &&
		least.Unread <= got.Unread && got.Unread <= most.Unread &&
		(got.Awaiting == most.Awaiting || !isSure) &&
		got.Latest.ReceivedAt.Equal(most.Latest.ReceivedAt)
}

// requireConversations compares up to maxPages pages with the naive grouping, row by row.
func requireConversations(t *testing.T, w *world, letters []letter, q question, maxPages int) {
	t.Helper()
	asked := mustEncode(q)
	var got []conversationRow
	call := &toolCall{"list_conversations", asked}
	for pages := 0; call != nil && pages < maxPages; pages++ {
		answer := w.mustCall(t, call.Tool, string(call.Arguments))
		require.False(t, answer.admitsGap(), "%s: %s%.900s", call.Arguments, answer.failure, answer.Result)
		var page struct{ Conversations []conversationRow }
		require.NoError(t, json.Unmarshal(answer.Result, &page))
		if call = answer.Next; call != nil {
			require.Len(t, page.Conversations, q.Limit, "%s", asked)
		}
		got = append(got, page.Conversations...)
	}

	want := groupNaively(letters, q)
	require.Equal(t, min(len(want), maxPages*q.Limit), len(got), "the number of rows of %s", asked)
	require.Equal(t, len(want) > len(got), call != nil, "whether there is a next_call after %s", asked)
	for i, row := range got {
		next := want[0]
		place := slices.IndexFunc(want, func(c *naiveConversation) bool {
			isTied := c.matches[0].received.Equal(next.matches[0].received) // so they may come in any order
			return isTied && c.fits(row, len(letters) > smallMailbox)
		})
		require.NotEqual(t, -1, place, "row %d of %s\nwant %+v\ngot  %+v", i, asked, next.row(next.matches), row)
		want = slices.Delete(want, place, place+1)
	}
}

func TestConversationsAgreeWithANaiveGrouping(t *testing.T) {
	inRandomWorlds(t, 1, func(t *testing.T, w *world, a asker) {
		for range 8 {
			q := a.filters()
			q.Limit = 15
			requireConversations(t, w, a.letters, q, len(a.letters))
		}
	})
}

const (
	smallMailbox = 3000 // messages, up to which every answer is exact
	largeMailbox = 3600
	largeDays    = 30
	burstLength  = 70  // letters in a row that belong to one conversation: several times what a page needs
	oldBurstEnd  = 400 // more than a small mailbox has come since
)

func largeArrival(i int) time.Time {
	const interval = largeDays * 24 * time.Hour / largeMailbox
	return epoch.Add(time.Duration(i) * interval)
}

// largeConversations has replies to recent and to old mail, most of which name the first message too.
func largeConversations(r *rand.Rand) (box fake.Mailbox, letters []letter) {
	box.Delimiter = '/'
	for _, name := range folderNames {
		box.Folders = append(box.Folders, fake.Folder{Name: name, UIDValidity: 1, UIDNext: 1})
	}
	roots := map[string]string{}
	for i := range largeMailbox {
		folder := &box.Folders[1+r.IntN(len(folderNames)-1)] // the first stays empty
		l := letter{
			Folder: folder.Name, UID: folder.UIDNext, id: fmt.Sprint("m", i, "@example.test"),
			from: pick(r, people...), to: pick(r, people...), toField: pick(r, "To", "To", "Cc"),
			subject: pick(r, topics...), word: pick(r, bodyWords...), list: sometimes(r, "allotment", "choir"),
			flags: pick(r, nil, []string{`\Seen`}, []string{`\Seen`, `\Answered`}, []string{`\Flagged`}),
			sent:  largeArrival(i), received: largeArrival(i),
		}
		// A server's SINCE goes by the day in these zones, so what it finds is not simply the newest mail.
		l.received = l.received.In(time.FixedZone("", pick(r, -12, 0, 14)*3600))
		if folder.Name == "Sent" {
			l.from = people[3+i%2]
		}
		isInBurst := i > oldBurstEnd-burstLength && i < oldBurstEnd || i > largeMailbox-burstLength
		switch {
		case isInBurst:
			l.parent, l.list = letters[i-1].id, pick(r, "", "choir", "choir")
		case i > 0 && r.IntN(2) == 0:
			l.parent = letters[i-1-r.IntN(min(i, pick(r, 30, 30, largeMailbox)))].id
		}
		roots[l.id] = cmp.Or(roots[l.parent], l.id)
		if l.parent != "" && (roots[l.id] == l.parent || r.IntN(8) > 0) {
			l.root = roots[l.id]
		}
		raw := l.raw(r)
		l.size = len(raw)
		letters = append(letters, l)
		message := &fake.Message{UID: l.UID, Flags: l.flags, Received: l.received, Content: &fake.Content{Raw: raw}}
		folder.Messages = append(folder.Messages, message)
		folder.UIDNext++
	}
	return box, letters
}

func TestConversationsOfALargeMailboxAgreeWithANaiveGrouping(t *testing.T) {
	before := func(i int) question {
		holds := func(l letter) bool { return l.received.Before(largeArrival(i)) }
		return question{Query: "before:" + largeArrival(i).Format(time.RFC3339), clauses: []clause{{holds: holds}}}
	}
	isReadFromChoir := func(l letter) bool { return l.list == "choir" && l.has(`\Seen`) }
	fewBesideTheBurst := question{Query: "list:choir is:read", clauses: []clause{{holds: isReadFromChoir}}}
	for seed, profile := range []string{"bare", "dovecot"} {
		t.Run(profile, func(t *testing.T) {
			t.Parallel()
			a := asker{Rand: rand.New(rand.NewPCG(uint64(seed), *seeds)), days: largeDays, zone: time.UTC}
			a.now = epoch.AddDate(0, 0, largeDays).Add(30 * time.Minute)
			a.sizeOf = func(l letter) int { return l.size }
			var box fake.Mailbox
			box, a.letters = largeConversations(a.Rand)
			fixtures.Store(t.Name(), func() (fake.Mailbox, error) { return box, nil })

			// All but the last start with a burst, so that their first matches all fall into one row.
			questions := []question{{}, fewBesideTheBurst, before(oldBurstEnd), before(largeMailbox / 2)}
			for range 5 {
				questions = append(questions, a.filters())
			}
			inWorld(t, Scenario{Fixture: t.Name(), Now: a.now}, profile, func(t *testing.T, w *world) {
				for _, q := range questions {
					q.Limit = 3 + a.IntN(3)
					requireConversations(t, w, a.letters, q, 2)
				}
				for limit := 1; limit <= 8; limit++ { // so that some page ends among the oldest mail that was read
					q := fewBesideTheBurst
					q.Limit = limit
					requireConversations(t, w, a.letters, q, 1)
				}
			})
		})
	}
}
