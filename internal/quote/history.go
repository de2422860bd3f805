package quote

import (
	"hash/maphash"
	"slices"
	"strings"

	"mcp-mail/internal/markdown"
)

// In a thread, history need not be guessed at: it is what earlier members hold. Programs wrap and mark up what they
// quote, so texts are compared as runs of words. A line is "held" if an earlier member has the same words.

// runLength is how many words in a row must be held to tell a quote from chance.
const runLength = 4

// History is the text of a thread's members so far.
type History struct {
	seed    maphash.Seed
	members int
	// These give the members that hold a text, by its hash.
	runs         map[uint64][]int
	lines        map[uint64][]int // those that are shorter than a run
	starts, ends map[uint64][]int // the runs that begin a line, and that end one

	answered []bool // for each earlier member, whether the one being read descends from it
}

// NewHistory returns the history before a thread's first member.
func NewHistory() *History {
	return &History{
		seed: maphash.MakeSeed(),
		runs: map[uint64][]int{}, lines: map[uint64][]int{}, starts: map[uint64][]int{}, ends: map[uint64][]int{},
	}
}

// Next returns a member's body without its signature and its history, and whether it had any. It then adds the body
// to the history. Only the earlier members that it has answered count: two people may give the same answer.
func (h *History) Next(body string, answered []bool) (string, bool) {
	h.answered = answered
	defer func() { h.members++ }()
	if strings.Count(body, "\n") > maxStrippedLines {
		return body, false
	}
	lines := readLines(body)
	words := make([][]string, len(lines))
	for i, l := range lines {
		words[i] = markdown.Words(strings.ToLower(l.bare))
	}
	kinds := kindsOf(lines)
	kept := without(lines, h.markHeld(lines, words, kinds), kinds)
	h.add(words)
	return joined(body, lines, kept)
}

func (h *History) hash(words []string) uint64 {
	return maphash.String(h.seed, strings.Join(words, " "))
}

func (h *History) add(lines [][]string) {
	all := slices.Concat(lines...)
	start := 0
	for _, words := range lines {
		end := start + len(words)
		if len(words) < runLength {
			h.record(h.lines, words)
		}
		h.record(h.starts, all[start:min(len(all), start+runLength)])
		h.record(h.ends, all[max(0, end-runLength):end])
		start = end
	}
	for i := 0; i+runLength <= len(all); i++ {
		h.record(h.runs, all[i:i+runLength])
	}
}

func (h *History) record(holders map[uint64][]int, words []string) {
	hash := h.hash(words)
	if known := holders[hash]; len(known) == 0 || known[len(known)-1] != h.members {
		holders[hash] = append(known, h.members)
	}
}

func (h *History) isAnswered(holders map[uint64][]int, words []string) bool {
	return slices.ContainsFunc(holders[h.hash(words)], func(member int) bool { return h.answered[member] })
}

// holds reports whether earlier members have all the runs of some words.
func (h *History) holds(words []string) bool {
	for i := 0; i+runLength <= len(words); i++ {
		if !h.isAnswered(h.runs, words[i:i+runLength]) {
			return false
		}
	}
	return len(words) >= runLength
}

// lineKind says where in a body a line stands.
type lineKind int

const (
	ownLine     lineKind = iota
	introLine            // an attribution, or a header block
	blockEnd             // the last line of a header block that has no quote marks
	historyLine          // it has quote marks, or stands under a header block
)

func kindsOf(lines []line) []lineKind {
	kinds := make([]lineKind, len(lines))
	introduce := func(from, to int) {
		for i := from; i < to; i++ {
			kinds[i] = introLine
		}
	}
	isUnmarked := false // history without quote marks has begun
	for i := 0; i < len(lines); i++ {
		if block := headerBlockAt(lines[i:]); block.length > 0 {
			introduce(i, i+block.length)
			i += block.length - 1
			if !lines[i].quoted {
				isUnmarked, kinds[i] = true, blockEnd
			}
			continue
		}
		if lines[i].quoted || isUnmarked {
			kinds[i] = historyLine
		}
		next := nextFilled(lines, i+1)
		if lead := attributionLength(lines[:i+1]); lead > 0 && next < len(lines) {
			introduce(i+1-lead, i+1)
			isUnmarked = isUnmarked || !lines[next].quoted && lines[i].isStamped()
		}
	}
	return kinds
}

// markHeld returns which lines of history earlier members hold. A short one could be a new answer such as "Yes", so
// it must fit its neighbours too.
func (h *History) markHeld(lines []line, words [][]string, kinds []lineKind) []bool {
	held := make([]bool, len(lines))
	all := slices.Concat(words...)
	start, followsIntro := 0, false
	for i, own := range words {
		end := start + len(own)
		switch {
		case len(own) == 0:
			continue
		case kinds[i] != historyLine:
		case len(own) >= runLength:
			held[i] = h.holds(own)
		case (lines[i].quoted || followsIntro) && h.isAnswered(h.lines, own):
			held[i] = true
		default:
			above, below := all[max(0, end-runLength):end], all[start:min(len(all), start+runLength)]
			fitsAbove, fitsBelow := h.holds(above), h.holds(below)
			// Where history has no marks, a line may be what an answer has left of one: "Yes" of "Yes / No".
			if !lines[i].quoted && fitsAbove != fitsBelow {
				fitsAbove = fitsAbove && h.isAnswered(h.ends, above)
				fitsBelow = fitsBelow && h.isAnswered(h.starts, below)
			}
			held[i] = fitsAbove || fitsBelow
		}
		start, followsIntro = end, kinds[i] == introLine || kinds[i] == blockEnd
	}
	markIntroductions(held, words, kinds)
	return held
}

// markIntroductions lets what introduces a line, or is blank above it, go if that line does.
func markIntroductions(held []bool, words [][]string, kinds []lineKind) {
	goes, isAboveHistory := true, false
	for i, kind := range slices.Backward(kinds) {
		hasWords := len(words[i]) > 0
		switch {
		case kind == blockEnd: // a block that introduces nothing may be the details of a booking
			goes = goes && isAboveHistory
			held[i] = goes
		case kind == introLine, kind == historyLine && !hasWords:
			held[i] = goes
		case hasWords:
			goes = held[i]
		}
		if hasWords {
			isAboveHistory = kind == historyLine
		}
	}
}

// without puts a gap in place of each stretch of held lines, and drops the signature.
func without(lines []line, held []bool, kinds []lineKind) (kept []line) {
	for i := 0; i < len(lines); i++ {
		if !held[i] {
			kept = append(kept, lines[i])
			continue
		}
		last := i
		for ; i < len(lines) && (held[i] || lines[i].blank()); i++ {
			if held[i] && lines[i].bare != "" {
				last = i
			}
		}
		kept = withGap(kept)
		// An answer that was typed into unmarked history keeps its question.
		isInUnmarked := i < len(lines) && kinds[i] == historyLine && !lines[i].quoted && kinds[last] == historyLine
		if isInUnmarked && len(markdown.Words(lines[i].bare)) < runLength {
			kept = append(kept, lines[last])
		}
		i--
	}
	isHeaderOfHistory := func(l line) bool { return l.is(labelledLine) && l.is(clockTime) }
	if slices.ContainsFunc(kept, isHeaderOfHistory) {
		return trimGaps(kept)
	}
	return trimGaps(withoutSignature(kept))
}
