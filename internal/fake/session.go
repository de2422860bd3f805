package fake

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
)

const newestVisible = 10_000

var (
	errNoFolder = &imap.Error{
		Type: imap.StatusResponseTypeNo, Code: imap.ResponseCodeNonExistent,
		Text: "No such mailbox",
	}
	errForbidden  = &imap.Error{Type: imap.StatusResponseTypeNo, Text: "Permission denied"} // as Cyrus words it
	errNoMessage  = &imap.Error{Type: imap.StatusResponseTypeNo, Text: "no such message"}
	errUnreadable = &imap.Error{
		Type: imap.StatusResponseTypeNo, Code: imap.ResponseCodeUnavailable,
		Text: "Server error - Please try again later",
	}
)

// seeksText matches the searches that read each message, which a server without an index is slow at.
var seeksText = regexp.MustCompile(`\b(TEXT|BODY|HEADER|FROM|TO|CC|BCC|SUBJECT) `)

// session carries out the commands that reach imapserver. Like a real server
// it answers from a view of the open folder, which only Poll brings up to date.
type session struct {
	*front
	readOnly bool
}

func (s *session) Close() error { return nil }

func (s *session) Unselect() error {
	s.view = Folder{}
	return nil
}

// visible returns a folder as clients see it.
func (s *session) visible(name string) (Folder, bool) {
	folder, exists := s.server.folder(name)
	if s.profile.Has(NewestOnly) && !s.uidOnly {
		folder.Messages = folder.Messages[max(0, len(folder.Messages)-newestVisible):]
	}
	if s.profile.Has(LimitsFolders) {
		folder.Messages = folder.Messages[max(0, len(folder.Messages)-1000):]
	}
	return folder, exists && folder.Selectable()
}

// readable is visible, with the refusal that a client gets.
func (s *session) readable(name string) (Folder, error) {
	folder, exists := s.visible(name)
	switch {
	case !exists:
		return Folder{}, errNoFolder
	case folder.Forbidden:
		return Folder{}, errForbidden
	}
	return folder, nil
}

func (s *session) Select(name string, options *imap.SelectOptions) (*imap.SelectData, error) {
	folder, err := s.readable(name)
	if err != nil {
		return nil, err
	}
	s.view, s.readOnly, s.hasOpened = folder, options.ReadOnly, true
	return &imap.SelectData{
		Flags:       []imap.Flag{imap.FlagAnswered, imap.FlagFlagged, imap.FlagDeleted, imap.FlagSeen, imap.FlagDraft},
		NumMessages: uint32(len(folder.Messages)), UIDNext: imap.UID(folder.UIDNext), UIDValidity: folder.UIDValidity,
	}, nil
}

func (s *session) List(w *imapserver.ListWriter, ref string, patterns []string, options *imap.ListOptions) error {
	box := s.server.Mailbox()
	if s.profile.Has(ListsTwice) {
		box.Folders = slices.Repeat(box.Folders, 2)
	}
	for _, folder := range box.Folders {
		fits := func(pattern string) bool { return imapserver.MatchList(folder.Name, box.Delimiter, ref, pattern) }
		if !slices.ContainsFunc(patterns, fits) {
			continue
		}
		row := imap.ListData{Mailbox: folder.Name, Delim: box.Delimiter}
		if !s.profile.Has(RolesOnRequest) || options.ReturnSpecialUse || !folder.Selectable() {
			row.Attrs = convert[imap.MailboxAttr](folder.Attributes)
		}
		if err := w.WriteList(&row); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) Status(name string, _ *imap.StatusOptions) (*imap.StatusData, error) {
	folder, err := s.readable(name)
	if err != nil {
		return nil, err
	}
	total, unseen := uint32(len(folder.Messages)), uint32(0)
	for _, m := range folder.Messages {
		if !m.has(`\Seen`) {
			unseen++
		}
	}
	return &imap.StatusData{
		Mailbox: name, NumMessages: &total, NumUnseen: &unseen, UIDValidity: folder.UIDValidity,
		UIDNext: imap.UID(folder.UIDNext),
	}, nil
}

func (s *session) Search(
	_ imapserver.NumKind, criteria *imap.SearchCriteria, _ *imap.SearchOptions,
) (*imap.SearchData, error) {
	defer s.server.meter.addSearchTime(time.Now())
	if err := checkKeys(criteria); err != nil {
		return nil, err
	}
	if s.profile.Has(RefusesUIDsIfEmpty) && len(s.view.Messages) == 0 && len(criteria.UID) > 0 {
		return nil, errNoMessage
	}
	s.resolveStars(criteria.UID)
	scope := imap.UIDSet{{Start: 1}}
	if len(criteria.UID) > 0 {
		scope = criteria.UID[0]
	}
	places := s.places(scope)
	cuts := s.profile.Has(CutsSearches)
	if !cuts {
		places = s.limited(places)
	}
	speed := s.server.meter.currentSpeed()
	if speed.Search > 0 && seeksText.MatchString(s.command.skeleton) && cmp.Or(speed.Folder, s.view.Name) == s.view.Name {
		s.pause(speed.Search * time.Duration(len(places)))
	}
	var found imap.UIDSet
	var count uint32
	silent := s.profile.Has(SilentUTF8) && strings.Contains(s.command.skeleton, "CHARSET UTF-8")
	for _, place := range places {
		if cuts && int(count) == s.profile.messageLimit() {
			break
		}
		if m := s.view.Messages[place]; !silent && s.profile.matches(m, criteria) {
			found.AddNum(imap.UID(m.UID))
			count++
		}
	}
	return &imap.SearchData{All: found, Count: count}, nil
}

// resolveStars puts the folder's highest UID in place of each "*".
func (s *session) resolveStars(sets []imap.UIDSet) {
	if len(s.view.Messages) == 0 {
		return
	}
	highest := imap.UID(s.view.Messages[len(s.view.Messages)-1].UID)
	for _, set := range sets {
		for i, span := range set {
			from, to := cmp.Or(span.Start, highest), cmp.Or(span.Stop, highest)
			if s.profile.Has(NothingPastTheEnd) && span.Stop == 0 {
				to = max(from, to)
			}
			set[i] = imap.UIDRange{Start: min(from, to), Stop: max(from, to)}
		}
	}
}

// places returns the positions in the view of the messages in a set.
func (s *session) places(set imap.NumSet) []int {
	var places []int
	uids, byUID := set.(imap.UIDSet)
	if !byUID {
		for place := range s.view.Messages {
			if numbers := set.(imap.SeqSet); numbers.Contains(uint32(place + 1)) {
				places = append(places, place)
			}
		}
	}
	for _, span := range uids {
		place, _ := slices.BinarySearchFunc(s.view.Messages, uint32(span.Start), func(m *Message, uid uint32) int {
			return cmp.Compare(m.UID, uid)
		})
		for ; place < len(s.view.Messages) && (span.Stop == 0 || s.view.Messages[place].UID <= uint32(span.Stop)); place++ {
			places = append(places, place)
		}
	}
	return places
}

// limited keeps the highest places that one command may handle (RFC 9738 §3.1).
func (s *session) limited(places []int) []int {
	if limit := s.profile.messageLimit(); limit > 0 && len(places) > limit {
		places = places[len(places)-limit:]
		s.lowestHandled = s.view.Messages[places[0]].UID
	}
	return places
}

func (s *session) Fetch(w *imapserver.FetchWriter, set imap.NumSet, options *imap.FetchOptions) error {
	if uids, byUID := set.(imap.UIDSet); byUID {
		s.resolveStars([]imap.UIDSet{uids})
	}
	places := s.limited(s.places(set))
	if s.profile.Has(DescendingRows) {
		slices.Reverse(places)
	}
	if s.profile.Has(StrayFlags) && len(places) > 0 {
		if err := s.writeRow(w, places[0], &imap.FetchOptions{Flags: true}); err != nil {
			return err
		}
	}
	lacksPeek := func(section *imap.FetchItemBodySection) bool { return !section.Peek }
	marksSeen := !s.readOnly && slices.ContainsFunc(options.BodySection, lacksPeek)
	for _, place := range places {
		m := s.view.Messages[place]
		if m.Unreadable && (options.BodySection != nil || options.BodyStructure != nil) {
			return errUnreadable
		}
		if marksSeen {
			s.store(m, &imap.StoreFlags{Op: imap.StoreFlagsAdd, Flags: []imap.Flag{imap.FlagSeen}})
		}
		if err := s.writeRow(w, place, options); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) writeRow(w *imapserver.FetchWriter, place int, options *imap.FetchOptions) error {
	m := s.view.Messages[place]
	defer s.dressRow(s.reply.Len(), m)
	row := w.CreateMessage(uint32(place + 1))
	if !s.uidOnly {
		row.WriteUID(imap.UID(m.UID))
	}
	if options.Flags {
		row.WriteFlags(convert[imap.Flag](m.Flags))
	}
	if options.InternalDate {
		row.WriteInternalDate(m.Received)
	}
	if options.RFC822Size {
		row.WriteRFC822Size(s.profile.sizeOf(m))
	}
	if options.BodyStructure != nil {
		row.WriteBodyStructure(m.tree().structure(s.profile))
	}
	for _, item := range options.BodySection {
		data := m.section(s.profile.withoutOmitted(item), s.profile)
		areQuoted := strings.Contains(s.command.skeleton, `FIELDS ("`)
		if item.HeaderFields != nil && (s.profile.Has(EmptyFields) || s.profile.Has(EmptyQuotedFields) && areQuoted) {
			data = []byte("\r\n")
		}
		if item.Partial != nil {
			data = data[min(int(item.Partial.Offset), len(data)):]
			data = data[:min(int(item.Partial.Size), len(data))]
			if s.profile.Has(EmptyPartials) {
				data = nil
			}
		}
		literal := row.WriteBodySection(item, int64(len(data)))
		_, _ = literal.Write(data) // the encoder keeps its first error for row.Close
		_ = literal.Close()
	}
	return row.Close()
}

// dressRow adds what imapserver cannot write to the FETCH row that it has written from start on.
func (s *session) dressRow(start int, m *Message) {
	hasLabels := s.command.wantsLabels()
	if !s.uidOnly && !hasLabels {
		return
	}
	head, items, _ := strings.Cut(string(s.reply.Bytes()[start:]), "(")
	if s.uidOnly {
		head = fmt.Sprintf("* %d UIDFETCH ", m.UID)
	}
	if hasLabels {
		items = labelsItem(m) + " " + items
	}
	s.reply.Truncate(start)
	s.reply.WriteString(head + "(" + items)
}

// Poll reports what changed in the open folder since the view was taken.
func (s *session) Poll(w *imapserver.UpdateWriter, allowExpunge bool) error {
	now, _ := s.visible(s.view.Name)
	if !allowExpunge || s.midRun() || now.UIDValidity != s.view.UIDValidity ||
		slices.Equal(now.Messages, s.view.Messages) {
		return nil
	}
	kept := 0
	for _, was := range s.view.Messages {
		var err error
		isGone := kept == len(now.Messages) || now.Messages[kept].UID != was.UID
		switch {
		case isGone && s.uidOnly:
			fmt.Fprintf(&s.reply, "* VANISHED %d\r\n", was.UID)
		case isGone:
			err = w.WriteExpunge(uint32(kept + 1))
		case now.Messages[kept] != was:
			start := s.reply.Len()
			err = w.WriteMessageFlags(uint32(kept+1), imap.UID(was.UID), convert[imap.Flag](now.Messages[kept].Flags))
			s.dressRow(start, now.Messages[kept])
		}
		if !isGone {
			kept++
		}
		if err != nil {
			return err
		}
	}
	if s.view = now; kept < len(now.Messages) {
		return w.WriteNumMessages(uint32(len(now.Messages)))
	}
	return nil
}

func (s *session) Idle(_ *imapserver.UpdateWriter, stop <-chan struct{}) error {
	<-stop
	return nil
}

func convert[To, From ~string](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}
