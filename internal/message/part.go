package message

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcp-mail/internal/sanitize"
)

// Limits on a mail's structure, far above real mail. docs/limits.md lists them.
const (
	MaxDepth = 50
	MaxParts = 2000
)

var mediaType = regexp.MustCompile(`^[\w.+-]{1,60}/[\w.+-]{1,120}$`)

// Part is a node in a mail's tree of parts. Parsed bytes and a server's
// BODYSTRUCTURE give the same tree, so everything that reads one is written once.
type Part struct {
	Section     string // as IMAP numbers it, such as "2.1"
	Type        string // such as "text/plain"
	Params      Params
	Disposition string
	Filename    string
	Subject     string // of an attached mail
	ContentID   string
	Encoding    string
	Size        int // encoded
	Children    []*Part

	dispositionParams Params

	Loaded bool   // Data is there
	Data   []byte // encoded
	Cut    bool   // Data, or Children, stop short
}

// Description is what a header, or a BODYSTRUCTURE, says of a part.
type Description struct {
	Type, Disposition, ContentID, Encoding string
	Params, DispositionParams              Params
}

// NewPart returns a part without content.
func NewPart(section string, d Description) *Part {
	p := &Part{
		Section: section, Type: strings.ToLower(d.Type), Params: d.Params, Disposition: strings.ToLower(d.Disposition),
		Filename: filenameOf(d.DispositionParams, d.Params), dispositionParams: d.DispositionParams,
		ContentID: strings.Trim(sanitize.Line(d.ContentID), "<>"), Encoding: strings.ToLower(d.Encoding),
	}
	if !mediaType.MatchString(p.Type) {
		p.Type = "text/plain"
		if p.Filename != "" {
			p.Type = "application/octet-stream"
		}
	}
	return p
}

// PartOfType returns a part of which only the Content-Type field is known.
func PartOfType(field string) *Part {
	part := &Part{}
	part.Type, part.Params = splitField(field)
	return part
}

func filenameOf(disposition, contentType Params) string {
	return cmp.Or(disposition.text("filename"), contentType.text("name"))
}

// ChildSection numbers the child at an index of the part with the given section.
func ChildSection(section string, index int) string {
	return strings.TrimPrefix(section+"."+strconv.Itoa(index+1), ".")
}

// IsMultipart reports whether the part only holds others.
func (p *Part) IsMultipart() bool { return strings.HasPrefix(p.Type, "multipart/") }

// Load gives the part its encoded content.
func (p *Part) Load(data []byte, cut bool) { p.Data, p.Loaded, p.Cut = data, true, cut }

// Bytes returns the decoded content.
func (p *Part) Bytes() []byte { return decodeTransfer(p.Data, p.Encoding) }

// Charset returns the label of the part's character set, if it has one.
func (p *Part) Charset() string { return p.Params.token("charset") }

// DecodedSize is exact once the part is loaded, and an estimate before.
func (p *Part) DecodedSize() int {
	switch {
	case p.Loaded && !p.Cut:
		return len(p.Bytes())
	case p.Encoding == "base64":
		return p.Size * 57 / 78 // 57 bytes to a line
	}
	return p.Size
}

// Walk returns the part and all parts below it.
func (p *Part) Walk() []*Part {
	parts := []*Part{p}
	for _, child := range p.Children {
		parts = append(parts, child.Walk()...)
	}
	return parts
}

// Outline returns a copy of the tree without content. The tree may be nil.
func (p *Part) Outline() *Part {
	if p == nil {
		return nil
	}
	outline := *p
	outline.Data, outline.Loaded, outline.Children = nil, false, nil
	outline.Cut = p.Cut && p.IsMultipart()
	for _, child := range p.Children {
		outline.Children = append(outline.Children, child.Outline())
	}
	return &outline
}

// Leaf returns the part with content that has a section number, or nil.
func (p *Part) Leaf(section string) *Part {
	for _, part := range p.Walk() {
		if part.Section == section && !part.IsMultipart() {
			return part
		}
	}
	return nil
}

// Parse reads a mail. cut says that raw is only its beginning.
func Parse(raw []byte, cut bool) (Header, *Part) {
	partsLeft := MaxParts
	header, root := parsePart(raw, cut, "", "text/plain", 0, &partsLeft)
	if content := root.signedContent(); len(content) > 0 {
		_, root = parsePart(content, false, "", "text/plain", 0, &partsLeft)
	}
	return header, root
}

func parsePart(raw []byte, cut bool, section, defaultType string, depth int, partsLeft *int) (Header, *Part) {
	header, body := ParseHeader(raw)
	d := Description{ContentID: header.Get("Content-ID"), Encoding: header.Get("Content-Transfer-Encoding")}
	d.Type, d.Params = splitField(cmp.Or(header.Get("Content-Type"), defaultType))
	d.Disposition, d.DispositionParams = splitField(header.Get("Content-Disposition"))
	p := NewPart(cmp.Or(section, "1"), d)
	p.Size = len(body)
	headerCut := len(raw)-len(body) > MaxHeaderBytes

	var bodies [][]byte
	closed := false
	if p.IsMultipart() {
		if bodies, closed = splitMultipart(body, p.Params["boundary"], *partsLeft+1); bodies == nil {
			p.Type = "text/plain" // whatever is there should be read
		}
	}
	if bodies == nil {
		p.Load(body, cut || headerCut)
		if p.Type == "message/rfc822" {
			attached, _ := ParseHeader(p.Bytes())
			p.Subject = attached.Text("Subject")
		}
		return header, p
	}
	p.Cut = cut && !closed || headerCut
	if defaultType = "text/plain"; p.Type == "multipart/digest" {
		defaultType = "message/rfc822"
	}
	for i, childRaw := range bodies {
		if *partsLeft--; *partsLeft < 0 || depth == MaxDepth {
			p.Cut, *partsLeft = true, max(*partsLeft, 0)
			break
		}
		isChildCut := cut && !closed && i == len(bodies)-1
		_, child := parsePart(childRaw, isChildCut, ChildSection(section, i), defaultType, depth+1, partsLeft)
		p.Children = append(p.Children, child)
	}
	return header, p
}

var likelyBoundary = regexp.MustCompile(`(?im)^--(\S{1,100}?)[ \t\r]*\ncontent-`)

// splitMultipart returns at most limit parts, and whether the closing boundary came.
// If the declared boundary never occurs, it takes the first line that looks like one.
func splitMultipart(body []byte, boundary string, limit int) (parts [][]byte, closed bool) {
	delimiter := []byte("--" + strings.TrimSpace(boundary))
	if len(delimiter) == 2 || !bytes.Contains(body, delimiter) {
		match := likelyBoundary.FindSubmatch(body[:min(len(body), 8192)])
		if match == nil {
			return nil, false
		}
		delimiter = slices.Concat([]byte("--"), match[1])
	}
	start, at := -1, 0
	for {
		skipped := bytes.Index(body[at:], delimiter)
		if skipped < 0 {
			break
		}
		lineStart := at + skipped
		rest, _, _ := bytes.Cut(body[lineStart+len(delimiter):], []byte("\n"))
		at = min(len(body), lineStart+len(delimiter)+len(rest)+1)
		rest = bytes.TrimSpace(rest)
		isInsideALine := lineStart > 0 && body[lineStart-1] != '\n'
		if isInsideALine || len(rest) > 0 && string(rest) != "--" {
			continue
		}
		if start >= 0 {
			content := bytes.TrimSuffix(body[start:lineStart], []byte("\n"))
			parts = append(parts, bytes.TrimSuffix(content, []byte("\r")))
		}
		if start = at; len(rest) > 0 || len(parts) == limit {
			return parts, len(rest) > 0
		}
	}
	if start >= 0 && start < len(body) {
		parts = append(parts, body[start:])
	}
	return parts, false
}
