package secret

import (
	"slices"
	"strings"
	"unicode"

	"mcp-mail/internal/lazy"
)

// between is what may stand between the characters of a code: spaces, hyphens, and the markup of a span or a cell.
const between = "[ \t\n\u00a0\u2009\u202f*|`-]"

// How far from a code its name may stand, in bytes.
const (
	nearBytes = 100 // in one sentence
	farBytes  = 450 // from a code that has a line to itself
)

var (
	codeLike = lazy.Regexp(`\b(?:` +
		`\d(?:[ \t\x{a0}\x{2009}*|-]{1,12}\d\b){3,9}|\d(?:[\n*]{1,8}\d\b){3,9}` + // one digit to a span, a cell or a line
		`|[A-Z0-9](?:[ *|]{1,7}[A-Z0-9]\b){4,9}` +
		`|\d{3,4}[ \x{a0}\x{2009}\x{202f}]\d{3,4}|\d\d \d\d \d\d` +
		`|[A-Z0-9]{3,6}(?:-[A-Z0-9]{3,6}){1,4}|[a-z0-9]{3,6}(?:-[a-z0-9]{3,6}){2,4}` +
		`|[a-z]{0,3}\d[a-z0-9]{1,4}-[a-z0-9]{3,6}` +
		`|[A-Za-z0-9]*\d[A-Za-z0-9]{3,}|[A-Za-z0-9]{3,}\d[A-Za-z0-9]*|[A-Za-z0-9]+\d[A-Za-z0-9]{2}|[A-Z]{5,10}` +
		`)\b`)
	separators = lazy.Regexp(between)

	partOfOther    = lazy.Regexp(`(?:[$€£¥+@/#©_=]|\d[.,:]|© )$`)
	goesOnAsOther  = lazy.Regexp(`^(?:[@/%_]|[.,:]\d|\.[a-z]|[ -]\d| ?(?:[€元年]|EUR|USD))`)
	dateOrYear     = lazy.Regexp(`^(?:19|20)\d\d$|^\d+(?:st|nd|rd|th|am|pm|min|px)$`)
	leadsToValue   = lazy.Regexp(`(?:^|:|\b(?:is|ist|lautet|est|es)|[是为為])[ '(【-]*$`)
	onlyDecoration = lazy.Regexp("^[\\s*|`#>\"'“”«»\\[\\]()【】.。-]*$")
)

// place is something in the text that may be a secret, with the words around it, folded.
type place struct {
	mail
	start, end int
}

func (p place) value() string { return p.text[p.start:p.end] }

// standsAlone reports whether it has a line or a cell to itself.
func (p place) standsAlone() bool {
	before, after := p.before(p.start, nearBytes), p.after(p.end, nearBytes)
	before = before[strings.LastIndexAny(before, "\n|")+1:]
	if end := strings.IndexAny(after, "\n|"); end >= 0 {
		after = after[:end]
	}
	return onlyDecoration().MatchString(before) && onlyDecoration().MatchString(after)
}

func (m mail) findCodes(names []int, found *Found) {
	for _, p := range m.near(names, codeLike()) {
		if p.couldBeCode() && p.isNamedAsSecret() {
			add(&found.codes, separators().ReplaceAllString(p.value(), ""))
		}
	}
}

func (p place) couldBeCode() bool {
	const longest = 24
	before, after := p.before(p.start, 4), p.after(p.end, 5)
	isPart := partOfOther().MatchString(before) || goesOnAsOther().MatchString(after)
	return !isPart && len(separators().ReplaceAllString(p.value(), "")) <= longest
}

// isNamedAsSecret reports whether the words around a code say that it signs in.
func (p place) isNamedAsSecret() bool {
	said, isNamed := p.naming()
	if !isNamed {
		return false
	}
	switch gist := p.gist(); {
	case otherCode.isIn(said): // unless it is, say, the code to sign in to a booking site
		return signIn.isIn(signInCode().ReplaceAllString(said, "")) || signInCode.isIn(said) && signIn.isIn(p.subject)
	case gist.isAboutOtherThings:
		return false
	default:
		isTheSubject := p.start == 0
		return signInCode.isIn(said) || signIn.isIn(said) || gist.isAboutSignIn || isTheSubject
	}
}

// naming returns the sentence that calls the value a code, if there is one.
func (p place) naming() (said string, isNamed bool) {
	hasDigit := strings.ContainsFunc(p.value(), unicode.IsDigit)
	isDoubtful := !hasDigit || dateOrYear().MatchString(p.value())
	before, after := fold(lastSentence(p.before(p.start, 2*nearBytes))), fold(firstSentence(p.after(p.end, nearBytes)))
	gap, followsName := anyCode.afterLast(before)
	switch {
	case anyCode.isIn(fold(p.value())), signIn.isIn(fold(p.value())):
		return "", false // it is a heading in capitals
	case p.standsAlone():
		return p.namingFromAfar(isDoubtful)
	case followsName && leadsToValue().MatchString(gap) && !otherLabel.isIn(gap) && len(gap) <= nearBytes:
		return before + " " + after, hasDigit || gap != "" || strings.Contains(p.value(), "-")
	case isYour.isIn(after) && anyCode.isIn(after) && !otherLabel.isIn(before):
		return before + " " + after, !isDoubtful || before == ""
	case isDoubtful || otherLabel.isIn(before):
		return "", false
	case followsName:
		return before + " " + after, len(gap) <= nearBytes/4 && !codeLike().MatchString(gap)
	}
	// "Enter 123456 to sign in."
	isToSignIn := isYour.isIn(after) && signIn.isIn(after)
	return before + " " + after, isToSignIn
}

// namingFromAfar looks through the sentences above a value that stands alone, the nearest first, and then below it.
func (p place) namingFromAfar(isDoubtful bool) (said string, isNamed bool) {
	above := p.before(p.start, farBytes)
	nearest := fold(lastSaid(above))
	if otherLabel.isIn(nearest) && !anyCode.isIn(nearest) {
		return "", false
	}
	sentences := sentenceEnd().Split(above, -1)
	slices.Reverse(sentences)
	sentences = append(sentences, firstSentence(strings.TrimLeft(p.after(p.end, 2*nearBytes), " \n*|#`")), p.subject)
	for _, sentence := range sentences {
		folded := fold(sentence)
		switch {
		case anyCode.isIn(folded):
			return folded, !isDoubtful || folded == nearest
		case onlyDecoration().MatchString(codeLike().ReplaceAllString(sentence, "")) && folded != "" && isDoubtful:
			return "", false // the name belongs to the value above
		}
	}
	return "", false
}

var passwordLike = lazy.Regexp(`[!-~]{6,64}`)

func (m mail) findPasswords(names []int, found *Found) {
	for _, p := range m.near(names, passwordLike()) {
		p = p.trimmed()
		isCode := slices.Contains(found.codes, separators().ReplaceAllString(p.value(), ""))
		if isUnlikeAWord(p.value()) && !isCode && p.isNewPassword() {
			add(&found.words, p.value())
		}
	}
}

// trimmed leaves out the markup around a password, and a full stop after it.
func (p place) trimmed() place {
	const around = "*`\"'|()[]"
	p.start += len(p.value()) - len(strings.TrimLeft(p.value(), around))
	p.end = p.start + len(strings.TrimRight(p.value(), around+".,"))
	return p
}

var (
	plainWord = lazy.Regexp(`^(?:[A-Za-z][a-z]*(?:['-][A-Za-z][a-z]*)?[:;!?]?|[A-Z]+[:?]|[^A-Za-z0-9]*)$`)
	address   = lazy.Regexp(`^[\w.+-]+@[\w-]+\.[\w.-]+$|^\d+[./-]\d+[./-]\d+$`)
)

func isUnlikeAWord(text string) bool {
	const shortest = 6
	return len(text) >= shortest && !plainWord().MatchString(text) && !address().MatchString(text)
}

func (p place) isNewPassword() bool {
	said := fold(lastSentence(p.before(p.start, 2*nearBytes)))
	if p.standsAlone() {
		said = fold(lastSaid(p.before(p.start, 2*nearBytes)))
	}
	gap, followsName := password.afterLast(said)
	isLabelled := leadsToValue().MatchString(gap) && !strings.Contains(strings.TrimRight(gap, ": "), ":")
	if !followsName || !isLabelled && !p.standsAlone() || len(gap) > nearBytes || codeLike().MatchString(gap) {
		return false
	}
	around := fold(p.before(p.start, farBytes/2))
	if newPassword.isIn(said) {
		return !otherCode.isIn(said) || signIn.isIn(said)
	}
	return !otherCode.isIn(around) && (userName.isIn(around) || newPassword.isIn(around) || newPassword.isIn(p.subject))
}
