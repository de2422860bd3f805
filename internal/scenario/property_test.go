package scenario

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"mime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mcp-mail/internal/fake"
)

// letter is what the naive reading knows of a message.
type letter struct {
	Folder string `json:"folder"`
	UID    uint32 `json:"uid"`

	sender, recipient, subject string
	flags                      []string
	attached                   bool
	sent, received             time.Time
}

type question struct {
	Folder        string `json:"folder,omitempty"`
	Query         string `json:"query,omitempty"`
	Sender        string `json:"sender,omitempty"`
	Recipient     string `json:"recipient,omitempty"`
	Subject       string `json:"subject,omitempty"`
	Since         string `json:"since,omitempty"`
	Before        string `json:"before,omitempty"`
	Seen          *bool  `json:"seen,omitempty"`
	Flagged       *bool  `json:"flagged,omitempty"`
	Important     *bool  `json:"important,omitempty"`
	Answered      *bool  `json:"answered,omitempty"`
	HasAttachment *bool  `json:"has_attachment,omitempty"`
	SortBy        string `json:"sort_by"`
	SortOrder     string `json:"sort_order"`
	Limit         int    `json:"limit"`
	Offset        int    `json:"offset"`
}

var (
	epoch       = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	folderNames = []string{"Empty", "INBOX", "Zebra", "apple", "Éclair"} // by code point
	people      = []string{"ada", "bo", "cyd"}
	topics      = []string{"kites", "maps", "crêpes"}
)

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// sometimes returns the zero value in most cases.
func sometimes[T any](r *rand.Rand, from ...T) (value T) {
	if r.IntN(7) == 0 {
		value = pick(r, from...)
	}
	return value
}

// written returns a header's text as it is, or as an encoded word.
func written(r *rand.Rand, text string) string {
	return pick(r, text, "=?utf-8?B?"+base64.StdEncoding.EncodeToString([]byte(text))+"?=", mime.QEncoding.Encode("utf-8", text))
}

// randomMailbox has dates on a coarse grid, so that many are equal, in zones that move them across midnight.
func randomMailbox(r *rand.Rand, size, days int) (box fake.Mailbox, letters []letter) {
	moment := func(step int) time.Time {
		return epoch.Add(time.Duration(step) * 3 * time.Hour).In(time.FixedZone("", pick(r, -12, -5, 0, 9, 14)*3600))
	}
	for _, name := range folderNames {
		folder := fake.Folder{Name: name, UIDValidity: 1, UIDNext: 1}
		count, order := size/2+r.IntN(size), r.IntN(3)
		for i := 0; i < count && name != "Empty"; i++ {
			step := []int{i * days * 8 / count, (count - i) * days * 8 / count, r.IntN(days * 8)}[order]
			l := letter{
				Folder: name, UID: folder.UIDNext + uint32(r.IntN(3)), sender: pick(r, people...), recipient: pick(r, people...), subject: pick(r, topics...),
				attached: r.IntN(4) == 0, received: moment(step),
			}
			for _, flag := range []string{`\Seen`, `\Flagged`, `\Answered`, "$Important", sometimes(r, `\Deleted`)} {
				if flag != "" && r.IntN(2) == 0 {
					l.flags = append(l.flags, flag)
				}
			}
			header := fmt.Sprintf("From: %s <a@example.test>\n%s: %s <b@example.test>\nSubject: %s\n",
				written(r, l.sender), pick(r, "To", "Cc"), written(r, l.recipient), written(r, l.subject))
			if r.IntN(20) > 0 {
				l.sent = moment(step + r.IntN(40) - 20)
				header += "Date: " + l.sent.Format(time.RFC1123Z) + "\n"
			}
			if l.attached {
				header += "Content-Type: application/pdf; name=a.pdf\n"
			}
			folder.UIDNext, letters = l.UID+1, append(letters, l)
			folder.Messages = append(folder.Messages, &fake.Message{UID: l.UID, Flags: l.flags, Received: l.received, Content: &fake.Content{Raw: fake.WithCRLF([]byte(header + "\nText."))}})
		}
		box.Folders = append(box.Folders, folder)
	}
	box.Delimiter = '/'
	return box, letters
}

func randomQuestion(r *rand.Rand, days int) question {
	either := []*bool{new(true), new(false)}
	bound := func(day int) string {
		at := epoch.AddDate(0, 0, day).Add(time.Duration(r.IntN(8)) * 3 * time.Hour)
		return cmp.Or(sometimes(r, at.Format(time.DateOnly)), sometimes(r, at.In(time.FixedZone("", -7*3600)).Format(time.RFC3339)))
	}
	return question{
		Folder: sometimes(r, folderNames...), Query: sometimes(r, topics[:2]...), Sender: sometimes(r, people...), Recipient: sometimes(r, people...), Subject: sometimes(r, topics...),
		Since: bound(r.IntN(days / 2)), Before: bound(days/2 + 1 + r.IntN(days/2)),
		Seen: sometimes(r, either...), Flagged: sometimes(r, either...), Important: sometimes(r, either...), Answered: sometimes(r, either...), HasAttachment: sometimes(r, either...),
		SortBy: pick(r, "uid", "received_at", "received_at", "sent_at"), SortOrder: pick(r, "asc", "desc"), Limit: 1 + r.IntN(30), Offset: pick(r, 0, r.IntN(10), r.IntN(300)),
	}
}

func (q question) matches(l letter) bool {
	text := func(want, have string) bool { return want == "" || want == have }
	fact := func(want *bool, have bool) bool { return want == nil || *want == have }
	has := func(flag string) bool { return slices.Contains(l.flags, flag) }
	reached := func(bound string) bool {
		if instant, err := time.Parse(time.RFC3339, bound); err == nil {
			return !l.received.Before(instant)
		}
		return l.received.Format(time.DateOnly) >= bound // a day is the server's own
	}
	return !has(`\Deleted`) && text(q.Folder, l.Folder) && text(q.Query, l.subject) && text(q.Sender, l.sender) && text(q.Recipient, l.recipient) && text(q.Subject, l.subject) &&
		reached(q.Since) && (q.Before == "" || !reached(q.Before)) && fact(q.HasAttachment, l.attached) &&
		fact(q.Seen, has(`\Seen`)) && fact(q.Flagged, has(`\Flagged`)) && fact(q.Answered, has(`\Answered`)) && fact(q.Important, has(`\Flagged`) || has("$Important"))
}

func (q question) naively(letters []letter) []letter {
	found := slices.DeleteFunc(slices.Clone(letters), func(l letter) bool { return !q.matches(l) })
	direction := map[string]int{"asc": 1, "desc": -1}[q.SortOrder]
	slices.SortFunc(found, func(a, b letter) int {
		byDate := 0
		switch q.SortBy {
		case "received_at":
			byDate = direction * a.received.Compare(b.received)
		case "sent_at":
			byDate = cmp.Or(countTrue(a.sent.IsZero())-countTrue(b.sent.IsZero()), direction*a.sent.Compare(b.sent))
		}
		return cmp.Or(byDate, strings.Compare(a.Folder, b.Folder), direction*cmp.Compare(a.UID, b.UID))
	})
	return found
}

func TestSearchAgreesWithANaiveReading(t *testing.T) {
	profiles := fake.ProfileNames()
	for seed := range 2 * len(profiles) {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(uint64(seed), 1))
			size, days, questions := 25, 6, 60
			if seed >= len(profiles) { // so large that a date sort narrows the dates that it reads
				size, days, questions = 900, 60, 14
			}
			box, letters := randomMailbox(r, size, days)
			fixtures.Store(t.Name(), func() (fake.Mailbox, error) { return box, nil })
			inWorld(t, Scenario{Fixture: t.Name()}, profiles[seed%len(profiles)], func(t *testing.T, w *world) {
				for i := range questions {
					q := randomQuestion(r, days)
					if i%3 == 0 {
						q = question{SortBy: q.SortBy, SortOrder: q.SortOrder, Limit: q.Limit, Offset: q.Offset, Since: q.Since}
					}
					want, asked := q.naively(letters), string(mustEncode(q))
					var got struct {
						Total    int
						Partial  bool
						Messages []letter
					}
					a := w.mustCall(t, "search_messages", asked)
					require.NoError(t, json.Unmarshal(a.Result, &got), "%s: %s", asked, a.failure)
					if q.Query != "" && profiles[seed%len(profiles)] == "proton" { // it cannot search encoded text
						require.True(t, got.Partial || got.Total == len(want), asked)
						require.LessOrEqual(t, got.Total, len(want), asked)
						continue
					}
					require.False(t, got.Partial, asked)
					require.Equal(t, len(want), got.Total, asked)
					require.Equal(t, string(mustEncode(want[min(q.Offset, len(want)):min(q.Offset+q.Limit, len(want))])), string(mustEncode(got.Messages)), asked)
				}
			})
		})
	}
}
