package search

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"mcp-mail/internal/probe"
	"mcp-mail/internal/query"
	"mcp-mail/internal/snapshot"
	"mcp-mail/internal/spelling"
	"mcp-mail/internal/thread"
	"mcp-mail/internal/view"
)

// replies is what a thread and a list of conversations share: the messages that have been read for their links, and
// the search for more by their ids.
type replies struct {
	Searcher
	folders snapshot.Set // in which members can lie
	needs   view.Needs   // of each member
	read    snapshot.Set
	links   []thread.Link    // of those, also if they have gone since: they still tie the others together
	recent  *snapshot.Search // for a thread: the mail from some time before its start
	isCut   bool             // time or a budget has run out
}

func (r *replies) readLinks(ctx context.Context, more snapshot.Set, whenCut snapshot.GapKind) {
	more = more.Without(r.read)
	unread := more.Where(func(id snapshot.ID) bool { return !r.wasEverRead(id) })
	r.Load(ctx, snapshot.Load{Set: unread, Needs: r.needs, WhenCut: whenCut})
	r.read = r.read.With(more)
	for id := range more.All() {
		if mail := r.Mail(id); mail.Known.Covers(thread.LinkNeeds) {
			r.links = append(r.links, thread.NewLink(id.Folder, id.UID, mail))
		} else {
			r.isCut = r.isCut || r.IsUnfinished()
		}
	}
}

// wasEverRead is true also if a message's flags are those of an earlier call.
func (r *replies) wasEverRead(id snapshot.ID) bool { return r.Knows(id, r.needs.Without(view.Flags)) }

// Search implements thread.Mailbox.
func (r *replies) Search(ctx context.Context, ids []string) bool {
	if r.Probes.Known().Lacks(query.FindsReplies) {
		return false
	}
	keys := keysFor(ids, r.links)
	if len(r.links) == 1 && !r.Account.Reader.Dialect().Refuses(fromDaemon) { // a thread's first round
		keys = query.Or{keys, fromDaemon}
	}
	search := &snapshot.Search{In: r.folders, Keys: query.Simplify(keys), MayBeRefused: true}
	r.Do(ctx, snapshot.Batch{Searches: r.withTimeBound(search, ids)})
	if search.WasRefused {
		return false
	}
	r.isCut = r.isCut || !search.IsWhole && r.IsUnfinished()
	if r.missesStart(ids, search) {
		return false
	}
	known := len(r.links)
	r.readLinks(ctx, search.Found, snapshot.Incomplete)

	isReplyFound := func(link thread.Link) bool {
		namesAnID := slices.ContainsFunc(link.Ancestors, func(id string) bool { return slices.Contains(ids, id) })
		return namesAnID && !slices.Contains(ids, link.ID) && link.Index == ""
	}
	if slices.ContainsFunc(r.links[known:], isReplyFound) {
		r.Probes.NoteProven(query.FindsReplies)
	}
	return r.isCut || r.findsReplies(ctx)
}

// recentSpan is how long before its start a thread may begin, and still have its later rounds narrowed.
const recentSpan = 90 * 24 * time.Hour

// withTimeBound spares a thread's later rounds the mail that is too old to answer any of its members. Each search of
// ids costs a server a pass over the headers, and a long thread takes many. So the first round also asks which mail
// is recent.
func (r *replies) withTimeBound(search *snapshot.Search, ids []string) []*snapshot.Search {
	if len(r.links) == 1 && r.recent == nil && !r.links[0].Earliest().IsZero() {
		day := r.links[0].Earliest().Add(-recentSpan).UTC().Truncate(24 * time.Hour)
		r.recent = &snapshot.Search{In: r.folders, Keys: query.SinceKey{Day: day}, MayBeRefused: true}
		return []*snapshot.Search{search, r.recent}
	}
	if r.recent != nil && r.recent.IsWhole && r.areAllRecent(ids) {
		search.In, search.Narrows, search.NamesSpan = r.recent.Found, true, true
	}
	return []*snapshot.Search{search}
}

// areAllRecent reports whether each id is that of a known message which the search for recent mail has found, and
// whose replies it must then have found too.
func (r *replies) areAllRecent(ids []string) bool {
	bound := r.recent.Keys.(query.SinceKey).Day.Add(clockError)
	isRecent := map[string]bool{}
	for _, link := range r.links {
		isRecent[link.ID] = link.Earliest().After(bound) && r.recent.Found.Has(idOf(link))
	}
	return !slices.ContainsFunc(ids, func(id string) bool { return !isRecent[id] })
}

// missesStart reports whether a thread's first round has failed to find the one message that is known.
func (r *replies) missesStart(ids []string, search *snapshot.Search) bool {
	isSought := len(r.links) == 1 && slices.Contains(ids, r.links[0].ID)
	return isSought && search.IsWhole && !search.Found.Has(idOf(r.links[0]))
}

// findsReplies reports whether the server can be trusted to find a reply by its parent's id.
func (r *replies) findsReplies(ctx context.Context) bool {
	const mostObserved = 200
	if r.Probes.Known()[query.FindsReplies] == query.Yes {
		return true
	}
	for _, link := range r.links[:min(len(r.links), mostObserved)] {
		r.Probes.Observe(r.read.In(link.Folder), link.UID, r.Mail(idOf(link)).Header)
	}
	question := probe.Question{Abilities: []query.Ability{query.FindsReplies, query.FindsIDs}, Folders: r.folders}
	known := r.Probes.Check(ctx, r.Snapshot, question)
	return known[query.FindsReplies] == query.Yes || !known.Lacks(query.FindsReplies) && !known.Lacks(query.FindsIDs)
}

func idOf(link thread.Link) snapshot.ID { return snapshot.ID{Folder: link.Folder, UID: link.UID} }

// keysFor looks for replies to each id, and for its own message unless that has been found. A date beside the keys
// would only slow Dovecot down.
func keysFor(ids []string, known []thread.Link) query.Expr {
	byID := map[string]thread.Link{}
	for _, link := range known {
		byID[link.ID], byID[link.Index] = link, link
	}
	var keys query.Or
	isFirstRound := len(known) == 1
	if isFirstRound { // a server that does not decode these fields finds no id in them
		keys = append(keys, query.HeaderKey{Field: "In-Reply-To", Text: query.EncodedWordMark})
	}
	for _, id := range ids {
		link, isKnown := byID[id]
		switch {
		case strings.HasPrefix(id, thread.IndexMark):
			keys = append(keys, sameIndex(link))
		case isFirstRound || !isKnown: // the start may have a copy in a better folder
			keys = append(keys, repliesTo(id), idKey("Message-ID", id))
		default:
			keys = append(keys, repliesTo(id))
		}
	}
	return query.Simplify(keys)
}

// sameIndex asks for the topic too, since a server that matches whole words finds no part of an index.
func sameIndex(link thread.Link) query.Expr {
	keys := query.Or{idKey("Thread-Index", strings.TrimPrefix(link.Index, thread.IndexMark))}
	if link.Topic != "" && spelling.IsASCII(link.Topic) {
		keys = append(keys, idKey("Thread-Topic", link.Topic))
	}
	return keys
}

func repliesTo(id string) query.Expr {
	return query.Or{idKey("References", id), idKey("In-Reply-To", id)}
}

// idKey asks for the longest part of an id that any server takes.
func idKey(field, id string) query.Expr {
	const maxBytes = 200
	longest := ""
	for part := range strings.FieldsFuncSeq(id, func(r rune) bool { return r > unicode.MaxASCII }) {
		if len(part) > len(longest) {
			longest = part
		}
	}
	return query.HeaderKey{Field: field, Text: longest[:min(len(longest), maxBytes)]}
}
