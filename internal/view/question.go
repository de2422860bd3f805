package view

import (
	"regexp"
	"strings"
)

var (
	// question ends in a question mark of any script, or has a word that makes one without it.
	question = regexp.MustCompile(`(?m)[?？؟¿]|[吗嗎][。\s]*$|[吗嗎][。，]|请问|請問|(?:^|\s)هل\s`)
	// stockQuestion is what footers and alerts ask without wanting an answer.
	stockQuestion = regexp.MustCompile(`(?i)(?:^|[\n.!*] *)(?:(?:have |got )?(?:any )?questions|need (?:more )?help|` +
		`(?:this )?(?:wasn.t|not) you|was this you|(?:don.t|do not) recogni[sz]e [^?\n]{0,30}|` +
		`trouble (?:viewing|reading)[^?\n]{0,30}|(?:haben sie |noch )?fragen)\?`)
	bareLink = regexp.MustCompile(`(?:https?://|www\.|mailto:)[^\s<>()]*[^\s<>()?]`)
)

// AsksQuestion reports whether the sender asks something: not in a quote, a signature or a link. It needs the text.
func (m Mail) AsksQuestion() bool {
	own := m.OwnWords()
	if m.Text.IsInvitationText {
		own = ""
	}
	if m.Header.Get("In-Reply-To") == "" && m.Text.Event == nil { // else the subject is someone else's
		own = m.Field("Subject") + "\n" + own
	}
	own = bareLink.ReplaceAllString(linkTarget.ReplaceAllString(own, "]"), "")
	return strings.ContainsAny(own, "?？؟¿吗嗎问問ه") && question.MatchString(stockQuestion.ReplaceAllString(own, ""))
}

// IsOnlyANotice reports whether the mail is a reaction, or a calendar's reply or cancellation that asks nothing.
func (m Mail) IsOnlyANotice() bool {
	if m.Parts != nil && m.Parts.IsReaction() {
		return true
	}
	if m.Text == nil || m.Text.Event == nil {
		return false
	}
	kind := m.Text.Event.Kind
	return (kind == "reply" || kind == "cancellation") && !m.AsksQuestion()
}
