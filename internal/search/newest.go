package search

import (
	"context"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
	"mcp-mail/internal/uids"
)

// "What is new?" is the commonest question, and the stages would open each folder several times for it. This file
// asks ahead for what they will need, in one opening of each folder. It only fills the run's memory: whatever it
// misses or gets wrong, the stages ask for as usual.

const (
	leadDates  = 200 // of the latest messages of the first folder
	latestRows = 300 // shared by the other folders
)

// Foresee prepares a run for a question, if that is for the newest of all mail.
func Foresee(ctx context.Context, run *Run, question Question, sort Sort) {
	isForNewest := query.IsEverything(question.Expr) && sort.By == ByReceived && !sort.Ascending
	if !isForNewest || sort.Count > fewRows || len(run.memory.folders) > 0 || len(question.LeftOut) > 0 {
		return
	}
	lead, others := searchLead(ctx, run, question.Scope)
	if lead.Count() <= fewRows {
		return
	}
	// Any k dates bound the kth newest, so one folder's are enough.
	latest := lead.Map(func(in InFolder) []uint32 {
		return uids.Union(uids.Highest(in.UIDs, leadDates), sample(lead, sort.Count, run.scanLeft)[0].UIDs)
	})
	readKeys(ctx, run, latest, sort)
	first := firstHits(run, lead, sort)
	if len(first) < sort.Count || first[sort.Count-1].key == unknownKey {
		return
	}
	bound := first[sort.Count-1].key
	run.memory.bounds[sort.order()] = bound
	newer := measures[ByReceived].beyond(bound, false)

	leadSearch := run.newSearch(lead[0], newer)
	leadSearch.query.MayMissNewMail = true
	searches := []*folderSearch{leadSearch}
	guesses := lead.Only(first)
	for _, other := range others {
		searches = append(searches, run.newSearch(other.in, query.Everything), run.newSearch(other.in, newer))
		other.in.UIDs = lastUIDs(other.status.UIDNext, min(sort.Count, latestRows/len(others)))
		guesses = append(guesses, other.in)
	}
	reads, keep := run.guessRows(guesses, sort)
	run.search(ctx, searches, alongside{behind: reads})
	keep()
}

// otherFolder is one that has not been opened.
type otherFolder struct {
	in     InFolder
	status *imapread.Status
}

// searchLead returns the mail of the likeliest folder. In the same round trip it checks the folder list, and learns
// where the other folders' UIDs end.
func searchLead(ctx context.Context, run *Run, scope account.Scope) (lead Set, others []otherFolder) {
	choice, err := run.choose(ctx, scope)
	if err != nil {
		return nil, nil
	}
	first := run.newSearch(InFolder{Folder: likeliest(choice.Folders)}, query.Everything)
	ahead := choice.Recheck()
	for _, folder := range choice.Folders {
		if folder.Name != first.in.Folder.Name && len(choice.Folders) <= latestRows/3 {
			others = append(others, otherFolder{InFolder{Folder: folder}, imapread.NewStatus(folder.Folder, imapread.End)})
			ahead = append(ahead, others[len(others)-1].status)
		}
	}
	run.search(ctx, []*folderSearch{first}, alongside{ahead: ahead})
	choice, err = run.confirm(scope, choice)
	if first.Err != nil && choice.Doubt != nil { // the account as a whole has failed
		run.choices[scope] = chosen{err: first.Err}
	}
	if err != nil || !first.isFinished() {
		return nil, nil
	}

	others = slices.DeleteFunc(others, func(other otherFolder) bool {
		return other.status.Err != nil || !emptySet(choice.Folders).has(other.in.Folder.Name)
	})
	for i, other := range others {
		others[i].in.UIDValidity = other.status.UIDValidity
	}
	return Set{{first.in.Folder, first.UIDValidity, first.UIDs}}, others
}

func lastUIDs(next uint32, count int) (last []uint32) {
	for uid := max(1, int64(next)-int64(count)); uid < int64(next); uid++ {
		last = append(last, uint32(uid))
	}
	return last
}
