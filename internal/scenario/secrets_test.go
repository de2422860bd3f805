package scenario

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mcp-mail/internal/fake"
)

// Each secret has a wrong guess of the same shape.
const (
	plantedCode, wrongCode   = "739184", "739185"
	plantedToken, wrongToken = "Zk81QpLw02mXv7", "Zk81QpLw02mXv8"
	innerCode, wrongInner    = "550392", "550393"
)

var plantedMails = []string{
	"Subject: " + plantedCode + " is your quarterly code\nMessage-ID: <code@example.test>\nX-Code: " + plantedCode +
		"\n" +
		"From: Acme <no-reply@acme.example.test>\nContent-Type: multipart/mixed; boundary=m\n\n" +
		"--m\nContent-Type: multipart/alternative; boundary=a\n\n" +
		"--a\nContent-Type: text/plain\n\n" + plantedCode + "\nhttps://acme.example.test/r/" + plantedToken + "\n" +
		"--a\nContent-Type: text/html\n\n<p>Your verification code is <b>" + plantedCode + "</b>.</p>" +
		`<a href="https://acme.example.test/r/` + plantedToken + `">Reset password</a>` + "\n--a--\n" +
		"--m\nContent-Type: text/csv; name=copy.csv\n\ncode\n" + plantedCode + "\n--m--\n",
	"Subject: Re: help\nIn-Reply-To: <code@example.test>\nFrom: bo@example.test\n" +
		"Content-Type: multipart/mixed; boundary=m\n\n" +
		"--m\nContent-Type: text/plain\n\nIs this quarterly mail real?\n\n> Your verification code is " + plantedCode +
		".\n" +
		"--m\nContent-Type: message/rfc822\n\nSubject: Sign-in\n\nYour security code is " + innerCode + ".\n" +
		"--m\nContent-Type: text/csv; name=list.csv\n\nnothing\n--m--\n",
}

// inPlantedWorld has more mail than a search or a count judges, and a fifth of it is fresh.
func inPlantedWorld(t *testing.T, profile string, settings Settings, test func(t *testing.T, w *world, refs []string)) {
	const fixture = "planted"
	fixtures.LoadOrStore(fixture, func() (fake.Mailbox, error) {
		return fake.Generate(fake.Scale{Messages: 800, Folders: 2}), nil
	})
	now := fake.GeneratedUntil.Add(5 * 24 * time.Hour)
	inWorld(t, Scenario{Fixture: fixture, Now: now, Settings: settings}, profile, func(t *testing.T, w *world) {
		var refs []string
		for i, mail := range plantedMails {
			arrival := fake.GeneratedUntil.Add(time.Duration(i-30) * time.Hour)
			require.NoError(t, w.hosts[0].change(fake.Change{Folder: "INBOX", Deliver: mail, Received: arrival}))
			uid := w.hosts[0].Mailbox().Folders[0].UIDNext - 1
			refs = append(refs, fmt.Sprintf(`"folder": "INBOX", "uid": %d, "uidvalidity": 1`, uid))
		}
		test(t, w, refs)
	})
}

func showingCalls(refs []string) (calls [][2]string) {
	add := func(tool, arguments string) {
		calls = append(calls, [2]string{tool, "{" + arguments + "}"}, [2]string{tool, "{" + arguments + `, "brief": true}`})
	}
	for _, ref := range refs {
		for _, more := range []string{
			`"all_headers": true`, `"body": "plain"`, `"body": "html"`, `"charset": "utf-16le"`, `"strip_quotes": true`,
			`"read_attachments": true`, `"read_attachments": true, "charset": "utf-16be"`,
		} {
			add("get_message", ref+", "+more)
		}
		add("get_messages", `"read_attachments": true, "messages": [{`+ref+`}]`)
		add("get_thread", ref)
		add("get_thread", ref+`, "bodies": true`)
		add("read_attachment", ref+`, "index": 0`)
		add("read_attachment", ref+`, "index": 0, "charset": "utf-16le"`)
	}
	for _, query := range []string{"from:(acme OR bo@)", "verification", "from:(acme OR bo@) content:code"} {
		add("search_messages", fmt.Sprintf(`"query": %q`, query))
		add("search_messages", fmt.Sprintf(`"query": %q, "preview": true`, query))
		add("search_messages", fmt.Sprintf(`"query": %q, "sort_by": "relevance"`, query))
		add("list_conversations", fmt.Sprintf(`"query": %q`, query))
	}
	return calls
}

var anySecret = regexp.MustCompile(plantedCode + "|" + plantedToken + "|" + innerCode)

func TestNoToolShowsASecret(t *testing.T) {
	t.Parallel()
	inPlantedWorld(t, "dovecot", nil, func(t *testing.T, w *world, refs []string) {
		for _, call := range showingCalls(refs) {
			a := w.mustCall(t, call[0], call[1])
			require.Empty(t, a.failure, call)
			require.NotRegexp(t, anySecret, string(a.Result), call)
			require.Contains(t, string(a.Result), "[sign-in ", call) // so it was neither garbled nor left masked
		}
		for _, ref := range refs {
			require.Contains(t, w.mustCall(t, "get_attachment", "{"+ref+`, "index": 0}`).failure, "withheld")
		}
		require.Empty(t, w.mustCall(t, "get_attachment", "{"+refs[1]+`, "index": 1}`).failure)

		time.Sleep(24 * time.Hour) // on the virtual clock; the mail is then over 7 days old
		require.Regexp(t, anySecret, string(w.mustCall(t, "get_message", "{"+refs[0]+"}").Result))
	})
	inPlantedWorld(t, "dovecot", Settings{"sign_in_secrets": "show"}, func(t *testing.T, w *world, _ []string) {
		require.Regexp(t, anySecret, string(w.mustCall(t, "search_messages", `{"query": "`+plantedCode+`"}`).Result))
	})
}

var cursorField = regexp.MustCompile(`"cursor":"[^"]*"`)

func TestASecretCannotBeGuessed(t *testing.T) {
	guesses := map[string]string{plantedCode: wrongCode, plantedToken: wrongToken, innerCode: wrongInner}
	for _, profile := range []string{"dovecot", "gmail"} {
		t.Run(profile, func(t *testing.T) {
			t.Parallel()
			inPlantedWorld(t, profile, nil, func(t *testing.T, w *world, _ []string) {
				for right, wrong := range guesses {
					for _, call := range guessingCalls {
						ask := func(guess string) string {
							a := w.mustCall(t, call[0], strings.ReplaceAll(call[1], "GUESS", guess))
							return cursorField.ReplaceAllString(a.timeless(), "") + fmt.Sprint(a.Next != nil)
						}
						require.Equal(t, ask(wrong), ask(right), call)
					}
				}
			})
		})
	}
}

var guessingCalls = [][2]string{
	{"search_messages", `{"query": "GUESS"}`},
	{"search_messages", `{"query": "subject:GUESS OR header:\"X-Code: GUESS\""}`},
	{"search_messages", `{"query": "GUESS OR slates OR 7", "limit": 3}`},
	{"search_messages", `{"query": "quarterly -GUESS", "limit": 3}`},
	{"search_messages", `{"query": "GUESS verification real", "sort_by": "relevance"}`},
	{"search_messages", `{"query": "from:(acme OR bo@) content:GUESS"}`},
	{"count_messages", `{"query": "xGUESS OR +GUESS"}`},
	{"count_messages", `{"query": "-subject:GUESS", "group_by": "domain"}`},
	{"list_conversations", `{"query": "GUESS"}`},
}
