// Package snapshot is what one question knows of one account: the answers to its searches, and the facts that it has
// read of each message. Search and Load are its only ways to the server, and they ask only for what is missing. So a
// later page or a resumed call simply runs the same code again, over a fuller snapshot.
//
// It alone owns a call's deadline, its budget of headers, its failures and its progress. It knows no search term.
package snapshot

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"mcp-mail/internal/account"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/query"
	"mcp-mail/internal/uids"
	"mcp-mail/internal/view"
)

// Invariants: all that is held of a folder was learnt under one UIDVALIDITY. Flags and failures last one call. One
// call uses a snapshot at a time, from Begin to End.

// Snapshot lasts as long as its question's cursors.
type Snapshot struct {
	Account *account.Account
	// Server is what the probes showed when the question was first put. Later calls plan by it too.
	Server *query.Server
	// Guard keeps to the time of that first call, so that no page shows what an earlier one has withheld.
	Guard view.Guard
	// HasPool says that a ranked search has read its likeliest candidates, so later pages keep to their order.
	HasPool bool

	converter Converter
	choices   map[account.Scope]account.Choice
	folders   map[string]*folder
	flags     map[ID]flags // those of an earlier call are only a hint, and do not count as known
	filePace  pace         // in bytes
	size      atomic.Int64
	hasEnded  bool // its first call

	call
}

// call is what lasts one call.
type call struct {
	isLocked    bool
	scanLeft    int // of max_scan_messages
	textBytes   int // that are kept
	hasMoved    bool
	revision    int
	hasLostMail bool
	gaps        []Gap
	checked     int // of the gaps, by TakeInChanges

	failed     map[string]error   // by folder
	unanswered map[searchID]error // the searches that are not sent twice
	unreadable map[ID]view.Needs  // what a message has failed to give

	choiceErrs  map[account.Scope]error
	unconfirmed []account.Scope // chosen from an earlier folder list
	hasListed   bool
}

// folder is what is known of one.
type folder struct {
	account.Folder
	uidValidity uint32
	uidNext     uint32 // as of the first search, or the latest Refresh; 0 if the server does not tell
	exists      int
	lateFrom    uint32                  // the end of its UIDs in the question's first call; 0 if it was not searched then
	searches    map[string]*searchState // by their keys
	records     map[uint32]record
	verdictGaps map[uint32][]Gap
	gone        map[uint32]bool

	wasCut bool // a call ended while the server was searching it
	isSlow bool // it is searched in ranges of UIDs
}

// New returns an empty snapshot.
func New(a *account.Account, converter Converter) *Snapshot {
	return &Snapshot{
		Account:   a,
		Guard:     a.Guard(),
		converter: converter,
		choices:   map[account.Scope]account.Choice{},
		folders:   map[string]*folder{},
		flags:     map[ID]flags{},
	}
}

// Begin starts a call that may read the headers or dates of scanBudget messages. Only a resumed call keeps texts.
func (s *Snapshot) Begin(scanBudget int, isResumed bool) {
	s.call = call{
		scanLeft:   scanBudget,
		failed:     map[string]error{},
		unanswered: map[searchID]error{},
		unreadable: map[ID]view.Needs{},
		choiceErrs: map[account.Scope]error{},
	}
	for id, old := range s.flags {
		s.flags[id] = flags{names: old.names}
	}
	for _, f := range s.folders {
		maps.DeleteFunc(f.searches, func(_ string, state *searchState) bool { return state.isPassing })
		for uid, r := range f.records {
			if r.content != nil && !isResumed {
				f.records[uid] = r.withoutTexts()
			}
		}
	}
}

// End finishes a call.
func (s *Snapshot) End() {
	s.Unlock()
	for scope, choice := range s.choices {
		if choice.Doubt != nil || slices.Contains(s.unconfirmed, scope) {
			delete(s.choices, scope)
		}
	}
	if !s.hasEnded {
		s.hasEnded = true
		for _, f := range s.folders {
			f.lateFrom = f.endOfKnownMail()
		}
	}
	s.size.Store(int64(s.measure()))
}

// endOfKnownMail is UIDNEXT. Where the server does not tell that, it is the UID after the last that has been found.
func (f *folder) endOfKnownMail() uint32 {
	end := f.uidNext
	for _, search := range f.searches {
		for _, last := range uids.Highest(search.matches, 1) {
			end = max(end, last+1)
		}
	}
	return end
}

// Size returns about how many bytes the snapshot held when its latest call ended.
func (s *Snapshot) Size() int { return int(s.size.Load()) }

func (s *Snapshot) measure() (bytes int) {
	const bytesPerUID = 4
	bytes = bytesPerRecord * len(s.flags)
	for _, f := range s.folders {
		for _, search := range f.searches {
			bytes += bytesPerRecord + bytesPerUID*len(search.matches)
		}
		for _, r := range f.records {
			bytes += r.bytes()
		}
	}
	return bytes
}

// Lock takes the account, unless this call has it. Search and Load do so by themselves; whoever reads the account's
// folders or its server's abilities must too. If it fails, there is a gap.
func (s *Snapshot) Lock(ctx context.Context) bool {
	if s.isLocked {
		return true
	}
	ctx, cancel := s.Step(ctx)
	defer cancel()
	if err := s.Account.Lock(ctx); err != nil {
		s.AddGap(Incomplete, ID{}, err)
		return false
	}
	s.isLocked = true
	return true
}

// Unlock lets other calls use the account.
func (s *Snapshot) Unlock() {
	if s.isLocked {
		s.isLocked = false
		s.Account.Unlock()
	}
}

// Step bounds a piece of work that may be slow, so that time is left to tell what it found. The first such piece
// can take 90% of the call, and later ones 96%.
func (s *Snapshot) Step(ctx context.Context) (context.Context, context.CancelFunc) {
	end, hasDeadline := ctx.Deadline()
	if !hasDeadline || ctx.Value(inStep{}) != nil {
		return context.WithCancel(ctx)
	}
	whole := s.Account.Settings.CallTimeout
	keptBack := min(whole/10, max(time.Until(end)/2, whole/25))
	return context.WithDeadline(context.WithValue(ctx, inStep{}, true), end.Add(-keptBack))
}

// inStep marks the context of a step, so that a step inside it keeps back no more time.
type inStep struct{}

// HasMoved reports whether this call has got any further than earlier ones.
func (s *Snapshot) HasMoved() bool { return s.hasMoved }

// Revision rises whenever this call learns something of a message, or that one is out of reach.
func (s *Snapshot) Revision() int { return s.revision + len(s.gaps) }

// ScanLeft returns how many more headers or dates this call may read.
func (s *Snapshot) ScanLeft() int { return s.scanLeft }

func (s *Snapshot) folder(in InFolder) *folder {
	name := in.Folder.Name
	if s.folders[name] == nil {
		s.folders[name] = &folder{Folder: in.Folder}
		s.folders[name].forget()
	}
	return s.folders[name]
}

// forget drops the messages of a folder that was rebuilt. It stays as slow as it was.
func (f *folder) forget() {
	f.uidValidity, f.uidNext, f.exists, f.lateFrom = 0, 0, 0, 0
	f.searches = map[string]*searchState{}
	f.records = map[uint32]record{}
	f.verdictGaps = map[uint32][]Gap{}
	f.gone = map[uint32]bool{}
}

// MessagesIn returns how many messages some folders hold, as far as they have been searched.
func (s *Snapshot) MessagesIn(folders Set) (count int) {
	for _, in := range folders {
		count += s.folder(in).exists
	}
	return count
}

// Present returns a set without the folders that have failed in this call, and the messages that have gone.
func (s *Snapshot) Present(set Set) (present Set) {
	for _, in := range set {
		if s.failed[in.Folder.Name] != nil {
			continue
		}
		if gone := s.folder(in).gone; len(gone) > 0 {
			in.UIDs = slices.DeleteFunc(slices.Clone(in.UIDs), func(uid uint32) bool { return gone[uid] })
		}
		present = append(present, in)
	}
	return present
}

// IsPresent is Present for one message.
func (s *Snapshot) IsPresent(id ID) bool { return s.failed[id.Folder] == nil && !s.IsGone(id) }

// IsGone reports whether a message has been deleted or moved.
func (s *Snapshot) IsGone(id ID) bool {
	return s.folders[id.Folder] != nil && s.folders[id.Folder].gone[id.UID]
}

// IsLate reports whether a message may have come to its folder after the question was first put.
func (s *Snapshot) IsLate(id ID) bool { return id.UID >= s.folders[id.Folder].lateFrom }

// LeaveOut keeps the folders that failed in another call out of this one.
func (s *Snapshot) LeaveOut(failures []Gap) {
	for _, gap := range failures {
		if gap.Account == s.Account.Name && gap.Folder != "" {
			s.failed[gap.Folder] = gap.Err
			s.gaps = append(s.gaps, gap)
		}
	}
	s.checked = len(s.gaps)
}

// noteFailure leaves a folder out of this call. One that only ran out of time stays, with what is known of it.
func (s *Snapshot) noteFailure(name string, err error) {
	if errors.Is(err, context.DeadlineExceeded) {
		s.AddGap(Incomplete, ID{Folder: name}, err)
		return
	}
	if s.failed[name] == nil {
		s.failed[name] = err
		s.AddGap(FolderFailed, ID{Folder: name}, err)
	}
	if failure.Is(err, failure.UIDValidityChanged) {
		s.folders[name].forget()
		// Mail may have been moved out of it, to a folder that is not searched again.
		s.hasLostMail = s.hasLostMail || s.hasEnded
	}
}

func (s *Snapshot) noteGone(id ID) {
	if gone := s.folders[id.Folder].gone; !gone[id.UID] {
		gone[id.UID], s.hasLostMail = true, true
		s.AddGap(Vanished, id, nil)
	}
}
