package search

import (
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/uids"
)

// Set is messages of one account. It has an entry, maybe empty, for each folder that has answered, in order of name.
// A Set is never changed, so stages and caches can share one.
type Set []InFolder

// InFolder is the messages of a Set that lie in one folder.
type InFolder struct {
	Folder      account.Folder
	UIDValidity uint32   // 0 until the folder has been opened
	UIDs        []uint32 // ascending
}

func emptySet(folders []account.Folder) Set {
	set := make(Set, len(folders))
	for i, folder := range folders {
		set[i].Folder = folder
	}
	return set
}

// Count returns the number of messages.
func (s Set) Count() (count int) {
	for _, in := range s {
		count += len(in.UIDs)
	}
	return count
}

// In returns the entry of a folder. It is empty if the set has none.
func (s Set) In(folder string) InFolder {
	i := slices.IndexFunc(s, func(in InFolder) bool { return in.Folder.Name == folder })
	if i < 0 {
		return InFolder{}
	}
	return s[i]
}

func (s Set) has(folder string) bool { return s.In(folder).Folder.Name != "" }

// Map returns a set of the same folders, with other messages.
func (s Set) Map(choose func(InFolder) []uint32) Set {
	mapped := slices.Clone(s)
	for i, in := range s {
		mapped[i].UIDs = choose(in)
	}
	return mapped
}

// withoutMessages returns a set of the same folders that is empty.
func (s Set) withoutMessages() Set { return s.Map(func(InFolder) []uint32 { return nil }) }

// Where returns the messages that pass a test.
func (s Set) Where(passes func(folder string, uid uint32) bool) Set {
	return s.Map(func(in InFolder) []uint32 {
		return uids.Where(in.UIDs, func(uid uint32) bool { return passes(in.Folder.Name, uid) })
	})
}

// with returns the messages of both sets.
func (s Set) with(other Set) Set {
	both := s.Map(func(in InFolder) []uint32 { return uids.Union(in.UIDs, other.In(in.Folder.Name).UIDs) })
	for _, in := range other {
		if !s.has(in.Folder.Name) {
			both = append(both, in)
		}
	}
	return both
}

// Without returns the messages that another set lacks.
func (s Set) Without(other Set) Set {
	return s.Map(func(in InFolder) []uint32 { return uids.Without(in.UIDs, other.In(in.Folder.Name).UIDs) })
}

// Only returns a set of the same folders with just the messages of some hits.
func (s Set) Only(hits []Hit) Set {
	byFolder := map[string][]uint32{}
	for _, hit := range hits {
		byFolder[hit.Folder] = append(byFolder[hit.Folder], hit.UID)
	}
	return s.Map(func(in InFolder) []uint32 { return uids.Union(byFolder[in.Folder.Name], nil) })
}

func (s Set) folders() (folders []account.Folder) {
	for _, in := range s {
		folders = append(folders, in.Folder)
	}
	return folders
}

// Less returns the set without the folders that failed and the messages that vanished.
func (s Set) Less(gaps []Gap) (rest Set) {
	failed := map[string]bool{}
	vanished := map[string][]uint32{}
	for _, gap := range gaps {
		switch gap.Kind {
		case FolderFailed:
			failed[gap.Folder] = true
		case Vanished:
			vanished[gap.Folder] = append(vanished[gap.Folder], gap.UID)
		}
	}
	for _, in := range s {
		if gone := vanished[in.Folder.Name]; gone != nil {
			in.UIDs = uids.Without(in.UIDs, slices.Sorted(slices.Values(gone)))
		}
		if !failed[in.Folder.Name] && !failed[""] {
			rest = append(rest, in)
		}
	}
	return rest
}

func (s Set) nonEmpty() Set {
	return slices.DeleteFunc(slices.Clone(s), func(in InFolder) bool { return len(in.UIDs) == 0 })
}

func (in InFolder) request(items imapread.Items) imapread.Request {
	return imapread.Request{Folder: in.Folder.Folder, UIDValidity: in.UIDValidity, UIDs: in.UIDs, Items: items}
}

func byRank(a, b InFolder) int { return a.Folder.Rank() - b.Folder.Rank() }
