package fake

import (
	"bytes"
	"io"
	"mime"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-message"
	"golang.org/x/net/html/charset"
)

var wordDecoder = mime.WordDecoder{CharsetReader: charset.NewReaderLabel}

// checkKeys refuses the SEARCH keys that matches does not evaluate, so that none is ignored.
func checkKeys(c *imap.SearchCriteria) error {
	if c.SeqNum != nil || c.ModSeq != nil || !c.SentSince.IsZero() || !c.SentBefore.IsZero() {
		return &imap.Error{Type: imap.StatusResponseTypeBad, Text: "The fake does not know this search key"}
	}
	for _, h := range c.Header {
		if h.Key == gmailSearch && !gmailTerms.MatchString(h.Value+" ") {
			return &imap.Error{Type: imap.StatusResponseTypeBad, Text: "The fake does not know this Gmail term"}
		}
	}
	nested := slices.Clone(c.Not)
	for _, pair := range c.Or {
		nested = append(nested, pair[:]...)
	}
	for i := range nested {
		if err := checkKeys(&nested[i]); err != nil {
			return err
		}
	}
	return nil
}

// matches evaluates SEARCH keys (RFC 3501 §6.4.4), with the profile's flaws.
func (p Profile) matches(m *Message, c *imap.SearchCriteria) bool {
	year, month, day := m.Received.Date() // SINCE and BEFORE disregard time and zone
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	size := p.sizeOf(m)
	return !date.Before(c.Since) && (c.Before.IsZero() || date.Before(c.Before)) &&
		size > c.Larger && (c.Smaller == 0 || size < c.Smaller) &&
		all(c.UID, func(set imap.UIDSet) bool { return set.Contains(imap.UID(m.UID)) }) &&
		all(c.Flag, func(f imap.Flag) bool { return m.has(string(f)) }) &&
		all(c.NotFlag, func(f imap.Flag) bool { return !m.has(string(f)) }) &&
		all(c.Header, func(h imap.SearchCriteriaHeaderField) bool { return p.matchesHeader(m, h.Key, h.Value) }) &&
		all(c.Text, func(term string) bool { return p.matchesText(m.tree(), term) }) &&
		all(c.Body, func(term string) bool { return p.matchesBody(m.tree(), term) }) &&
		all(c.Not, func(not imap.SearchCriteria) bool { return !p.matches(m, &not) }) &&
		all(c.Or, func(or [2]imap.SearchCriteria) bool { return p.matches(m, &or[0]) || p.matches(m, &or[1]) })
}

// sizeOf returns RFC822.SIZE.
func (p Profile) sizeOf(m *Message) int64 {
	if p.Has(EstimatesSize) {
		return int64(len(m.Raw))*3 + 4096
	}
	return int64(len(m.Raw))
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func (p Profile) matchesHeader(m *Message, name, term string) bool {
	ownKey := name == "From" || name == "To" || name == "Cc" || name == "Bcc" || name == "Subject"
	switch {
	case name == gmailSearch:
		return p.matchesGmail(m, term)
	case ownKey && p.Has(IgnoresHeaderTerms):
		return true
	case ownKey && p.Has(EmptyTextSearch), !ownKey && p.Has(BrokenHeaderSearch), !ownKey && !strings.EqualFold(name, "Message-ID") && p.Has(BrokenReplySearch):
		return false
	}
	return p.contains(p.decodeHeader(m.tree().get(name)), term)
}

func (p Profile) matchesText(e *entity, term string) bool {
	return !p.Has(EmptyTextSearch) && p.contains(p.decodeHeader(string(e.header)), term) || p.matchesBody(e, term)
}

func (p Profile) matchesBody(e *entity, term string) bool {
	if p.Has(EmptyTextSearch) {
		return false
	}
	if strings.HasPrefix(e.mediaType, "text/") {
		return p.contains(p.decodeBody(e), term)
	}
	return slices.ContainsFunc(e.children, func(child *entity) bool { return p.matchesText(child, term) })
}

func (p Profile) decodeHeader(raw string) string {
	if decoded, err := wordDecoder.DecodeHeader(raw); err == nil && !p.Has(MatchesRawBytes) {
		return decoded
	}
	return raw
}

func (p Profile) decodeBody(e *entity) string {
	if p.Has(MatchesRawBytes) {
		return string(e.body)
	}
	var header message.Header
	header.Set("Content-Transfer-Encoding", e.get("Content-Transfer-Encoding"))
	part, _ := message.New(header, bytes.NewReader(e.body)) // an unknown encoding leaves the bytes as they are
	text := part.Body
	if converted, err := charset.NewReaderLabel(e.params["charset"], text); err == nil {
		text = converted
	}
	decoded, _ := io.ReadAll(text) // broken mail is searched as far as it decodes
	return string(decoded)
}

func (p Profile) contains(text, term string) bool {
	text, term = strings.ToLower(text), strings.ToLower(term)
	found := strings.Contains(text, term)
	if found && p.Has(WholeWords) {
		return regexp.MustCompile(`(^|[^a-z0-9])` + regexp.QuoteMeta(term) + `($|[^a-z0-9])`).MatchString(text)
	}
	return found
}
