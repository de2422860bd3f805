package account

import (
	"slices"
	"strings"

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

// usualNames gives each role's names in lower case, the likeliest first.
var usualNames = map[string][]string{
	Sent: {
		"sent", "sent items", "sent messages", "sent mail", "gesendet", "gesendete elemente", "gesendete objekte",
		"envoyés", "éléments envoyés", "messages envoyés", "enviados", "elementos enviados", "itens enviados",
		"posta inviata", "inviata", "verzonden items", "verzonden", "отправленные", "已发送", "已发送邮件", "送信済み",
		"送信済みアイテム",
	},
	Drafts: {
		"drafts", "draft", "entwürfe", "brouillons", "borradores", "rascunhos", "bozze", "concepten", "черновики",
		"草稿箱", "草稿", "下書き",
	},
	Archive: {
		"archive", "archives", "archiv", "archivo", "arquivo", "archivio", "archief", "архив", "归档", "アーカイブ",
	},
	Junk: {
		"junk", "junk email", "junk e-mail", "junk mail", "spam", "bulk", "bulk mail", "junk-e-mail", "spamverdacht",
		"courrier indésirable", "indésirables", "correo no deseado", "posta indesiderata", "ongewenste e-mail", "спам",
		"垃圾邮件", "迷惑メール",
	},
	Trash: {
		"trash", "deleted items", "deleted messages", "deleted", "bin", "papierkorb", "gelöschte elemente", "gelöscht",
		"corbeille", "éléments supprimés", "papelera", "elementos eliminados", "lixeira", "cestino", "prullenbak",
		"verwijderde items", "удаленные", "удалённые", "корзина", "已删除", "已删除邮件", "ゴミ箱",
	},
	All: {"all mail"},
}

// withRoles takes each role from the LIST attributes, else from the usual names.
func withRoles(listed []imapread.Folder) []Folder {
	folders := withVisibleNames(listed)
	for i := range folders {
		folders[i].Role = folders[i].markedRole()
	}
	for _, role := range markedRoles {
		isTaken := slices.ContainsFunc(folders, func(f Folder) bool { return f.Role == role })
		if !isTaken {
			giveRoleByName(folders, role)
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

func giveRoleByName(folders []Folder, role string) {
	for _, name := range usualNames[role] {
		i := slices.IndexFunc(folders, func(f Folder) bool { return f.Role == "" && f.Selectable && f.topName() == name })
		if i >= 0 {
			folders[i].Role = role
			return
		}
	}
}

// topName is the name in lower case, without the INBOX under which some servers keep every folder.
func (f Folder) topName() string {
	return strings.TrimPrefix(strings.ToLower(f.Name), "inbox"+f.Delimiter)
}
