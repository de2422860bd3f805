package wire

import (
	"regexp"
	"strings"
)

const maxStatusBytes = 4096

var responseCode = regexp.MustCompile(`^\[([\w-]+) ?([^\]]*)\] ?`)

// Status is a status response (RFC 3501 §7.1). A NO, a BAD or a BYE is the error behind a failure.
type Status struct {
	Kind     string // OK, NO, BAD, BYE or PREAUTH
	Code     string // such as UNAVAILABLE, in upper case; "" if there is none
	Argument string // of the code
	Text     string // for people, with any secret masked
}

func (s *Status) Error() string {
	words := []string{s.Kind}
	if s.Code != "" {
		words = append(words, "["+s.Code+"]")
	}
	return strings.Join(append(words, strings.Fields(s.Text)...), " ")
}

func isStatus(kind string) bool {
	return kind == "OK" || kind == "NO" || kind == "BAD" || kind == "BYE" || kind == "PREAUTH"
}

func (c *Conn) readStatus(kind string, rest []byte) *Status {
	status := &Status{Kind: kind}
	text := string(rest[:min(len(rest), maxStatusBytes)])
	if match := responseCode.FindStringSubmatch(text); match != nil {
		status.Code = strings.ToUpper(match[1])
		status.Argument = match[2]
		text = text[len(match[0]):]
	}
	status.Text = c.redact(text)
	return status
}
