package wire

import (
	"bytes"
	"strings"
)

// Folder is one row of a LIST reply.
type Folder struct {
	Name       string // as the server wrote it, and as it must be sent back
	Delimiter  string
	Attributes []string
}

// Counts are the items of a STATUS reply, by their names in upper case.
type Counts map[string]uint32

func (c *Conn) receiveFolder(rest []byte) {
	list := c.oldest(nameList)
	if list == nil {
		return
	}
	folder, ok := readFolder(rest)
	if !ok {
		list.Garbled = true
		return
	}
	list.Folders = append(list.Folders, folder)
}

// readFolder reads `(\Sent) "/" "Sent Items"`.
func readFolder(text []byte) (folder Folder, ok bool) {
	attributes, rest, hasAttributes := ReadValue(text)
	delimiter, rest, hasDelimiter := readDelimiter(rest)
	rest = skipSpaces(rest)
	if !hasAttributes || !hasDelimiter || len(rest) == 0 {
		return folder, false
	}
	for _, attribute := range attributes.List {
		folder.Attributes = append(folder.Attributes, attribute.String())
	}
	if len(delimiter) == 1 && delimiter[0] >= ' ' && delimiter[0] <= '~' {
		folder.Delimiter = delimiter
	}

	name, after, ok := ReadValue(rest)
	endsWell := len(after) == 0 || bytes.HasPrefix(after, []byte(` ("`)) // extended data (RFC 5258)
	if !ok || name.IsList || name.IsNil || !endsWell {                   // the server left spaces or quotes bare
		name.Text = bytes.TrimSuffix(bytes.TrimPrefix(rest, []byte(`"`)), []byte(`"`))
	}
	folder.Name = folderName(name.Text)
	return folder, true
}

func readDelimiter(text []byte) (delimiter string, rest []byte, ok bool) {
	rest, isUnescaped := bytes.CutPrefix(text, []byte(` "\" `))
	if isUnescaped {
		return `\`, rest, true
	}
	value, rest, ok := ReadValue(text)
	return value.String(), rest, ok
}

// folderName gives INBOX, which has any letter case (RFC 3501 §5.1), one spelling.
func folderName(raw []byte) string {
	if strings.EqualFold(string(raw), "INBOX") {
		return "INBOX"
	}
	return string(raw)
}

// receiveCounts takes `"Sent Items" (MESSAGES 9 UNSEEN 0)`. It reads from the end, since the name may be unquoted.
func (c *Conn) receiveCounts(rest []byte) {
	start := max(bytes.LastIndexByte(rest, '('), 0)
	name, after, ok := ReadValue(rest[:start])
	if !ok || name.IsNil || len(skipSpaces(after)) > 0 {
		name.Text = bytes.TrimSpace(rest[:start])
	}
	folder := folderName(name.Text)
	status := c.find(func(cmd *Command) bool { return cmd.name == nameStatus && cmd.Folder == folder })
	if status == nil {
		return
	}
	status.Counts = Counts{}
	items, _, _ := ReadValue(rest[start:])
	for i := 0; i < len(items.List); i += 2 {
		if count, ok := items.At(i + 1).Number(); ok {
			status.Counts[strings.ToUpper(items.At(i).String())] = count
		}
	}
}
