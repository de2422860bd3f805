package mailbox

import (
	"context"
	"slices"
	"time"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/search"
)

// maxAttempts lets a page get past several unreadable folders, such as Exchange's calendars.
const maxAttempts = 8

// Search asks for a page of messages.
type Search struct {
	Filter
	SortBy        string
	Ascending     bool
	Limit, Offset int
	Preview       bool
}

// Page is the answer to a Search.
type Page struct {
	Account    string // "" if it covers several
	Folder     string // as the server names it; "" for the whole account
	Queried    []string
	Total      int
	HasMore    bool // the work stopped when the page was full, so Total is only the matches so far
	NextOffset int  // 0 on the last page
	Hits       []Hit
	search.Coverage
}

// Hit is a message on a page.
type Hit struct {
	Summary
	Preview *Preview // nil unless it was asked for
	Offset  int      // in the whole order
}

// Search returns a page of the messages that match.
func (s *Service) Search(ctx context.Context, request Search) (Page, error) {
	t, done, err := s.team(ctx, request.Account)
	if err != nil {
		return Page{}, err
	}
	defer done()
	before := map[string]earlierPage{}
	if request.Offset > 0 { // a first page is always fresh, so that asking again shows new mail
		for _, a := range t.accounts {
			before[a.Name], _ = s.earlier.Get(request.cacheKey(a))
		}
	}

	last := request.attempt(ctx, t, before)
	for attempts := 1; !last.isFinal && attempts < maxAttempts && ctx.Err() == nil; attempts++ {
		next := request.attempt(ctx, t, last.after)
		if next.err != nil && ctx.Err() != nil {
			break // what there is beats a timeout
		}
		last = next
	}
	if last.err != nil {
		return Page{}, last.err
	}

	for _, a := range t.accounts {
		after := last.after[a.Name]
		if request.Offset > 0 { // a folder that failed only on this page gets another try
			after.leftOut = before[a.Name].leftOut
		}
		s.earlier.Put(request.cacheKey(a), after)
	}
	return last.page, nil
}

// attempt is one try at a page.
type attempt struct {
	page    Page
	err     error
	isFinal bool                   // no folder failed after its mail had been given places on the page
	after   map[string]earlierPage // by account name
}

// ranked is the matches of one account, and the first of them.
type ranked struct {
	earlierPage
	search.Ranking
}

func (request Search) attempt(ctx context.Context, t team, before map[string]earlierPage) attempt {
	sort := search.Sort{By: request.SortBy, Ascending: request.Ascending, Count: request.Offset + request.Limit}
	runs := t.newRuns()
	byAccount, gaps := inEach(ctx, t, runs, func(ctx context.Context, run *search.Run) (ranked, []search.Gap) {
		return request.rank(ctx, run, before[run.Account.Name], sort)
	})
	var hits []search.Hit
	for _, a := range t.accounts {
		hits = append(hits, byAccount[a.Name].Hits...)
	}
	hits = sort.First(hits)
	hits = hits[min(request.Offset, len(hits)):]

	page := request.emptyPage(t, byAccount)
	var pageGaps []search.Gap
	page.Hits, pageGaps = request.describe(ctx, t, runs, byAccount, hits)
	failures := search.OfKind(pageGaps, search.FolderFailed)
	gaps = append(gaps, pageGaps...)

	answered := 0
	after := map[string]earlierPage{}
	for _, a := range t.accounts {
		own := byAccount[a.Name]
		matches := own.Matches.Less(ofAccount(failures, a))
		answered += len(matches)
		page.Total += matches.Count()
		page.HasMore = page.HasMore || len(matches) > 0 && !own.IsAll
		after[a.Name] = own.after(ofAccount(gaps, a))
	}
	if next := request.Offset + len(hits); len(hits) > 0 && (next < page.Total || page.HasMore) {
		page.NextOffset = next
	}
	var err error
	page.Coverage, err = t.assess(answered, gaps)
	isFinal := !slices.ContainsFunc(gaps, wasRebuilt) && (len(failures) == 0 || answered == 0)
	return attempt{page, err, isFinal, after}
}

func (request Search) rank(
	ctx context.Context, run *search.Run, page earlierPage, sort search.Sort,
) (ranked, []search.Gap) {
	var gaps []search.Gap
	if !page.hasFreshMatches() {
		page.found, gaps = search.Find(ctx, run, request.question(page.leftOut))
		page.foundAt = time.Now()
	}
	ranking, orderGaps := search.Rank(ctx, run, page.found, sort)
	return ranked{page, ranking}, append(gaps, orderGaps...)
}

func wasRebuilt(gap search.Gap) bool { return failure.Is(gap.Err, failure.UIDValidityChanged) }

// after returns what the next page, or the next attempt, starts from. A folder that was rebuilt is searched anew.
func (p earlierPage) after(gaps []search.Gap) earlierPage {
	p.leftOut = slices.DeleteFunc(search.OfKind(gaps, search.FolderFailed), wasRebuilt)
	if search.Assess(gaps).Partial || p.found.Matches.Count() > maxCachedUIDs {
		p.found = search.Found{}
	}
	return p
}

func (request Search) emptyPage(t team, byAccount map[string]ranked) Page {
	page := Page{Folder: request.Scope.Folder}
	for _, a := range t.accounts {
		for _, folder := range byAccount[a.Name].found.Queried {
			page.Queried = append(page.Queried, t.qualify(a, folder.Name))
		}
	}
	if !t.isSeveral() {
		page.Account = t.accounts[0].Name
	}
	if !t.isSeveral() && page.Folder != "" && len(page.Queried) == 1 {
		page.Folder = page.Queried[0]
	}
	return page
}

// describe fetches what the page shows of each hit. A hit that cannot be shown is covered by a gap.
func (request Search) describe(
	ctx context.Context, t team, runs []*search.Run, byAccount map[string]ranked, hits []search.Hit,
) ([]Hit, []search.Gap) {
	wanted := map[string]search.Table[bool]{}
	for _, hit := range hits {
		if wanted[hit.Account] == nil {
			wanted[hit.Account] = search.Table[bool]{}
		}
		wanted[hit.Account].Put(hit.Folder, hit.UID, true)
	}
	runs = slices.DeleteFunc(slices.Clone(runs), func(run *search.Run) bool { return wanted[run.Account.Name] == nil })
	described, gaps := inEach(ctx, t, runs, func(ctx context.Context, run *search.Run) (search.Table[Hit], []search.Gap) {
		name := run.Account.Name
		return describeHits(ctx, run, byAccount[name].Matches.Where(wanted[name].Has), request)
	})

	var shown []Hit
	for i, hit := range hits {
		if one, came := described[hit.Account][hit.Folder][hit.UID]; came {
			one.Offset = request.Offset + i
			shown = append(shown, one)
		}
	}
	return shown, gaps
}
