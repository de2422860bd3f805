package contact

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/message"
)

// The libraries for vCard know neither version 2.1's bare parameters nor its quoted-printable, which Outlook and
// Android still write.

// property is one line of a card, such as item1.TEL;TYPE=work:555.
type property struct {
	group, name string
	types       []string
	value       string // with its backslashes
}

var (
	// head matches what stands before a value, in which a quoted parameter may hold a colon.
	head         = regexp.MustCompile(`^(?:([\w-]+)\.)?([\w-]+)((?:;(?:"[^"]*"|[^:"])*)?):`)
	parameter    = regexp.MustCompile(`;(?:([\w-]+)=)?((?:"[^"]*"|[^;"])*)`)
	component    = regexp.MustCompile(`((?:\\.|[^;\\])*)\\?(?:;|$)`)
	unescape     = strings.NewReplacer(`\n`, "\n", `\N`, "\n", `\,`, ",", `\;`, ";", `\:`, ":", `\\`, `\`)
	tellsNothing = []string{"pref", "internet", "voice", "postal", "parcel", "8bit", "7bit", quotedPrintable, ""}
)

const quotedPrintable = "quoted-printable"

func propertiesOf(file format.File, out *format.Output) (properties []property) {
	data, charset := file.Data, file.Charset
	// Each line of version 2.1 may name its own character set. In any other file, all is text from the start.
	isDecoded := !bytes.Contains(bytes.ToUpper(data), []byte("CHARSET="))
	if isDecoded {
		data = []byte(out.Decode(data, charset))
	}
	for _, line := range unfolded(strings.TrimPrefix(string(data), "\uFEFF")) {
		at := head.FindStringSubmatch(line)
		if at == nil {
			continue
		}
		p := property{group: at[1], name: strings.ToUpper(at[2]), value: line[len(at[0]):]}
		ownCharset := p.readParameters(at[3])
		if isQuotedPrintable(at[0]) {
			p.value = out.Decode(message.DecodeQuotedPrintable([]byte(p.value)), cmp.Or(ownCharset, charset))
		} else if !isDecoded {
			p.value = out.Decode([]byte(p.value), cmp.Or(ownCharset, charset))
		}
		properties = append(properties, p)
	}
	return properties
}

// readParameters keeps the types, and returns the character set.
func (p *property) readParameters(parameters string) (charset string) {
	for _, match := range parameter.FindAllStringSubmatch(strings.ToLower(parameters), -1) {
		name, value := match[1], strings.Trim(match[2], `"`)
		switch name {
		case "charset":
			charset = value
		case "type", "":
			isIdle := func(kind string) bool { return slices.Contains(tellsNothing, kind) }
			p.types = append(p.types, slices.DeleteFunc(strings.Split(value, ","), isIdle)...)
		}
	}
	return charset
}

func isQuotedPrintable(line string) bool {
	return strings.Contains(strings.ToLower(head.FindString(line)), quotedPrintable)
}

// unfolded joins the lines that go on: with a space at their start, or after the = of quoted-printable.
func unfolded(text string) (lines []string) {
	var whole []byte
	mayBreakSoftly := false
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
		switch {
		case mayBreakSoftly && bytes.HasSuffix(whole, []byte("=")) && !strings.HasPrefix(line, "END:"):
			whole = append(whole[:len(whole)-1], line...)
		case line[0] == ' ' || line[0] == '\t':
			whole = append(whole, line[1:]...)
		default:
			lines = append(lines, string(whole))
			whole, mayBreakSoftly = []byte(line), isQuotedPrintable(line)
		}
	}
	return append(lines, string(whole))
}

func (p property) text() string { return unescape.Replace(p.value) }

// components returns the parts of a value that semicolons divide.
func (p property) components() (parts []string) {
	for _, match := range component.FindAllStringSubmatch(p.value, -1) {
		parts = append(parts, unescape.Replace(match[1]))
	}
	return parts
}
