package fake

import (
	"bufio"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
)

// Command is one command as it came over the wire.
type Command struct {
	Connection int
	Tag        string
	Name       string // in upper case, with any UID before it
	Text       string // all but the tag and the final line end
	skeleton   string // Text without the content of its strings
}

var (
	literalMark  = regexp.MustCompile(`\{(\d{1,8})(\+?)\}\r\n$`)
	quotedString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	unpeeked     = regexp.MustCompile(`(?i)[ (](BODY\[|BINARY\[|RFC822(\.TEXT)?([ )]|$))`)
	notPrintable = regexp.MustCompile(`[^ -~]+`)

	readCommands = []string{
		"CAPABILITY", "STARTTLS", "LOGIN", "AUTHENTICATE", "ID", "LOGOUT", "NOOP",
		"LIST", "STATUS", "EXAMINE", "UID SEARCH", "UID FETCH",
	}
)

// ReadCommand reads one command with its literals, and calls proceed where the
// client waits for a continuation. With an error comes whatever did arrive.
func ReadCommand(r *bufio.Reader, proceed func()) (Command, error) {
	var text, skeleton strings.Builder
	var err error
	for err == nil {
		var line string
		line, err = r.ReadString('\n')
		text.WriteString(line)
		skeleton.WriteString(quotedString.ReplaceAllString(line, `""`))
		mark := literalMark.FindStringSubmatch(line)
		if mark == nil {
			break
		}
		if mark[2] == "" {
			proceed()
		}
		size, _ := strconv.ParseInt(mark[1], 10, 64) // the pattern admits only numbers
		_, err = io.CopyN(&text, r, size)
	}
	var c Command
	c.Tag, c.Text, _ = strings.Cut(strings.TrimSuffix(text.String(), "\r\n"), " ")
	_, c.skeleton, _ = strings.Cut(strings.TrimSpace(skeleton.String()), " ")
	words := append(strings.Fields(strings.ToUpper(c.skeleton)), "", "")
	if c.Name = words[0]; c.Name == "UID" {
		c.Name += " " + words[1]
	}
	return c, err
}

// String shows the command on one line, without credentials.
func (c Command) String() string {
	text := c.Text
	if c.Name == "LOGIN" || c.Name == "AUTHENTICATE" {
		text = c.Name + " …"
	}
	printable := notPrintable.ReplaceAllStringFunc(text, func(s string) string {
		return strings.Trim(strconv.Quote(s), `"`)
	})
	return fmt.Sprintf("#%d %s %s", c.Connection, c.Tag, printable)
}

// Recorder keeps every command that a server was sent, rejected ones too.
type Recorder struct {
	mu       sync.Mutex
	commands []Command
}

// Record adds a command. A line of a SASL exchange is none, and is left out.
func (r *Recorder) Record(c Command) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if c.Name != "" {
		r.commands = append(r.commands, c)
	}
}

// Commands returns the record so far.
func (r *Recorder) Commands() []Command {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.commands)
}

// Violations lists the recorded commands that are not plain reads of the
// allowed folders. With no folders named, all are allowed.
func (r *Recorder) Violations(allowed []string) []string {
	var found []string
	for _, c := range r.Commands() {
		switch {
		case strings.EqualFold(c.Text, "ENABLE UIDONLY"): // it changes only how replies are written
		case !slices.Contains(readCommands, c.Name):
			found = append(found, "not a read command: "+c.String())
		case c.Name == "UID FETCH" && unpeeked.MatchString(c.skeleton):
			found = append(found, "fetch without PEEK: "+c.String())
		case (c.Name == "EXAMINE" || c.Name == "STATUS") && allowed != nil && !slices.ContainsFunc(allowed, c.names):
			found = append(found, "folder outside the allow-list: "+c.String())
		}
	}
	return found
}

// names reports whether the command's first argument is the folder.
func (c Command) names(folder string) bool {
	argument := c.Text[min(len(c.Name)+1, len(c.Text)):] + " "
	encoded := encodeFolderName(folder)
	return strings.HasPrefix(argument, encoded+" ") || strings.HasPrefix(argument, strconv.Quote(encoded)+" ")
}

// encodeFolderName applies modified UTF-7 (RFC 3501 §5.1.3).
func encodeFolderName(name string) string {
	return notPrintable.ReplaceAllStringFunc(strings.ReplaceAll(name, "&", "&-"), func(run string) string {
		units, _ := binary.Append(nil, binary.BigEndian, utf16.Encode([]rune(run))) // fixed-size values always encode
		return "&" + strings.ReplaceAll(base64.RawStdEncoding.EncodeToString(units), "/", ",") + "-"
	})
}
