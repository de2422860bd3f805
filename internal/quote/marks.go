package quote

import (
	"slices"
	"strings"
	"unicode"

	"mcp-mail/internal/lazy"
	"mcp-mail/internal/markdown"
)

// History is known by its form, in any language. Words are listed only where they save text that would be lost.

var (
	fullDate  = lazy.Regexp(`(^|\D)(19|20)\d\d($|\D)|\d[./-](\d+|\pL+)[./-]\d`)
	clockTime = lazy.Regexp(`\d[:h]\d\d`)
	// anyAddress is one with whatever brackets and link surround it.
	anyAddress = lazy.Regexp(`\S*\w@\w\S*`)
	// addressEnd is a line that starts in the middle of "Name <address>".
	addressEnd   = lazy.Regexp(`^[^\s<]*<?\S+@\S+>`)
	sentenceEnd  = lazy.Regexp(`\p{Ll}\p{Ll}[.?!] \p{Lu}`)
	clauseEnd    = lazy.Regexp(`\p{Ll}{3}, \p{Ll}`)
	labelledLine = lazy.Regexp(`^\pL[\pL\pM .'’-]{0,24}[:：]\s*(.*)$`)
	ruleLine     = lazy.Regexp(`^(_{5,}|-{3,}|-{2,}[^-]{3,40}-{2,})$`)

	forwardMarker = lazy.Regexp(`(?i)^-*\s*(begin forwarded message|forwarded message( from .*)?|` +
		`message transféré|début du message (réexpédié|transféré)|` +
		`(anfang der )?weitergeleiteten? nachricht|(inicio del )?mensaje reenviado)\s*(:|-+)$`)
	// forwardPrefix has Outlook's, in its languages. Nothing else tells its forwards from its replies.
	forwardPrefix = lazy.Regexp(`(?i)^(\[[^\]]*\]\s*)*\[?(` +
		`fwd?|tr|wg|rv|enc|i|doorst|vs|vb|vl|fs|pd|ilt|İlt|továbbítás|trs|yml|` +
		`πρθ|σχετ|пересл|הועבר|转发|轉寄|転送|전달)\s*[:：]`)
	anyPrefixes = lazy.Regexp(`^(\s*(\[[^\]]*\]|\pL{1,10}(\[\d+\])?\s*[:：]))*`)
	ownPrefix   = lazy.Regexp(`^(\[[^\]]*\]\s*)*\pL{1,10}(\[\d+\])?\s*[:：]`)
	rePrefix    = lazy.Regexp(`(?i)^(\[[^\]]*\]\s*)*re(\[\d+\])?\s*:`) // RFC 5322 §3.6.5

	deviceFooter = lazy.Regexp(`(?i)^((sent from my|envoyé de mon|enviado desde mi) ` +
		`(iphone|ipad|android|galaxy|samsung|phone|mobile)|von meinem \S+ gesendet|` +
		`(get|obtenir|obtener) \[?outlook (for|pour|para) \S+|\[?outlook für \S+ (beziehen|herunterladen))\.?$`)
	fullName   = lazy.Regexp(`^(\p{Lu}[\pL.'’-]*,? ){1,4}\p{Lu}[\pL.'’-]*$`)
	postscript = lazy.Regexp(`(?i)^p\.?\s?[sd]\b`)

	// answersInside announces new text within the history, where nothing marks it. A thread has no need of it.
	answersInside = lazy.Regexp(`(?i)\b(below|inline|in-line|in (red|blue|green|bold|caps|capitals)|` +
		`my (answers|replies|responses|comments|notes)|` +
		`ci-dessous|plus bas|dans le texte|en (rouge|bleu|vert|gras)|mes (réponses|commentaires|remarques)|` +
		`unten|im text|in (rot|blau|grün)|meine (antworten|anmerkungen|kommentare)|` +
		`abajo|entre líneas|en (rojo|azul|verde|negrita)|mis (respuestas|comentarios)|` +
		`answered|(have|ve|i) (replied|responded|commented|annotated)|` +
		`(answers|replies|responses|comments) (are|in|under|after|next to)|` +
		`ai (répondu|annoté)|beantwortet|geantwortet|kommentiert|he (respondido|contestado|comentado))\b`)
	// answerTag is the "[Kim] " that people and Outlook put before an answer, and gatewayTag what only looks like it.
	answerTag  = lazy.Regexp(`(?:^[^\pL]*|[.?!] ?)\[(\pL[\pL .,'’-]{0,40}):?\]:? +\S`)
	gatewayTag = lazy.Regexp(`(?i)^(ext|extern\pL*|caution|warning|attention|achtung|spam)\b`)
)

// isStamped reports whether a line has what a program writes into an attribution: an address, or a date and more.
func (l line) isStamped() bool {
	_, afterDate := l.aroundDigits()
	return l.is(anyAddress) || l.is(fullDate) && (l.is(clockTime) || strings.HasPrefix(afterDate, ","))
}

// aroundDigits returns what comes before a line's first digit and after its last, leaving out addresses.
func (l line) aroundDigits() (before, after string) {
	text := anyAddress().ReplaceAllString(l.bare, "")
	first, last := strings.IndexAny(text, "0123456789"), strings.LastIndexAny(text, "0123456789")
	if first < 0 {
		return "", text
	}
	return text[:first], text[last+1:]
}

// isAttribution reports whether a line says who is quoted, and no more. Around its date, a program writes only a
// name and a word or two; a sentence has more.
func (l line) isAttribution() bool {
	if !l.endsInColon() || !l.isStamped() {
		return false
	}
	before, after := l.aroundDigits()
	mostAfter := 2
	if l.is(anyAddress) && l.is(fullDate) {
		mostAfter = 5
	}
	return smallWords(before) <= 3 && !sentenceEnd().MatchString(before) &&
		smallWords(after) <= mostAfter && !clauseEnd().MatchString(after)
}

// isNameAndVerb reports whether a line has the form of "Kim Lee wrote:".
func (l line) isNameAndVerb() bool {
	words, small := len(strings.Fields(strings.TrimRight(l.bare, " :："))), smallWords(l.bare)
	return l.endsInColon() && !strings.ContainsAny(l.bare, "0123456789") && words <= 6 && small <= 2 && words-small >= 2
}

// namesOneOf reports whether a line has the form of "Kim wrote:", for a Kim in an address field.
func (l line) namesOneOf(field string) bool {
	words := strings.Fields(strings.TrimRight(l.bare, " :："))
	isShort := len(words) >= 2 && len(words) <= 3
	return l.endsInColon() && isShort && slices.Contains(markdown.Words(field), strings.ToLower(words[0]))
}

// introducesHistory reports whether a line has an attribution in it, though maybe new text too.
func (l line) introducesHistory() bool {
	return l.is(anyAddress) && l.is(fullDate) || l.endsInColon() && l.isStamped()
}

// smallWords counts the words that start with a lower-case letter.
func smallWords(text string) int {
	isOther := func(word string) bool { return !unicode.IsLower([]rune(word)[0]) }
	return len(slices.DeleteFunc(strings.Fields(text), isOther))
}

const maxAttributionLines = 3

// attributionLength returns how many of the last lines say who is quoted. It takes as few as it can, since new text
// above them may start with a date too.
func attributionLength(lines []line) int {
	last := len(lines) - 1
	if last < 0 {
		return 0
	}
	isTitledRule := lines[last].is(ruleLine) && strings.ContainsFunc(lines[last].bare, unicode.IsLetter)
	if isTitledRule || lines[last].isNameAndVerb() {
		return 1
	}
	joined := line{bare: lines[last].bare}
	for count := 1; ; count++ { // a long one is wrapped
		isWhole := joined.is(fullDate) || !joined.is(addressEnd)
		if joined.isAttribution() && isWhole {
			return count
		}
		if count == maxAttributionLines || count > last || joined.is(fullDate) {
			return 0
		}
		above := lines[last-count]
		if above.bare == "" || above.endsSentence() {
			return 0
		}
		joined.bare = above.bare + " " + joined.bare
	}
}

// headerBlock is the labelled lines with which Outlook and others introduce an earlier mail.
type headerBlock struct {
	length int      // in lines; 0 if there is no block
	values []string // after each label

	hasRule bool // above it
}

// headerBlockAt reads the block that some lines start with, and any rule above it.
func headerBlockAt(lines []line) (block headerBlock) {
	const maxLines, maxWrapped = 24, 1
	unlabelled, hasDate := 0, false
	for i, l := range lines[:min(len(lines), maxLines)] {
		match := labelledLine().FindStringSubmatch(l.bare)
		isAfterBlank := i > 0 && lines[i-1].bare == ""
		// Some programs put a blank line after each value. In a block that has had none, the first one ends it.
		isPastTheEnd := isAfterBlank && len(block.values) >= 3 && i == len(block.values)+1
		switch {
		case l.quoted != lines[0].quoted, isPastTheEnd:
			unlabelled = maxLines
		case match != nil && !strings.HasPrefix(match[1], "//"):
			block.values, block.length, unlabelled = append(block.values, match[1]), i+1, 0
			hasDate = hasDate || l.is(fullDate) && l.is(clockTime)
		case i == 0 && l.is(ruleLine), i > 0 && l.bare == "", block.length > 0 && l.is(anyAddress) && !isAfterBlank:
		case block.length == 0 || isAfterBlank:
			unlabelled = maxLines
		default:
			unlabelled++
		}
		if unlabelled > maxWrapped {
			break
		}
	}
	if len(block.values) < 3 || !hasDate {
		return headerBlock{}
	}
	block.hasRule = lines[0].is(ruleLine)
	return block
}

// isAbout reports whether the earlier mail has a subject, or names none.
func (b headerBlock) isAbout(subject string) bool {
	lacksAddress := func(value string) bool { return !strings.Contains(value, "@") }
	withAddress := slices.DeleteFunc(slices.Clone(b.values), lacksAddress)
	// Mail programs start with the sender, or else give a rule or addresses. A meeting's details do neither.
	startsWithoutSender := sameTopic(subject, b.values[0]) || line{bare: b.values[0]}.is(fullDate)
	if startsWithoutSender && !b.hasRule && len(withAddress) < 2 {
		return false
	}
	return len(withAddress) == len(b.values)-1 ||
		slices.ContainsFunc(b.values, func(value string) bool { return sameTopic(subject, value) })
}

func (l line) isTaggedAnswer() bool {
	if l.quoted || !strings.Contains(l.bare, "[") {
		return false
	}
	tag := answerTag().FindStringSubmatch(l.bare)
	return tag != nil && !gatewayTag().MatchString(tag[1])
}

// sameTopic compares a subject with a quoted one, without their prefixes. A long one may be wrapped.
func sameTopic(subject, quoted string) bool {
	const wrappedLength = 30
	topic := func(subject string) string {
		bare := strings.ReplaceAll(anyPrefixes().ReplaceAllString(subject, ""), "*", "")
		return strings.Join(strings.Fields(strings.ToLower(bare)), "")
	}
	subject, quoted = topic(subject), topic(quoted)
	return subject == quoted || len(quoted) > wrappedLength && strings.HasPrefix(subject, quoted)
}
