package search

import (
	"context"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
)

// maxProbesAlong is how many folders are probed in a search's own batch. More would cost round trips.
const maxProbesAlong = 32

// reply is what one folder said to a plan.
type reply struct {
	folder   account.Folder
	searches []*imapread.Search // one for each of Plan.Ask
	probe    *imapread.Search   // nil if none was sent
	probeID  string
}

type replies []*reply

// ask sends a plan to the chosen folders, less those that have failed, and returns the choice as it stands
// afterwards. The folder list is checked in the same round trip; only a folder that is new costs another.
// probe, unless nil, goes along with the plan.
func ask(
	ctx context.Context, run *Run, choice account.Choice, failed []Gap, plan query.Plan, probe query.Expr,
) (replies, account.Choice, error) {
	if len(choice.Folders) > 1 { // else nothing could be done with time that is kept back
		var cancel context.CancelFunc
		ctx, cancel = StepContext(ctx)
		defer cancel()
	}
	first := newReplies(emptySet(choice.Folders).Less(failed), plan)
	reads := slices.Concat(choice.Recheck(), first.searches(), first.addProbes(run, probe, maxProbesAlong))
	run.Account.Reader.Do(ctx, reads...)

	choice, err := run.Account.Confirm(choice)
	if err != nil {
		return nil, choice, err
	}
	all := newReplies(emptySet(choice.Folders).Less(failed), plan)
	var unasked replies
	for i, r := range all {
		j := slices.IndexFunc(first, func(other *reply) bool { return other.folder.Name == r.folder.Name })
		if j < 0 {
			unasked = append(unasked, r)
		} else {
			all[i] = first[j]
		}
	}
	reads = append(unasked.searches(), unasked.addProbes(run, probe, maxProbesAlong)...)
	run.Account.Reader.Do(ctx, reads...)

	if !all.foundAny() { // "no mail" must not rest on a folder that was never probed
		run.Account.Reader.Do(ctx, all.addProbes(run, probe, len(all))...)
	}
	return all, choice, nil
}

func newReplies(folders Set, plan query.Plan) (all replies) {
	for _, in := range folders {
		r := &reply{folder: in.Folder}
		for _, keys := range plan.Ask {
			r.searches = append(r.searches, imapread.NewSearch(in.query(keys)))
		}
		all = append(all, r)
	}
	return all
}

func (all replies) searches() (reads []imapread.Read) {
	for _, r := range all {
		for _, search := range r.searches {
			reads = append(reads, search)
		}
	}
	return reads
}

// addProbes gives up to most folders the probe, the likeliest first, unless they have had it.
func (all replies) addProbes(run *Run, probe query.Expr, most int) (reads []imapread.Read) {
	if probe == nil {
		return nil
	}
	byRank := func(a, b *reply) int { return a.folder.Rank() - b.folder.Rank() }
	for _, r := range slices.SortedStableFunc(slices.Values(all), byRank) {
		r.probeID = r.folder.Name + " " + probe.String()
		isDue := r.probe == nil && r.searches[0].Err == nil && !run.Account.Server.WasFruitless(r.probeID)
		if isDue && len(reads) < most {
			r.probe = imapread.NewSearch(InFolder{Folder: r.folder}.probe(probe))
			reads = append(reads, r.probe)
		}
	}
	return reads
}

func (all replies) foundAny() bool {
	return slices.ContainsFunc(all, func(r *reply) bool { return len(r.searches[0].UIDs) > 0 })
}

// found returns a set for each search of the plan. A folder in which any of them failed is in none.
func (all replies) found(run *Run, searches int) (sets []Set, gaps []Gap) {
	for i := range searches {
		folders := make(Set, len(all))
		answers := make([]imapread.Matches, len(all))
		for j, r := range all {
			folders[j].Folder, answers[j] = r.folder, r.searches[i].Matches
		}
		set, setGaps := setOf(run, folders, answers)
		sets, gaps = append(sets, set), append(gaps, setGaps...)
	}
	sets[0] = sets[0].Less(gaps)
	return sets, gaps
}
