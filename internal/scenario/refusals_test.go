package scenario

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"mcp-mail/internal/fake"
)

var (
	refusable = strings.Fields("FROM TO CC BCC SUBJECT HEADER TEXT BODY SINCE BEFORE LARGER SMALLER SEEN UNSEEN " +
		"FLAGGED " +
		"UNFLAGGED KEYWORD UNDELETED DELETED UID OR NOT RETURN CHARSET X-GM-RAW ( * {")
	refusalReplies = []string{
		"BAD Parse error", "NO Failed", "NO [SERVERBUG] Try again later", "NO [UNAVAILABLE] Busy", "NO [LIMIT] Too complex",
		"BAD [CANNOT] Unsupported", "NO [BADCHARSET]",
	}
)

// The mailbox is too large to read whole, so each answer needs the server or resume_call.
var callsUnderRefusals = [][2]string{
	{"search_messages", `{"limit": 5}`},
	{"search_messages", `{"sender": "needle@example.test", "sort_by": "size", "limit": 5}`},
	{"search_messages", `{"query": "(from:roofer OR subject:roof) to:robin -is:unread larger:300 -is:important"}`},
	{"search_messages", `{"query": "(slates OR Zoë) -gutter OR is:starred", "since": "2026-03-01", "before": ` +
		`"2026-03-25"}`},
	{"search_messages", `{"query": "slates -from:me smaller:5K", "preview": true}`},
	{"search_messages", `{"query": "slates gutters", "sort_by": "relevance"}`},
	{"search_messages", `{"query": "has:attachment larger:1M"}`},
	{"count_messages", `{"query": "is:unread before:2026-03-20", "group_by": "month"}`},
	{"count_messages", `{"query": "header:\"In-Reply-To: example.test\" OR list:nothing"}`},
	{"list_conversations", `{"subject": "roof"}`},
	{"get_thread", `{"folder": "INBOX", "uid": 3, "uidvalidity": 1, "limit": 4}`},
}

func TestRefusalsDoNotChangeAnAnswer(t *testing.T) {
	fixtures.Store(t.Name(), func() (fake.Mailbox, error) {
		return fake.Generate(fake.Scale{Messages: 2400, Folders: 3}), nil
	})
	sound := Scenario{Fixture: t.Name(), Now: fake.GeneratedUntil, Settings: Settings{"max_thread_messages": 100}}
	for _, profile := range []string{"dovecot", "gmail", "bare"} {
		var right []answer
		inWorld(t, sound, profile, func(t *testing.T, w *world) { right = askUnderRefusals(t, w) })
		for round := range 3 {
			if !isSampled(round+len(profile), 2) {
				continue
			}
			r := rand.New(rand.NewPCG(uint64(round+10*len(profile)), *seeds))
			refusing := sound
			refusing.Refuses = map[string]string{}
			for range 2 + 4*round {
				refusing.Refuses[pick(r, refusable...)] = pick(r, refusalReplies...)
			}
			t.Run(fmt.Sprint(profile, "/", round), func(t *testing.T) {
				t.Parallel()
				inWorld(t, refusing, profile, func(t *testing.T, w *world) {
					for i, got := range askUnderRefusals(t, w) {
						about := fmt.Sprint(callsUnderRefusals[i], refusing.Refuses)
						require.Empty(t, got.failure, about)
						requireSameOrExplained(t, right[i], got, about)
					}
				})
			})
		}
	}
}

func askUnderRefusals(t *testing.T, w *world) (answers []answer) {
	for _, call := range callsUnderRefusals {
		a := w.mustCall(t, call[0], call[1])
		if a.Resume != nil {
			var err error
			a, err = w.finish(t.Context(), a)
			require.NoError(t, err)
		}
		answers = append(answers, a)
	}
	return answers
}

// comparedAnswer leaves out the notes, and what an estimate may change.
type comparedAnswer struct {
	Messages, Groups, Conversations any
	Total                           int
	Exact                           *bool `json:"total_exact"`
	Partial                         bool
	Errors                          []struct{ Error string }
}

func requireSameOrExplained(t *testing.T, right, got answer, about string) {
	var want, have comparedAnswer
	require.NoError(t, json.Unmarshal(right.Result, &want))
	require.NoError(t, json.Unmarshal(got.Result, &have))
	require.False(t, want.Partial, about)
	if have.Partial {
		require.NotEmpty(t, have.Errors, about)
		require.NotContains(t, strings.ToLower(fmt.Sprint(have.Errors)), "try again", about)
		return
	}
	require.Equal(t, want, have, about)
}
