package fake

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
)

const maxEntityDepth = 100

// entity is a MIME part as a server sees it: nothing decoded, nothing refused.
// It shares no code with the product's parser, which it is there to check.
type entity struct {
	header, body []byte
	fields       []string // whole fields, with their line ends
	mediaType    string
	params       map[string]string
	children     []*entity
}

var parameter = regexp.MustCompile(`;\s*([^\s=;"]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;\s]*))`)

func parseEntity(raw []byte, defaultType string, depth int) *entity {
	e := &entity{header: raw}
	if bytes.HasPrefix(raw, []byte("\r\n")) {
		e.header, e.body = raw[:2], raw[2:]
	} else if end := bytes.Index(raw, []byte("\r\n\r\n")); end >= 0 {
		e.header, e.body = raw[:end+4], raw[end+4:]
	}
	header, start := strings.TrimSuffix(string(e.header), "\r\n"), 0
	for i := range len(header) {
		if i+1 == len(header) || header[i] == '\n' && header[i+1] != ' ' && header[i+1] != '\t' {
			e.fields, start = append(e.fields, header[start:i+1]), i+1
		}
	}
	if e.mediaType, e.params = splitValue(e.get("Content-Type")); !strings.Contains(e.mediaType, "/") {
		e.mediaType = defaultType
	}
	switch {
	case depth == maxEntityDepth:
		e.mediaType = "application/octet-stream"
	case e.mediaType == "message/rfc822":
		e.children = []*entity{parseEntity(e.body, "text/plain", depth+1)}
	case e.isMultipart():
		e.children = e.splitParts(depth + 1)
	}
	return e
}

func (e *entity) isMultipart() bool { return strings.HasPrefix(e.mediaType, "multipart/") }

func (e *entity) splitParts(depth int) []*entity {
	childType := "text/plain"
	if e.mediaType == "multipart/digest" {
		childType = "message/rfc822"
	}
	var parts []*entity
	delimiter := "--" + e.params["boundary"]
	start, at := -1, 0
	for line := range bytes.Lines(e.body) {
		at += len(line)
		if line[0] != '-' {
			continue
		}
		rest, found := strings.CutPrefix(strings.TrimSpace(string(line)), delimiter)
		if !found || rest != "" && rest != "--" {
			continue
		}
		if start >= 0 {
			parts = append(parts, parseEntity(e.body[start:max(start, at-len(line)-2)], childType, depth))
		}
		if start = at; rest == "--" {
			start = -1
			break
		}
	}
	if start >= 0 {
		parts = append(parts, parseEntity(e.body[start:], childType, depth))
	}
	if len(parts) == 0 { // the grammar needs a child, so servers invent an empty one
		parts = append(parts, &entity{mediaType: "text/plain"})
	}
	return parts
}

func splitValue(field string) (string, map[string]string) {
	value, _, _ := strings.Cut(field, ";")
	var params map[string]string
	for _, match := range parameter.FindAllStringSubmatch(field[len(value):], -1) {
		if params == nil {
			params = map[string]string{}
		}
		params[strings.ToLower(match[1])] = strings.ReplaceAll(match[2], `\"`, `"`) + match[3]
	}
	return strings.ToLower(strings.TrimSpace(value)), params
}

func isField(field, name string) bool {
	return len(field) > len(name) && field[len(name)] == ':' && strings.EqualFold(field[:len(name)], name)
}

func (e *entity) get(name string) string {
	if values := e.values(name); values != nil {
		return values[0]
	}
	return ""
}

// values returns each occurrence of a field.
func (e *entity) values(name string) (values []string) {
	for _, field := range e.fields {
		if isField(field, name) {
			values = append(values, strings.TrimSpace(strings.ReplaceAll(field[len(name)+1:], "\r\n", "")))
		}
	}
	return values
}

// attachedMails returns the mails inside this one, at any depth.
func (e *entity) attachedMails() (mails []*entity) {
	for _, child := range e.children {
		if e.mediaType == "message/rfc822" {
			mails = append(mails, child)
		}
		mails = append(mails, child.attachedMails()...)
	}
	return mails
}

func (e *entity) structure(p Profile) imap.BodyStructure {
	var disposition *imap.BodyStructureDisposition
	if value, params := splitValue(e.get("Content-Disposition")); value != "" {
		disposition = &imap.BodyStructureDisposition{Value: value, Params: params}
	}
	kind, subtype, _ := strings.Cut(e.mediaType, "/")
	parts, isMultipart := e.children, e.isMultipart()
	if p.Has(AttachedAsMultipart) && e.mediaType == "message/rfc822" && e.children[0].isMultipart() {
		parts, isMultipart = e.children[0].children, true
	}
	if isMultipart {
		multi := &imap.BodyStructureMultiPart{
			Subtype:  subtype,
			Extended: &imap.BodyStructureMultiPartExt{Params: e.params, Disposition: disposition},
		}
		for _, child := range parts {
			multi.Children = append(multi.Children, child.structure(p))
		}
		return multi
	}
	single := &imap.BodyStructureSinglePart{
		Type: kind, Subtype: subtype, Params: e.params, ID: e.get("Content-ID"),
		Encoding: e.get("Content-Transfer-Encoding"), Size: uint32(len(e.body)),
		Extended: &imap.BodyStructureSinglePartExt{Disposition: disposition},
	}
	switch {
	case kind == "text":
		if single.Params == nil {
			single.Params = map[string]string{"charset": "us-ascii"}
		}
		single.Text = &imap.BodyStructureText{NumLines: e.lines()}
	case e.children != nil:
		inner := e.children[0].structure(p)
		single.MessageRFC822 = &imap.BodyStructureMessageRFC822{BodyStructure: inner, NumLines: e.lines()}
	}
	return single
}

func (e *entity) lines() int64 { return int64(bytes.Count(e.body, []byte("\n"))) }

// section returns what BODY[...] names (RFC 3501 §6.4.5), before any range is cut from it.
func (c *Content) section(item *imap.FetchItemBodySection, p Profile) []byte {
	e := c.tree()
	for _, number := range item.Part {
		if e.mediaType == "message/rfc822" && e != c.tree() {
			// With this quirk, the only part of an attached mail is all of that mail.
			if e.children[0].isMultipart() || !p.Has(AttachedAsMultipart) {
				e = e.children[0]
			}
		}
		if e.isMultipart() && number <= len(e.children) {
			e = e.children[number-1]
		} else if number != 1 {
			return nil
		}
	}
	switch {
	case item.HeaderFields != nil:
		var chosen []byte
		for _, field := range e.fields {
			if slices.ContainsFunc(item.HeaderFields, func(name string) bool { return isField(field, name) }) {
				chosen = append(chosen, field...)
			}
		}
		return append(chosen, "\r\n"...)
	case item.Specifier == imap.PartSpecifierHeader, item.Specifier == imap.PartSpecifierMIME:
		return e.header
	case cmp.Or(len(item.Part), len(item.Specifier)) == 0:
		return c.Raw
	}
	return e.body
}
