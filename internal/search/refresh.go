package search

import (
	"context"
	"maps"
	"slices"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
	"mcp-mail/internal/uids"
)

// The mailbox changes between two calls. This file brings a Memory up to date with it.

// Refresh notes the mail that has come or gone since the folders were searched. It gets a fifth of the call, and a
// folder that does not answer stays as it was known.
func Refresh(ctx context.Context, run *Run) {
	ctx, cancel := context.WithTimeout(ctx, run.Account.Settings.CallTimeout/5)
	defer cancel()
	run.memory.found = nil // so that Find checks the folder list, and goes on with the searches
	var folders []*folderMemory
	var queries []imapread.Query
	for _, name := range slices.Sorted(maps.Keys(run.memory.folders)) {
		if folder := run.memory.folders[name]; folder.in.UIDValidity != 0 {
			folders, queries = append(folders, folder), append(queries, newestIn(folder.in))
		}
	}

	var shrunk []*folderMemory
	for i, now := range run.Account.Reader.Search(ctx, queries) {
		folder := folders[i]
		switch {
		case failure.Is(now.Err, failure.FolderNotFound), now.Err == nil && now.UIDValidity != folder.in.UIDValidity:
			run.memory.forget(folder.in.Folder.Name)
		case now.Err == nil && (now.UIDNext != folder.uidNext || now.Exists != folder.exists):
			if now.Exists != folder.exists+int(now.UIDNext-folder.uidNext) {
				shrunk = append(shrunk, folder)
			}
			folder.expectNewMail(now)
		}
	}
	dropGoneMail(ctx, run, shrunk)
}

// newestIn asks for a folder's highest UID, which tells too how the folder stands.
func newestIn(in InFolder) imapread.Query {
	return imapread.Query{Folder: in.Folder.Folder, Keys: query.UIDKey{}}
}

// expectNewMail has each search of the folder go on with the mail that has arrived.
func (f *folderMemory) expectNewMail(now imapread.Matches) {
	mayHaveNewMail := now.UIDNext == 0 || now.UIDNext != f.uidNext
	for _, search := range f.searches {
		first := max(1, f.uidNext)
		if len(search.matches) > 0 {
			first = max(first, search.matches[len(search.matches)-1]+1)
		}
		if mayHaveNewMail {
			search.left = slices.Insert(search.left, 0, span{first: first})
		}
	}
	f.uidNext, f.exists = now.UIDNext, now.Exists
}

// Learn takes in what some gaps show: that folders were rebuilt, or have lost mail.
func Learn(ctx context.Context, run *Run, gaps []Gap) {
	var shrunk []*folderMemory
	for _, gap := range gaps {
		folder := run.memory.folders[gap.Folder]
		switch {
		case folder == nil:
		case gap.WasRebuilt():
			run.memory.forget(gap.Folder)
		case gap.Kind == Vanished && !slices.Contains(shrunk, folder):
			shrunk = append(shrunk, folder)
		}
	}
	dropGoneMail(ctx, run, shrunk)
}

func dropGoneMail(ctx context.Context, run *Run, folders []*folderMemory) {
	queries := make([]imapread.Query, len(folders))
	for i, folder := range folders {
		queries[i] = run.query(folder.in, query.Everything)
	}
	for i, present := range run.Account.Reader.Search(ctx, queries) {
		if present.Err != nil || present.Incomplete != nil {
			continue
		}
		for _, search := range folders[i].searches {
			search.matches = uids.Both(search.matches, present.UIDs)
		}
		run.memory.found = nil
	}
}
