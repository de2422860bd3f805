package account

import (
	"context"

	"mcp-mail/internal/imapread"
)

// List asks the server for the folders.
func (a *Account) List(ctx context.Context) (Listing, error) {
	list := &imapread.List{}
	a.Reader.Do(ctx, list)
	return a.adopt(list)
}

// Listing returns the latest listing, which has no folders before the first LIST.
func (a *Account) Listing() Listing { return a.listing }

// ListingWith returns the latest listing if it has all of some names, and else a new one.
func (a *Account) ListingWith(ctx context.Context, names ...string) (Listing, error) {
	for _, name := range names {
		if _, err := a.listing.Named(name); err != nil {
			return a.List(ctx)
		}
	}
	return a.listing, nil
}

func (a *Account) adopt(list *imapread.List) (Listing, error) {
	if list.Err != nil {
		return Listing{}, list.Err
	}
	a.listing = newListing(list, a.listing.allowList)
	return a.listing, nil
}

// Resolve finds the one folder that a caller means by a name or a role.
func (a *Account) Resolve(ctx context.Context, name string) (Folder, error) {
	if folder, found := a.listing.exactly(name); found {
		return folder, nil
	}
	listing, err := a.List(ctx)
	if err != nil {
		return Folder{}, err
	}
	return listing.lookUp(name)
}

// Scope says which folders an operation covers.
type Scope struct {
	Folder string // a name or a role; "" is the whole account
	Unique bool   // leave out the folders that only repeat others' mail
}

// Choice is the folders of a Scope. It may come from an earlier listing, so that work can start at once. Then
// Recheck has to join the first batch of that work, and Confirm follows it.
type Choice struct {
	Folders []Folder
	Doubt   error // why a folder may be missing

	scope   Scope
	recheck *imapread.List
}

// Recheck returns the reads that Confirm needs: a LIST, or none.
func (c Choice) Recheck() []imapread.Read {
	if c.recheck == nil {
		return nil
	}
	return []imapread.Read{c.recheck}
}

// Choose returns the folders of a scope. It costs a round trip only if the latest listing has no answer.
func (a *Account) Choose(ctx context.Context, scope Scope) (Choice, error) {
	folder, isExact := a.listing.exactly(scope.Folder)
	if isExact && (folder.Role != scope.Folder || folder.Role == Inbox) {
		return Choice{Folders: []Folder{folder}}, nil
	}
	choice, err := a.listing.choose(scope)
	if err == nil {
		choice.recheck = &imapread.List{}
		return choice, nil
	}
	listing, err := a.List(ctx)
	if err != nil {
		return Choice{}, err
	}
	return listing.choose(scope)
}

// Confirm returns the choice as the server's folders are now. If the LIST failed, the old one stands, with a doubt.
func (a *Account) Confirm(choice Choice) (Choice, error) {
	if choice.recheck == nil {
		return choice, nil
	}
	listing, err := a.adopt(choice.recheck)
	if err != nil {
		return Choice{Folders: choice.Folders, Doubt: err}, nil //nolint:nilerr // it is reported as the doubt
	}
	return listing.choose(choice.scope)
}

func (l Listing) choose(scope Scope) (Choice, error) {
	if scope.Folder == "" {
		folders, err := l.wholeAccount(scope.Unique)
		return Choice{Folders: folders, Doubt: l.Doubt(), scope: scope}, err
	}
	folders, err := l.Named(scope.Folder)
	return Choice{Folders: folders, scope: scope}, err
}
