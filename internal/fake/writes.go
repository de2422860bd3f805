package fake

import (
	"io"
	"slices"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
)

// The fake really carries out writes, so that the audit's comparison of the
// mailbox can fail.

func (s *session) edit(name string, change func(*Folder)) error {
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	folder := s.server.box.folder(name)
	if folder == nil {
		return errNoFolder
	}
	change(folder)
	return nil
}

func (s *session) write(change Change) error {
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	return s.server.box.apply(change)
}

func (s *session) Create(name string, _ *imap.CreateOptions) error {
	return s.write(Change{Folder: name, Create: true})
}

func (s *session) Delete(name string) error { return s.write(Change{Folder: name, Delete: true}) }

func (s *session) Rename(name, newName string, _ *imap.RenameOptions) error {
	return s.edit(name, func(f *Folder) { f.Name = newName })
}

func (s *session) Subscribe(string) error   { return nil }
func (s *session) Unsubscribe(string) error { return nil }

func (s *session) Append(name string, r imap.LiteralReader, options *imap.AppendOptions) (*imap.AppendData, error) {
	raw, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	return nil, s.write(Change{
		Folder: name, Deliver: string(raw), Flags: convert[string](options.Flags),
		Received: options.Time,
	})
}

func (s *session) Store(
	_ *imapserver.FetchWriter, set imap.NumSet, flags *imap.StoreFlags, _ *imap.StoreOptions,
) error {
	for _, place := range s.places(set) {
		s.store(s.view.Messages[place], flags)
	}
	return nil
}

func (s *session) store(m *Message, change *imap.StoreFlags) {
	flags := convert[string](change.Flags)
	switch change.Op {
	case imap.StoreFlagsAdd:
		flags = slices.Concat(m.Flags, slices.DeleteFunc(flags, m.has))
	case imap.StoreFlagsDel:
		flags = slices.DeleteFunc(slices.Clone(m.Flags), func(f string) bool {
			return slices.Contains(change.Flags, imap.Flag(f))
		})
	}
	_ = s.edit(s.view.Name, func(f *Folder) { f.setFlags(m.UID, flags) }) // the front ends a session whose folder is gone
}

func (s *session) Expunge(*imapserver.ExpungeWriter, *imap.UIDSet) error {
	return s.edit(s.view.Name, func(f *Folder) { f.remove(func(m *Message) bool { return m.has(`\Deleted`) }) })
}

func (s *session) Copy(set imap.NumSet, destination string) (*imap.CopyData, error) {
	return nil, s.edit(destination, func(f *Folder) {
		for _, place := range s.places(set) {
			copied := *s.view.Messages[place]
			copied.UID = 0
			f.add(copied)
		}
	})
}

func (s *session) Move(_ *imapserver.MoveWriter, set imap.NumSet, destination string) error {
	if _, err := s.Copy(set, destination); err != nil {
		return err
	}
	for _, place := range s.places(set) {
		if err := s.write(Change{Folder: s.view.Name, Expunge: s.view.Messages[place].UID}); err != nil {
			return err
		}
	}
	return nil
}
