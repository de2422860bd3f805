package account

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"mcp-mail/internal/imapread"
)

// The roles of folders. Apart from Inbox, each is a LIST attribute too (RFC 6154).
const (
	Inbox   = "inbox"
	All     = "all"
	Archive = "archive"
	Drafts  = "drafts"
	Junk    = "junk"
	Sent    = "sent"
	Trash   = "trash"
)

var markedRoles = []string{All, Archive, Drafts, Junk, Sent, Trash}

// RoleNamed returns the role that a caller means by a word, or "".
func RoleNamed(word string) string {
	word = strings.ToLower(word)
	switch {
	case word == "spam":
		return Junk
	case word == Inbox, slices.Contains(markedRoles, word):
		return word
	}
	return ""
}

// withRoles takes each folder's role from its LIST attributes, else from its name. Several folders can have one
// role, since each mail program makes its own. The marked ones are then the main ones, or else the likeliest name.
func withRoles(listed []imapread.Folder) []Folder {
	folders := withVisibleNames(listed)
	hasMain := map[string]bool{}
	for i := range folders {
		role := folders[i].markedRole()
		folders[i].Role, folders[i].isMain = role, role != ""
		hasMain[role] = true
	}
	byName := map[string][]int{}
	for i, f := range folders {
		if f.Role == "" && f.Selectable {
			byName[f.topName()] = append(byName[f.topName()], i)
		}
	}
	for _, role := range markedRoles {
		for _, name := range usualNames[role] {
			for _, i := range byName[name] {
				folders[i].Role, folders[i].isMain = role, !hasMain[role]
				hasMain[role] = true
			}
			delete(byName, name)
		}
	}
	return folders
}

func (f Folder) markedRole() string {
	if f.Name == "INBOX" {
		return Inbox
	}
	for _, role := range markedRoles {
		if f.Has(`\` + role) {
			return role
		}
	}
	return ""
}

// topName is the name in lower case, without the INBOX under which some servers keep every folder.
func (f Folder) topName() string {
	return strings.TrimPrefix(strings.ToLower(norm.NFC.String(f.Name)), "inbox"+f.Delimiter)
}
