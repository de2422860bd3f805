package wire

import (
	"fmt"

	"mcp-mail/internal/spelling"
)

// Word is a part of a command: syntax as it stands, or a string that stays text whatever it holds.
type Word struct {
	Text     string
	IsString bool
}

// NeedsLiteral reports whether the word cannot go in quotes (RFC 3501 §4.3).
func (w Word) NeedsLiteral() bool {
	return w.IsString && !spelling.IsASCII(w.Text)
}

// Size is at least the number of bytes that the word takes in a command.
func (w Word) Size() int {
	if !w.IsString {
		return len(" ") + len(w.Text)
	}
	return len(" {1000+}\r\n") + len(Quote(w.Text))
}

// SendWords is Send for a command that may hold literals. Where the server has to ask for one, it waits for that.
func (c *Conn) SendWords(cmd *Command, words []Word) {
	line := c.begin(cmd)
	for i, word := range words {
		if word != (Word{Text: ")"}) && (i == 0 || words[i-1] != Word{Text: "("}) {
			line = append(line, ' ')
		}
		switch {
		case !word.IsString:
			line = append(line, word.Text...)
		case !word.NeedsLiteral():
			line = append(line, Quote(word.Text)...)
		case c.takesUnasked(len(word.Text)):
			line = fmt.Appendf(line, "{%d+}\r\n%s", len(word.Text), word.Text)
		case c.announce(cmd, fmt.Appendf(line, "{%d}\r\n", len(word.Text))):
			line = []byte(word.Text)
		default:
			return
		}
	}
	_, _ = c.Write(append(line, "\r\n"...)) // a failure ends the connection, which fails the command
}

func (c *Conn) takesUnasked(size int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return size < c.guard.maxUnasked
}

// announce writes a line that ends in a literal's size, and reports whether the server has asked for the literal.
func (c *Conn) announce(cmd *Command, line []byte) bool {
	asked := make(chan struct{})
	c.mu.Lock()
	c.waiting, cmd.asked = cmd, asked
	c.mu.Unlock()
	_, _ = c.Write(line) // a failure ends the connection
	select {
	case <-asked:
		return true
	case <-cmd.done:
	case <-c.ended:
	}
	return false
}

// receiveContinuation hands a "+" to whoever waits for it.
func (c *Conn) receiveContinuation(text []byte) {
	c.guard.mustWait = false
	if c.waiting == nil {
		c.tellLibrary("+ %s", text)
		return
	}
	close(c.waiting.asked)
	c.waiting = nil
}
