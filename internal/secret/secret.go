// Package secret finds what would let its reader into an account: one-time sign-in codes, temporary passwords, and
// links that sign in or reset a password. It goes by the words around them (words.go), and then withholds each value
// wherever it stands. The package is pure, and knows nothing of MIME or of what is fresh.
package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"mcp-mail/internal/lazy"
	"mcp-mail/internal/spelling"
)

const (
	codeMark = "[sign-in code withheld]"
	// maxSecrets bounds the work. Past it, all that looks like a code or has a token is withheld.
	maxSecrets = 50
)

// Found is the secrets of one mail. The zero value has none.
type Found struct {
	codes []string // without the separators between their characters
	words []string // passwords, and codes that are no number
	links []string
}

// Find returns the secrets in a subject and a text, which is Markdown.
func Find(subject, text string) (found Found) {
	m := mail{subject: fold(subject), text: subject + "\n\n" + text}
	m.gist = sync.OnceValue(m.readGist)
	m.findLinks(&found)
	m.text = withoutLinks(m.text)
	names := m.namesAt()
	m.findCodes(names, &found)
	m.findPasswords(names, &found)
	return found
}

// And returns the secrets of both.
func (f Found) And(other Found) Found {
	distinct := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	return Found{distinct(f.codes, other.codes), distinct(f.words, other.words), distinct(f.links, other.links)}
}

// Count returns how many there are.
func (f Found) Count() int { return len(f.codes) + len(f.words) + len(f.links) }

func add(list *[]string, value string) {
	if len(*list) <= maxSecrets && !slices.Contains(*list, value) {
		*list = append(*list, value)
	}
}

// Withhold replaces each secret in a text, and each link that carries one.
func (f Found) Withhold(text string) string {
	if f.Count() == 0 {
		return text
	}
	var codes []*regexp.Regexp
	for _, code := range f.codes {
		codes = append(codes, howeverSpaced(code))
	}
	text = webLink().ReplaceAllStringFunc(text, func(link string) string {
		if f.isCarriedBy(link, codes) {
			return "[sign-in link withheld: " + hostOf(link) + "]"
		}
		return link
	})
	for _, word := range f.words {
		text = strings.ReplaceAll(text, word, codeMark)
	}
	for _, code := range codes {
		text = withholdCode(text, code)
	}
	if len(f.codes) > maxSecrets {
		return Mask(text)
	}
	return text
}

func (f Found) isCarriedBy(link string, codes []*regexp.Regexp) bool {
	link = strings.ReplaceAll(link, "\n", "")
	plain := unescaped(link)
	isIn := func(value string) bool { return strings.Contains(plain, value) }
	hasCode := func(code *regexp.Regexp) bool { return withholdCode(link, code) != link }
	sharesToken := func(secret string) bool { return secret == link || isIn(unescaped(secret)) }
	return slices.ContainsFunc(f.links, sharesToken) || slices.ContainsFunc(f.words, isIn) ||
		slices.ContainsFunc(codes, hasCode) || len(f.links) > maxSecrets && hasToken(link)
}

func howeverSpaced(code string) *regexp.Regexp {
	characters := strings.Split(code, "") // only letters and digits, which need no escaping
	return regexp.MustCompile(strings.Join(characters, between+"{0,12}"))
}

// withholdCode replaces a code, but not inside a longer number or word.
func withholdCode(text string, code *regexp.Regexp) string {
	var out strings.Builder
	last := 0
	for _, at := range code.FindAllStringIndex(text, -1) {
		if !isAlphanumeric(text, at[0]-1) && !isAlphanumeric(text, at[1]) {
			out.WriteString(text[last:at[0]] + codeMark)
			last = at[1]
		}
	}
	return out.String() + text[last:]
}

func isAlphanumeric(text string, at int) bool {
	return at >= 0 && at < len(text) && text[at] < utf8.RuneSelf && spelling.IsWordPart(rune(text[at]))
}

// Mask replaces all in a line that only its mail's text can tell from a code, for a mail that has not been read.
func Mask(line string) string { return codeLike().ReplaceAllString(line, "[possible code withheld]") }

func hostOf(link string) string {
	origin := strings.Join(strings.SplitN(link+"/", "/", 4)[:3], "/") // the rest need not be well-formed
	origin, _, _ = strings.Cut(origin, "?")
	address, err := url.Parse(origin)
	if err != nil {
		return "unknown host"
	}
	return address.Hostname()
}

// mail is a text in which secrets are sought. It starts with the subject.
type mail struct {
	subject string // folded
	text    string
	gist    func() gist
}

// gist is what a mail as a whole is about. A "Sign in" in a footer makes none of it true.
type gist struct {
	isAboutSignIn      bool
	isAboutOtherThings bool // such as a parcel or a meeting, whose codes are no secrets
	offersLink         bool // that signs in or resets
	isShortLived       bool // what it offers for signing in is good for minutes or hours
}

func (m mail) readGist() gist {
	const opening = 4000
	text := fold(withoutLinks(m.after(0, opening)))
	warns := caution.isIn(text)
	return gist{
		isAboutSignIn:      signIn.isIn(m.subject) || signInCode.isIn(text) || signIn.isIn(text) && warns,
		isAboutOtherThings: otherCode.isIn(m.subject) && !warns && !anyCode.isIn(m.subject),
		offersLink:         linkIntent.isIn(m.subject) || linkIntent.isIn(text),
		isShortLived:       briefly.isIn(text) && signIn.isIn(text) && !otherCode.isIn(m.subject),
	}
}

var markup = strings.NewReplacer("*", "", "`", "", "|", " ", "#", " ", ">", " ", "[", "", "]", "")

func fold(text string) string { return string(spelling.Fold(markup.Replace(text))) }

// before returns up to some bytes of the text that end at a place, and after those that start there.
func (m mail) before(at, bytes int) string {
	return strings.ToValidUTF8(m.text[max(0, at-bytes):at], "")
}

func (m mail) after(at, bytes int) string {
	return strings.ToValidUTF8(m.text[at:min(len(m.text), at+bytes)], "")
}

var sentenceEnd = lazy.Regexp(`[.!?]\s|[。！？]|\n[ >]*\n`)

func lastSentence(text string) string {
	pieces := sentenceEnd().Split(text, -1)
	return pieces[len(pieces)-1]
}

func firstSentence(text string) string { return sentenceEnd().Split(text, 2)[0] }

// lastSaid is lastSentence, but passes over the end of a sentence that the text stops at.
func lastSaid(text string) string {
	return lastSentence(strings.TrimRight(text, " \t\n*|>-#`.!?。！？"))
}
