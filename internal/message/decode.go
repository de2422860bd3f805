package message

import (
	"mime"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
)

// DecodeText turns bytes into text. The library settles a missing or unknown label.
func DecodeText(data []byte, label string) string {
	text, _ := Decode(data, label)
	return text
}

// Decode is DecodeText that also names the character set, if it had to guess one. UTF-8 without a label is no guess.
func Decode(data []byte, label string) (text, assumed string) {
	label = usableLabel(label)
	encoding, name, isCertain := encodingOf(data, label)
	decoded, _ := encoding.NewDecoder().Bytes(data) // these decoders replace what they cannot read
	text = strings.TrimPrefix(strings.ToValidUTF8(string(decoded), "\uFFFD"), "\uFEFF")
	if isCertain || len(data) == 0 || label == "" && isPlainlyUTF8(string(data)) {
		return text, ""
	}
	return text, name
}

// isPlainlyUTF8 is false for Japanese in ISO-2022-JP, which is valid UTF-8 too, but begins with an escape.
func isPlainlyUTF8(text string) bool {
	return utf8.ValidString(text) && !strings.Contains(text, "\x1b$")
}

// usableLabel takes us-ascii for no label, since servers report it for mail that has none.
func usableLabel(label string) string {
	if strings.EqualFold(label, "us-ascii") {
		return ""
	}
	return label
}

func encodingOf(data []byte, label string) (_ encoding.Encoding, name string, isCertain bool) {
	if !IsCharset(label) {
		label = ""
	}
	contentType := mime.FormatMediaType("text/plain", map[string]string{"charset": label})
	return charset.DetermineEncoding(excerpt(data), contentType)
}

// excerpt is what the library gets to see, as it looks at 1,024 bytes only: the
// beginning, where HTML names its charset, and then from where ASCII ends. The
// line end keeps it from taking the last character for a cut one.
func excerpt(data []byte) []byte {
	ascii := max(0, slices.IndexFunc(data, func(b byte) bool { return b >= utf8.RuneSelf }))
	return slices.Concat(data[:min(ascii, 960)], data[ascii:min(len(data), ascii+1024)], []byte("\n"))
}

// decodeLine is DecodeText for a piece of a header, most of which are plain ASCII.
func decodeLine(text, label string) string {
	if label == "" && !strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		return text
	}
	return DecodeText([]byte(text), label)
}

var encodedWord = regexp.MustCompile(`=\?([^?\s*]*)(?:\*[^?\s]*)?\?([bBqQ])\?(.*?)\?=`)

// decodeWords decodes a header value (RFC 2047). Adjacent words are joined as
// bytes first, because senders split them in the middle of a character.
func decodeWords(value string, isAddressList bool) string {
	if !strings.Contains(value, "=?") {
		return decodeLine(value, "")
	}
	var out strings.Builder
	var run []byte
	var label string
	quotes, at := 0, 0
	endRun := func() {
		text := decodeLine(string(run), label)
		if isAddressList {
			text = asDisplayName(text, quotes%2 == 1, value[at:])
		}
		out.WriteString(text)
		run = nil
	}
	for _, word := range encodedWord.FindAllStringSubmatchIndex(value, -1) {
		between, wordLabel, payload := value[at:word[0]], value[word[2]:word[3]], value[word[6]:word[7]]
		adjacent := at > 0 && strings.TrimSpace(between) == ""
		if !adjacent || !strings.EqualFold(wordLabel, label) {
			endRun()
		}
		if !adjacent {
			out.WriteString(decodeLine(between, ""))
			quotes += strings.Count(between, `"`)
		}
		if strings.EqualFold(value[word[4]:word[5]], "q") {
			run = appendUnescaped(run, []byte(strings.ReplaceAll(payload, "_", " ")), '=')
		} else {
			run = append(run, decodeBase64([]byte(payload))...)
		}
		label, at = wordLabel, word[1]
	}
	endRun()
	return out.String() + decodeLine(value[at:], "")
}

var (
	quotedName   = regexp.MustCompile(`^"[^"]*"$`)
	escapeQuotes = strings.NewReplacer(`"`, `\"`, `\`, `\\`)
)

// asDisplayName keeps decoded text from reading as further addresses. An entry
// that was encoded whole, with no address after it, stays as it is.
func asDisplayName(text string, inQuotes bool, rest string) string {
	rest = strings.TrimSpace(rest)
	switch isWholeEntry := strings.HasSuffix(text, ">") && (rest == "" || rest[0] == ','); {
	case inQuotes:
		return escapeQuotes.Replace(text)
	case isWholeEntry, quotedName.MatchString(text), !strings.ContainsAny(text, ",;<>"):
		return text
	}
	return `"` + escapeQuotes.Replace(text) + `"`
}
