// Package outlook reads Outlook's two containers of mail, .msg and winmail.dat. Both hold MAPI properties, which it
// turns into an ordinary mail.
package outlook

import (
	"bytes"
	"cmp"
	"io"
	"strings"
	"time"

	gomessage "github.com/emersion/go-message"

	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/extract/rtf"
	"mcp-mail/internal/extract/text"
	"mcp-mail/internal/sanitize"
)

// The ids of properties, from [MS-OXPROPS].
const (
	tagSubject          = 0x0037
	tagSubmitTime       = 0x0039
	tagRecipientType    = 0x0C15
	tagSenderName       = 0x0C1A
	tagSenderAddress    = 0x0C1F
	tagDeliveryTime     = 0x0E06
	tagBody             = 0x1000
	tagRTF              = 0x1009
	tagHTML             = 0x1013
	tagMessageID        = 0x1035
	tagName             = 0x3001
	tagAddress          = 0x3003
	tagAttachData       = 0x3701
	tagAttachShortName  = 0x3704
	tagAttachName       = 0x3707
	tagAttachType       = 0x370E
	tagSMTPAddress      = 0x39FE
	tagInternetCodePage = 0x3FDE
	tagCodePage         = 0x3FFD
	tagSenderSMTP       = 0x5D01
)

// The types of their values.
const (
	typeObject  = 0x000D
	typeString8 = 0x001E
	typeUnicode = 0x001F
	typeTime    = 0x0040
	typeBinary  = 0x0102
)

type value struct {
	kind int
	data binfile.Bytes
}

// properties are by id.
type properties map[int]value

type mail struct {
	properties
	codePage    int // of its 8-bit strings
	recipients  []properties
	attachments []attachment
}

type attachment struct {
	properties
	mail *mail // if it is one
}

func (m *mail) write(out *format.Output) error {
	encoded, err := m.asMIME(out)
	if err != nil {
		return err
	}
	return text.ReadMail(format.File{Data: encoded}, out)
}

// text returns the first of some properties that is there.
func (m *mail) text(of properties, out *format.Output, tags ...int) string {
	for _, tag := range tags {
		found := of[tag]
		decoded := found.data.UTF16()
		if found.kind != typeUnicode {
			decoded = out.Decode(found.data, format.CodePage(m.codePage))
		}
		if decoded = strings.TrimRight(decoded, "\x00"); decoded != "" {
			return decoded
		}
	}
	return ""
}

func (m *mail) asMIME(out *format.Output) ([]byte, error) {
	var encoded bytes.Buffer
	header := m.header(out)
	header.SetContentType("multipart/mixed", nil)
	root, err := gomessage.CreateWriter(&encoded, header)
	if err != nil {
		return nil, err
	}
	if details := m.details(out); details != "" {
		if err := writeText(root, "text/plain", details); err != nil {
			return nil, err
		}
	}
	if err := m.writeBody(root, out); err != nil {
		return nil, err
	}
	for _, a := range m.attachments {
		if err := m.writeAttachment(root, a, out); err != nil {
			return nil, err
		}
	}
	err = root.Close()
	return encoded.Bytes(), err
}

func (m *mail) header(out *format.Output) (header gomessage.Header) {
	set := func(name, value string) {
		if value = sanitize.Line(value); value != "" {
			header.Add(name, value)
		}
	}
	sender := m.text(m.properties, out, tagSenderSMTP, tagSenderAddress)
	set("From", person(m.text(m.properties, out, tagSenderName), sender))
	people := map[int][]string{}
	for _, r := range m.recipients {
		kind := r[tagRecipientType].data.U8(0)
		people[kind] = append(people[kind], person(m.text(r, out, tagName), m.text(r, out, tagSMTPAddress, tagAddress)))
	}
	for i, name := range []string{"To", "Cc", "Bcc"} {
		set(name, strings.Join(people[i+1], ", "))
	}
	ticks := cmp.Or(m.properties[tagSubmitTime].data.U64(0), m.properties[tagDeliveryTime].data.U64(0))
	if ticks != 0 {
		set("Date", timeOf(ticks).Format(time.RFC1123Z))
	}
	set("Subject", m.text(m.properties, out, tagSubject))
	set("Message-ID", m.text(m.properties, out, tagMessageID))
	return header
}

func person(name, address string) string {
	if !strings.Contains(address, "@") { // Exchange's own addresses mean nothing outside it
		return name
	}
	if name == "" || name == address {
		return address
	}
	if strings.ContainsAny(name, ",;<>@") {
		name = `"` + strings.ReplaceAll(name, `"`, "'") + `"`
	}
	return name + " <" + address + ">"
}

// writeBody takes what Outlook would show: the HTML, or else the Rich Text, or else the plain text.
func (m *mail) writeBody(root *gomessage.Writer, out *format.Output) error {
	kind, body := "text/html", m.html(out)
	if body == "" {
		kind, body = "text/plain", m.richText(out)
	}
	if body == "" {
		body = m.text(m.properties, out, tagBody)
	}
	return writeText(root, kind, body)
}

func writeText(root *gomessage.Writer, kind, text string) error {
	var header gomessage.Header
	header.SetContentType(kind, map[string]string{"charset": "utf-8"})
	return writePart(root, header, []byte(text))
}

func (m *mail) html(out *format.Output) string {
	source := m.properties[tagHTML]
	if source.kind != typeBinary {
		return m.text(m.properties, out, tagHTML)
	}
	return out.Decode(source.data, format.CodePage(m.properties[tagInternetCodePage].data.U32(0)))
}

// richText is empty if there is none, or it is damaged.
func (m *mail) richText(out *format.Output) string {
	compressed := m.properties[tagRTF].data
	if compressed == nil {
		return ""
	}
	body := &format.Output{Job: out.Job}
	source, err := decompress(compressed, out.Budget)
	if err == nil {
		err = rtf.Read(format.File{Data: source}, body)
	}
	if err != nil {
		if m.properties[tagBody].data == nil {
			out.Miss(format.PartlyDamaged)
		}
		return ""
	}
	return body.Text()
}

func (m *mail) writeAttachment(root *gomessage.Writer, a attachment, out *format.Output) (err error) {
	name := m.text(a.properties, out, tagAttachName, tagAttachShortName, tagName)
	kind := cmp.Or(sanitize.Line(m.text(a.properties, out, tagAttachType)), "application/octet-stream")
	data := a.properties[tagAttachData].data
	if strings.HasPrefix(strings.ToLower(kind), "multipart/") { // as a signed mail has: one with its own header
		kind = "message/rfc822"
	}
	if a.mail != nil {
		name, kind = cmp.Or(a.mail.text(a.mail.properties, out, tagSubject), name)+".eml", "message/rfc822"
		if data, err = a.mail.asMIME(out); err != nil {
			return err
		}
	}
	var header gomessage.Header
	header.Set("Content-Type", kind)
	header.SetContentDisposition("attachment", map[string]string{"filename": sanitize.Line(name)})
	return writePart(root, header, data)
}

func writePart(root *gomessage.Writer, header gomessage.Header, content []byte) error {
	header.Set("Content-Transfer-Encoding", "base64")
	part, err := root.CreatePart(header)
	if err != nil {
		return err
	}
	if _, err := io.Copy(part, bytes.NewReader(content)); err != nil {
		return err
	}
	return part.Close()
}
