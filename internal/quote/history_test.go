package quote

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyHeldHistoryGoes(t *testing.T) {
	const first = "Hello Robin,\n\nCan you come on Tuesday at ten?\nYes\nDo you need a parking space there?\n\nKim"
	for name, c := range map[string]struct{ body, want string }{
		"rewrapped":   {"Fine.\n\n" + kimWrote + "> Hello Robin,\n>\n> Can you come on\n> Tuesday at\n> ten?", "Fine."},
		"Outlook":     {"Fine.\n\n" + outlookHeader + first, "Fine."},
		"any heading": {"Fine.\n\nKim Lee napisał:\n> Can you come on Tuesday at ten?", "Fine."},
		"own repeat":  {"Can you come on Tuesday at ten?", "Can you come on Tuesday at ten?"},
		"not held": {
			"Fine.\n\n" + kimWrote + "> Bring the slides along.", "Fine.\n\n" + kimWrote + "> Bring the slides along.",
		},
		"answer in a line": {"Thanks\n\n" + outlookHeader + "Hello Robin,\n\nCan you come on Tuesday at ten? No",
			"Thanks\n\n[…]\n\nCan you come on Tuesday at ten? No"},
		"short answer": {"Thanks\n\n" + outlookHeader + "Do you need a parking space there?\nYes\n\nKim",
			"Thanks\n\n[…]\n\nDo you need a parking space there?\nYes\n\nKim"},
		"before a disclaimer": {
			"Thanks\n\n" + outlookHeader +
				"Can you come on Tuesday\nat ten?\n\nThis mail is for its addressee alone.",
			"Thanks\n\n[…]\n\nThis mail is for its addressee alone.",
		},
		"struck out": {"Thanks\n\n" + outlookHeader + "~~Can you come on Tuesday at ten?~~",
			"Thanks\n\n" + outlookHeader + "~~Can you come on Tuesday at ten?~~"},
		"a plus for an answer": {"Thanks\n\n" + outlookHeader + "Do you need a parking space there?\n+",
			"Thanks\n\n[…]\n\nDo you need a parking space there?\n+"},
		"a sign for an answer": {"Thanks\n\n" + outlookHeader + "Do you need a parking space there?\n👍",
			"Thanks\n\n[…]\n\nDo you need a parking space there?\n👍"},
	} {
		t.Run(name, func(t *testing.T) {
			history := NewHistory()
			history.Next(first, nil)
			got, removed := history.Next(c.body, []bool{true})
			assert.Equal(t, c.want, got)
			assert.Equal(t, c.want != c.body, removed)
		})
	}
}

func TestWhatIsLeftOfAChoiceStays(t *testing.T) {
	const form = "Is the hall booked for the day?\n%s\nIs the cook booked for the day?\n%s\nThank you very much"
	history := NewHistory()
	history.Next(fmt.Sprintf(form, "Yes / No", "Yes / No"), nil)
	got, _ := history.Next("Below\n\n"+outlookHeader+fmt.Sprintf(form, "Yes", "No"), []bool{true})
	assert.Contains(t, got, "hall booked for the day?\nYes\n")
	assert.Contains(t, got, "cook booked for the day?\nNo")
}

func TestACorrectedNumberStays(t *testing.T) {
	for first, corrected := range map[string]string{
		"The balance for March is 500 dollars": "The balance for March is -500 dollars",
		"The margin is > 5% for all lines":     "The margin is < 5% for all lines",
		"Is the price 1,500 for the lot?":      "Is the price 1.500 for the lot?",
		"| Book the big hall | Priya |  |":     "| Book the big hall | Priya | - |",
	} {
		history := NewHistory()
		history.Next(first, nil)
		got, _ := history.Next("See below\n\n"+outlookHeader+corrected, []bool{true})
		assert.Contains(t, got, corrected)
	}
}

func TestHistoryIsKnownByItsForm(t *testing.T) {
	for _, introduction := range []string{
		"02.03.2026 09:14 пользователь \"Kim Lee\" <\nkim@example.test> написал:\n",
		"W dniu 2 marca 2026 09:14 użytkownik Kim Lee <kim@example.test> napisał:\n",
		"在 2026年3月2日，09:14，Kim Lee <kim@example.test> 写道：\n",
		"Op 2 mrt. 2026 om 09:14 heeft Kim Lee <kim@example.test> het volgende geschreven:\n",
	} {
		assertStripped(t, answer, answer+"\n\n"+introduction+history, "Re: Visit")
	}
	block := "发件人：Kim Lee\n发送时间：2026年3月2日 09:14\n收件人：Robin Vale\n主题：Visit\n\nCan you come?"
	assertStripped(t, answer, answer+"\n\n"+block, "答复: Visit")
}
