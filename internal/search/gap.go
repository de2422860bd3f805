package search

import (
	"slices"

	"mcp-mail/internal/failure"
)

// Gap is one way in which an answer falls short.
type Gap struct {
	Account string
	Folder  string // "" if it concerns the whole account, or the question
	UID     uint32 // 0 if it concerns the whole folder
	Kind    GapKind
	Err     error // what the caller is told, for the kinds that are listed as errors
}

// GapKind says what a Gap does to the answer.
type GapKind int

// The kinds of gap.
const (
	FolderFailed GapKind = iota // the folder, or the account, is left out of the answer
	NoSuchFolder                // the account has no folder of the name asked for
	Incomplete                  // some matches may be missing, or a message could not be read
	Vanished                    // a message was deleted or moved during the call
	Undated                     // a message has no date to be sorted by
	SortCut                     // max_scan_messages left dates unread; the matches are all there
	ThreadCut                   // only recent mail was looked at for members of a thread
)

// Coverage says how complete an answer is.
type Coverage struct {
	Partial       bool
	Errors        []Gap // each once
	SortComplete  bool
	SortCut       bool
	ScanTruncated bool
}

// Assess is the one place that decides what gaps mean for an answer.
func Assess(gaps []Gap) Coverage {
	type entry struct {
		account, folder, text string
		uid                   uint32
	}
	listed := map[entry]bool{}
	coverage := Coverage{SortComplete: true}
	for _, gap := range gaps {
		switch gap.Kind {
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
	return coverage
}

// FirstFailure returns the reason to give when no folder has answered.
func FirstFailure(gaps []Gap) error {
	for _, kind := range []GapKind{FolderFailed, NoSuchFolder} {
		if of := OfKind(gaps, kind); len(of) > 0 {
			return of[0].Err
		}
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
		r.Account.Log.Debug("an answer is incomplete",
			"folder", folder, "uid", uid, "code", coded.Code, "cause", coded.Cause)
		gap.Err = coded
	}
	return gap
}
