package secret

import (
	"net/url"
	"strings"
	"unicode"

	"mcp-mail/internal/lazy"
)

var (
	// webLink takes in the further lines of an address that a mail program has broken.
	webLink = lazy.Regexp(`(?m)https?://(?:[!#-'*-;=?-Z^-~]{55,}(?:\n[\w%=&./+~-]*[\d%=][\w%=&./+~-]*$)+|` +
		`[!#-'*-;=?-Z^-~]*[\w/=#%&~+-])`)
	tokenLike   = lazy.Regexp(`[A-Za-z0-9_-]{8,}`)
	campaignTag = lazy.Regexp(`utm_\w+=[^&]*`)

	// secretPath is how the usual frameworks and services name such addresses.
	secretPath = lazy.Regexp(`(?i)reset[-_/]?(?:pass|pw|token)|pass(?:word)?s?[-_/]?(?:reset|` +
		`edit|recover)|/reset/|` +
		`action=rp|magic[-_]?(?:link|login)|/magic/|passwordless|oobcode=|(?:login|signin|auth)[-_]?token=|` +
		`(?:log-?in|sign[-_]?in|/auth)\b[^ ]*[?&](?:token|otp|code|ticket|token_hash)=|(?:verify|confirm)[-_/]?e-?mail`)
)

func unescaped(link string) string {
	for range 3 { // a redirect may wrap another
		plain, err := url.PathUnescape(link)
		if err != nil {
			break
		}
		link = plain
	}
	return link
}

// hasToken reports whether an address holds something that cannot be guessed.
func hasToken(link string) bool {
	_, path, _ := strings.Cut(link, hostOf(link))
	for _, piece := range tokenLike().FindAllString(campaignTag().ReplaceAllString(path, ""), -1) {
		if strings.ContainsFunc(piece, unicode.IsDigit) || strings.ContainsFunc(piece[1:], unicode.IsUpper) {
			return true
		}
	}
	return false
}

func withoutLinks(text string) string {
	return strings.ReplaceAll(webLink().ReplaceAllString(text, ""), "]()", "]")
}

func (m mail) findLinks(found *Found) {
	for _, at := range webLink().FindAllStringIndex(m.text, -1) {
		p := place{m, at[0], at[1]}
		if hasToken(p.value()) && p.isSecretLink() {
			add(&found.links, strings.ReplaceAll(p.value(), "\n", ""))
		}
	}
}

// isSecretLink goes by the address, by the label, or by the sentence before. Behind a redirect, only those two tell.
func (p place) isSecretLink() bool {
	before, label := p.before(p.start, farBytes), ""
	if text, isLabelled := strings.CutSuffix(before, "]("); isLabelled {
		start := max(0, strings.LastIndexByte(text, '['))
		before, label = text[:start], fold(withoutLinks(text[start:]))
	}
	switch {
	case otherLink.isIn(label), strings.Contains(strings.ToLower(p.value()), "unsubscribe"):
		return false
	case secretPath().MatchString(unescaped(p.value())), linkAction.isIn(label):
		return true
	case label != "" && !p.gist().isShortLived && !p.gist().offersLink:
		return false
	}
	return p.isOfferedAsSecret(withoutLinks(before), label)
}

// isOfferedAsSecret goes by the text before a link, whose label says too little.
func (p place) isOfferedAsSecret(before, label string) bool {
	said := fold(lastSaid(strings.TrimRight(before, "<( ")))
	switch {
	case p.gist().isShortLived && p.isFollowedByItsLifetime() && (label == "" || linkSignIn.isIn(label)):
		return true
	case !p.gist().offersLink:
		return label == "" && linkAction.isIn(said) && !otherLink.isIn(said)
	case label != "" && linkSignIn.isIn(label):
		return linkIntent.isIn(fold(before)) || linkIntent.isIn(p.subject) && p.start < 4*farBytes
	case label != "" && !linkAny.isIn(label):
		return linkIntent.isIn(said) && !strings.Contains(before[len(before)-min(len(before), 5):], "]")
	case linkIntent.isIn(said), linkAction.isIn(said):
		return true
	}
	pointsToIt := linkAny.isIn(said) || linkSignIn.isIn(said) || linkIntent.isIn(fold(before))
	return pointsToIt && !otherLink.isIn(said)
}

func (p place) isFollowedByItsLifetime() bool {
	after := p.after(p.end, 2*nearBytes)
	untilNextLink, _, _ := strings.Cut(after, "http")
	return briefly.isIn(fold(untilNextLink))
}
