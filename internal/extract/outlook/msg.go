package outlook

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/format"
)

// The names of streams and storages, from [MS-OXMSG] §2.
const (
	fixedProperties = "__properties_version1.0"
	propertyPrefix  = "__substg1.0_" // then the id and the type, in hex
	recipientPrefix = "__recip_version1.0_"
	attachPrefix    = "__attach_version1.0_"
	attachedMessage = propertyPrefix + "3701000D"
)

// The bytes before the first of the fixed properties.
const (
	headOfFile     = 32
	headOfAttached = 24
	headOfOthers   = 8
)

// IsMessage reports whether a compound file is a .msg.
func IsMessage(streams binfile.Streams) bool { return streams[fixedProperties] != nil }

// ReadMessage reads a .msg.
func ReadMessage(streams binfile.Streams, out *format.Output) error {
	m, err := messageIn(streams, namesIn(streams), headOfFile, 0)
	if err != nil {
		return err
	}
	return m.write(out)
}

func messageIn(streams binfile.Streams, names map[int]int, head, depth int) (*mail, error) {
	if depth > format.MaxDepth {
		return nil, format.ErrTooDeep
	}
	m := &mail{properties: propertiesIn(streams, head)}
	for id, name := range names {
		if found, isThere := m.properties[id]; isThere {
			m.properties[name] = found
		}
	}
	internet := m.properties[tagInternetCodePage].data.U32(0)
	m.codePage = cmp.Or(m.properties[tagCodePage].data.U32(0), windowsCodePage(internet))
	storages := storagesIn(streams)
	for _, name := range slices.Sorted(maps.Keys(storages)) {
		storage := storages[name]
		if strings.HasPrefix(name, recipientPrefix) {
			m.recipients = append(m.recipients, propertiesIn(storage, headOfOthers))
		}
		if !strings.HasPrefix(name, attachPrefix) {
			continue
		}
		a := attachment{properties: propertiesIn(storage, headOfOthers)}
		object := storagesIn(storage)[attachedMessage]
		if IsMessage(object) {
			var err error
			if a.mail, err = messageIn(object, names, headOfAttached, depth+1); err != nil {
				return nil, err
			}
		} else if object != nil { // another program's document, which most often keeps its file in one of these
			a.properties[tagAttachData] = value{typeBinary, slices.Concat(object["CONTENTS"], object["Package"])}
		}
		m.attachments = append(m.attachments, a)
	}
	return m, nil
}

// windowsCodePage returns the code page that Outlook uses where mail travels in another. UTF-8 tells nothing of it.
func windowsCodePage(internet int) int {
	others := map[int]int{65001: 0, 20127: 0, 20866: 1251, 28592: 1250, 28595: 1251, 50220: 932, 51932: 932}
	if other, differs := others[internet]; differs {
		return other
	}
	return internet
}

// storagesIn returns the streams of each storage at the top level.
func storagesIn(streams binfile.Streams) map[string]binfile.Streams {
	storages := map[string]binfile.Streams{}
	for path, data := range streams {
		name, rest, isInside := strings.Cut(path, "/")
		if !isInside {
			continue
		}
		if storages[name] == nil {
			storages[name] = binfile.Streams{}
		}
		storages[name][rest] = data
	}
	return storages
}

func propertiesIn(streams binfile.Streams, head int) properties {
	const entryBytes = 16
	all := properties{}
	for entries := streams[fixedProperties].From(head); len(entries) >= entryBytes; entries = entries[entryBytes:] {
		if kind := entries.U16(0); !hasOwnLength(kind) {
			all[entries.U16(2)] = value{kind, entries.Slice(8, 8)}
		}
	}
	for name, data := range streams {
		digits, isProperty := strings.CutPrefix(name, propertyPrefix)
		if tag, err := strconv.ParseUint(digits, 16, 32); isProperty && err == nil {
			all[int(tag>>16)] = value{int(tag & 0xFFFF), data}
		}
	}
	return all
}

func hasOwnLength(kind int) bool {
	return kind == typeString8 || kind == typeUnicode || kind == typeBinary || kind == typeObject
}
