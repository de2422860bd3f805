package view

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"

	"mcp-mail/internal/sanitize"
)

// Microsoft's Safe Links and Proofpoint wrap each link of incoming mail in one of their own. The target is in it.

var (
	wrappedLink = regexp.MustCompile(`https://(?:[a-z0-9-]+\.safelinks\.protection\.(?:outlook\.com|office365\.us)|` +
		`urldefense\.(?:proofpoint\.com|com|us))/[^\s<>()\[\]"]*[^\s<>()\[\]".,;:!?]`)
	proofpointV3 = regexp.MustCompile(`^https://[^/]+/v3/__(.+)__;([\w-]*)!`)
	// v3Gap stands for one character that was taken out, or for as many as its letter says.
	v3Gap = regexp.MustCompile(`\*\*[\w-]|\*`)

	v2Escapes = strings.NewReplacer("-", "%", "_", "/")
	// endsALink would let a target go on as text, or as a link of its own.
	endsALink = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "[", "%5B", "]", "%5D", "<", "%3C", ">", "%3E")
)

// unwrapLinks shows each such link's target. A link may have been wrapped several times.
func unwrapLinks(text string) string {
	const mostLayers = 4
	for range mostLayers {
		if !strings.Contains(text, ".safelinks.") && !strings.Contains(text, "//urldefense.") {
			break
		}
		text = wrappedLink.ReplaceAllStringFunc(text, func(link string) string {
			target := endsALink.Replace(sanitize.Line(targetOf(link)))
			if !strings.HasPrefix(target, "https://") && !strings.HasPrefix(target, "http://") {
				return link
			}
			return target
		})
	}
	return text
}

// targetOf is "" for a link that it cannot decode.
func targetOf(link string) string {
	if match := proofpointV3.FindStringSubmatch(link); match != nil {
		return withGapsFilled(match[1], match[2])
	}
	_, rawQuery, _ := strings.Cut(link, "?")
	values, _ := url.ParseQuery(rawQuery) // it returns the values that are sound
	if strings.Contains(link, "/v2/url?") {
		target, _ := url.PathUnescape(v2Escapes.Replace(values.Get("u")))
		return target
	}
	return values.Get("url") + values.Get("u")
}

func withGapsFilled(target, encoded string) string {
	const runLengths = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_" // from 2 upward
	decoded, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil {
		return ""
	}
	left := []rune(string(decoded))
	return v3Gap.ReplaceAllStringFunc(target, func(gap string) string {
		length := 1
		if len(gap) > 1 {
			length = strings.IndexByte(runLengths, gap[2]) + 2
		}
		taken := left[:min(length, len(left))]
		left = left[len(taken):]
		return string(taken)
	})
}

var webLink = regexp.MustCompile(`https?://[^\s<>()\[\]"]*[^\s<>()\[\]".,;:!?]`)

// maxLinkChars is the longest link that a brief result leaves whole.
const maxLinkChars = 80

// WithShortLinks cuts each long link to its host, and counts them.
func WithShortLinks(text string) (short string, count int) {
	short = webLink.ReplaceAllStringFunc(text, func(link string) string {
		if len(link) <= maxLinkChars {
			return link
		}
		origin := strings.Join(strings.SplitN(link+"/", "/", 4)[:3], "/") // the rest need not be well-formed
		address, err := url.Parse(origin)
		if err != nil {
			return link
		}
		count++
		return address.Host + "/…"
	})
	return short, count
}
