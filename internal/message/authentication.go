package message

import (
	"regexp"
	"strings"

	"mcp-mail/internal/sanitize"
)

// Authentication is what a server wrote in Authentication-Results (RFC 8601).
// A method that it does not mention is empty.
type Authentication struct{ By, SPF, DKIM, DMARC string }

var (
	// aside is a quoted string or a comment: text that a sender chooses freely.
	aside        = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\((?:[^()\\]|\\.|\((?:[^()\\]|\\.)*\))*\)`)
	methodResult = regexp.MustCompile(`(?i)^\s*(spf|dkim|dmarc)(?:/\d+)?\s*=\s*([a-z]{1,20})\b`)
)

// Authentication reads the topmost Authentication-Results field, the one that
// the receiving server wrote if it writes any. It is nil without one.
func (h Header) Authentication() *Authentication {
	value := h.Get("Authentication-Results")
	if value == "" {
		return nil
	}
	clauses := strings.Split(aside.ReplaceAllString(value, " "), ";")
	results := map[string]string{}
	for _, clause := range clauses {
		if match := methodResult.FindStringSubmatch(strings.ToLower(clause)); match != nil && (results[match[1]] == "" || match[1] == "dkim" && match[2] == "pass") {
			results[match[1]] = match[2] // one valid signature is enough
		}
	}
	by, _, _ := strings.Cut(sanitize.Line(clauses[0]), " ")
	if strings.Contains(by, "=") || len(by) > 255 { // Microsoft leaves its name out
		by = ""
	}
	return &Authentication{By: by, SPF: results["spf"], DKIM: results["dkim"], DMARC: results["dmarc"]}
}
