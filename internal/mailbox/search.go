package mailbox

import (
	"context"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/search"
)

// maxAttempts lets a page get past several unreadable folders, such as Exchange's calendars.
const maxAttempts = 8

const movedAway = "Some matches were deleted or moved since the first page. A new search finds those that were moved."

// Search asks for a page of messages.
type Search struct {
	Filter
	SortBy    string
	Ascending bool
	Limit     int
	Preview   bool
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

// paging is the work on one page. Where the mailbox changes under it, the page is attempted again.
type paging struct {
	Search
	team    team
	shown   []mark       // by earlier pages
	leftOut []search.Gap // the folders that are not tried again
}

// attempt is one try at a page.
type attempt struct {
	page    Page
	err     error
	gaps    []search.Gap
	isFinal bool
}

// Search returns a page of the messages that match.
func (s *Service) Search(ctx context.Context, request Search, position *Position) (Page, error) {
	t, done, err := s.team(ctx, request.Account, position)
	if err != nil {
		return Page{}, err
	}
	defer done()
	p := &paging{Search: request, team: t, shown: position.shown()}
	if position.skip() > 0 && !position.hasCursor() {
		p.leftOut = s.firstPages.restore(t, request.Filter)
	}

	last := p.attempt(ctx, nil)
	for attempts := 1; !last.isFinal && attempts < maxAttempts && ctx.Err() == nil; attempts++ {
		p.leftOut = failedFolders(last.gaps)
		next := p.attempt(ctx, last.gaps)
		if next.err != nil && ctx.Err() != nil {
			break // what there is beats a timeout
		}
		last = next
	}
	if last.err != nil {
		return Page{}, last.err
	}
	if position.Offset() == 0 {
		s.firstPages.keep(t, request.Filter, failedFolders(last.gaps))
	}
	position.show(marksOf(last.page.Hits))
	return last.page, nil
}

// failedFolders leaves out those that were rebuilt, which are searched anew.
func failedFolders(gaps []search.Gap) []search.Gap {
	return slices.DeleteFunc(search.OfKind(gaps, search.FolderFailed), search.Gap.WasRebuilt)
}

// ranked is the matches of one account, and the first of those that have not been shown.
type ranked struct {
	search.Ranking
	queried []account.Folder
	shown   search.Set // those that still match
}

func (p *paging) attempt(ctx context.Context, earlierGaps []search.Gap) attempt {
	t, skip := p.team, p.team.position.skip()
	sort := search.Sort{By: p.SortBy, Ascending: p.Ascending, Count: skip + p.Limit}
	runs := t.newRuns()
	byAccount, gaps := inEach(ctx, t, runs, func(ctx context.Context, run *search.Run) (ranked, []search.Gap) {
		if earlierGaps == nil {
			t.refresh(ctx, run)
		}
		search.Learn(ctx, run, ofAccount(earlierGaps, run.Account))
		return p.rank(ctx, run, sort)
	})
	var hits []search.Hit
	for _, a := range t.accounts {
		hits = append(hits, byAccount[a.Name].Hits...)
	}
	hits = sort.First(hits)
	hits = hits[min(skip, len(hits)):]

	page := p.emptyPage(byAccount)
	var pageGaps []search.Gap
	page.Hits, pageGaps = p.describe(ctx, runs, byAccount, hits)
	gaps = append(gaps, pageGaps...)
	lost := search.OfKind(pageGaps, search.FolderFailed)
	answered, unshown := 0, 0
	for _, a := range t.accounts {
		own := byAccount[a.Name]
		matches := own.Matches.Less(ofAccount(lost, a))
		answered += len(matches)
		unshown += own.Matches.Count()
		page.Total += matches.Count() + own.shown.Less(ofAccount(gaps, a)).Count()
		page.HasMore = page.HasMore || len(matches) > 0 && !own.IsAll
	}
	// A folder that has failed may hold mail that earlier pages counted on, so one more page tries it again.
	owesFolder := t.position.hasCursor() && len(failedFolders(gaps)) > 0
	passed := len(hits)
	if search.AnyUnfinished(pageGaps) { // the hits that did not come in time belong to a later page
		passed = len(page.Hits)
	}
	if passed > 0 && (skip+passed < unshown || page.HasMore || owesFolder) {
		page.NextOffset = t.position.Offset() + passed
	}
	if len(search.OfKind(earlierGaps, search.Vanished)) > 0 {
		gaps = append(gaps, search.Gap{Kind: search.Remarked, Remark: movedAway})
	}

	var err error
	page.Coverage, err = t.assess(answered, gaps)
	lostFolder := len(lost) > 0 && answered > 0
	lostMail := t.position.hasCursor() && len(search.OfKind(pageGaps, search.Vanished)) > 0
	isFinal := !lostFolder && !lostMail && !slices.ContainsFunc(gaps, search.Gap.WasRebuilt)
	return attempt{page, err, gaps, isFinal}
}

func (p *paging) rank(ctx context.Context, run *search.Run, sort search.Sort) (ranked, []search.Gap) {
	question := p.question(ofAccount(p.leftOut, run.Account))
	run.PageItems = new(summaryItems())
	if p.Preview {
		run.PageItems = new(previewItems())
	}
	search.Foresee(ctx, run, question, sort)
	found, gaps := search.Find(ctx, run, question)
	shown, shownGaps := search.Recognise(ctx, run, found.Matches, messagesOf(p.shown, run.Account))
	ranking, orderGaps := search.Rank(ctx, run, found, sort, shown)
	return ranked{ranking, found.Queried, shown}, slices.Concat(gaps, shownGaps, orderGaps)
}

func marksOf(hits []Hit) (marks []mark) {
	for _, hit := range hits {
		marks = append(marks, hit.mark())
	}
	return marks
}

func (p *paging) emptyPage(byAccount map[string]ranked) Page {
	t := p.team
	page := Page{Folder: p.Scope.Folder}
	for _, a := range t.accounts {
		for _, folder := range byAccount[a.Name].queried {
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
func (p *paging) describe(
	ctx context.Context, runs []*search.Run, byAccount map[string]ranked, hits []search.Hit,
) ([]Hit, []search.Gap) {
	wanted := map[string][]search.Hit{}
	for _, hit := range hits {
		wanted[hit.Account] = append(wanted[hit.Account], hit)
	}
	runs = slices.DeleteFunc(slices.Clone(runs), func(run *search.Run) bool { return wanted[run.Account.Name] == nil })
	described, gaps := inEach(ctx, p.team, runs,
		func(ctx context.Context, run *search.Run) (search.Table[Hit], []search.Gap) {
			name := run.Account.Name
			return p.team.service.describeHits(ctx, run, byAccount[name].Matches.Only(wanted[name]), p.Search)
		})

	var shown []Hit
	offset := p.team.position.Offset()
	for i, hit := range hits {
		if one, came := described[hit.Account][hit.Folder][hit.UID]; came {
			one.Offset = offset + i
			shown = append(shown, one)
		}
	}
	return shown, gaps
}
