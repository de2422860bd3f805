package search

import (
	"cmp"
	"context"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
)

// maxProbesAlong is how many folders are probed in a search's own batch. More would cost round trips.
const maxProbesAlong = 32

// answers is what the folders said to a plan.
type answers struct {
	choice   account.Choice // as it stands afterwards
	queried  []account.Folder
	replies  replies
	glancing glancing
}

// reply is what one folder said.
type reply struct {
	folder   account.Folder
	searches []*folderSearch // one for each of Plan.Ask

	probe      *imapread.Search // the mark probe; nil if none was sent
	probeID    string
	probedFrom account.Extent // what it had seen before
}

type replies []*reply

// ask sends a plan and its probes to the chosen folders, less those that have failed. The folder list is checked in
// the same round trip; only a folder that is new costs another.
func ask(
	ctx context.Context, run *Run, scope account.Scope, choice account.Choice, failed []Gap,
	plan query.Plan, known query.Abilities,
) (a answers, err error) {
	ctx, cancel := run.Step(ctx)
	defer cancel()
	probe := markProbe(run, plan, known)
	first := newReplies(run, run.canMatch(choice.Folders, plan), failed, plan)
	if first != nil {
		glances := unknownOf(plan, known, heedGlance, headerGlance, textGlance)
		a.glancing = newGlancing(likeliest(first.folders()), glances)
	}
	probes := first.addProbes(run, probe, maxProbesAlong)
	// Probes go first: giving one up costs the connection, and with it a search that Dovecot has not yet completed.
	run.search(ctx, first.searches(), alongside{ahead: slices.Concat(choice.Recheck(), a.glancing.reads(), probes)})

	a.choice, err = run.confirm(scope, choice)
	if err != nil {
		return a, err
	}
	a.queried = run.canMatch(a.choice.Folders, plan)
	a.replies = newReplies(run, a.queried, failed, plan)
	var unasked replies
	for i, r := range a.replies {
		j := slices.IndexFunc(first, func(other *reply) bool { return other.folder.Name == r.folder.Name })
		if j < 0 {
			unasked = append(unasked, r)
		} else {
			a.replies[i] = first[j]
		}
	}
	run.search(ctx, unasked.searches(), alongside{ahead: unasked.addProbes(run, probe, maxProbesAlong)})

	if !a.foundAny() { // "no mail" must not rest on a folder that was never probed
		wasProbed := func(r *reply) bool { return r.probedFrom.UIDValidity != 0 }
		neverProbed := slices.DeleteFunc(slices.Clone(a.replies), wasProbed)
		run.Account.Reader.Do(ctx, neverProbed.addProbes(run, probe, len(neverProbed))...)
	}
	return a, nil
}

// canMatch leaves out the folders that the plan's `in:` terms rule out.
func (r *Run) canMatch(folders []account.Folder, plan query.Plan) []account.Folder {
	return slices.DeleteFunc(slices.Clone(folders), func(folder account.Folder) bool {
		return query.IsNothing(r.keysIn(folder, plan.Ask[0]))
	})
}

func newReplies(run *Run, folders []account.Folder, failed []Gap, plan query.Plan) (all replies) {
	for _, in := range emptySet(folders).Less(failed) {
		r := &reply{folder: in.Folder}
		for _, keys := range plan.Ask {
			r.searches = append(r.searches, run.newSearch(in, keys))
		}
		all = append(all, r)
	}
	return all
}

func (all replies) folders() (folders []account.Folder) {
	for _, r := range all {
		folders = append(folders, r.folder)
	}
	return folders
}

func (all replies) searches() (searches []*folderSearch) {
	for _, r := range all {
		searches = append(searches, r.searches...)
	}
	return searches
}

// addProbes gives up to most folders the probe, the likeliest first. One that has had it is probed for new mail only.
func (all replies) addProbes(run *Run, probe query.Expr, most int) (reads []imapread.Read) {
	if probe == nil {
		return nil
	}
	byRank := func(a, b *reply) int { return a.folder.Rank() - b.folder.Rank() }
	for _, r := range slices.SortedStableFunc(slices.Values(all), byRank) {
		r.probeID = r.folder.Name + " " + probe.String()
		r.probedFrom, _ = run.Account.Server.Fruitless(r.probeID)
		isTroubled := r.searches[0].Err != nil || run.memory.folder(r.searches[0].in).wasCut
		isAnswered := r.probedFrom.UIDValidity != 0 && run.memory.hasAnswer(r.searches[0]) // by an earlier call
		if r.probe != nil || isTroubled || isAnswered || len(reads) == most {
			continue
		}
		keys := probe
		if r.probedFrom.UIDNext > 0 {
			keys = query.And{query.UIDKey{First: r.probedFrom.UIDNext}, probe}
		}
		r.probe = imapread.NewSearch(InFolder{Folder: r.folder}.probe(keys))
		reads = append(reads, r.probe)
	}
	return reads
}

// probed returns the mail that the folder's probes have now looked at.
func (r *reply) probed() account.Extent {
	if r.probedFrom.UIDNext > 0 && r.probedFrom.UIDValidity != r.probe.UIDValidity { // it was rebuilt
		return account.Extent{}
	}
	return account.Extent{UIDValidity: r.probe.UIDValidity, UIDNext: r.probe.UIDNext}
}

func (a answers) foundAny() bool {
	return slices.ContainsFunc(a.replies, func(r *reply) bool { return len(r.searches[0].UIDs) > 0 })
}

// hasMail reports whether a folder that answered holds any message.
func (a answers) hasMail() bool {
	return slices.ContainsFunc(a.replies, func(r *reply) bool { return r.searches[0].Exists > 0 })
}

// largestFolder must be called only if hasMail.
func (a answers) largestFolder() account.Folder {
	return slices.MaxFunc(a.replies, func(x, y *reply) int { return x.searches[0].Exists - y.searches[0].Exists }).folder
}

// found returns a set for each search of the plan. A folder in which any of them failed is not among the candidates.
func (a answers) found(run *Run, searches int) (sets []Set, gaps []Gap) {
	for i := range searches {
		answers := make([]*folderSearch, len(a.replies))
		for j, r := range a.replies {
			answers[j] = r.searches[i]
			if i > 0 && !answers[j].isFinished() { // no candidate can be judged by half a search
				answers[j].Err = cmp.Or(answers[j].Err, answers[j].Incomplete)
			}
		}
		set, setGaps := setOf(run, answers)
		sets, gaps = append(sets, set), append(gaps, setGaps...)
	}
	sets[0] = sets[0].Less(gaps)
	return sets, gaps
}
