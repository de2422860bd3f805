package imapread

import (
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"

	"mcp-mail/internal/message"
	"mcp-mail/internal/wire"
)

const maxFolderNameBytes = 900 // keeps a command under 1,000 bytes

var shiftedRun = regexp.MustCompile(`&[A-Za-z0-9+,]*-`)

// Folder is an IMAP mailbox.
type Folder struct {
	Name       string
	Delimiter  string
	Attributes []string // in lower case
	Selectable bool
	onWire     string
}

// Inbox returns the one folder that every account has (RFC 3501 §5.1).
func Inbox() Folder { return Folder{Name: "INBOX", Selectable: true, onWire: "INBOX"} }

// Has reports whether the folder has an attribute, given in lower case.
func (f Folder) Has(attribute string) bool { return slices.Contains(f.Attributes, attribute) }

func foldersFrom(rows []wire.Folder) []Folder {
	byName := map[string]Folder{}
	for _, row := range rows {
		folder := folderFrom(row)
		other, isTaken := byName[folder.Name]
		if isTaken && other.onWire != folder.onWire { // "R&D" beside "R&-D"
			folder.Name += " (" + strings.ToValidUTF8(row.Name, "?") + ")"
		}
		if row.Name != "" && !byName[folder.Name].Selectable {
			byName[folder.Name] = folder
		}
	}
	if _, isListed := byName["INBOX"]; !isListed {
		byName["INBOX"] = Inbox()
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b Folder) int { return strings.Compare(a.Name, b.Name) })
}

func folderFrom(row wire.Folder) Folder {
	folder := Folder{Name: decodeFolderName(row.Name), Delimiter: row.Delimiter, onWire: row.Name}
	for _, attribute := range row.Attributes {
		folder.Attributes = append(folder.Attributes, strings.ToLower(attribute))
	}
	canBeSent := len(row.Name) <= maxFolderNameBytes && !strings.ContainsAny(row.Name, "\r\n\x00")
	folder.Selectable = canBeSent && !folder.Has(`\noselect`) && !folder.Has(`\nonexistent`)
	return folder
}

// decodeFolderName undoes modified UTF-7 (RFC 3501 §5.1.3), and keeps what is not that as it was written.
func decodeFolderName(raw string) string {
	return shiftedRun.ReplaceAllStringFunc(message.DecodeText([]byte(raw), ""), func(run string) string {
		if run == "&-" {
			return "&"
		}
		units, err := base64.RawStdEncoding.Strict().DecodeString(strings.ReplaceAll(run[1:len(run)-1], ",", "/"))
		decoder := encoding.UTF16(encoding.BigEndian, encoding.IgnoreBOM).NewDecoder()
		text, _ := decoder.String(string(units)) // it marks what it cannot decode
		if err != nil || strings.ContainsRune(text, unicode.ReplacementChar) {
			return run
		}
		return text
	})
}
