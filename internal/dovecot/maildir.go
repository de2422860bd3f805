package dovecot

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcp-mail/internal/fake"
)

// maildirName holds a folder's mail. A directory without it is \Noselect.
const maildirName = "Maildir-content"

var flagLetters = map[string]rune{`\Draft`: 'D', `\Flagged`: 'F', `\Answered`: 'R', `\Seen`: 'S', `\Deleted`: 'T'}

func writeMailbox(root string, box fake.Mailbox) (err error) {
	for _, folder := range box.Folders {
		dir := filepath.Join(root, folder.Name)
		if err = errors.Join(err, os.MkdirAll(dir, 0o700)); folder.Selectable() {
			err = errors.Join(err, writeFolder(filepath.Join(dir, maildirName), folder))
		}
	}
	return err
}

func writeFolder(dir string, folder fake.Folder) error {
	for _, name := range []string{"cur", "new", "tmp"} {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o700); err != nil {
			return err
		}
	}
	uidList := fmt.Appendf(nil, "3 V%d N%d\n", folder.UIDValidity, folder.UIDNext)
	var keywords []string
	var keywordList []byte
	for _, m := range folder.Messages {
		var letters []rune
		for _, flag := range m.Flags {
			letter, isSystemFlag := flagLetters[flag]
			if !isSystemFlag {
				if !slices.Contains(keywords, flag) {
					keywordList, keywords = fmt.Appendf(keywordList, "%d %s\n", len(keywords), flag), append(keywords, flag)
				}
				letter = 'a' + rune(slices.Index(keywords, flag))
			}
			letters = append(letters, letter)
		}
		slices.Sort(letters)
		name := fileName(m)
		uidList = fmt.Appendf(uidList, "%d :%s\n", m.UID, name)
		path := filepath.Join(dir, "cur", name+":2,"+string(letters))
		mode := os.FileMode(0o600)
		if m.Unreadable {
			mode = 0
		}
		if err := errors.Join(os.WriteFile(path, m.Raw, mode), os.Chtimes(path, m.Received, m.Received)); err != nil {
			return err
		}
	}
	return errors.Join(os.WriteFile(filepath.Join(dir, "dovecot-uidlist"), uidList, 0o600),
		os.WriteFile(filepath.Join(dir, "dovecot-keywords"), keywordList, 0o600))
}

// fileName looks like that of a real delivery, since Dovecot is slow to open folders whose names are regular.
// The same message always gets the same name.
func fileName(m *fake.Message) string {
	seconds := max(m.Received.Unix(), 0)
	random := rand.New(rand.NewPCG(uint64(m.UID), uint64(seconds)))
	microseconds, process := random.IntN(1_000_000), random.IntN(4_000_000)
	return fmt.Sprintf("%d.M%dP%dQ%d.fixture,S=%d,W=%[5]d", seconds, microseconds, process, m.UID, len(m.Raw))
}

// mailFiles lists every folder and message.
func (s *Server) mailFiles() (files []string) {
	_ = filepath.WalkDir(filepath.Join(s.dir, "mail"), func(path string, entry os.DirEntry, err error) error {
		isMail := err == nil && !strings.HasPrefix(entry.Name(), "dovecot") && strings.Contains(path, maildirName)
		if err != nil || entry.IsDir() || isMail {
			files = append(files, path) // an entry that cannot be read makes a difference too
		}
		return nil
	})
	return files
}

// Audit reports whether a message, a flag or a folder changed other than by Change.
func (s *Server) Audit() []string {
	if !slices.Equal(s.mailFiles(), s.expected) {
		return []string{"the Maildir changed"}
	}
	return nil
}
