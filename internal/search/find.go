package search

import (
	"context"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/query"
)

// Found is the matches of a Question.
type Found struct {
	Queried []account.Folder
	Matches Set

	// unsifted is set while Matches are only candidates, since the question has terms that download mail.
	unsifted *Selection
}

// foundBefore is what Find has returned.
type foundBefore struct {
	Found
	gaps []Gap
}

// Find runs the stages that turn a question into its matches, apart from the downloads for +word and content:.
// Rank or Settle follows it.
func Find(ctx context.Context, run *Run, question Question) (Found, []Gap) {
	if before := run.memory.found; before != nil && len(question.LeftOut) == 0 {
		return before.Found, slices.Clone(before.gaps)
	}
	found, gaps := find(ctx, run, question)
	if !Assess(gaps).Partial {
		run.memory.found = &foundBefore{found, slices.Clone(gaps)}
	}
	return found, gaps
}

func find(ctx context.Context, run *Run, question Question) (Found, []Gap) {
	isUnique := question.Scope.Unique
	question, gaps, err := resolve(ctx, run, question)
	if err != nil {
		return Found{}, []Gap{run.Gap(FolderFailed, "", 0, err)}
	}
	selection, matches, matchGaps := match(ctx, run, question, nil)
	if names := unfoundNames(selection, matches); names != nil && !AnyUnfinished(matchGaps) {
		question.LeftOut = OfKind(matchGaps, FolderFailed)
		selection, matches, matchGaps = match(ctx, run, question, names)
	}
	gaps = append(gaps, matchGaps...)

	if isUnique {
		var copyGaps []Gap
		matches, copyGaps = withoutCopies(ctx, run, matches)
		gaps = append(gaps, copyGaps...)
	}
	found := Found{Queried: selection.Queried, Matches: matches}
	if query.NeedsOf(selection.Plan.Check).IsCostly() {
		found.unsifted = &selection
	}
	if found.unsifted != nil && !stopsEarly(selection.Plan) {
		var siftGaps []Gap
		found, siftGaps = Settle(ctx, run, found)
		gaps = append(gaps, siftGaps...)
	}
	if AnyUnfinished(gaps) {
		return found, gaps
	}
	return found, append(gaps, remarksIfEmpty(ctx, run, question, found.Matches)...)
}

// stopsEarly reports whether a plan has terms for which mail is downloaded only until the page is full.
func stopsEarly(plan query.Plan) bool {
	return query.Leaves[query.WholeWord](plan.Check) != nil || query.Leaves[query.Content](plan.Check) != nil
}

// match selects and refines. The given names get a second look on the way.
func match(ctx context.Context, run *Run, question Question, names []query.Name) (Selection, Set, []Gap) {
	question.Expr = withSecondLooks(question.Expr, names)
	selection, gaps := Select(ctx, run, question)
	selection, copyGaps := settleCopies(ctx, run, selection)
	selection, lookGaps := lookAgain(ctx, run, selection, names)
	gaps = slices.Concat(gaps, copyGaps, lookGaps)
	selection.isTentative = Assess(slices.Concat(copyGaps, lookGaps)).Partial

	candidates := selection.Candidates().Less(gaps)
	if stopsEarly(selection.Plan) { // Rank judges them in order, so that it can stop
		return selection, candidates.Without(selection.bySearches(candidates, query.No)), gaps
	}
	matches, refineGaps := Refine(ctx, run, selection, candidates)
	return selection, matches, append(gaps, refineGaps...)
}

// remarksIfEmpty says, of an empty answer, where its terms are not sought.
func remarksIfEmpty(ctx context.Context, run *Run, question Question, matches Set) (remarks []Gap) {
	if len(matches) == 0 || matches.Count() > 0 {
		return nil
	}
	if query.LeavesNoTime(question.Expr) {
		remarks = append(remarks, run.Remark("The dates leave no time between them: before: excludes its day. "+
			"For one day, set it to the next day."))
	}
	if query.Leaves[query.Filename](question.Expr) != nil {
		remarks = append(remarks, run.Remark("A file inside a ZIP or a forwarded mail is found only by content:."))
	}
	if query.Texts(question.Expr) != nil {
		remarks = append(remarks, run.Remark("Attachments are searched only by content: and filename:."))
	}
	if query.Leaves[query.Word](question.Expr) == nil {
		return remarks
	}
	isWholeWords := matchesWholeWords(ctx, run, likeliest(matches.folders()))
	if isWholeWords {
		remarks = append(remarks, run.Remark("This server matches whole words only: try the word's other forms."))
	}
	return remarks
}
