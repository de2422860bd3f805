package search

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcp-mail/internal/failure"
)

// Gap is one way in which an answer falls short.
type Gap struct {
	Account string
	Folder  string // "" if it concerns the whole account, or the question
	UID     uint32 // 0 if it concerns the whole folder
	Kind    GapKind
	Err     error // what the caller is told, for the kinds that are listed as errors
	Remark  string
}

// GapKind says what a Gap does to the answer.
type GapKind int

// The kinds of gap.
const (
	FolderFailed GapKind = iota // the folder, or the account, is left out of the answer
	NoSuchFolder                // the account has no folder of the name in Gap.Folder
	Incomplete                  // some matches may be missing, or a message could not be read
	Vanished                    // a message was deleted or moved during the call
	Undated                     // a message has no date to be sorted by
	SortCut                     // max_scan_messages left dates unread; the matches are all there
	ThreadCut                   // only recent mail was looked at for members of a thread
	Textless                    // an attachment has no text to search
	Remarked                    // the answer is complete, but Gap.Remark says what it does not cover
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

// WasRebuilt reports whether the gap's folder got a new UIDVALIDITY.
func (g Gap) WasRebuilt() bool { return failure.Is(g.Err, failure.UIDValidityChanged) }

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
	var remarks []string
	for _, gap := range gaps {
		switch gap.Kind {
		case Remarked:
			if !slices.Contains(remarks, gap.Remark) {
				remarks = append(remarks, gap.Remark)
			}
		case NoSuchFolder: // another account has it, or else the call fails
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
		remarks = append(remarks,
			fmt.Sprintf("Attachments with no text to search (pictures, scans, other formats): %d.", count))
	}
	coverage.Note = strings.Join(remarks, " ")
	return coverage
}

// FirstFailure returns the reason to give when no folder has answered.
func FirstFailure(gaps []Gap) error {
	if failures := OfKind(gaps, FolderFailed); len(failures) > 0 {
		return failures[0].Err
	}
	return nil
}

// OfKind returns the gaps of one kind.
func OfKind(gaps []Gap, kind GapKind) []Gap {
	return slices.DeleteFunc(slices.Clone(gaps), func(gap Gap) bool { return gap.Kind != kind })
}

// Gap returns a gap in the run's account. err is nil for the kinds that are not listed as errors.
func (r *Run) Gap(kind GapKind, folder string, uid uint32, err error) Gap {
	gap := Gap{Account: r.Account.Name, Folder: folder, UID: uid, Kind: kind}
	if err != nil {
		coded := failure.From(err)
		if !errors.Is(err, context.Canceled) { // then there is no answer
			r.Account.Log.Debug("an answer is incomplete",
				"folder", folder, "uid", uid, "code", coded.Code, "cause", coded.Cause)
		}
		gap.Err = coded
	}
	return gap
}

// Remark returns a gap that only adds a sentence to the answer's note.
func (r *Run) Remark(text string) Gap {
	return Gap{Account: r.Account.Name, Kind: Remarked, Remark: text}
}
