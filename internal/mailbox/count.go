package mailbox

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mcp-mail/internal/search"
)

// Group is the messages that share a key.
type Group struct {
	Key string
	search.Group
}

// Tally is the answer to a count.
type Tally struct {
	Total       int
	TotalGroups int
	Groups      []Group // of this page: the largest first, or the newest month
	HasNext     bool
	search.Coverage
}

// Count counts the messages that match.
func (s *Service) Count(
	ctx context.Context, filter Filter, groupBy string, limit int, position *Position,
) (Tally, error) {
	t, done, err := s.team(ctx, filter.Account, position)
	if err != nil {
		return Tally{}, err
	}
	defer done()
	type counted struct {
		matches search.Set
		groups  search.Groups
	}
	byAccount, gaps := inEach(ctx, t, t.newRuns(), func(ctx context.Context, run *search.Run) (counted, []search.Gap) {
		t.refresh(ctx, run)
		found, gaps := search.Find(ctx, run, filter.question(nil))
		found, siftGaps := search.Settle(ctx, run, found)
		groups, countGaps := search.Count(ctx, run, found.Matches, groupBy)
		return counted{found.Matches.Less(countGaps), groups}, slices.Concat(gaps, siftGaps, countGaps)
	})

	var tally Tally
	joined := search.Groups{}
	answered := 0
	for _, a := range t.accounts {
		own := byAccount[a.Name]
		answered += len(own.matches)
		tally.Total += own.matches.Count()
		for key, group := range own.groups {
			if groupBy == search.ByFolder {
				key = t.qualify(a, key)
			}
			joined.Add(key, group)
		}
	}
	tally.TotalGroups = len(joined)
	for _, m := range position.shown() {
		delete(joined, m.key)
	}
	rest := sortGroups(joined, groupBy)
	rest = rest[min(position.skip(), len(rest)):]
	tally.Groups, tally.HasNext = rest[:min(limit, len(rest))], limit < len(rest)
	marks := make([]mark, len(tally.Groups))
	for i, group := range tally.Groups {
		marks[i].key = group.Key
	}
	position.show(marks)
	tally.Coverage, err = t.assess(answered, gaps)
	return tally, err
}

func sortGroups(groups search.Groups, groupBy string) (sorted []Group) {
	for key, group := range groups {
		sorted = append(sorted, Group{key, group})
	}
	slices.SortFunc(sorted, func(a, b Group) int {
		if groupBy == search.ByMonth {
			return strings.Compare(b.Key, a.Key)
		}
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Key, b.Key))
	})
	return sorted
}
