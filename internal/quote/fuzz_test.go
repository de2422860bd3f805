package quote

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzStrip(f *testing.F) {
	for _, seed := range []string{
		answer + "\n\n" + kimWrote + history, "> " + kimWrote + history + "\nYes\n\n> More\nNo\n--\nRobin Vale",
		answer + "\n-- \nRobin\n____________\n" + outlookHeader, "See below\n" + gmailForward,
		"Kim wrote:\n>\n\nSent from my iPad",
	} {
		f.Add(seed, "Re: Visit", true)
	}
	f.Fuzz(func(t *testing.T, body, subject string, inReply bool) {
		stripped, removed := Strip(body, subject, "", inReply)
		require.Equal(t, removed, stripped != body)
		if removed {
			require.NotEmpty(t, strings.TrimSpace(stripped))
		}
		rest := body // what is kept was in the body, in this order
		for text := range strings.SplitSeq(stripped, "\n") {
			if text != gap.text {
				var found bool
				_, rest, found = strings.Cut(rest, text)
				require.True(t, found, "%q is new", text)
			}
		}
		stripped, _ = Strip("New words.\n\n"+body, subject, "", inReply)
		require.True(t, strings.HasPrefix(stripped, "New words."))
	})
}

func FuzzHistory(f *testing.F) {
	f.Add("Can you come on Tuesday?", answer+"\n\n"+kimWrote+history)
	f.Add("When?", answer+"\n\n"+outlookHeader+"When?\nNow")
	f.Fuzz(func(t *testing.T, earlier, body string) {
		thread := NewHistory()
		thread.Next(earlier, nil)
		kept, removed := thread.Next("New words.\n\n"+body, []bool{true})
		require.Equal(t, removed, kept != "New words.\n\n"+body)
		require.True(t, strings.HasPrefix(kept, "New words."))
	})
}
