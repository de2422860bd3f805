package scenario

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mcp-mail/internal/fake"
)

var seeds = flag.Uint64("seeds", 1, "another number gives the property tests other mailboxes and questions")

// flawedServer is a profile, with any further quirks.
type flawedServer struct {
	profile string
	quirks  []fake.Quirk
}

func allServers() (servers []flawedServer) {
	for _, profile := range fake.ProfileNames() {
		servers = append(servers, flawedServer{profile: profile})
	}
	return append(servers,
		flawedServer{"bare", []fake.Quirk{fake.IgnoresHeaderTerms}},
		flawedServer{"netease", []fake.Quirk{fake.EmptyTextSearch}},
	)
}

// inRandomWorlds runs a test on a small random mailbox for each kind of server, and with 2 sizes on a large one too.
func inRandomWorlds(t *testing.T, sizes int, test func(t *testing.T, w *world, a asker)) {
	servers := allServers()
	for seed := range sizes * len(servers) {
		s := servers[seed%len(servers)]
		t.Run(fmt.Sprint("seed-", seed, "-", s.profile), func(t *testing.T) {
			t.Parallel()
			a := asker{Rand: rand.New(rand.NewPCG(uint64(seed), *seeds)), days: 30, downloads: seed < len(servers)}
			size := 20
			if !a.downloads { // so large that a sort narrows the keys that it reads
				size = 800
			}
			var box fake.Mailbox
			box, a.letters = randomMailbox(a.Rand, size, a.days)
			fixtures.Store(t.Name(), func() (fake.Mailbox, error) { return box, nil })
			a.sizeOf = func(l letter) int { return l.size }
			if s.profile == "exchange" {
				a.sizeOf = func(l letter) int { return l.size*3 + 4096 }
			}
			zone := zones[seed%len(zones)]
			var err error
			a.zone, err = time.LoadLocation(zone)
			require.NoError(t, err)

			scenario := Scenario{Fixture: t.Name(), Quirks: s.quirks, Settings: Settings{"timezone": zone}}
			// Ages count from a half hour, so that the time which the calls take moves no mail across one.
			a.now = epoch.AddDate(0, 0, a.days).Add(30 * time.Minute)
			scenario.Now = a.now
			inWorld(t, scenario, s.profile, func(t *testing.T, w *world) { test(t, w, a) })
		})
	}
}

func TestSearchAgreesWithANaiveReading(t *testing.T) {
	inRandomWorlds(t, 2, func(t *testing.T, w *world, a asker) {
		questions := 50
		if !a.downloads {
			questions = 8
		}
		for range questions {
			q := a.search()
			want, asked := q.naively(a.letters), string(mustEncode(q))
			var got struct {
				Total      int
				TotalExact bool `json:"total_exact"`
				Partial    bool
				Messages   []letter
			}
			answer := w.mustCall(t, "search_messages", asked)
			require.NoError(t, json.Unmarshal(answer.Result, &got), "%s: %s", asked, answer.failure)
			require.False(t, got.Partial, "%s\n%.900s", asked, answer.Result)
			page := want[min(q.Offset, len(want)):min(q.Offset+q.Limit, len(want))]
			require.Equal(t, string(mustEncode(page)), string(mustEncode(got.Messages)), asked)
			if got.TotalExact {
				require.Equal(t, len(want), got.Total, asked)
			} else {
				require.Regexp(t, `\+|content:`, q.Query)
				require.LessOrEqual(t, got.Total, len(want), asked)
				require.NotNil(t, answer.Next, asked)
			}
		}
	})
}

// naiveConversation is a row of list_conversations, as far as it is compared.
type naiveConversation struct {
	Matched, Unread int
	Awaiting        string
	Latest          struct {
		ReceivedAt time.Time `json:"received_at"`
	}
}

// groupNaively follows each letter's parents to the root. Letters that arrived together may come in any order, so
// it returns too whether some had to be put in one.
func groupNaively(letters, matches []letter) (rows []naiveConversation, hasTies bool) {
	parents := map[string]string{}
	for _, l := range letters {
		if !l.has(`\Deleted`) {
			parents[l.id] = l.parent
		}
	}
	root := func(id string) string {
		for parents[id] != "" {
			id = parents[id]
		}
		return id
	}
	byRoot := map[string]*naiveConversation{}
	for _, l := range matches {
		if l.has(`\Draft`) {
			continue
		}
		row := cmp.Or(byRoot[root(l.id)], &naiveConversation{})
		byRoot[root(l.id)] = row
		row.Matched++
		if !l.has(`\Seen`) {
			row.Unread++
		}
	}
	for id, row := range byRoot {
		var lastWord letter
		for _, l := range letters {
			if l.has(`\Deleted`) || l.has(`\Draft`) || root(l.id) != id {
				continue
			}
			if l.received.After(row.Latest.ReceivedAt) {
				row.Latest.ReceivedAt = l.received.UTC()
			}
			hasTies = hasTies || l.list == "" && l.received.Equal(lastWord.received)
			if l.list == "" && l.received.After(lastWord.received) {
				lastWord = l
			}
		}
		switch l := lastWord; {
		case l.id == "":
		case l.from.isUser() && !l.to.isUser():
			row.Awaiting = "them"
		case !l.from.isUser() && l.to.isUser() && l.toField == "To" && !l.has(`\Answered`):
			row.Awaiting = "me"
		}
		rows = append(rows, *row)
	}
	return rows, hasTies
}

func TestConversationsAgreeWithANaiveGrouping(t *testing.T) {
	inRandomWorlds(t, 1, func(t *testing.T, w *world, a asker) { // scenarios/asking covers large mailboxes
		for range 8 {
			q := a.search()
			want, hasTies := groupNaively(a.letters, q.naively(a.letters))
			var filter map[string]json.RawMessage
			require.NoError(t, json.Unmarshal(mustEncode(q), &filter))
			for _, name := range []string{"sort_by", "sort_order", "offset", "preview", "unique"} {
				delete(filter, name)
			}
			filter["limit"] = json.RawMessage("15")

			var got []naiveConversation
			call := &toolCall{"list_conversations", mustEncode(filter)}
			for call != nil {
				answer := w.mustCall(t, call.Tool, string(call.Arguments))
				require.False(t, answer.admitsGap(), "%s: %s%.900s", call.Arguments, answer.failure, answer.Result)
				var page struct{ Conversations []naiveConversation }
				require.NoError(t, json.Unmarshal(answer.Result, &page))
				got, call = append(got, page.Conversations...), answer.Next
			}
			for _, rows := range [][]naiveConversation{want, got} {
				for i := range rows {
					rows[i].Latest.ReceivedAt = rows[i].Latest.ReceivedAt.UTC()
					if hasTies {
						rows[i].Awaiting = ""
					}
				}
			}
			require.ElementsMatch(t, want, got, "%s", mustEncode(filter))
		}
	})
}
