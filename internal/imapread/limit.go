package imapread

import (
	"cmp"
	"math"
	"slices"

	"mcp-mail/internal/query"
)

// A server may handle only so many messages in one command (RFC 9738). It should say where it stopped, but Yahoo is
// reported to stop at that many matches with a plain OK.

// leastRanges is how many ranges of UIDs a doubtful search is cut into, at least.
const leastRanges = 8

// below returns the command for what the server has left, if it handled the UIDs from lowest up.
func (p *searchCommand) below(lowest uint32) []*searchCommand {
	rest := query.UIDKey{First: max(1, p.within.First), Last: lowest - 1}
	if rest.Last < rest.First {
		return nil
	}
	return []*searchCommand{{searchPiece: p.searchPiece, within: rest}}
}

// inSmallerRanges returns commands that repeat a search, if it has listed just as many matches as the server's limit.
// It is not known which of them such a server leaves out.
func (s *Search) inSmallerRanges(p *searchCommand, listed []uint32) (further []*searchCommand) {
	limit := s.reader.messageLimit
	isAtLimit := limit > 0 && (len(listed) == limit || slices.Contains(windowSizes, len(listed)))
	if !isAtLimit || len(listed) == s.Exists {
		return nil
	}
	first := uint64(max(1, p.within.First))
	last := uint64(cmp.Or(p.within.Last, max(s.UIDNext, slices.Max(listed))))
	if p.within.Last == 0 && s.UIDNext == 0 {
		last = math.MaxUint32
	}
	switch {
	case uint64(slices.Min(listed)) < first || uint64(slices.Max(listed)) > last: // it ignores the range
		s.Incomplete = errUnsearched
		return nil
	case last-first < uint64(len(listed)): // the range can hold no more
		return nil
	}

	ranges := leastRanges
	if p.within.First == 0 { // most of these stay under the limit
		ranges = max(ranges, 2*s.Exists/len(listed))
	}
	for step := (last-first)/uint64(ranges) + 1; first <= last; first += step {
		within := query.UIDKey{First: uint32(first), Last: uint32(min(first+step-1, last))}
		further = append(further, &searchCommand{searchPiece: p.searchPiece, within: within})
	}
	return further
}
