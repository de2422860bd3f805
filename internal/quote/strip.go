// Package quote takes quoted history and signatures out of a mail's text. Strip has only the one mail to go by, and
// History knows the earlier mails of its thread. HTML arrives as Markdown, so one set of rules serves both. It is pure.
//
// Losing new text is far worse than keeping a quote, so each rule removes only what a mail program marked as history.
package quote

import (
	"slices"
	"strings"
)

// maxStrippedLines bounds the work. A longer body is left as it is.
const maxStrippedLines = 20_000

// Strip returns a body without quoted history and signature, and whether it had any. inReply says that the mail's
// header names a parent, and to is its To field.
func Strip(body, subject, to string, inReply bool) (string, bool) {
	if forwardPrefix().MatchString(subject) || strings.Count(body, "\n") > maxStrippedLines {
		return body, false
	}
	lines := readLines(body)
	isReply := inReply || rePrefix().MatchString(subject)
	own, rest := splitAtHistory(lines, subject, isReply)
	kept := withoutSignature(withoutQuotes(own, to, isReply))

	firstQuoted := slices.IndexFunc(own, func(l line) bool { return l.quoted })
	hasTextBelowAQuote := slices.Contains(trimGaps(kept), gap)
	if firstQuoted > 0 && announcesAnswers(own[:firstQuoted]) && !hasTextBelowAQuote {
		kept = own // the answers are inside the quote
	}
	return joined(body, lines, trimGaps(slices.Concat(kept, rest)))
}

func announcesAnswers(lines []line) bool {
	announces := func(l line) bool { return !l.quoted && answersInside().MatchString(l.bare) }
	return slices.ContainsFunc(withoutSignature(lines), announces)
}

// splitAtHistory returns the writer's own part, and any mail below it that must stay. History that Outlook appends,
// with no quote marks, is in neither.
func splitAtHistory(lines []line, subject string, isReply bool) (own, rest []line) {
	inQuotedReply := false
	for i, l := range lines {
		opensQuote := l.quoted && (i == 0 || !lines[i-1].quoted)
		switch {
		case opensQuote && !inQuotedReply:
			inQuotedReply = attributionLength(trim(lines[:i], line.blank)) > 0 || opensWithAttribution(lines[i:])
		case !l.quoted && !l.blank():
			inQuotedReply = false
		}
		isOthersForward := l.quoted && inQuotedReply
		if l.is(forwardMarker) && !isOthersForward {
			return lines[:i], lines[i:]
		}
		if l.quoted {
			continue
		}
		block := headerBlockAt(lines[i:])
		if block.length == 0 {
			continue
		}

		own = trimEnd(lines[:i], func(l line) bool { return l.blank() || l.is(ruleLine) })
		// Outlook's forwards have the same block and In-Reply-To, so only the subject tells a reply.
		answersTheBlock := isReply && ownPrefix().MatchString(subject) && block.isAbout(subject)
		if !answersTheBlock || mayAnswerBelow(own, lines[i:]) {
			return lines[:i], lines[i:]
		}
		return own, nil
	}
	return lines, nil
}

// mayAnswerBelow reports whether the writer may have typed into the history.
func mayAnswerBelow(own, history []line) bool {
	return leadsOn(own) || announcesAnswers(own) || slices.ContainsFunc(history, line.isTaggedAnswer)
}

// leadsOn reports whether the writer's text is yet to come: there is none, or only a greeting or an introduction.
func leadsOn(own []line) bool {
	own = trimGaps(withoutSignature(own))
	if isAtMostAGreeting(own) {
		return true
	}
	isOnlyAFooter := len(own) == 1 && own[0].is(deviceFooter)
	return isOnlyAFooter || endsInIntroduction(own)
}

func isAtMostAGreeting(lines []line) bool {
	return len(lines) == 0 || len(lines) == 1 && strings.HasSuffix(lines[0].bare, ",")
}

func endsInIntroduction(lines []line) bool {
	return len(lines) > 0 && strings.HasSuffix(lines[len(lines)-1].bare, ":")
}

// withoutQuotes drops the blocks marked with ">", from the first attribution on. Others may be a shell session or a
// quotation that the writer brings in: they go only from the top of a reply.
func withoutQuotes(lines []line, to string, isReply bool) (kept []line) {
	isHistory, isFirstBlock := false, true
	for i := 0; i < len(lines); {
		if !lines[i].quoted {
			kept = append(kept, lines[i])
			i++
			continue
		}
		block, before := leadingQuote(lines[i:]), trim(kept, line.blank)
		i += len(block)

		lead := leadLength(before, to)
		isAttributed := true
		switch {
		case lead > 0:
			isHistory = isReply || slices.ContainsFunc(before[len(before)-lead:], line.isStamped)
		case opensWithAttribution(block):
			isHistory = isReply || block[0].isStamped()
		case isReply && isFirstBlock && len(before) > 0 && before[len(before)-1].introducesHistory():
			isHistory = true // that line itself stays, since it may hold new text
		case isAtMostAGreeting(before):
			isHistory, isAttributed = isReply, false
		default:
			isAttributed = false
		}
		isFirstBlock = false

		isWritersOwn := !isAttributed && (endsInIntroduction(before) || isProseWithAMark(block))
		if !isHistory || isWritersOwn {
			kept = append(kept, block...)
			continue
		}
		kept = withGap(before[:len(before)-lead])
		i = nextFilled(lines, i)
	}
	return kept
}

func leadingQuote(lines []line) []line {
	if end := slices.IndexFunc(lines, func(l line) bool { return !l.quoted }); end >= 0 {
		return lines[:end]
	}
	return lines
}

// leadLength returns how many of the last lines before a quote say whose it is.
func leadLength(before []line, to string) int {
	lead := attributionLength(before)
	if lead == 0 && len(before) > 0 && before[len(before)-1].namesOneOf(to) {
		return 1
	}
	return lead
}

// isProseWithAMark recognises a line such as ">From here" or ">50%".
func isProseWithAMark(block []line) bool {
	afterMarks := strings.TrimLeft(block[0].text, ">")
	return len(block) == 1 && block[0].bare != "" && !strings.HasPrefix(afterMarks, " ")
}

// opensWithAttribution recognises Apple Mail, which puts the attribution inside the quote.
func opensWithAttribution(block []line) bool {
	first := slices.IndexFunc(block[:min(len(block), 3)], func(l line) bool { return l.bare != "" })
	if first < 0 {
		return false
	}
	twoLines := block[first:min(len(block), first+2)]
	isWrapped := block[first].is(fullDate) && attributionLength(twoLines) == 2
	return block[first].isAttribution() || isWrapped || headerBlockAt(block[first:]).length > 0
}
