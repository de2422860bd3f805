package fake

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// Message is one stored mail. It is never modified: a change of flags stores a
// copy, so that sessions and snapshots can hold on to what they saw.
type Message struct {
	UID        uint32
	Flags      []string
	Labels     []string // Gmail's, such as \Important or category:social
	Received   time.Time
	Unreadable bool // fetching any of its content fails
	*Content
}

// Content is the text of a mail, parsed when it is first needed.
type Content struct {
	Raw  []byte
	once sync.Once
	root *entity
}

func (c *Content) tree() *entity {
	c.once.Do(func() { c.root = parseEntity(c.Raw, "text/plain", 0) })
	return c.root
}

func (m *Message) has(flag string) bool {
	return slices.ContainsFunc(m.Flags, func(f string) bool { return strings.EqualFold(f, flag) })
}

func (m *Message) withFlags(flags []string) *Message {
	changed := *m
	changed.Flags = flags
	return &changed
}

// Folder is one IMAP mailbox. Its slice of messages, in UID order, is replaced
// and never modified.
type Folder struct {
	Name        string
	Attributes  []string // such as \Sent or \Noselect
	UIDValidity uint32
	UIDNext     uint32
	Messages    []*Message
	Forbidden   bool // it is listed, but may not be read
}

// Selectable reports whether the folder can be opened.
func (f Folder) Selectable() bool { return !slices.Contains(f.Attributes, `\Noselect`) }

func (f *Folder) add(m Message) {
	if m.UID == 0 {
		m.UID = f.UIDNext
	}
	f.UIDNext = max(f.UIDNext, m.UID+1)
	f.Messages = append(slices.Clip(f.Messages), &m)
}

func (f *Folder) remove(gone func(*Message) bool) {
	f.Messages = slices.DeleteFunc(slices.Clone(f.Messages), gone)
}

func (f *Folder) setFlags(uid uint32, flags []string) {
	f.Messages = slices.Clone(f.Messages)
	for i, m := range f.Messages {
		if m.UID == uid {
			f.Messages[i] = m.withFlags(flags)
		}
	}
}

// Mailbox is the content of one account.
type Mailbox struct {
	Delimiter rune
	Folders   []Folder
}

// Clone returns a mailbox that can change without affecting this one.
func (b Mailbox) Clone() Mailbox {
	b.Folders = slices.Clone(b.Folders)
	return b
}

func (b *Mailbox) folder(name string) *Folder {
	for i := range b.Folders {
		if b.Folders[i].Name == name {
			return &b.Folders[i]
		}
	}
	return nil
}

// differences names what tells b from an earlier state.
func (b Mailbox) differences(earlier Mailbox) []string {
	var found []string
	for _, was := range earlier.Folders {
		now := b.folder(was.Name)
		if now == nil || now.UIDValidity != was.UIDValidity || !slices.Equal(now.Messages, was.Messages) {
			found = append(found, fmt.Sprintf("the mailbox changed: folder %q", was.Name))
		}
	}
	if len(b.Folders) != len(earlier.Folders) {
		found = append(found, "the mailbox changed: number of folders")
	}
	return found
}

// Change is something that another client, or the server, does to a folder.
type Change struct {
	Folder           string    `yaml:"folder"`
	Create           bool      `yaml:"create"`
	Forbid           bool      `yaml:"forbid"`
	Delete           bool      `yaml:"delete"`
	Rename           string    `yaml:"rename"`  // the new name
	Deliver          string    `yaml:"deliver"` // the text of a mail
	Expunge          uint32    `yaml:"expunge"`
	UID              uint32    `yaml:"uid"` // the message that gets Flags
	Flags            []string  `yaml:"flags"`
	Labels           []string  `yaml:"labels"`
	Received         time.Time `yaml:"received"`
	ResetUIDValidity bool      `yaml:"reset_uidvalidity"`
}

func (b *Mailbox) apply(change Change) error {
	if change.Create {
		b.Folders = append(b.Folders, Folder{Name: change.Folder, UIDValidity: 1, UIDNext: 1})
	}
	folder := b.folder(change.Folder)
	switch {
	case folder == nil:
		return fmt.Errorf("no folder %q to change", change.Folder)
	case change.Delete:
		b.Folders = slices.DeleteFunc(b.Folders, func(f Folder) bool { return f.Name == change.Folder })
	case change.Forbid:
		folder.Forbidden = true
	case change.Rename != "":
		folder.Name = change.Rename
	case change.Deliver != "":
		folder.add(Message{
			Flags: change.Flags, Labels: change.Labels, Received: change.Received,
			Content: &Content{Raw: WithCRLF([]byte(change.Deliver))},
		})
	case change.Expunge != 0:
		folder.remove(func(m *Message) bool { return m.UID == change.Expunge })
	case change.UID != 0:
		folder.setFlags(change.UID, change.Flags)
	case change.ResetUIDValidity:
		folder.UIDValidity++
	case !change.Create:
		return fmt.Errorf("the change to %q says nothing to do", change.Folder)
	}
	return nil
}
