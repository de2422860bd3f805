package snapshot

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
)

// Gap is one way in which an answer falls short.
type Gap struct {
	Account     string
	Folder      string // "" if it concerns the whole account, or the question
	UID         uint32 // 0 if it concerns the whole folder
	UIDValidity uint32
	Kind        GapKind
	Err         error // what the caller is told, for the kinds that are listed as errors
	Note        string
}

// GapKind says what a Gap does to the answer.
type GapKind int

// The kinds of gap.
const (
	NoGap        GapKind = iota
	FolderFailed         // the folder, or the account, is left out of the answer
	NoSuchFolder         // the account has no folder of the name in Gap.Folder
	Incomplete           // some matches may be missing, or a message could not be read
	Vanished             // a message was deleted or moved during the call
	Undated              // a message has no date to be sorted by
	SortCut              // max_scan_messages left dates unread; the matches are all there
	ThreadCut            // only recent mail was looked at for members of a thread
	Textless             // an attachment has no text to search
	Scanned              // a message has a scanned page
	Pictured             // it has a picture, which may be a scan
	InDocument           // a hit does not show its word, which the server may have found in a document
	Noted                // the answer is complete, but Gap.Note says what it does not cover
)

// IsUnfinished reports whether time or a budget caused the gap, so that a further call can close it.
func (g Gap) IsUnfinished() bool {
	return failure.Is(g.Err, failure.Timeout) || errors.Is(g.Err, errScanLimit)
}

// AnyUnfinished reports whether one of some gaps is unfinished.
func AnyUnfinished(gaps []Gap) bool { return slices.ContainsFunc(gaps, Gap.IsUnfinished) }

// ToBeResumed returns gaps in which the unfinished ones advise resume_call.
func ToBeResumed(gaps []Gap) []Gap {
	gaps = slices.Clone(gaps)
	for i, gap := range gaps {
		switch {
		case errors.Is(gap.Err, errScanLimit):
			gaps[i].Err = failure.New(failure.TooLarge, "not finished (max_scan_messages). resume_call goes on.")
		case gap.IsUnfinished():
			gaps[i].Err = failure.New(failure.Timeout, "not finished in time. resume_call goes on.")
		}
	}
	return gaps
}

// wasRebuilt reports whether the gap's folder got a new UIDVALIDITY.
func (g Gap) wasRebuilt() bool { return failure.Is(g.Err, failure.UIDValidityChanged) }

// Coverage says how complete an answer is.
type Coverage struct {
	Partial       bool
	Errors        []Gap // each once
	SortComplete  bool
	SortCut       bool
	ScanTruncated bool
	Note          string
	CanResume     bool // a further call can carry on; the caller of Assess knows that
}

// Assess is the one place that decides what gaps mean for an answer.
func Assess(gaps []Gap) Coverage {
	type entry struct {
		account, folder, text string
		uid                   uint32
	}
	listed := map[entry]bool{}
	coverage := Coverage{SortComplete: true}
	var notes []string
	for _, gap := range gaps {
		switch gap.Kind {
		case Noted:
			if !slices.Contains(notes, gap.Note) {
				notes = append(notes, gap.Note)
			}
		case NoSuchFolder: // another account has it, or else the call fails
		case InDocument: // the hit itself says so
		case ThreadCut:
			coverage.ScanTruncated = true
		case SortCut:
			coverage.SortCut, coverage.SortComplete = true, false
		case Vanished, Undated:
			coverage.SortComplete = false
		case FolderFailed, Incomplete:
			coverage.Partial, coverage.SortComplete = true, false
			e := entry{gap.Account, gap.Folder, gap.Err.Error(), gap.UID}
			if !listed[e] {
				listed[e] = true
				coverage.Errors = append(coverage.Errors, gap)
			}
		}
	}
	if count := len(OfKind(gaps, Textless)); count > 0 {
		notes = append(notes,
			fmt.Sprintf("Attachments with no text to search (pictures, scans, other formats): %d.", count))
	}
	if scans := slices.Concat(OfKind(gaps, Scanned), OfKind(gaps, Pictured)); len(scans) > 0 {
		notes = append(notes, noteOnScans(scans))
	}
	if coverage.ScanTruncated {
		notes = append(notes, "This server cannot search for replies, so only recent mail and mail of the same time was "+
			"looked at (max_thread_messages). Members may be missing.")
	}
	coverage.Note = strings.Join(notes, " ")
	return coverage
}

// noteOnScans names the first few messages whose scans were not searched.
func noteOnScans(scans []Gap) string {
	const mostNamed = 5
	var names []string
	for _, gap := range scans[:min(len(scans), mostNamed)] {
		names = append(names, fmt.Sprintf("account %.40q, folder %.100q, uid %d, uidvalidity %d",
			gap.Account, gap.Folder, gap.UID, gap.UIDValidity))
	}
	if more := len(scans) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return "Scans and pictures were not searched. read_attachment shows them, in: " + strings.Join(names, "; ") + "."
}

// FirstFailure returns the reason to give when no folder has answered.
func FirstFailure(gaps []Gap) error {
	if failures := slices.Concat(OfKind(gaps, FolderFailed), OfKind(gaps, Incomplete)); len(failures) > 0 {
		return failures[0].Err
	}
	return nil
}

// OfKind returns the gaps of one kind.
func OfKind(gaps []Gap, kind GapKind) []Gap {
	return slices.DeleteFunc(slices.Clone(gaps), func(gap Gap) bool { return gap.Kind != kind })
}

// NewGap returns a gap in the account. err is nil for the kinds that are not listed as errors. The zero ID stands for
// the whole account, and one without a UID for a whole folder.
func (s *Snapshot) NewGap(kind GapKind, id ID, err error) Gap {
	gap := Gap{Account: s.Account.Name, Folder: id.Folder, UID: id.UID, Kind: kind}
	if known := s.folders[id.Folder]; known != nil {
		gap.UIDValidity = known.uidValidity
	}
	if err != nil {
		coded := failure.From(err)
		if !errors.Is(err, context.Canceled) { // then there is no answer
			s.Account.Log.Debug("an answer is incomplete",
				"folder", id.Folder, "uid", id.UID, "code", coded.Code, "cause", coded.Cause)
		}
		gap.Err = coded
	}
	return gap
}

// AddGap adds a gap to this call's answer.
func (s *Snapshot) AddGap(kind GapKind, id ID, err error) {
	s.gaps = append(s.gaps, s.NewGap(kind, id, err))
}

// AddNote adds sentences to the note of this call's answer.
func (s *Snapshot) AddNote(texts ...string) {
	for _, text := range texts {
		s.gaps = append(s.gaps, Gap{Account: s.Account.Name, Kind: Noted, Note: text})
	}
}

// Gaps returns those of this call, and those that came with the verdicts.
func (s *Snapshot) Gaps() []Gap {
	gaps := slices.Clone(s.gaps)
	for _, name := range slices.Sorted(maps.Keys(s.folders)) {
		known := s.folders[name]
		for _, uid := range slices.Backward(slices.Sorted(maps.Keys(known.verdictGaps))) {
			if !known.gone[uid] {
				gaps = append(gaps, known.verdictGaps[uid]...)
			}
		}
	}
	return gaps
}

// IsUnfinished reports whether time or a budget has cut some work of this call short.
func (s *Snapshot) IsUnfinished() bool { return AnyUnfinished(s.gaps) }

// IsPartial reports whether this call's answer is known to fall short.
func (s *Snapshot) IsPartial() bool {
	return slices.ContainsFunc(s.gaps, func(gap Gap) bool { return gap.Kind == FolderFailed || gap.Kind == Incomplete })
}

// IsInDocument reports whether a message matches only by the server's word on its documents.
func (s *Snapshot) IsInDocument(id ID) bool {
	return len(OfKind(s.folders[id.Folder].verdictGaps[id.UID], InDocument)) > 0
}

// WhyUnread returns the reason why a message lacks what was loaded.
func (s *Snapshot) WhyUnread(id ID) error {
	if s.IsGone(id) {
		return imapread.ErrGone
	}
	for _, gap := range s.gaps {
		isAboutIt := gap.Folder == "" || gap.Folder == id.Folder && (gap.UID == 0 || gap.UID == id.UID)
		if isAboutIt && gap.Err != nil {
			return gap.Err
		}
	}
	return nil
}
