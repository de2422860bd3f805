package outlook

import (
	"bytes"

	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/format"
)

// winmail.dat is a list of attributes, from [MS-OXTNEF] §2.1.3.
const (
	tnefSignature = "\x78\x9f\x3e\x22"

	attSubject         = 0x8004
	attBody            = 0x800C
	attAttachData      = 0x800F
	attAttachTitle     = 0x8010
	attAttachStart     = 0x9002
	attProperties      = 0x9003
	attRecipients      = 0x9004
	attAttachmentProps = 0x9005
	attCodePage        = 0x9007
)

// IsTNEF reports whether a file is a winmail.dat.
func IsTNEF(data []byte) bool { return bytes.HasPrefix(data, []byte(tnefSignature)) }

// ReadTNEF reads a winmail.dat.
func ReadTNEF(file format.File, out *format.Output) error {
	m, isWhole, err := parseTNEF(file.Data, 0)
	if err != nil {
		return err
	}
	if !isWhole && len(m.properties)+len(m.attachments) == 0 {
		return binfile.ErrShort
	}
	err = m.write(out)
	if !isWhole {
		out.Miss(format.PartlyDamaged)
		out.Remark("The file is damaged, so some of its text or files may be missing.")
	}
	return err
}

func parseTNEF(data binfile.Bytes, depth int) (m *mail, isWhole bool, err error) {
	const head, attributeHead, checksum = 6, 9, 2
	if depth > format.MaxDepth {
		return nil, false, format.ErrTooDeep
	}
	m, isWhole = &mail{properties: properties{}}, len(data) >= head+attributeHead
	for data = data.From(head); len(data) >= attributeHead; { // servers leave a line end after the last
		id, length := data.U16(1), data.U32(5)
		if !data.Has(attributeHead, length) {
			isWhole = false
			break
		}
		isWhole = m.takeAttribute(id, data.Slice(attributeHead, length)) && isWhole
		data = data.From(attributeHead + length + checksum)
	}

	const interfaceID = 16 // comes before an object
	for i, a := range m.attachments {
		content := a.properties[tagAttachData]
		if content.kind != typeObject {
			continue
		}
		content.data = content.data.From(interfaceID)
		a.properties[tagAttachData] = content
		if IsTNEF(content.data) {
			attached, isAttachedWhole, err := parseTNEF(content.data, depth+1)
			if err != nil {
				return nil, false, err
			}
			m.attachments[i].mail, isWhole = attached, isWhole && isAttachedWhole
		}
	}
	return m, isWhole, nil
}

// takeAttribute reports whether the attribute was sound.
func (m *mail) takeAttribute(id int, content binfile.Bytes) bool {
	if id == attAttachStart {
		m.attachments = append(m.attachments, attachment{properties: properties{}})
	}
	attached := properties{}
	if len(m.attachments) > 0 {
		attached = m.attachments[len(m.attachments)-1].properties
	}
	list := &propertyList{rest: content}
	switch id {
	case attCodePage:
		m.codePage = content.U32(0)
	case attSubject:
		m.properties[tagSubject] = value{typeString8, content}
	case attBody:
		m.properties[tagBody] = value{typeString8, content}
	case attAttachTitle:
		attached[tagAttachShortName] = value{typeString8, content}
	case attAttachData:
		attached[tagAttachData] = value{typeBinary, content}
	case attProperties:
		list.readInto(m.properties)
	case attAttachmentProps:
		list.readInto(attached)
	case attRecipients:
		for rows := list.number(); rows > 0 && !list.isShort; rows-- {
			m.recipients = append(m.recipients, properties{})
			list.readInto(m.recipients[len(m.recipients)-1])
		}
	}
	return !list.isShort
}

// propertyList reads MAPI properties as TNEF writes them.
type propertyList struct {
	rest    binfile.Bytes
	isShort bool
}

// take also passes the padding to four bytes.
func (l *propertyList) take(length int) binfile.Bytes {
	l.isShort = l.isShort || !l.rest.Has(0, length)
	taken := l.rest.Slice(0, length)
	l.rest = l.rest.From((length + 3) &^ 3)
	return taken
}

func (l *propertyList) number() int { return l.take(4).U32(0) }

func (l *propertyList) readInto(all properties) {
	const severalValues, guidBytes = 0x1000, 16
	for count := l.number(); count > 0 && !l.isShort; count-- {
		tag := l.take(4)
		kind, id := tag.U16(0)&^severalValues, tag.U16(2)
		if id >= firstNamed {
			set := l.take(guidBytes)
			isNamedByText := l.number() != 0
			name := l.number()
			if isNamedByText {
				l.take(name) // which is its length
			} else if isOutlookSet(set) {
				id = named + name
			}
		}
		values := 1
		if hasOwnLength(kind) || tag.U16(0)&severalValues != 0 {
			values = l.number()
		}
		for ; values > 0 && !l.isShort; values-- {
			all[id] = value{kind, l.take(l.length(kind))}
		}
	}
}

func (l *propertyList) length(kind int) int {
	switch {
	case hasOwnLength(kind):
		return l.number()
	case kind == 0x05, kind == 0x06, kind == 0x07, kind == 0x14, kind == 0x40: // floats, money, long numbers and times
		return 8
	case kind == 0x48: // a GUID
		return 16
	}
	return 4
}
