package markdown

import (
	"slices"
	"strings"

	"mcp-mail/internal/lazy"
)

// A person sees a mail's HTML. The plain version is cheaper to read, but is taken only where it says the same: then
// it loses nothing, and cannot tell a model what no person sees.

var (
	webAddress   = lazy.Regexp(`(?i)\b(https?://|www\.)[^\s<>"]+`)
	markdownLink = lazy.Regexp(`\[[^\[\]]*\]\([^()\s]*\)`)
	contactLink  = lazy.Regexp(`\]\((?:mailto|tel):([^()\s?]+)`)
	// leftOverMarkup is what remains when a program strips the tags from HTML: entities, or a style sheet.
	leftOverMarkup = lazy.Regexp(`&#?\w+;|\{\s*[\w-]+\s*:`)
	tableRule      = lazy.Regexp(`\| ?--- ?\|`)
	bracketedLink  = lazy.Regexp(`<https?://[^\s<>]+>`)
)

// Choose returns one of two versions of a text. Either may be cut short, and is then compared as far as it goes.
func Choose(plain, rich Text) Text {
	plainWords, richWords := spokenWords(plain.Markdown), spokenWords(rich.Markdown)
	// Plain text cannot say that a word is struck out, or which column a value is in.
	saysMore := strings.Contains(rich.Markdown, "~~") || tableRule().MatchString(rich.Markdown)
	isSame := agree(plainWords, richWords, plain.Shortened, rich.Shortened) && haveSameLinks(plain, rich) && !saysMore
	switch {
	case plain.Markdown == "" && rich.Markdown == "":
		rich.Shortened = rich.Shortened || plain.Shortened
		return rich
	case plain.Markdown == "":
		return rich
	case isSame && (!plain.Shortened || rich.Shortened), hasNextToNoText(rich, plain, len(richWords), len(plainWords)):
		const mostInStub = 80
		plain.Shortened = plain.Shortened || rich.Shortened && len(plainWords) <= mostInStub
		// The few words of the HTML may be a code, and all that counts.
		if !isSame && !rich.Shortened && !hasAll(plainWords, ownWordsOf(rich)) {
			plain.Markdown = FromPlain(rich.Markdown + "\n\n" + plain.Markdown).Markdown
		}
		plain.IsUnseenPlain = !isSame && !rich.Shortened
		return plain
	}
	return rich
}

// spokenWords leaves out what two versions write differently although they say the same.
func spokenWords(text string) []string {
	text = withoutAdditions(text)
	if mayHoldLink(text) {
		text = webAddress().ReplaceAllString(text, " ")
	}
	return Words(strings.ReplaceAll(text, "*", ""))
}

// mayHoldLink spares most texts the pattern, which is far slower.
func mayHoldLink(text string) bool {
	return strings.Contains(text, "://") || strings.Contains(strings.ToLower(text), "www.")
}

func agree(a, b []string, isACut, isBCut bool) bool {
	if isACut && len(a) <= len(b) || isBCut && len(b) <= len(a) {
		whole := max(min(len(a), len(b))-1, 0) // the last word may be cut
		a, b = a[:whole], b[:whole]
	}
	return slices.Equal(a, b)
}

func haveSameLinks(plain, rich Text) bool {
	if plain.Shortened || rich.Shortened {
		return true
	}
	for _, link := range contactLink().FindAllStringSubmatch(rich.Markdown, maxContactLinks) {
		if !strings.Contains(plain.Markdown, link[1]) {
			return false
		}
	}
	return slices.Equal(linksIn(plain.Markdown), linksIn(rich.Markdown))
}

// maxContactLinks bounds the work, since each is sought in the whole text.
const maxContactLinks = 100

// linksIn keeps their order, or Accept could lead to the address of Decline.
func linksIn(text string) []string {
	if !mayHoldLink(text) {
		return nil
	}
	links := webAddress().FindAllString(strings.ReplaceAll(text, "](", " "), -1)
	for i, link := range links {
		_, address, hasScheme := strings.Cut(link, "://")
		if hasScheme {
			link = address
		}
		links[i] = strings.TrimRight(link, "/.,;:!?)]*'")
	}
	return slices.Compact(links)
}

// ownWordsOf leaves out the labels of links.
func ownWordsOf(rich Text) []string {
	return spokenWords(markdownLink().ReplaceAllString(rich.Markdown, " "))
}

func hasAll(words, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(words, word) })
}

// hasNextToNoText reports whether the HTML is only pictures and links, or was cut before its text began.
func hasNextToNoText(rich, plain Text, richWords, plainWords int) bool {
	const fewWords, someWords, previewWords = 2, 10, 30
	if rich.Markdown != "" && !rich.Shortened && plainWords <= richWords {
		return false
	}
	ownWords := len(ownWordsOf(rich))
	switch {
	case rich.Markdown == "":
		return true
	case ownWords == 0, rich.Shortened && richWords < previewWords:
		return plainWords > richWords
	}
	return ownWords <= fewWords && plainWords > richWords+someWords && !leftOverMarkup().MatchString(plain.Markdown)
}

// IsPlainWithLinks reports whether what is labelled HTML has no markup but links in angle brackets, as plain text
// writes them. Read as HTML, it would lose those and its lines.
func IsPlainWithLinks(source string) bool {
	if strings.Count(source, "<") != strings.Count(source, "<http") {
		return false
	}
	rest := bracketedLink().ReplaceAllString(source, "")
	return rest != source && !strings.Contains(rest, "<") && !leftOverMarkup().MatchString(rest)
}
