package message

import (
	"regexp"
	"strconv"
	"strings"

	"mcp-mail/internal/sanitize"
)

// Params are the parameters of a Content-Type or Content-Disposition field, not
// decoded, by their names in lower case.
type Params map[string]string

var (
	parameter  = regexp.MustCompile(`[;\s]\s*([\w*.-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)(?:"|$)|([^;]*))`)
	quotedPair = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
)

// splitField reads "value; name=value". Unlike the library it loses only the
// parameter that is malformed, and takes unquoted spaces and equals signs.
func splitField(field string) (string, Params) {
	end := strings.IndexAny(field+";", "; \t(")
	params := Params{}
	for _, match := range parameter.FindAllStringSubmatch(field[end:], 1000) {
		if name := strings.ToLower(match[1]); params[name] == "" {
			params[name] = quotedPair.Replace(match[2]) + strings.TrimSpace(match[3])
		}
	}
	return strings.ToLower(strings.Trim(field[:end], `"`)), params
}

// token returns a parameter that is one word, without a comment or quotes after it.
func (p Params) token(name string) string {
	value := strings.TrimSpace(p[name])
	return strings.ToLower(strings.Trim(value[:strings.IndexAny(value+" ", " \t(,")], `"'`))
}

// text decodes a parameter written by RFC 2231 or, as most programs do, by RFC 2047.
func (p Params) text(name string) string {
	var data []byte
	label, extended := "", false
	for i := 0; ; i++ {
		key := name + "*" + strconv.Itoa(i)
		piece, escaped := p[key+"*"]
		if !escaped && i == 0 {
			piece, escaped = p[name+"*"]
		}
		if plain, found := p[key]; !escaped && !found {
			break
		} else if !escaped {
			data = append(data, plain...)
			continue
		}
		if pieces := strings.SplitN(piece, "'", 3); i == 0 && len(pieces) == 3 {
			label, piece = pieces[0], pieces[2]
		}
		data, extended = appendUnescaped(data, []byte(piece), '%'), true
	}
	switch {
	case extended:
		return sanitize.Line(decodeLine(string(data), label))
	case data == nil:
		data = []byte(p[name])
	}
	return sanitize.Line(decodeWords(string(data), false))
}
