package search

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
	"mcp-mail/internal/uids"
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
	Found   []Set // by each search of Plan.Ask, and then for each deferred term that has been settled

	isTentative bool // a later call may settle a deferred term otherwise
}

// tableName names a table of what has been made of the candidates. It is "" if that must not be remembered.
func (s Selection) tableName(what string) string {
	if s.isTentative {
		return ""
	}
	return fmt.Sprint(what, " ", s.Plan.Check, " ", s.Plan.Ask)
}

// Candidates returns the messages that can match.
func (s Selection) Candidates() Set {
	if s.Found == nil {
		return nil
	}
	return s.Found[0]
}

// settle returns the selection in which a deferred term holds for the messages of a set.
func (s Selection) settle(term query.Deferred, set Set) Selection {
	s.Plan = s.Plan.Settle(term, len(s.Found))
	s.Found = append(slices.Clip(s.Found), set)
	return s
}

// unfetched is what the searches alone tell of a message.
func (s Selection) unfetched(folder string, uid uint32) query.Message {
	return query.Message{FoundBy: func(i int) bool { return uids.Contains(s.Found[i].In(folder).UIDs, uid) }}
}

func (s Selection) fetched(folder string, row imapread.Row) query.Message {
	m := s.unfetched(folder, row.UID)
	m.IsFetched, m.Metadata, m.Header, m.Parts = true, row.Metadata, row.Header, row.Structure.Root
	return m
}

// bySearches returns those of some candidates for which the searches alone give the check an outcome.
func (s Selection) bySearches(candidates Set, outcome query.Truth) Set {
	return candidates.Where(func(folder string, uid uint32) bool {
		return query.Eval(s.Plan.Check, s.unfetched(folder, uid)) == outcome
	})
}

// findsAny reports whether the searches alone show that a condition holds for a candidate.
func (s Selection) findsAny(condition query.Expr) bool {
	return slices.ContainsFunc(s.Candidates(), func(in InFolder) bool {
		return slices.ContainsFunc(in.UIDs, func(uid uint32) bool {
			return query.Eval(condition, s.unfetched(in.Folder.Name, uid)) == query.Yes
		})
	})
}

// Select has the server search the folders. Whenever the server turns out to lack an ability that the plan relied
// on, the question is planned again without it.
func Select(ctx context.Context, run *Run, question Question) (Selection, []Gap) {
	choice, err := run.choose(ctx, question.Scope)
	if err != nil {
		return Selection{}, []Gap{run.choiceGap(question.Scope, err)}
	}
	if query.DiffersOnGmail(question.Expr) {
		err = run.Account.LearnCapabilities(ctx)
	}
	if err != nil {
		return Selection{}, []Gap{run.Gap(FolderFailed, "", 0, err)}
	}
	trySyntax(ctx, run, choice.Folders, query.Compile(question.Expr, run.Account.Server.Abilities()))
	known := run.Account.Server.Abilities()

	failed := question.LeftOut
	for {
		plan := query.Compile(question.Expr, known)
		if plan.Refusal != nil {
			return Selection{}, []Gap{run.Gap(FolderFailed, "", 0, plan.Refusal)}
		}
		answered, err := ask(ctx, run, question.Scope, choice, failed, plan, known)
		if err != nil {
			return Selection{}, []Gap{run.choiceGap(question.Scope, err)}
		}
		choice = answered.choice
		found, gaps := answered.found(run, len(plan.Ask))
		selection := Selection{Queried: answered.queried, Plan: plan, Found: found}

		stepCtx, cancel := run.Step(ctx)
		reconsidered := reconsider(stepCtx, run, plan, known, answered)
		cancel()
		if reconsidered == known && selection.readsTooMuchForWords() {
			reconsidered = known.Without(query.HasFewCandidates)
		}
		if reconsidered == known && known[query.SearchesAsGmail] == query.Yes {
			reconsidered = selection.withGmailsIndex(known)
		}
		if reconsidered == known {
			for _, remark := range plan.Remarks {
				gaps = append(gaps, run.Remark(remark))
			}
			return selection, slices.Concat(run.doubts(choice.Doubt), failed, gaps, run.doubts(plan.Caveats...))
		}
		known = reconsidered
		lost := OfKind(gaps, FolderFailed)
		if answered.refusal() != nil { // a refusal can cost the connection, so only a slow folder is to blame itself
			lost = slices.DeleteFunc(lost, func(gap Gap) bool { return !gap.IsUnfinished() })
		}
		failed = slices.Concat(failed, lost)
	}
}

// readsTooMuchForWords reports whether plain words would have too many bodies downloaded. A user who writes +word
// has asked for that.
func (s Selection) readsTooMuchForWords() bool {
	return query.Leaves[query.Word](s.Plan.Check) != nil &&
		s.bySearches(s.Candidates(), query.Unknown).Count() > query.MaxReadForWords
}

// withGmailsIndex returns the abilities under which Gmail narrows the search further, if too much is left to check.
func (s Selection) withGmailsIndex(known query.Abilities) query.Abilities {
	unsure := s.bySearches(s.Candidates(), query.Unknown).Count()
	needs := query.NeedsOf(s.Plan.Check)
	switch {
	case needs.Files && unsure > query.MaxReadOnGmail && !known.Lacks(query.HasFewFiles):
		return known.Without(query.HasFewFiles)
	case needs.Parts && unsure > query.MaxCheckedOnGmail:
		return known.Without(query.HasFewStructures)
	}
	return known
}

// chosen is the folders of a scope, or why there are none.
type chosen struct {
	account.Choice
	err error
}

// choose is Account.Choose, once in a call.
func (r *Run) choose(ctx context.Context, scope account.Scope) (account.Choice, error) {
	if _, isKnown := r.choices[scope]; !isKnown {
		choice, err := r.Account.Choose(ctx, scope)
		r.choices[scope] = chosen{choice, err}
	}
	return r.choices[scope].Choice, r.choices[scope].err
}

func (r *Run) confirm(scope account.Scope, choice account.Choice) (account.Choice, error) {
	choice, err := r.Account.Confirm(choice)
	r.choices[scope] = chosen{choice, err}
	return choice, err
}

func refusesKeys(gap Gap) bool { return errors.Is(gap.Err, imapread.ErrKeysRefused) }

// choiceGap tells an account that lacks the named folder from one that has failed.
func (r *Run) choiceGap(scope account.Scope, err error) Gap {
	isAbsent := failure.Is(err, failure.FolderNotFound) || failure.Is(err, failure.FolderNotAllowed)
	if isAbsent && scope.Folder != "" && r.Account.Listing().Doubt() == nil {
		return r.Gap(NoSuchFolder, scope.Folder, 0, err)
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
