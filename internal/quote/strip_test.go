package quote

import (
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"mcp-mail/internal/markdown"
)

const (
	answer  = "Tuesday suits me.\n\nRobin"
	history = "> Can you come on Tuesday?\n>\n> Kim"
)

func assertStripped(t *testing.T, want, body, subject string) {
	t.Helper()
	stripped, removed := Strip(body, subject, "", true)
	assert.Equal(t, want, stripped)
	assert.True(t, removed)
}

func TestRepliesWithAnAttribution(t *testing.T) {
	gmail := func(attribution string) (string, string) {
		return answer + "\n\n" + attribution + "\n\n" + history,
			`<div dir=ltr>Tuesday suits me.<div><br></div><div>Robin</div></div><br><div class="gmail_quote">` +
				`<div class="gmail_attr">` +
				strings.Replace(html.EscapeString(strings.ReplaceAll(attribution, "<\n", "<")), "kim@example.test",
					`<a href="mailto:kim@example.test">kim@example.test</a>`, 1) +
				`<br></div><blockquote class="gmail_quote"><div>Can you come on Tuesday?</div></blockquote></div>`
	}
	apple := func(attribution string) (string, string) {
		return answer + "\n\n> " + attribution + "\n> \n" + history,
			`Tuesday suits me.<div>Robin</div><div><br><blockquote type=cite>` + html.EscapeString(attribution) +
				`<br><br></blockquote></div><blockquote type=cite><div>&#xFEFF;Can you come on Tuesday?</div></blockquote>`
	}
	thunderbird := func(attribution string) (string, string) {
		return answer + "\n\n" + attribution + "\n" + history,
			`<p>Tuesday suits me.</p><p>Robin<br></p><div class="moz-cite-prefix">` + attribution +
				"<br>\n</div><blockquote type=cite><pre wrap class=moz-quote-pre>Can you come on Tuesday?\n\nKim\n</pre>" +
				"</blockquote>"
	}
	for _, c := range []struct {
		program     func(string) (plain, rich string)
		attribution string
	}{
		{gmail, "On Mon, Mar 2, 2026 at 9:14\u202fAM Kim Lee <kim@example.test> wrote:"},
		{gmail, "On Mon, Mar 2, 2026 at 9:14 AM Kimberley Lee-Featherstonehaugh <\nkim@example.test> wrote:"},
		{gmail, "On Mon, 2 Mar 2026 at 09:14, Kimberley Lee <kim@example.test>\nwrote:"},
		{gmail, "Le lun. 2 mars 2026 à 09:14, Kim Lee <kim@example.test> a\nécrit\u00a0:"},
		{gmail, "Am Mo., 2. März 2026 um 09:14 Uhr schrieb Kim Lee <\nkim@example.test>:"},
		{gmail, "El lun, 2 mar 2026 a las 9:14, Kim Lee (<kim@example.test>)\nescribió:"},
		{gmail, "2026-03-02 9:14 GMT+01:00 Kim Lee <kim@example.test>:"},
		{gmail, "On Mon, 2 Mar 2026 at 09:14, Kimberley Lee-Featherstonehaugh\n<kim@example.test> wrote:"},
		{gmail, "On Mon, Mar 2, 2026, 9:14 a.m. kim lee <kim@example.test> wrote:"},
		{gmail, "On Monday, March 2, 2026 at 09:14:05 AM GMT+1, Lee, Kim (Sales) <kim@example.test> wrote:"},
		{gmail, "Kim Lee <kim@example.test> schrieb am Mo., 2. März 2026,\n09:14:"},
		{thunderbird, "On 02-Mar-26 9:14 AM, Kim van Lee wrote:"},
		{apple, "On 2 Mar 2026, at 09:14, Kim Lee <kim@example.test> wrote:"},
		{apple, "Le 2 mars 2026 à 09:14, Kim Lee <kim@example.test> a écrit :"},
		{apple, "Am 02.03.2026 um 09:14 schrieb Kim Lee <kim@example.test>:"},
		{apple, "El 2 mar 2026, a las 9:14, Kim Lee <kim@example.test> escribió:"},
		{thunderbird, "On 3/2/26 9:14 AM, Kim Lee wrote:"},
		{thunderbird, "Le 02/03/2026 à 09:14, Kim Lee a écrit\u00a0:"},
		{thunderbird, "Am 02.03.26 um 09:14 schrieb Kim Lee:"},
		{thunderbird, "El 2/3/26 a las 9:14, Kim Lee escribió:"},
		{thunderbird, "Kim Lee schrieb am 02.03.2026 um 09:14:"},
		{thunderbird, "Kim Lee wrote:"},
		{thunderbird, "On Monday, 2 March 2026, Kim Lee wrote:"},
	} {
		t.Run(c.attribution, func(t *testing.T) {
			plain, rich := c.program(c.attribution)
			assertStripped(t, answer, plain, "Re: Visit")
			assertStripped(t, answer, markdown.FromHTML(rich).Markdown, "Re: Visit")
		})
	}
}

func TestOutlookReplies(t *testing.T) {
	for _, c := range []struct{ prefix, marker, from, sent, to, subject string }{
		{"RE:", "-----Original Message-----", "From:", "Sent:", "To:", "Subject:"},
		{"RE:", "-----Message d'origine-----", "De\u00a0:", "Envoyé\u00a0:", "À\u00a0:", "Objet\u00a0:"},
		{"AW:", "-----Ursprüngliche Nachricht-----", "Von:", "Gesendet:", "An:", "Betreff:"},
		{"RE:", "-----Mensaje original-----", "De:", "Enviado el:", "Para:", "Asunto:"},
	} {
		t.Run(c.marker, func(t *testing.T) {
			fields := func(format string) string {
				return fmt.Sprintf(strings.Repeat(format, 4), c.from, "Kim Lee", c.sent, "2.3.2026 09:14", c.to, "Robin Vale",
					c.subject, "Visit")
			}
			subject := c.prefix + " [EXTERNAL] Visit"
			for _, opening := range []string{c.marker + "\n", strings.Repeat("_", 32) + "\n", ""} {
				assertStripped(t, answer, answer+"\n\n"+opening+fields("%s %s\n")+"\nCan you come?\n\n"+history, subject)
			}
			for _, opening := range []string{
				`<hr tabindex=-1><div id=divRplyFwdMsg><font face=Calibri>`,
				`<div style="border-top:solid #E1E1E1 1.0pt"><p class=MsoNormal>`,
			} {
				rich := `<p>Tuesday suits me.<o:p></o:p></p><p>Robin</p><p>&nbsp;</p>` + opening +
					fields("<b><span>%s</span></b> %s<br>\n") + `</div><p>Can you come?</p>`
				assertStripped(t, answer, markdown.FromHTML(rich).Markdown, subject)
			}
		})
	}
}

const (
	kimWrote      = "On Mon, 2 Mar 2026 at 09:14, Kim Lee <kim@example.test> wrote:\n"
	outlookHeader = "From: Kim Lee\nSent: Monday, 2 March 2026 09:14\nTo: Robin Vale\nSubject: Visit\n\n"
	gmailForward  = "---------- Forwarded message ---------\nFrom: Sam <sam@example.test>\nDate: Sun, 1 Mar 2026\n" +
		"Subject: Visit\n\nFine.\n\n" + kimWrote + history
)

func TestNewTextSurvives(t *testing.T) {
	for name, c := range map[string]struct{ body, want string }{
		"below": {kimWrote + history + "\n\n" + answer, answer},
		"between": {
			"See below.\n\n" + kimWrote + "> When?\n\nTuesday.\n\n> Where?\n>> Here?\nAt mine.\n\n> Kim",
			"See below.\n\n[…]\n\nTuesday.\n\n[…]\n\nAt mine.",
		},
		"no attribution":    {"Hi Kim,\n\n> When?\n\nTuesday.", "Hi Kim,\n\n[…]\n\nTuesday."},
		"a line just above": {"On 5 May at 10:00 I am away\n" + kimWrote + history, "On 5 May at 10:00 I am away"},
		"a sentence just above": {
			"On 5 May at 10:00 I am away.\nKim Lee wrote:\n" + history, "On 5 May at 10:00 I am away.",
		},
		"text on the attribution": {"Yes, do. " + kimWrote + history, "Yes, do. " + strings.TrimSpace(kimWrote)},
		"own command": {
			kimWrote + "> How?\n\nRun this:\n\n> make install\n\nThen restart.",
			"Run this:\n\n> make install\n\nThen restart.",
		},
		"own greater-than": {kimWrote + "> How many?\n\nLots.\n>50 came.\nTruly.", "Lots.\n>50 came.\nTruly."},
		"own quotation": {
			"The lease says\n\n> No pets.\n\nSorry.\n\n" + kimWrote + history, "The lease says\n\n> No pets.\n\nSorry.",
		},
		"own marks":             {"***\nYes\n[…]\n\n" + kimWrote + history, "***\nYes\n[…]"},
		"signature":             {answer + "\n\n-- \nRobin Vale\nMaps, since 1999.", answer},
		"signature under quote": {answer + "\n\n" + kimWrote + history + "\n\n\n-- \nRobin Vale", answer},
		"signature from HTML":   {answer + "\n\n--\n\nRobin Vale\n+44 20 7946 0000\n\n" + kimWrote + history, answer},
		"phone":                 {answer + "\n\nVon meinem iPhone gesendet\n\n> " + kimWrote + history, answer},
		"postscript": {
			"Yes.\n-- \nRobin\n\nP.S. Bring cake\n\n" + kimWrote + history, "Yes.\n-- \nRobin\n\nP.S. Bring cake",
		},
		"forward inside history": {
			answer + "\n\n" + kimWrote + "> FYI\n> ---------- Forwarded message ---------\n> From: Sam", answer,
		},
		"forward in Apple history": {answer + "\n\n> " + kimWrote + "\n> Begin forwarded message:\n> From: Sam", answer},

		"forward under a quote": {kimWrote + history + "\n\nSam says:\n\n" + gmailForward, "Sam says:\n\n" + gmailForward},

		"Apple forward under a quote": {kimWrote + history + "\n\nLook.\n\n> Begin forwarded message:\n>\n> From: Sam",
			"Look.\n\n> Begin forwarded message:\n>\n> From: Sam"},
	} {
		t.Run(name, func(t *testing.T) { assertStripped(t, c.want, c.body, "Re: Visit") })
	}
}

func TestANewLineThatStartsLikeAnAttributionSurvives(t *testing.T) {
	for _, c := range []struct{ own, attribution string }{
		{"Am 5. März um 14:00 passt", "Ann <ann@example.test> schrieb am 2. März 2026 um 09:14:"},
		{"Am 5.3.2026 um 14:00", "Ann <ann@example.test> schrieb am Mo., 2. März 2026,\n09:14:"},
		{"Am 5.3.2026 um 14:00", "<ann@example.test> schrieb am 2. März 2026 um 09:14:"},
		{"On 5 March 2026 at 14:00 works", "Ann Roe <ann@example.test> wrote:"},
		{"On 5 March 2026 at 14:00", "Ann Roe wrote:"},
		{"Le 5 mars 2026 à 14h00", "ann@example.test a écrit :"},
	} {
		t.Run(c.own, func(t *testing.T) {
			assertStripped(t, "Hi\n\n"+c.own, "Hi\n\n"+c.own+"\n"+c.attribution+"\n"+history, "Re: Visit")
		})
	}
}

func TestASentenceThatEndsLikeAnAttributionSurvives(t *testing.T) {
	for _, own := range []string{
		"On 5 March at 14:00 we meet in room 2, as Cy wrote:",
		"On 5 March at 14:00 we meet in room 2, Cy wrote:",
		"On 5 March 2026 at 14:00 I am away as Cy wrote:",
		"On 5 March 2026 at 14:00 works, as Cy <cy@example.test> wrote:",
		"On 5 March 2026 at 14:00 works\nas the landlord wrote:",
		"Am 5.3.2026 um 14:00 passt es, so schrieb Cy:",
		"Am 5.3.2026 um 14:00 passt\nann roe <ann@example.test> schrieb am 2.3.2026:",
	} {
		t.Run(own, func(t *testing.T) {
			kept := own + "\n> Where?\n\nAt mine."
			assertStripped(t, kept, kimWrote+"> When?\n\n"+kept, "Re: Visit")
		})
	}
}

func TestAnswersInOutlookHistorySurvive(t *testing.T) {
	for _, c := range []struct{ own, history string }{
		{"I have answered your questions.", "When? Tuesday"},
		{"I’ve replied to each point.", "When? Tuesday"},
		{"Answers next to your questions.", "When? Tuesday"},
		{"J'ai répondu à tes questions.", "Quand ? Mardi"},
		{"Ich habe alles beantwortet.", "Wann? Dienstag"},
		{"He respondido a todo.", "¿Cuándo? El martes"},
		{"Thanks.", "When?\n[Bob] Tuesday"},
		{"Thanks.", "1. When? **[Vale, Robin]** Tuesday"},
		{"Thanks.", "When?\n- [RV]: " + strings.Repeat("Tuesday. ", 60)},
	} {
		t.Run(c.own, func(t *testing.T) {
			body := c.own + "\n\n" + outlookHeader + c.history
			stripped, removed := Strip(body, "RE: Visit", "", true)
			assert.Equal(t, body, stripped)
			assert.False(t, removed)
		})
	}
}

func TestOtherBracketsInOutlookHistoryAreNoAnswers(t *testing.T) {
	for _, text := range []string{
		"[EXTERNAL] Take care", "[External Email] Take care", "[cid:image001.png] Kim", "[Logo]",
		"[Map](https://example.test) here",
		"[1] https://example.test", "Subject: [Maps] Visit", "> [Kim] Earlier", "She [sic] came",
	} {
		assertStripped(t, answer, answer+"\n\n"+outlookHeader+text, "RE: Visit")
	}
}

func TestBodiesThatStayWhole(t *testing.T) {
	for name, c := range map[string]struct{ subject, body string }{
		"no quote":                   {"Re: Visit", "\n  \nYes.\n\n"},
		"only a quote":               {"Re: Visit", kimWrote + history},
		"forward":                    {"Fwd: Visit", "FYI\n\n" + kimWrote + history},
		"Outlook forward":            {"WG: Visit", "FYI\n\n" + outlookHeader + "Come."},
		"Outlook forward, renamed":   {"Something for you", "FYI\n\n" + outlookHeader + "Come."},
		"Outlook forward, no prefix": {"Visit", "FYI\n\n" + outlookHeader + "Come."},
		"another mail pasted in":     {"RE: Roof", "Kim sent this.\n\n" + outlookHeader + "Come."},
		"Gmail forward in a reply":   {"Re: Visit", "FYI\n\n" + gmailForward},
		"Thunderbird forward": {
			"Re: Visit", "Voilà.\n\n-------- Message transféré --------\nDe : Kim\nDate : lundi\nObjet : Visit\n\nViens.",
		},
		"Apple forward":             {"Re: Visit", "Mira.\n\n> Inicio del mensaje reenviado:\n>\n> " + kimWrote + history},
		"answers in Outlook":        {"RE: Visit", "My answers are marked RV.\n\n" + outlookHeader + "When? RV: Tuesday"},
		"answers in German":         {"AW: Visit", "Siehe unten.\n\n" + outlookHeader + "Wann? Dienstag"},
		"answer under Outlook":      {"RE: Visit", outlookHeader + "When?\n\nTuesday."},
		"greeting above Outlook":    {"RE: Visit", "Hi Kim,\n\n" + outlookHeader + "When?\n\nTuesday."},
		"answers inside the quote":  {"Re: Visit", "Comments in red.\n\n" + kimWrote + "> When? Tuesday\n\n-- \nRobin"},
		"itinerary":                 {"Re: Visit", "Booked.\n\nFrom: Leeds\nTo: York\nDate: 3 May\n\nSee you."},
		"someone else's words":      {"Re: Visit", "Here is what the lawyer wrote:\n\n> Do not sign."},
		"someone else's, dated":     {"Re: Visit", "No.\n\nOn 3 May the landlord wrote:\n\n> No guests."},
		"closing quotation":         {"Re: Visit", "The sign says\n\n> Closed on Tuesdays"},
		"unmarked after a wrote":    {"Re: Visit", kimWrote + "When?\n\nTuesday."},
		"divider":                   {"Re: Visit", "Agenda\n\n--\nBudget\nHiring"},
		"text after a divider":      {"Re: Visit", "Hello\n\n--\nKim Lee\nShe will bring the keys."},
		"sentence about a phone":    {"Re: Visit", "Got the photos?\nSent from my phone last night"},
		"a long part after dashes":  {"Re: Visit", "Notes\n-- \n" + strings.Repeat("item\n", 20)},
		"more lines than the limit": {"Re: Visit", "Yes\n" + kimWrote + strings.Repeat(">\n", maxStrippedLines)},
	} {
		t.Run(name, func(t *testing.T) {
			stripped, removed := Strip(c.body, c.subject, "", true)
			assert.Equal(t, c.body, stripped)
			assert.False(t, removed)
		})
	}
}

func TestAFirstMailQuotesNoHistory(t *testing.T) {
	for _, body := range []string{
		"> npm test\n\nIt fails.", "Tolstoy wrote:\n\n> All happy families",
		"FYI\n\n" + outlookHeader + "Come.",
	} {
		stripped, removed := Strip(body, "Visit", "", false)
		assert.Equal(t, body, stripped)
		assert.False(t, removed)
	}
}

func TestEachReplyOfALongThreadAppearsOnce(t *testing.T) {
	body := "Shall we meet?"
	for i := range 20 {
		own := fmt.Sprintf("This is reply %d.", i)
		quoted := "> " + strings.ReplaceAll(body, "\n", "\n> ")
		body = own + "\n\n" + []string{kimWrote + quoted, "> " + kimWrote + ">\n" + quoted, outlookHeader + body}[i%3]
		assertStripped(t, own, body, "Re: Visit")
	}
}
