package snapshot

import (
	"time"

	"mcp-mail/internal/imapread"
	"mcp-mail/internal/message"
	"mcp-mail/internal/query"
	"mcp-mail/internal/rank"
	"mcp-mail/internal/secret"
	"mcp-mail/internal/view"
)

// record is the facts of one message. There can be one for each message of an account, so it is kept small.
type record struct {
	known    *view.Needs // of the row, without the flags; records that were read together share it
	header   *message.Header
	content  *content // never changed, but replaced
	received int64    // in Unix seconds
	size     int32
	verdict  query.Truth
}

// content is the facts that few messages have.
type content struct {
	structure *imapread.Structure // nil until it has been fetched
	text      *view.Text
	isWhole   bool          // the text is more than an opening
	parts     *message.Part // as the download showed them
	files     *view.Files
	// These outlast the texts.
	evidence *rank.Evidence
	secrets  *secret.Found
}

type flags struct {
	names          []string
	hasGmailMarker bool
	known          view.Facts
}

// Verdict says whether a message matches the question.
type Verdict struct {
	query.Truth
	Gaps []Gap // that every answer with this verdict has to tell
}

// Mail returns what is known of a message.
func (s *Snapshot) Mail(id ID) view.Mail {
	if known := s.folders[id.Folder]; known != nil {
		return known.records[id.UID].mail(s.flags[id], s.Guard)
	}
	return view.Mail{}
}

func (r record) mail(f flags, guard view.Guard) view.Mail {
	var m view.Mail
	if r.known != nil {
		m.Known, m.Received, m.Size = *r.known, time.Unix(r.received, 0).UTC(), int(r.size)
	}
	m.Known.Facts |= f.known
	m.Flags, m.HasGmailMarker = f.names, f.hasGmailMarker
	if r.header != nil {
		m.Header = *r.header
	}
	if r.content != nil {
		r.content.addTo(&m)
	}
	switch {
	case m.Known.Has(view.Received) && !guard.IsFresh(m.Received), guard == view.Guard{}:
		return m
	case r.content == nil:
		return m.Guarded(nil)
	}
	return m.Guarded(r.content.secrets)
}

func (c *content) addTo(m *view.Mail) {
	m.Text, m.Files, m.Parts = c.text, c.files, c.parts
	if c.structure != nil {
		m.Known.Facts |= view.Parts
	}
	if root := c.described(); m.Parts == nil && root != nil && !root.IsOpaqueSigned() {
		m.Parts = root
	}
	if c.text != nil {
		m.Known.Facts |= view.Opening
	}
	if c.text != nil && c.isWhole {
		m.Known.Facts |= view.WholeText
	}
	if c.files != nil {
		m.Known.Facts |= view.FileTexts
	}
}

// described returns the parts as the server described them, or nil.
func (c *content) described() *message.Part {
	if c.structure == nil {
		return nil
	}
	return c.structure.Root
}

// Verdict returns what has been decided of a message.
func (s *Snapshot) Verdict(id ID) query.Truth { return s.folders[id.Folder].records[id.UID].verdict }

// Decide remembers a verdict, and lets go of what only served to reach it.
func (s *Snapshot) Decide(id ID, verdict Verdict) {
	s.store(id, s.folders[id.Folder].records[id.UID], verdict)
}

// maxTextBytes is how much is kept of the texts that were read to judge them, which a preview may show.
const maxTextBytes = 8 << 20

func (s *Snapshot) store(id ID, r record, verdict Verdict) {
	f := s.folders[id.Folder]
	if verdict.Truth != query.Unknown && r.verdict == query.Unknown {
		r.verdict, s.hasMoved = verdict.Truth, true
		if verdict.Gaps != nil {
			f.verdictGaps[id.UID] = verdict.Gaps
		}
		switch {
		case r.verdict == query.No:
			r.content = nil
		case r.content != nil && s.textBytes > maxTextBytes:
			r = r.withoutTexts()
		}
		s.textBytes += r.bytes()
	}
	f.records[id.UID] = r
	s.revision++
}

// changed returns a copy of the content to add to.
func (r record) changed() *content {
	if r.content == nil {
		return &content{}
	}
	return new(*r.content)
}

func (r record) withoutTexts() record {
	r.content = r.changed()
	r.content.text, r.content.isWhole, r.content.files = nil, false, nil
	return r
}

const bytesPerRecord, bytesPerField, bytesPerStructure = 64, 48, 1000

func (r record) bytes() int {
	bytes := bytesPerRecord
	if r.header != nil {
		for _, field := range *r.header {
			bytes += bytesPerField + len(field.Value)
		}
	}
	if r.content == nil {
		return bytes
	}
	const withFoldedForms = 3
	if r.content.text != nil {
		bytes += withFoldedForms * len(r.content.text.Markdown)
	}
	if r.content.files != nil {
		for _, file := range r.content.files.Read {
			bytes += withFoldedForms * len(file.Markdown)
		}
	}
	return bytes + bytesPerStructure
}

// Knows reports whether some facts of a message have been read.
func (s *Snapshot) Knows(id ID, needs view.Needs) bool { return s.Mail(id).Known.Covers(needs) }

// WasRead reports whether a message has a verdict that took more than the server's searches.
func (s *Snapshot) WasRead(id ID) bool { return s.Verdict(id) != query.Unknown }

// Evidence returns what has been kept to score a message, or nil.
func (s *Snapshot) Evidence(id ID) *rank.Evidence {
	if c := s.folders[id.Folder].records[id.UID].content; c != nil {
		return c.evidence
	}
	return nil
}

// KeepEvidence keeps it for later pages.
func (s *Snapshot) KeepEvidence(id ID, evidence *rank.Evidence) {
	r := s.folders[id.Folder].records[id.UID]
	r.content = r.changed()
	r.content.evidence = evidence
	s.folders[id.Folder].records[id.UID] = r
}

func (s *Snapshot) knowsSecrets(id ID) bool {
	c := s.folders[id.Folder].records[id.UID].content
	return c != nil && c.secrets != nil
}
