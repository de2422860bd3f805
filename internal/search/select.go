package search

import (
	"context"
	"errors"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
)

// Question is what a search or a count asks of one account.
type Question struct {
	Scope account.Scope
	Expr  query.Expr
	// LeftOut are folders that have failed before, and are not tried again.
	LeftOut []Gap
}

// Selection is what the server found for a Question.
type Selection struct {
	Queried []account.Folder
	Plan    query.Plan
	Found   []Set // by each search of Plan.Ask
}

// Candidates returns the messages that can match.
func (s Selection) Candidates() Set {
	if s.Found == nil {
		return nil
	}
	return s.Found[0]
}

// Select has the server search the folders. Whenever the server turns out to lack an ability that the plan relied
// on, the question is planned again without it.
func Select(ctx context.Context, run *Run, question Question) (Selection, []Gap) {
	choice, err := run.Account.Choose(ctx, question.Scope)
	if err != nil {
		return Selection{}, []Gap{run.choiceGap(err)}
	}
	abilities := run.Account.Server.Abilities()
	abilities = probeSyntax(ctx, run, choice.Folders, query.Compile(question.Expr, abilities), abilities)

	gaps := question.LeftOut
	for {
		plan := query.Compile(question.Expr, abilities)
		var answers replies
		answers, choice, err = ask(ctx, run, choice, gaps, plan, decodingProbe(plan, abilities))
		if err != nil {
			return Selection{}, []Gap{run.choiceGap(err)}
		}
		found, newGaps := answers.found(run, len(plan.Ask))
		flaw, isFlawed := findFlaw(ctx, run, plan, abilities, answers)
		if !isFlawed {
			selection := Selection{Queried: choice.Folders, Plan: plan, Found: found}
			return selection, slices.Concat(run.doubts(choice.Doubt), gaps, newGaps, run.doubts(plan.Caveats...))
		}
		abilities[flaw] = query.No
		gaps = slices.Concat(gaps, slices.DeleteFunc(OfKind(newGaps, FolderFailed), refusesKeys))
	}
}

func refusesKeys(gap Gap) bool { return errors.Is(gap.Err, imapread.ErrKeysRefused) }

func (r *Run) choiceGap(err error) Gap {
	if failure.Is(err, failure.FolderNotFound) || failure.Is(err, failure.FolderNotAllowed) {
		return r.Gap(NoSuchFolder, "", 0, err)
	}
	return r.Gap(FolderFailed, "", 0, err)
}

// doubts returns a gap for each reason to doubt the whole answer.
func (r *Run) doubts(reasons ...error) (gaps []Gap) {
	for _, reason := range reasons {
		if reason != nil {
			gaps = append(gaps, r.Gap(Incomplete, "", 0, reason))
		}
	}
	return gaps
}
