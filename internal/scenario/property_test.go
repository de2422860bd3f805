package scenario

import (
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

// inRandomWorlds runs a test on a small and on a large random mailbox for each kind of server.
func inRandomWorlds(t *testing.T, test func(t *testing.T, w *world, a asker)) {
	servers := allServers()
	for seed := range 2 * len(servers) {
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
	inRandomWorlds(t, func(t *testing.T, w *world, a asker) {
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
