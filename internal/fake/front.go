package fake

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	syncLiteral     = regexp.MustCompile(`\{(\d+)\}\r\n`)
	capabilityCode  = regexp.MustCompile(`\[CAPABILITY [^\]]*\] `)
	uidNextLine     = regexp.MustCompile(`\* OK \[UIDNEXT .*\n`)
	uidValidityCode = regexp.MustCompile(`\[UIDVALIDITY \d+\]`)
	allItem         = regexp.MustCompile(` ALL [\d:,]+`)
	joinsRun        = regexp.MustCompile(`^\S+ (UID FETCH|UID SEARCH|NOOP|STATUS|LIST)\b`)
)

// front stands between a client and imapserver, above TLS. It records each
// command, gives the profile and the faults their say, and hands imapserver one
// command at a time: so imapserver's next Read means that the reply is complete.
// Only imapserver's goroutine for the connection uses it, apart from Close.
type front struct {
	*link
	server  *Server
	profile Profile
	number  int
	client  net.Conn // the link, or TLS over it
	reader  *bufio.Reader

	command       Command // the one being answered
	fault         *Fault  // the one that struck it
	forward       bytes.Buffer
	reply         bytes.Buffer
	held          []byte // tagged replies of the commands that run together
	lowestHandled uint32 // where MESSAGELIMIT stopped the command

	view                        Folder // the open folder
	greeted, secure, identified bool
	hasOpened, uidOnly          bool
	refusals                    int
}

func (f *front) Write(p []byte) (int, error) { return f.reply.Write(p) }

// The fake waits for as long as a test does.
func (f *front) SetReadDeadline(time.Time) error  { return nil }
func (f *front) SetWriteDeadline(time.Time) error { return nil }

func (f *front) Read(p []byte) (int, error) {
	for f.forward.Len() == 0 {
		if err := f.finish(); err != nil {
			return 0, io.EOF
		}
		if err := f.next(); err != nil {
			return 0, io.EOF
		}
	}
	return f.forward.Read(p)
}

func (f *front) send(text []byte) error {
	f.server.meter.addBytes(len(text))
	_, err := f.client.Write(text)
	return err
}

func (f *front) startTLS() {
	f.client, f.secure = tls.Server(f.link, f.server.tls), true
	f.reader = bufio.NewReaderSize(f.client, 1<<16)
}

func (f *front) capabilities() string {
	if !f.secure {
		return "IMAP4rev1 STARTTLS LOGINDISABLED"
	}
	return strings.TrimSpace("IMAP4rev1 " + f.profile.Capabilities)
}

// next reads a command, and either answers it or queues it for imapserver.
func (f *front) next() error {
	c, err := ReadCommand(f.reader, func() { _ = f.send([]byte("+ Ready\r\n")) }) // a failed write fails the next read
	c.Connection = f.number
	f.server.record(c)
	if err != nil {
		return err
	}
	if c.Name == "" { // a line of a SASL exchange
		f.forward.WriteString(c.Tag + "\r\n")
		return nil
	}
	f.command, f.lowestHandled = c, 0
	f.fault = f.server.strike(c, f.view.Name)
	if now, _ := f.server.folder(f.view.Name); now.UIDValidity != f.view.UIDValidity {
		return f.bye("The open mailbox was deleted or rebuilt")
	}
	if f.refusals >= 10 && f.profile.Has(HangsUpOnErrors) {
		return f.bye("Connection closed. 14")
	}
	if handled, err := f.beforeCommand(); handled || err != nil {
		return err
	}
	switch refusal := f.profile.refusal(c, f.identified); {
	case refusal != "":
		f.answer("", refusal)
	case c.Name == "CAPABILITY":
		f.answer("* CAPABILITY "+f.capabilities()+"\r\n", "OK Done")
	case c.Name == "ID":
		f.identified = !strings.EqualFold(c.Text, "ID NIL")
		f.answer("* ID (\"name\" \"fake-imap\")\r\n", "OK Done")
	case c.Name == "ENABLE" && f.profile.offers("UIDONLY"):
		f.enable()
	case f.uidOnly && slices.Contains(bySequenceNumber, c.Name):
		f.answer("", "BAD [UIDREQUIRED] Message numbers are not allowed")
	case c.Name == "STARTTLS" && !f.secure:
		f.answer("", "OK Begin TLS now")
		defer f.startTLS()
		return f.finish()
	case c.Name == "LOGOUT":
		f.answer("* BYE Logging out\r\n", "OK Done")
		_ = f.finish() // the connection ends either way
		return io.EOF
	case !f.secure:
		f.answer("", "NO [PRIVACYREQUIRED] Use STARTTLS first")
	default:
		f.pass(c.Text)
	}
	return nil
}

func (f *front) answer(rows, status string) {
	fmt.Fprintf(&f.reply, "%s%s %s\r\n", rows, f.command.Tag, status)
}

func (f *front) bye(text string) error {
	_ = f.send([]byte("* BYE " + text + "\r\n")) // the connection ends either way
	return io.EOF
}

// pass queues a command for imapserver. Its literals have all arrived by now.
func (f *front) pass(text string) {
	if f.profile.Has(RawAmpersand) && (f.command.Name == "EXAMINE" || f.command.Name == "STATUS") {
		text = strings.ReplaceAll(text, "&", "&-")
	}
	text = withoutGmailItems(f.command, text)
	fmt.Fprintf(&f.forward, "%s %s\r\n", f.command.Tag, syncLiteral.ReplaceAllString(text, "{$1+}\r\n"))
}

// midRun reports whether the next command has arrived and runs together with this one.
func (f *front) midRun() bool {
	waiting, _ := f.reader.Peek(min(f.reader.Buffered(), 40)) // buffered bytes need no read
	return f.profile.Has(RunsTogether) && joinsRun.MatchString("tag "+f.command.Name) && joinsRun.Match(waiting)
}

// finish sends the reply to the current command.
func (f *front) finish() error {
	if !f.greeted {
		f.greeted, f.command = true, Command{Tag: "*", Name: greeting, Text: greeting}
		f.fault = f.server.strike(f.command, "")
		if _, err := f.beforeCommand(); err != nil {
			return err
		}
	}
	reply := f.reply.Bytes()
	f.reply.Reset()
	if len(reply) == 0 {
		return nil
	}
	lastLine := bytes.LastIndexByte(reply[:len(reply)-1], '\n') + 1
	rows, status := f.dressRows(reply[:lastLine:lastLine]), f.dressStatus(reply[lastLine:])
	if f.profile.Has(HangsUpOnBadMail) && f.fault == nil && bytes.Contains(status, []byte(errUnreadable.Text)) {
		return cmp.Or(f.send(rows), f.bye("FETCH failed: Internal error occurred."))
	}
	if f.fault == nil && f.midRun() {
		f.held = append(f.held, status...)
		return f.send(rows)
	}
	reply = append(append(rows, f.held...), status...)
	f.held = nil
	return f.deliver(reply)
}

func (f *front) dressRows(rows []byte) []byte {
	if f.command.Name == "EXAMINE" && f.profile.Has(NoUIDNext) {
		rows = uidNextLine.ReplaceAll(rows, nil)
	}
	if f.command.Name == "EXAMINE" && f.profile.Has(OddFlagsLine) {
		rows = bytes.ReplaceAll(rows, []byte(`FLAGS (`), []byte(`FLAGS (OIB-Seen-[Gmail]/Trash 100% `))
	}
	if (f.command.Name == "LIST" || f.command.Name == "STATUS") && f.profile.Has(RawAmpersand) {
		rows = bytes.ReplaceAll(rows, []byte("&-"), []byte("&"))
	}
	if f.command.Name == "UID SEARCH" && f.profile.Has(CountsOnly) {
		rows = allItem.ReplaceAll(rows, nil)
	}
	if f.command.Name == "EXAMINE" && f.profile.Has(ZeroUIDValidity) && len(f.view.Messages) == 0 {
		rows = uidValidityCode.ReplaceAll(rows, []byte("[UIDVALIDITY 0]"))
	}
	if f.command.Name == "UID FETCH" && f.profile.Has(ShortLiterals) {
		rows = withShortLiterals(rows)
	}
	return rows
}

func withShortLiterals(rows []byte) (changed []byte) {
	for {
		mark := syncLiteral.FindSubmatchIndex(rows)
		if mark == nil {
			return append(changed, rows...)
		}
		size, _ := strconv.Atoi(string(rows[mark[2]:mark[3]])) // the pattern admits only numbers
		literal := rows[mark[1] : mark[1]+size]
		announced := len(bytes.TrimSuffix(literal, []byte("\r\n")))
		changed = fmt.Appendf(changed, "%s{%d}\r\n%s", rows[:mark[0]], announced, literal)
		rows = rows[mark[1]+size:]
	}
}

func (f *front) dressStatus(status []byte) []byte {
	if !bytes.HasPrefix(status, []byte(f.command.Tag+" OK")) {
		f.refusals++
	}
	if f.lowestHandled != 0 {
		return bytes.Replace(status, []byte(" OK "),
			fmt.Appendf(nil, " OK [MESSAGELIMIT %d %d] ", f.profile.messageLimit(), f.lowestHandled), 1)
	}
	if f.profile.Has(QuietLogin) {
		return capabilityCode.ReplaceAll(status, nil)
	}
	return capabilityCode.ReplaceAllLiteral(status, []byte("[CAPABILITY "+f.capabilities()+"] "))
}
