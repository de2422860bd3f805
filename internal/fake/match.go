package fake

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-message"
	"golang.org/x/net/html/charset"
)

var wordDecoder = mime.WordDecoder{CharsetReader: charset.NewReaderLabel}

// oddLabel is what Outlook calls Korean text. Browsers know the label, but iconv does not.
const oddLabel = `ks_c_5601-1987`

var (
	oddCharset     = regexp.MustCompile(`(?i)^` + oddLabel + `$`)
	oddEncodedWord = regexp.MustCompile(`(?i)=\?` + oddLabel + `\?[bq]\?[^?]*\?=`)
)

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
		all(c.Not, func(not imap.SearchCriteria) bool { return p.matchesNot(m, &not) }) &&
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
	case ownKey && p.Has(EmptyTextSearch), !ownKey && p.Has(BrokenHeaderSearch),
		!ownKey && !strings.EqualFold(name, "Message-ID") && p.Has(BrokenReplySearch):
		return false
	}
	if ownKey && name != "Subject" && (p.Has(NamesOnly) || p.Has(WholeAddresses)) {
		return p.matchesPeople(m.tree().get(name), term)
	}
	if p.Has(WholeHeaderWords) {
		p.Quirks = append([]Quirk{WholeWords}, p.Quirks...)
	}
	if p.Has(FirstFieldOnly) {
		return p.contains(p.decodeHeader(m.tree().get(name)), term)
	}
	mails := []*entity{m.tree()}
	if p.Has(AttachedHeaders) {
		mails = append(mails, m.tree().attachedMails()...)
	}
	return slices.ContainsFunc(mails, func(mail *entity) bool {
		return slices.ContainsFunc(mail.values(name), func(value string) bool {
			return p.indexes(name, value) && p.contains(p.decodeHeader(value), term)
		})
	})
}

func (p Profile) matchesPeople(field, term string) bool {
	people, _ := (&mail.AddressParser{WordDecoder: &wordDecoder}).ParseList(field) // a broken field names nobody
	return slices.ContainsFunc(people, func(person *mail.Address) bool {
		if p.Has(NamesOnly) {
			return p.contains(cmp.Or(person.Name, person.Address), term)
		}
		return p.contains(person.Name, term) || strings.EqualFold(person.Address, term)
	})
}

func (p Profile) matchesNot(m *Message, c *imap.SearchCriteria) bool {
	if p.Has(NotFindsNothing) && hasTextKey(c) {
		return false
	}
	return !p.matches(m, c)
}

func hasTextKey(c *imap.SearchCriteria) bool {
	return len(c.Header)+len(c.Text)+len(c.Body) > 0 ||
		slices.ContainsFunc(c.Or, func(or [2]imap.SearchCriteria) bool { return hasTextKey(&or[0]) || hasTextKey(&or[1]) })
}

func (p Profile) matchesText(e *entity, term string) bool {
	if p.Has(EmptyTextSearch) {
		return false
	}
	return p.contains(p.searchedHeader(e), term) ||
		p.matchesContent(e, term) ||
		slices.ContainsFunc(e.children, func(child *entity) bool { return p.matchesText(child, term) })
}

// matchesBody leaves out the headers of the parts, unless the server does not take the mail apart.
func (p Profile) matchesBody(e *entity, term string) bool {
	switch {
	case p.Has(EmptyTextSearch):
		return false
	case p.Has(MatchesRawBytes):
		return p.contains(string(e.body), term)
	}
	return p.matchesContent(e, term) ||
		slices.ContainsFunc(e.children, func(child *entity) bool { return p.matchesBody(child, term) })
}

// matchesContent searches one part, if it is text.
func (p Profile) matchesContent(e *entity, term string) bool {
	switch {
	case !strings.HasPrefix(e.mediaType, "text/"),
		p.Has(SkipsOddCharsets) && oddCharset.MatchString(e.params["charset"]),
		p.Has(FragmentIndex) && strings.Contains(term, "-"),
		p.Has(IndexesBareText) && strings.HasPrefix(e.get("Content-Disposition"), "attachment"):
		return false
	case p.Has(IndexesBareText) && e.mediaType == "text/html":
		return p.contains(withoutMarkup(p.decodeBody(e)), term)
	}
	return p.contains(p.decodeBody(e), term)
}

// searchedHeader returns what TEXT sees of a header.
func (p Profile) searchedHeader(e *entity) string {
	if !p.Has(IndexesFewFields) {
		return p.decodeHeader(string(e.header))
	}
	var searched strings.Builder
	for _, field := range e.fields {
		if name, value, _ := strings.Cut(field, ":"); p.indexes(name, value) {
			searched.WriteString(p.decodeHeader(value))
		}
	}
	return searched.String()
}

func (p Profile) decodeHeader(raw string) string {
	if p.Has(FewCharsets) {
		raw = oddEncodedWord.ReplaceAllString(raw, "")
	}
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
	isUnknown := p.Has(FewCharsets) && oddCharset.MatchString(e.params["charset"])
	if converted, err := charset.NewReaderLabel(e.params["charset"], text); err == nil && !isUnknown {
		text = converted
	}
	decoded, _ := io.ReadAll(text) // broken mail is searched as far as it decodes
	return string(decoded)
}
