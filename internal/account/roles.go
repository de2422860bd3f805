package mailbox

import (
	"slices"
	"strings"

	"mcp-mail/internal/imapread"
	"mcp-mail/internal/sanitize"
)

// usualNames gives each role's names in lower case, the likeliest first.
var usualNames = map[string][]string{
	"sent": {
		"sent", "sent items", "sent messages", "sent mail", "gesendet", "gesendete elemente", "gesendete objekte", "envoyés", "éléments envoyés", "messages envoyés",
		"enviados", "elementos enviados", "itens enviados", "posta inviata", "inviata", "verzonden items", "verzonden", "отправленные", "已发送", "已发送邮件", "送信済み", "送信済みアイテム",
	},
	"drafts":  {"drafts", "draft", "entwürfe", "brouillons", "borradores", "rascunhos", "bozze", "concepten", "черновики", "草稿箱", "草稿", "下書き"},
	"archive": {"archive", "archives", "archiv", "archivo", "arquivo", "archivio", "archief", "архив", "归档", "アーカイブ"},
	"junk": {
		"junk", "junk email", "junk e-mail", "junk mail", "spam", "bulk", "bulk mail", "junk-e-mail", "spamverdacht", "courrier indésirable", "indésirables",
		"correo no deseado", "posta indesiderata", "ongewenste e-mail", "спам", "垃圾邮件", "迷惑メール",
	},
	"trash": {
		"trash", "deleted items", "deleted messages", "deleted", "bin", "papierkorb", "gelöschte elemente", "gelöscht", "corbeille", "éléments supprimés", "papelera",
		"elementos eliminados", "lixeira", "cestino", "prullenbak", "verwijderde items", "удаленные", "удалённые", "корзина", "已删除", "已删除邮件", "ゴミ箱",
	},
	"all": {"all mail"},
}

// folder is a folder under the name that results give it.
type folder struct {
	imapread.Folder
	role    string
	ownName string // with any invisible characters; the allow-list goes by it
}

func inbox() folder { return folder{imapread.Inbox(), "inbox", "INBOX"} }

func (f folder) has(attribute string) bool { return slices.Contains(f.Attributes, attribute) }

// mirrorsAll goes by the server's word alone: an ordinary folder can be named "All Mail".
func (f folder) mirrorsAll() bool { return f.has(`\all`) }

// isView reports whether the folder only shows mail that others hold.
func (f folder) isView() bool { return f.mirrorsAll() || f.has(`\flagged`) || f.has(`\important`) }

// withRoles takes each role from the LIST attributes (RFC 6154), else from the usual names.
func withRoles(listed []imapread.Folder) []folder {
	folders, taken := make([]folder, len(listed)), map[string]bool{}
	for _, f := range listed {
		taken[f.Name] = true
	}
	for i, f := range listed {
		folders[i].ownName = f.Name
		// Invisible characters go, unless they are all that tells two folders apart.
		if visible := sanitize.Line(f.Name); !taken[visible] && strings.Join(strings.Fields(f.Name), " ") != visible && visible != "" {
			f.Name, taken[visible] = visible, true
		}
		if folders[i].Folder = f; f.Name == "INBOX" {
			folders[i].role = "inbox"
		}
	}
	slices.SortFunc(folders, func(a, b folder) int { return strings.Compare(a.Name, b.Name) })
	for role := range usualNames {
		for i, f := range folders {
			if f.has(`\`+role) && (f.role == "" || f.role != "inbox" && role < f.role) {
				folders[i].role = role
			}
		}
	}
	for role, names := range usualNames {
		for _, name := range names {
			if slices.ContainsFunc(folders, func(f folder) bool { return f.role == role }) {
				break
			}
			if i := slices.IndexFunc(folders, func(f folder) bool { return f.role == "" && f.Selectable && f.topName() == name }); i >= 0 {
				folders[i].role = role
			}
		}
	}
	return folders
}

// topName is the name in lower case, without the INBOX under which some servers keep every folder.
func (f folder) topName() string {
	return strings.TrimPrefix(strings.ToLower(f.Name), "inbox"+f.Delimiter)
}
