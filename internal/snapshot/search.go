package snapshot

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

// maxNamedUIDs is how many messages of a folder a narrowing search names, so that the server looks at no others.
const maxNamedUIDs = 120

// Search asks for the same keys in some folders.
type Search struct {
	In   Set
	Keys query.Expr
	// Narrows keeps to the messages of In. Found then lacks the folders that have not finished, or refused the keys.
	Narrows      bool
	NamesSpan    bool // with Narrows, the server is given the span of In's UIDs, which is shorter than their list
	LastsOneCall bool // the keys are flags that the answer shows
	MayBeRefused bool // the caller has other keys to try, so a refusal of these leaves no gap

	Found      Set // also messages that have gone since; see Present
	IsWhole    bool
	WasRefused bool
}

// Narrowed returns the messages of In that the search has not ruled out.
func (search *Search) Narrowed() Set {
	return search.In.Map(func(in InFolder) []uint32 {
		if search.Found.HasFolder(in.Folder.Name) {
			return search.Found.In(in.Folder.Name).UIDs
		}
		return in.UIDs
	})
}

// keysIn returns the keys for one folder.
func (search *Search) keysIn(in InFolder) query.Expr {
	keys := query.InFolder(search.Keys, in.Folder.Name)
	switch {
	case !search.Narrows:
		return keys
	case len(in.UIDs) == 0:
		return query.Nothing
	case search.NamesSpan:
		return query.Simplify(query.And{query.UIDKey{First: in.UIDs[0], Last: in.UIDs[len(in.UIDs)-1]}, keys})
	case len(in.UIDs) <= maxNamedUIDs:
		return query.Simplify(query.And{query.UIDsKey{UIDs: in.UIDs}, keys})
	}
	return keys
}

type searchID struct{ folder, keys string }

func (search *Search) idIn(in InFolder, keys query.Expr) searchID {
	if search.LastsOneCall { // the question may have asked the same, and keeps to its first answer
		return searchID{in.Folder.Name, "now " + keys.String()}
	}
	return searchID{in.Folder.Name, keys.String()}
}

// searchState is how far one search of one folder has got.
type searchState struct {
	matches    []uint32
	incomplete error
	left       []span // the highest first
	pace       pace   // in UIDs
	failure    error  // why it was given up
	isPassing  bool   // it lasts one call
}

func (state *searchState) add(answer imapread.Matches) {
	state.matches = uids.Union(state.matches, answer.UIDs)
	state.incomplete = cmp.Or(answer.Incomplete, state.incomplete)
}

func (state *searchState) isOver() bool {
	return state != nil && (len(state.left) == 0 || state.failure != nil)
}

// folderSearch is one search of one folder on its way.
type folderSearch struct {
	id    searchID
	in    InFolder
	query imapread.Query
	sent  *imapread.Search

	lastsOneCall bool
}

// searching is the searches of a batch that need the server.
type searching struct {
	whole, byRanges []*folderSearch
	began           time.Time
	hadTime         bool
}

func (b searching) reads() (reads []imapread.Read) {
	for _, search := range b.whole {
		reads = append(reads, search.sent)
	}
	return reads
}

func (s *Snapshot) planSearches(searches []*Search) searching {
	var due []*folderSearch
	isDue := map[searchID]bool{}
	for _, search := range searches {
		for _, in := range s.Present(search.In) {
			keys := search.keysIn(in)
			id := search.idIn(in, keys)
			if query.IsNothing(keys) || isDue[id] || s.unanswered[id] != nil || s.folder(in).searches[id.keys].isOver() {
				continue
			}
			q := imapread.Query{Folder: in.Folder.Folder, UIDValidity: s.folder(in).uidValidity, Keys: keys}
			q.MayMissNewMail = search.Narrows
			due, isDue[id] = append(due, &folderSearch{id: id, in: in, query: q, lastsOneCall: search.LastsOneCall}), true
		}
	}
	slices.SortStableFunc(due, func(a, b *folderSearch) int { return s.urgency(a.in) - s.urgency(b.in) })

	planned := searching{began: time.Now()}
	for _, search := range due {
		known := s.folder(search.in)
		if known.isSlow && !search.lastsOneCall {
			planned.byRanges = append(planned.byRanges, search)
			continue
		}
		q := search.query
		if state := known.searches[search.id.keys]; state != nil { // only the mail that is new
			q = search.within(span{first: state.left[len(state.left)-1].first}, known)
		}
		search.sent = imapread.NewSearch(q)
		planned.whole = append(planned.whole, search)
	}
	return planned
}

// urgency is lowest for the folders to search first: INBOX and Sent, unless they have held up the others before.
func (s *Snapshot) urgency(in InFolder) int {
	if s.folder(in).wasCut {
		return 10 + in.Folder.Rank()
	}
	return in.Folder.Rank()
}

func (s *Snapshot) absorbSearches(ctx context.Context, batch searching) {
	for _, search := range batch.whole {
		answer := search.sent.Matches
		if answer.Err != nil {
			s.unanswered[search.id] = answer.Err
			continue
		}
		known := s.opened(search.in, answer)
		state := cmp.Or(known.searches[search.id.keys], &searchState{})
		state.add(answer)
		state.left, state.isPassing = nil, search.lastsOneCall
		known.searches[search.id.keys] = state
		s.hasMoved = s.hasMoved || !search.lastsOneCall
	}
	s.noteSlowFolder(batch)
	for _, search := range batch.byRanges {
		s.unanswered[search.id] = s.searchByRanges(ctx, search)
	}
}

// opened notes what a search has shown of its folder.
func (s *Snapshot) opened(in InFolder, answer imapread.Matches) *folder {
	known := s.folder(in)
	known.uidValidity = answer.UIDValidity
	if len(known.searches) == 0 {
		known.uidNext, known.exists = answer.UIDNext, answer.Exists
	}
	return known
}

// answer fills in what is known now, and turns what is not into gaps.
func (s *Snapshot) answer(search *Search) {
	search.Found, search.IsWhole, search.WasRefused = nil, true, false
	for _, in := range search.In {
		found, isWhole := s.answerIn(search, in)
		search.IsWhole = search.IsWhole && isWhole
		if found != nil {
			search.Found = append(search.Found, *found)
		}
	}
}

// answerIn returns nil if the folder has no answer.
func (s *Snapshot) answerIn(search *Search, in InFolder) (_ *InFolder, isWhole bool) {
	name, known, keys := in.Folder.Name, s.folder(in), search.keysIn(in)
	if s.failed[name] != nil {
		return nil, false
	}
	if query.IsNothing(keys) {
		return &InFolder{Folder: in.Folder, UIDValidity: known.uidValidity}, true
	}
	id := search.idIn(in, keys)
	state, err := known.searches[id.keys], s.unanswered[id]
	if state != nil {
		err = cmp.Or(state.failure, err)
	}
	switch {
	case err == nil:
	case isRefusal(err) && (search.MayBeRefused || search.Narrows):
		search.WasRefused = true
		return nil, false
	case failure.Is(err, failure.FolderNotFound) && !s.isListed(name):
		return nil, true
	default:
		s.noteFailure(name, err)
	}
	if state == nil || s.failed[name] != nil || search.Narrows && !state.isOver() {
		return nil, false
	}
	if state.incomplete != nil {
		s.AddGap(Incomplete, ID{Folder: name}, state.incomplete)
	}
	matches := state.matches
	if search.Narrows {
		matches = uids.Both(in.UIDs, matches)
	}
	return &InFolder{in.Folder, known.uidValidity, matches}, state.isOver() && state.incomplete == nil
}

// isRefusal reports whether other keys may succeed where these have failed.
func isRefusal(err error) bool {
	return errors.Is(err, imapread.ErrKeysRefused) || errors.Is(err, errTooSlow)
}
