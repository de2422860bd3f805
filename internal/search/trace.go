package search

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"mcp-mail/internal/account"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
	"mcp-mail/internal/thread"
	"mcp-mail/internal/uids"
)

// Past these, a scan of recent headers is cheaper than more searching.
const (
	maxSearchRounds = 8
	maxSearchedIDs  = 120 // in one round
)

const (
	maxIDKeyBytes = 200
	clockError    = 7 * 24 * time.Hour
)

var linkItems = imapread.Items{Received: true, Size: true, Fields: thread.Fields}

// Trail is the links that have been gathered around one message.
type Trail struct {
	Folders Set           // that have been looked in, without messages
	Links   []thread.Link // the start first; not all of them belong to its thread
}

// Trace gathers the links of the thread that a message belongs to. It fails if that message's own folder does.
func Trace(ctx context.Context, run *Run, start account.Ref, allFolders bool) (Trail, []Gap, error) {
	trail, gaps, err := beginTrail(ctx, run, start, allFolders)
	if err != nil {
		return Trail{}, nil, err
	}
	home := trail.Links[0].Folder
	trail, followGaps, isComplete := follow(ctx, run, trail)
	gaps = append(gaps, followGaps...)
	if !isComplete {
		var scanGaps []Gap
		trail, scanGaps = scanRecent(ctx, run, trail)
		gaps = append(gaps, scanGaps...)
	}
	for _, gap := range OfKind(gaps, FolderFailed) {
		if gap.Folder == home {
			return Trail{}, nil, gap.Err
		}
	}
	return trail, gaps, nil
}

// beginTrail reads the link of the start, and in the same round trip checks the folder list.
func beginTrail(ctx context.Context, run *Run, start account.Ref, allFolders bool) (Trail, []Gap, error) {
	folder, err := run.Account.Resolve(ctx, start.Folder)
	if err != nil {
		return Trail{}, nil, err
	}
	choice := account.Choice{Folders: []account.Folder{folder}}
	if allFolders {
		choice, err = run.Account.Choose(ctx, account.Scope{})
	}
	if err != nil {
		return Trail{}, nil, err
	}

	home := InFolder{folder, start.UIDValidity, []uint32{start.UID}}
	fetch := imapread.NewFetch(home.request(linkItems), func(row imapread.Row) thread.Link {
		return linkOf(folder.Name, row)
	})
	run.Account.Reader.Do(ctx, append(choice.Recheck(), fetch)...)
	link, err := fetch.Get(start.UID)
	if err != nil {
		return Trail{}, nil, err
	}
	choice, err = run.Account.Confirm(choice)
	if err != nil {
		return Trail{}, nil, err
	}

	others := slices.DeleteFunc(emptySet(choice.Folders), func(in InFolder) bool { return in.Folder.Name == folder.Name })
	home.UIDs = nil
	return Trail{Folders: append(Set{home}, others...), Links: []thread.Link{link}}, run.doubts(choice.Doubt), nil
}

func linkOf(folder string, row imapread.Row) thread.Link {
	return thread.NewLink(folder, row.UID, row.Header, row.Metadata)
}

// follow asks the server for the thread's ids until no new one turns up, and reports whether that worked.
func follow(ctx context.Context, run *Run, trail Trail) (_ Trail, gaps []Gap, isComplete bool) {
	if run.Account.Server.Abilities().Lacks(query.FindsReplies) {
		return trail, nil, false
	}
	start := trail.Links[0]
	next := start.IDs()
	if len(next) > 3 { // the root leads to most of a thread at once
		next = []string{next[0], next[1], next[len(next)-1]}
	}
	asked := map[string]bool{}
	for round := 0; len(next) > 0; round++ {
		isUnsendable := func(id string) bool { return !query.IsASCII(id) }
		if round == maxSearchRounds || len(next) > maxSearchedIDs || slices.ContainsFunc(next, isUnsendable) {
			return trail, gaps, false
		}
		answers := searchEach(ctx, run, trail.Folders, keysFor(next, trail.Links, round == 0))
		if !headerSearchWorks(answers, start, round == 0) {
			return trail, gaps, false
		}
		for _, id := range next {
			asked[id] = true
		}
		found, searchGaps := foundIn(run, answers)
		var readGaps []Gap
		trail, readGaps = readLinks(ctx, run, trail, found)
		gaps = slices.Concat(gaps, searchGaps, readGaps)
		if !trail.Folders.has(start.Folder) || AnyUnfinished(gaps) {
			break
		}

		members := thread.Around(trail.Links)
		if round == 0 {
			trustsReplies := findsReplies(ctx, run, trail.Folders[0], members, asked)
			if !trustsReplies {
				return trail, gaps, false
			}
		}
		next = unaskedIDs(members, asked)
	}
	return trail, gaps, true
}

// foundIn is setOf, but keeps a folder that ran out of time, since members may have been found in it before.
func foundIn(run *Run, searches []*folderSearch) (Set, []Gap) {
	for _, s := range searches {
		if failure.Is(s.Err, failure.Timeout) {
			s.Matches = imapread.Matches{UIDValidity: s.in.UIDValidity, Incomplete: s.Err}
		}
	}
	return setOf(run, searches)
}

// keysFor looks for replies to each id, and for its own message unless that has been found. The first round looks
// for the start too, which shows whether HEADER search works. A date beside the keys would only slow Dovecot down.
func keysFor(ids []string, known []thread.Link, isFirstRound bool) query.Expr {
	byID := map[string]thread.Link{}
	for _, link := range known {
		byID[link.ID], byID[link.Index] = link, link
	}
	var keys query.Or
	if isFirstRound { // a server that does not decode these fields finds no id in them
		keys = append(keys, query.HeaderKey{Field: "In-Reply-To", Text: query.EncodedWordMark})
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		link, isKnown := byID[id]
		switch {
		case strings.HasPrefix(id, thread.IndexMark):
			keys = append(keys, sameIndex(link))
		case isFirstRound || !isKnown:
			keys = append(keys, repliesTo(id), idKey("Message-ID", id))
		default:
			keys = append(keys, repliesTo(id))
		}
	}
	return query.Simplify(keys)
}

func sinceAround(moment time.Time) query.Expr {
	return query.SinceKey{Day: moment.Add(-clockError).UTC().Truncate(24 * time.Hour)}
}

// sameIndex asks for the topic too, since a server that matches whole words finds no part of an index.
func sameIndex(link thread.Link) query.Expr {
	keys := query.Or{idKey("Thread-Index", strings.TrimPrefix(link.Index, thread.IndexMark))}
	if link.Topic != "" && query.IsASCII(link.Topic) {
		keys = append(keys, idKey("Thread-Topic", link.Topic))
	}
	return keys
}

func repliesTo(id string) query.Expr {
	return query.Or{idKey("References", id), idKey("In-Reply-To", id)}
}

func idKey(field, id string) query.Expr {
	return query.HeaderKey{Field: field, Text: id[:min(len(id), maxIDKeyBytes)]}
}

// headerSearchWorks judges the answers of one round, of which the first is from the start's folder.
func headerSearchWorks(answers []*folderSearch, start thread.Link, isFirstRound bool) bool {
	isRefused := func(answer *folderSearch) bool { return errors.Is(answer.Err, imapread.ErrKeysRefused) }
	home := answers[0]
	missesStart := isFirstRound && home.isFinished() && !uids.Contains(home.UIDs, start.UID)
	return !missesStart && !errors.Is(home.Err, errTooSlow) && !slices.ContainsFunc(answers, isRefused)
}

// findsReplies reports whether the server can be trusted to find a reply by its parent's id.
func findsReplies(ctx context.Context, run *Run, home InFolder, members []thread.Link, asked map[string]bool) bool {
	server := run.Account.Server
	wasFoundAsReply := func(link thread.Link) bool { return !asked[link.ID] && link.Index == "" }
	if slices.ContainsFunc(members[1:], wasFoundAsReply) {
		server.NoteHas(query.FindsReplies)
	}
	return server.Abilities()[query.FindsReplies] == query.Yes || !missesReplies(ctx, run, home, members[0])
}

func unaskedIDs(members []thread.Link, asked map[string]bool) []string {
	unasked := map[string]bool{}
	for _, member := range members {
		for _, id := range member.IDs() {
			if !asked[id] {
				unasked[id] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(unasked))
}

// scanRecent reads the latest headers of each folder, and those from the time of the start if that is older.
func scanRecent(ctx context.Context, run *Run, trail Trail) (Trail, []Gap) {
	everything, gaps := foundIn(run, searchEach(ctx, run, trail.Folders, query.Everything))
	most := run.Account.Settings.MaxThreadMessages
	recent := everything.Map(func(in InFolder) []uint32 {
		if len(in.UIDs) > most {
			gaps = append(gaps, run.Gap(ThreadCut, in.Folder.Name, 0, nil))
		}
		return uids.Highest(in.UIDs, most)
	})
	start := trail.Links[0]
	if !uids.Contains(recent.In(start.Folder).UIDs, start.UID) && !start.Earliest().IsZero() {
		since, searchGaps := narrow(ctx, run, everything, sinceAround(start.Earliest()))
		recent = recent.with(since.Map(func(in InFolder) []uint32 { return uids.Lowest(in.UIDs, most) }))
		gaps = append(gaps, asDoubts(searchGaps)...)
	}
	trail, readGaps := readLinks(ctx, run, trail, recent)
	return trail, append(gaps, readGaps...)
}

// readLinks returns the trail with the links of some messages, and with only the folders that are still there.
func readLinks(ctx context.Context, run *Run, trail Trail, wanted Set) (Trail, []Gap) {
	known := Table[bool]{}
	for _, link := range trail.Links {
		known.Put(link.Folder, link.UID, true)
	}
	wanted = wanted.Where(func(folder string, uid uint32) bool { return !known.Has(folder, uid) })
	rows, gaps := scan(ctx, run, wanted, scanning{name: "link", items: linkItems, whenCut: ThreadCut}, linkOf)

	links := slices.AppendSeq(slices.Clone(trail.Links), rows.of(wanted))
	folders := wanted.Less(gaps).withoutMessages()
	links = slices.DeleteFunc(links, func(link thread.Link) bool { return !folders.has(link.Folder) })
	return Trail{Folders: folders, Links: links}, gaps
}

// missesReplies reports whether the server fails to find a reply by its parent's id. It tries the start of a thread
// if that is a reply, and else the replies among its neighbours.
func missesReplies(ctx context.Context, run *Run, home InFolder, start thread.Link) bool {
	ctx, cancel := run.Step(ctx)
	defer cancel()
	var heard testimony
	if keys := byParent(start); keys != nil {
		heard = hear(ctx, run, []imapread.Query{home.witness(start.UID, keys)})
	} else {
		home.UIDs = neighbours(start.UID)
		heard = tryWitnesses(ctx, run, Set{home}, parentID)
	}
	heard.record(run.Account.Server, query.FindsReplies)
	return heard.found == 0 && !heard.isFruitless()
}

var parentID = witnessing{
	fields: thread.Fields,
	keys:   func(row imapread.Row) query.Expr { return byParent(linkOf("", row)) },
}

func byParent(link thread.Link) query.Expr {
	if len(link.Ancestors) == 0 || !query.IsASCII(link.Ancestors[0]) {
		return nil
	}
	return repliesTo(link.Ancestors[0])
}

func neighbours(uid uint32) (around []uint32) {
	first := max(1, int64(uid)-sampleSize/2)
	last := min(math.MaxUint32, int64(uid)+sampleSize/2)
	for neighbour := first; neighbour <= last; neighbour++ {
		around = append(around, uint32(neighbour))
	}
	return uids.Without(around, []uint32{uid})
}
