package imapread

import (
	"context"
	"errors"

	"github.com/emersion/go-imap/v2"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/query"
	"mcp-mail/internal/wire"
)

const maxMatches = 5_000_000 // in one folder

// ErrKeysRefused is among the causes when the folder opened, and the server may object to the keys themselves.
var ErrKeysRefused = errors.New("the search keys were refused")

// ErrProbeDropped is the failure of a probe that was too slow, or lost its connection.
var ErrProbeDropped = errors.New("the probe was left unanswered")

// Query is a search in one folder. Mail marked \Deleted never matches.
type Query struct {
	Folder      Folder
	UIDValidity uint32     // that the folder must have; 0 takes any
	Keys        query.Expr // its leaves are of the type query.Key
	IsProbe     bool       // it is given up rather than hold up the batch
	// MayMissNewMail spares opening a folder that is open already, in which Dovecot does not look for new mail.
	MayMissNewMail bool
}

// Matches is the answer to a Query.
type Matches struct {
	UIDValidity uint32
	UIDNext     uint32   // 0 if the server left it out
	Exists      int      // the number of messages in the folder
	UIDs        []uint32 // ascending
	Incomplete  error    // why some matches may be missing
	Err         error    // why there is no answer
}

// Search is the Read for a Query.
type Search struct {
	Matches

	query      Query
	combined   query.Expr // of the pieces
	unfinished []*searchPiece
	reader     *Reader
	retried    bool // after a passing refusal
}

// searchPiece is one SEARCH command, or a series of them where the server handles only so many messages at a time.
type searchPiece struct {
	keys    query.Expr
	below   uint32 // the server has handled the UIDs from here up; 0 before it has begun
	matches []uint32

	job     *job
	command *command
}

func (p *searchPiece) String() string { return p.keys.String() }

// NewSearch returns a search for Reader.Do.
func NewSearch(q Query) *Search {
	combined := split(q.Keys)
	return &Search{query: q, combined: combined, unfinished: query.Leaves[*searchPiece](combined)}
}

// Search runs the queries as one batch.
func (r *Reader) Search(ctx context.Context, queries []Query) []Matches {
	searches := make([]*Search, len(queries))
	reads := make([]Read, len(queries))
	for i, q := range queries {
		searches[i] = NewSearch(q)
		reads[i] = searches[i]
	}
	r.Do(ctx, reads...)
	answers := make([]Matches, len(queries))
	for i, s := range searches {
		answers[i] = s.Matches
	}
	return answers
}

func (s *Search) plan(b *round) {
	s.reader = b.reader
	in := opening{s.query.Folder.onWire, s.query.UIDValidity}
	for _, p := range s.unfinished {
		if s.reader.mixesSearches {
			p.job = b.newJob(in)
		} else {
			p.job = b.jobIn(in)
		}
		p.job.mayReuse = p.job.mayReuse && s.query.MayMissNewMail && !s.reader.mixesSearches
		p.command = &command{send: viaLibrary(p.write), isOptional: s.query.IsProbe, isProbe: s.query.IsProbe}
		p.command.patience = s.reader.settings.CallTimeout // a server without an index searches in silence
		p.job.commands = append(p.job.commands, p.command)
		p.job.searches = append(p.job.searches, p.command)
	}
}

func (p *searchPiece) write(c *connection) {
	keys := p.keys
	if p.below != 0 {
		keys = query.And{query.UIDKey{First: 1, Last: p.below - 1}, keys}
	}
	var options *imap.SearchOptions
	if c.wire.Offers("ESEARCH") { // it answers in ranges, and names the command
		options = &imap.SearchOptions{ReturnAll: true, ReturnCount: true}
	}
	encoded := criteria(keys)
	c.client.UIDSearch(&encoded, options)
}

func (s *Search) absorb() bool {
	var unfinished []*searchPiece
	for _, p := range s.unfinished {
		isOver, err := s.absorbPiece(p)
		if err != nil {
			s.Matches = Matches{Err: err}
			return true
		}
		if !isOver {
			unfinished = append(unfinished, p)
		}
	}
	s.unfinished = unfinished
	if len(unfinished) > 0 {
		return false
	}
	s.UIDs = combine(s.combined)
	return true
}

func (s *Search) absorbPiece(p *searchPiece) (isOver bool, err error) {
	reply := p.command.reply()
	refusal := reply.Refusal()
	switch {
	case p.command.isProbe && !p.command.isAnswered():
		return true, ErrProbeDropped
	case !p.job.opened() || !p.command.isAnswered() || isThrottle(refusal):
		return true, p.job.err()
	case s.query.UIDValidity != 0 && s.query.UIDValidity != p.job.uidValidity():
		return true, failure.New(failure.UIDValidityChanged, "the folder was rebuilt during the search. Search again.")
	case p.job.searchesAreMixed():
		s.reader.mixesSearches = true
		return false, nil
	case isPassing(refusal) && !s.retried:
		s.retried = true
		return false, nil
	}
	s.query.UIDValidity = p.job.uidValidity()
	if s.UIDValidity == 0 { // later mail may be missing from the first piece
		opened := p.job.examine.reply()
		s.UIDValidity, s.UIDNext, s.Exists = p.job.uidValidity(), opened.UIDNext, opened.Exists
	}

	before := len(p.matches)
	p.matches, err = appendUIDs(p.matches, reply.Matches)
	hasListed := len(p.matches) > before
	switch {
	case err != nil:
		return true, err
	case reply.Limited && reply.LimitedAt > 0 && (p.below == 0 || reply.LimitedAt < p.below):
		p.below = reply.LimitedAt
		return p.below == 1, nil
	case refusal == nil && !reply.Limited && !reply.Garbled: // no reply at all is how some servers say "none"
		return true, nil
	case hasListed: // Dovecot lists the rest when it cannot read a message
		s.Incomplete = failure.New(failure.ServerError,
			"the mail server could not search every message of this folder, so matches may be missing.").Because(refusal)
		return true, nil
	case refusal == nil:
		return true, failure.New(failure.ServerError, "the mail server's reply to the search made no sense. Try again.")
	case isPassing(refusal) || hasCode(refusal, "LIMIT", "SERVERBUG"): // these say nothing of what it can search
		return true, explain(refusal)
	}
	return true, explain(errors.Join(refusal, ErrKeysRefused))
}

// searchesAreMixed reports whether replies may have reached the wrong search. A plain reply goes to the search that
// completes next, which is right only if each gets exactly one.
func (j *job) searchesAreMixed() bool {
	if len(j.searches) < 2 {
		return false
	}
	for _, search := range j.searches {
		reply := search.reply()
		isWithout := reply.Matches == nil && search.isAnswered() && reply.Refusal() == nil && !reply.Garbled
		if isWithout || len(reply.Matches) > 1 {
			return true
		}
	}
	return false
}

func appendUIDs(list []uint32, replies []wire.Matches) ([]uint32, error) {
	for _, reply := range replies {
		before := len(list)
		for _, r := range reply.Ranges {
			if uint64(len(list))+uint64(r.Last-r.First) >= maxMatches {
				return nil, failure.New(failure.TooLarge,
					"over %d messages match in this folder. Narrow the search, for example by date.", maxMatches)
			}
			for uid := uint64(r.First); uid <= uint64(r.Last); uid++ {
				list = append(list, uint32(uid))
			}
		}
		if reply.Count > len(list)-before {
			return nil, failure.New(failure.ServerError, "the mail server counted more matches than it listed. Try again.")
		}
	}
	return list, nil
}
