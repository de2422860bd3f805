package mailbox

import (
	"context"
	"slices"
	"strings"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
)

// Folder is an allowed folder.
type Folder struct {
	Name       string
	Role       string // "" if it has none
	Selectable bool
	Counts     *imapread.Counts // nil unless they were asked for
}

// FolderList is an account's allowed folders, in order of name.
type FolderList struct {
	Folders []Folder
	Doubt   error // why one may be missing
}

// Folders lists an account's folders. With counts, it fails if no folder could be counted.
func (s *Service) Folders(ctx context.Context, accountName string, withCounts bool) (FolderList, error) {
	a, unlock, err := s.lockNamed(ctx, accountName)
	if err != nil {
		return FolderList{}, err
	}
	defer unlock()
	listing, err := a.List(ctx)
	if err != nil {
		return FolderList{}, err
	}
	var counts map[string]*imapread.Counts
	if withCounts {
		counts, err = countFolders(ctx, a, listing.Allowed)
	}
	if err != nil {
		return FolderList{}, err
	}

	list := FolderList{Doubt: listing.Doubt()}
	for _, f := range listing.Allowed {
		list.Folders = append(list.Folders, Folder{f.Name, f.Role, f.Selectable, counts[f.Name]})
	}
	for _, name := range listing.Missing() {
		list.Folders = append(list.Folders, Folder{Name: name})
	}
	slices.SortFunc(list.Folders, func(a, b Folder) int { return strings.Compare(a.Name, b.Name) })
	return list, nil
}

// ClosedFolders opens each of an account's folders, and says why some do not open. It fails if none does.
func (s *Service) ClosedFolders(ctx context.Context, accountName string) (map[string]error, error) {
	a, unlock, err := s.lockNamed(ctx, accountName)
	if err != nil {
		return nil, err
	}
	defer unlock()
	choice, err := a.Choose(ctx, account.Scope{})
	if err != nil {
		return nil, err
	}
	queries := make([]imapread.Query, len(choice.Folders))
	for i, f := range choice.Folders {
		queries[i] = imapread.Query{Folder: f.Folder, Keys: query.UIDKey{}} // the cheapest search there is
	}
	closed := map[string]error{}
	for i, answer := range a.Reader.Search(ctx, queries) {
		if answer.Err != nil {
			closed[choice.Folders[i].Name], err = answer.Err, answer.Err
		}
	}
	if len(closed) == len(queries) {
		return nil, err
	}
	return closed, nil
}

func countFolders(ctx context.Context, a *account.Account, all []account.Folder) (map[string]*imapread.Counts, error) {
	var folders []imapread.Folder
	for _, f := range all {
		if f.Selectable {
			folders = append(folders, f.Folder)
		}
	}
	answers := a.Reader.Status(ctx, folders)
	isCounted := func(counts imapread.Counts) bool { return counts.Err == nil }
	if len(answers) > 0 && !slices.ContainsFunc(answers, isCounted) {
		return nil, answers[0].Err
	}
	byName := map[string]*imapread.Counts{}
	for i := range answers {
		byName[folders[i].Name] = &answers[i]
	}
	return byName, nil
}
