package search

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
	"mcp-mail/internal/uids"
)

// This file sends searches, and remembers their answers. A folder that took most of a call without an answer is from
// then on searched in ranges of UIDs, newest first, so that each call keeps what it has found.

// firstRanges is how many ranges a slow folder is taken to need, until one of them has been timed.
const firstRanges = 16

var errTooSlow = failure.New(failure.ServerError, "the mail server takes longer than a whole call to search one "+
	"message of this folder. Try again later, or raise call_timeout_seconds.")

// folderSearch is one search of one folder. If it is unfinished, Incomplete or Err is a timeout.
type folderSearch struct {
	imapread.Matches
	in    InFolder
	query imapread.Query
}

type searchID struct{ folder, keys string }

func (r *Run) newSearch(in InFolder, keys query.Expr) *folderSearch {
	return &folderSearch{in: in, query: r.query(in, keys)}
}

func (s *folderSearch) id() searchID { return searchID{s.in.Folder.Name, s.query.Keys.String()} }

func (s *folderSearch) isFinished() bool {
	return s.Err == nil && !failure.Is(s.Incomplete, failure.Timeout)
}

// alongside are other reads for the batch of some searches.
type alongside struct{ ahead, behind []imapread.Read }

// search answers searches from memory, or else from the server.
func (r *Run) search(ctx context.Context, searches []*folderSearch, others alongside) {
	ctx, cancel := r.Step(ctx)
	defer cancel()
	searches = slices.SortedStableFunc(slices.Values(searches), func(a, b *folderSearch) int {
		return r.urgency(a) - r.urgency(b)
	})
	var whole, byRanges []*folderSearch
	for _, s := range searches {
		folder := r.memory.folder(s.in)
		switch {
		case r.failures[s.id()] != nil:
			s.Matches = imapread.Matches{Err: r.failures[s.id()]}
		case r.memory.hasAnswer(s):
			s.Matches = folder.answer(folder.searches[s.id().keys])
		case folder.isSlow:
			byRanges = append(byRanges, s)
		default:
			whole = append(whole, s)
		}
	}
	r.searchWhole(ctx, whole, others)
	for _, s := range byRanges {
		r.searchByRanges(ctx, s)
	}
	for _, s := range searches {
		if s.Err != nil {
			r.failures[s.id()] = s.Err
		}
	}
}

// urgency is lowest for the folders to search first: INBOX and Sent, unless they have held up the others before.
func (r *Run) urgency(s *folderSearch) int {
	if r.memory.folder(s.in).wasCut {
		return 10 + s.in.Folder.Rank()
	}
	return s.in.Folder.Rank()
}

// searchWhole sends searches as one batch. One that has been answered before covers only the mail that is new.
func (r *Run) searchWhole(ctx context.Context, searches []*folderSearch, others alongside) {
	sent := make([]*imapread.Search, len(searches))
	reads := slices.Clone(others.ahead)
	for i, s := range searches {
		folder := r.memory.folder(s.in)
		q := s.query
		if known := folder.searches[s.id().keys]; known != nil {
			q = s.within(span{first: known.left[len(known.left)-1].first}, folder)
		}
		sent[i] = imapread.NewSearch(q)
		reads = append(reads, sent[i])
	}
	hadTime, began := ctx.Err() == nil, time.Now()
	r.Account.Reader.Do(ctx, append(reads, others.behind...)...)

	for i, s := range searches {
		s.Matches = sent[i].Matches
		if s.Err == nil {
			folder := r.memory.opened(s.in, s.Matches)
			known := cmp.Or(folder.searches[s.id().keys], &searchMemory{})
			known.add(s.Matches)
			known.left = nil
			folder.searches[s.id().keys], s.UIDs, r.hasMoved = known, known.matches, true
		}
	}
	cut := slices.IndexFunc(searches, func(s *folderSearch) bool { return errors.Is(s.Err, context.DeadlineExceeded) })
	if hadTime && cut >= 0 {
		folder := r.memory.folder(searches[cut].in)
		took := r.Account.Reader.Silence()
		if cut == 0 { // a long search goes in several commands, whose answers break the silence
			took = time.Since(began)
		}
		folder.isSlow = took >= r.Account.Settings.CallTimeout/2
		r.hasMoved = r.hasMoved || folder.isSlow || !folder.wasCut
		folder.wasCut = true
	}
}

func (s *folderSearch) within(uids span, folder *folderMemory) imapread.Query {
	q := s.query
	q.UIDValidity = folder.in.UIDValidity
	q.Keys = query.And{query.UIDKey{First: uids.first, Last: uids.last}, q.Keys}
	return q
}

func (r *Run) searchByRanges(ctx context.Context, s *folderSearch) {
	err := r.planRanges(ctx, s)
	if err != nil {
		s.Matches = imapread.Matches{Err: err}
		return
	}
	folder := r.memory.folder(s.in)
	known := folder.searches[s.id().keys]
	for len(known.left) > 0 && err == nil {
		err = r.searchNextRange(ctx, s, folder, known)
	}
	s.Matches = folder.answer(known)
	if failure.Is(err, failure.Timeout) {
		s.Incomplete = err
	} else {
		s.Err = err
	}
}

// planRanges learns where a folder's UIDs end, unless the search has begun.
func (r *Run) planRanges(ctx context.Context, s *folderSearch) error {
	if r.memory.folder(s.in).searches[s.id().keys] != nil {
		return nil
	}
	newest := r.Account.Reader.Search(ctx, []imapread.Query{newestIn(s.in)})[0]
	if newest.Err != nil {
		return newest.Err
	}
	end := max(newest.UIDNext, slices.Max(uids.Union(newest.UIDs, []uint32{1})))
	r.memory.opened(s.in, newest).searches[s.id().keys] = &searchMemory{
		left: []span{{first: end}, {first: 1, last: end}},
		pace: pace{newest.Exists/firstRanges + 1},
	}
	return nil
}

func (r *Run) searchNextRange(ctx context.Context, s *folderSearch, folder *folderMemory, known *searchMemory) error {
	rest := &known.left[0]
	piece := *rest
	size := max(1, known.pace.size)
	if rest.last != 0 && int(rest.last-rest.first) >= size {
		piece.first = rest.last - uint32(size) + 1
	}
	began := time.Now()
	answer := r.Account.Reader.Search(ctx, []imapread.Query{s.within(piece, folder)})[0]
	took, call := time.Since(began), r.Account.Settings.CallTimeout

	if errors.Is(answer.Err, context.DeadlineExceeded) && known.pace.cut(size, took, call) {
		r.hasMoved = true
		if size == 1 || piece.last == 0 {
			known.failure = errTooSlow
			return errTooSlow
		}
	}
	if answer.Err != nil {
		return answer.Err
	}
	known.add(answer)
	r.hasMoved = true
	if piece.first == rest.first {
		known.left = known.left[1:]
		return nil
	}
	known.pace.done(size, took, call)
	rest.last = piece.first - 1
	return nil
}

// searchEach runs the same search in each folder of a set.
func searchEach(ctx context.Context, run *Run, folders Set, keys query.Expr) []*folderSearch {
	searches := make([]*folderSearch, len(folders))
	for i, in := range folders {
		searches[i] = run.newSearch(in, keys)
	}
	run.search(ctx, searches, alongside{})
	return searches
}

// setOf returns what searches found, without the folders that failed.
func setOf(run *Run, searches []*folderSearch) (found Set, gaps []Gap) {
	for _, s := range searches {
		name := s.in.Folder.Name
		if s.Err != nil {
			gaps = append(gaps, run.Gap(FolderFailed, name, 0, s.Err))
			continue
		}
		if s.Incomplete != nil {
			gaps = append(gaps, run.Gap(Incomplete, name, 0, s.Incomplete))
		}
		found = append(found, InFolder{s.in.Folder, s.UIDValidity, s.UIDs})
	}
	return found, gaps
}

// narrow returns the messages of a set that a search finds too. A folder that runs out of time keeps them all.
func narrow(ctx context.Context, run *Run, set Set, keys query.Expr) (Set, []Gap) {
	var searches []*folderSearch
	for _, in := range set.nonEmpty() {
		s := run.newSearch(in, keys)
		s.query.MayMissNewMail = true
		searches = append(searches, s)
	}
	run.search(ctx, searches, alongside{})
	for _, s := range searches {
		if reason := cmp.Or(s.Err, s.Incomplete); failure.Is(reason, failure.Timeout) {
			s.Matches = imapread.Matches{UIDs: s.in.UIDs, Incomplete: reason}
		}
	}
	found, gaps := setOf(run, searches)
	both := set.Less(gaps).Map(func(in InFolder) []uint32 { return uids.Both(found.In(in.Folder.Name).UIDs, in.UIDs) })
	return both, gaps
}
