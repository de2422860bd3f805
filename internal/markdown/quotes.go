package markdown

import (
	"slices"
	"strings"
)

// Losing new text is far worse than keeping a quote, so each rule here removes
// only what a mail program marked as history. HTML arrives as Markdown, so one
// set of rules serves both.

const (
	maxSignatureLines = 12
	maxStrippedLines  = 20_000 // a longer body is left as it is
)

// gap stands where a quote was. No line of a body equals it, as theirs have the mark in bare too.
var gap = line{text: "[…]"}

// StripQuotes returns a body without quoted history and signature, and whether
// it had any. inReply says that the mail's header names a parent, and to is its To field.
func StripQuotes(body, subject, to string, inReply bool) (string, bool) {
	if forwardPrefix().MatchString(subject) || strings.Count(body, "\n") > maxStrippedLines {
		return body, false
	}
	lines := readLines(body)
	isReply := inReply || rePrefix().MatchString(subject)
	own, rest := splitAtHistory(lines, subject, isReply)
	kept := withoutSignature(withoutQuotes(own, to, isReply))
	// Answers were announced, yet none follows a quote: they are inside it.
	if first := slices.IndexFunc(own, func(l line) bool { return l.quoted }); first > 0 && announcesAnswers(own[:first]) && !slices.Contains(trimGaps(kept), gap) {
		kept = own
	}
	return joined(body, lines, trimGaps(slices.Concat(kept, rest)))
}

// joined returns the kept lines of a body, and whether any went. A body is never left empty.
func joined(body string, lines, kept []line) (string, bool) {
	if len(kept) == 0 || slices.Equal(kept, lines) {
		return body, false
	}
	texts := make([]string, len(kept))
	for i, l := range kept {
		texts[i] = l.text
	}
	return strings.Join(texts, "\n"), true
}

func announcesAnswers(lines []line) bool {
	return slices.ContainsFunc(withoutSignature(lines), func(l line) bool { return !l.quoted && answersInside().MatchString(l.bare) })
}

// splitAtHistory returns the writer's own part, and any mail below it that must
// stay. History that Outlook appends, with no quote marks, is in neither.
func splitAtHistory(lines []line, subject string, isReply bool) (own, rest []line) {
	inQuotedReply := false
	for i, l := range lines {
		if l.quoted && (i == 0 || !lines[i-1].quoted) {
			inQuotedReply = inQuotedReply || attributionLength(trim(lines[:i], line.blank)) > 0 || opensWithAttribution(lines[i:])
		} else if !l.quoted && !l.blank() {
			inQuotedReply = false
		}
		if l.is(forwardMarker) && (!l.quoted || !inQuotedReply) {
			return lines[:i], lines[i:]
		}
		if l.quoted {
			continue
		}
		block := headerBlockAt(lines[i:])
		if block.length == 0 {
			continue
		}
		own = lines[:i]
		for len(own) > 0 && (own[len(own)-1].blank() || own[len(own)-1].is(ruleLine)) {
			own = own[:len(own)-1]
		}
		// Outlook's forwards have the same block and In-Reply-To, so only the
		// subject tells a reply. And people may answer anywhere below the block.
		if !isReply || !ownPrefix().MatchString(subject) || !block.isAbout(subject) || leadsOn(own) ||
			announcesAnswers(own) || slices.ContainsFunc(lines[i:], line.isTaggedAnswer) {
			return lines[:i], lines[i:]
		}
		return own, nil
	}
	return lines, nil
}

// leadsOn reports whether the writer's text is yet to come: there is none, or only a greeting or an introduction.
func leadsOn(own []line) bool {
	own = trimGaps(withoutSignature(own))
	return len(own) == 0 || len(own) == 1 && (own[0].is(deviceFooter) || strings.HasSuffix(own[0].bare, ",")) || strings.HasSuffix(own[len(own)-1].bare, ":")
}

func nextFilled(lines []line, from int) int {
	for from < len(lines) && lines[from].blank() {
		from++
	}
	return from
}

// withoutQuotes drops the blocks marked with ">", from the first attribution
// on. Others may be a shell session or a quotation that the writer brings in:
// they go only from the top of a reply.
func withoutQuotes(lines []line, to string, isReply bool) []line {
	var kept []line
	quoting, isFirst := false, true
	for i := 0; i < len(lines); i++ {
		if !lines[i].quoted {
			kept = append(kept, lines[i])
			continue
		}
		end := i
		for end < len(lines) && lines[end].quoted {
			end++
		}
		block, before := lines[i:end], trim(kept, line.blank)
		lead := attributionLength(before)
		if lead == 0 && len(before) > 0 && before[len(before)-1].namesOneOf(to) {
			lead = 1
		}
		attributed := lead > 0 || opensWithAttribution(block)
		switch {
		case lead > 0:
			quoting = isReply || slices.ContainsFunc(before[len(before)-lead:], line.isStamped)
		case attributed:
			quoting = isReply || block[0].isStamped()
		case isReply && isFirst && len(before) > 0 && before[len(before)-1].introducesHistory():
			attributed, quoting = true, true // the line itself stays, since it may hold new text
		case len(before) == 0 || len(before) == 1 && strings.HasSuffix(before[0].bare, ","): // after a greeting at most
			quoting = isReply
		}
		introduced := !attributed && len(before) > 0 && strings.HasSuffix(before[len(before)-1].bare, ":")
		isProse := !attributed && len(block) == 1 && block[0].bare != "" && !strings.HasPrefix(strings.TrimLeft(block[0].text, ">"), " ") // ">From here", ">50%"
		if quoting && !introduced && !isProse {
			kept = append(trimGaps(before[:len(before)-lead]), line{}, gap, line{})
			end = nextFilled(lines, end)
		} else {
			kept = append(kept, block...)
		}
		i, isFirst = end-1, false
	}
	return kept
}

// opensWithAttribution recognises Apple Mail, which puts the attribution inside the quote.
func opensWithAttribution(block []line) bool {
	first := slices.IndexFunc(block[:min(len(block), 3)], func(l line) bool { return l.bare != "" })
	if first < 0 {
		return false
	}
	wrapped := block[first:min(len(block), first+2)]
	return block[first].isAttribution() || block[first].is(fullDate) && attributionLength(wrapped) == 2 ||
		headerBlockAt(block[first:]).length > 0
}

func endsSentence(l line) bool { return strings.TrimRight(l.bare, ".?!") != l.bare }

// trimGaps drops blank lines and gap marks from both ends.
func trimGaps(lines []line) []line {
	return trim(lines, func(l line) bool { return l == gap || l.blank() })
}

func trim(lines []line, drop func(line) bool) []line {
	for len(lines) > 0 && drop(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && drop(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func withoutSignature(all []line) []line {
	lines := trimGaps(all)
	if last := len(lines) - 1; last > 0 && lines[last].is(deviceFooter) {
		return append(slices.Clip(trimGaps(lines[:last])), line{})
	}
	filled, hasProse := 0, false
	for i := len(lines) - 1; i > 0 && filled <= maxSignatureLines; i-- {
		l := lines[i]
		if l == gap || l.quoted || l.is(postscript) {
			break
		}
		// HTML loses the space of "-- " (RFC 3676 §4.3), but bare dashes may be a divider.
		if l.text == "-- " || l.bare == "--" && filled > 0 && filled <= 6 && !hasProse && lines[nextFilled(lines, i+1)].is(fullName) {
			return append(slices.Clip(trimGaps(lines[:i])), line{})
		}
		if words := len(strings.Fields(l.bare)); words > 0 {
			filled, hasProse = filled+1, hasProse || words > 10 || words > 3 && endsSentence(l)
		}
	}
	return all
}
