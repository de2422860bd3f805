package wire

import (
	"context"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"
)

const maxTraceBytes = 300

var (
	quotedText       = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	kindsWithoutMail = []string{"CAPABILITY", "LIST", "STATUS", "SEARCH", "ESEARCH", "FLAGS", "ID", "ENABLED"}
)

func (c *Conn) tracing() bool { return c.options.Log.Enabled(context.Background(), slog.LevelDebug) }

func (c *Conn) trace(side, line string, maskedBytes int) {
	c.options.Log.Debug("imap "+side, "line", line[:min(len(line), maxTraceBytes)], "masked_bytes", maskedBytes)
}

// traceOut shows a command without credentials or search terms. Literals never come here.
func (c *Conn) traceOut(tag, name string, line []byte) {
	if !c.tracing() {
		return
	}
	shown := string(line)
	switch name {
	case "LOGIN", "AUTHENTICATE":
		shown = strings.TrimSpace(tag + " " + name)
	case "UID SEARCH":
		shown = quotedText.ReplaceAllString(shown, "…")
	}
	c.trace("C", shown, max(len(line)-len(shown), 0))
}

// traceIn shows a response of a kind that holds no mail. Of any other it shows the size.
func (c *Conn) traceIn(response []byte) {
	if !c.tracing() {
		return
	}
	tag, rest := cutWord(response)
	kind, _ := cutWord(rest)
	if isStatus(kind) || tag == "*" && slices.Contains(kindsWithoutMail, kind) {
		c.trace("S", c.redact(string(response)), 0)
	} else {
		c.trace("S", "", len(response))
	}
}

func (c *Conn) traceNumbered(number uint32, kind string, maskedBytes int) {
	if c.tracing() {
		c.trace("S", fmt.Sprint("* ", number, " ", kind), maskedBytes)
	}
}

// redact keeps a server that echoes the secret from putting it in a log.
func (c *Conn) redact(text string) string {
	if c.options.Secret == "" {
		return text
	}
	text = strings.ReplaceAll(text, quoteEscapes.Replace(c.options.Secret), "…")
	return strings.ReplaceAll(text, c.options.Secret, "…")
}
