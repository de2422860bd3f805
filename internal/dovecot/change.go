package dovecot

import (
	"errors"
	"fmt"
	"os/exec"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"mcp-mail/internal/fake"
)

// Change alters the mailbox as another mail program would.
func (s *Server) Change(change fake.Change) error {
	untouched := s.Audit() == nil
	client, err := imapclient.DialInsecure(s.Address, nil)
	if err != nil {
		return err
	}
	if err = client.Login(fake.Username, fake.Password).Wait(); err == nil {
		err = errors.Join(s.apply(client, change), client.Logout().Wait())
	}
	if untouched { // otherwise a write by the product would be forgiven
		s.expected = s.mailFiles()
	}
	_ = client.Close() // the server has hung up by now
	return err
}

func (s *Server) apply(client *imapclient.Client, change fake.Change) error {
	if change.Delete {
		return client.Delete(change.Folder).Wait()
	}
	if change.Rename != "" {
		return client.Rename(change.Folder, change.Rename, nil).Wait()
	}
	if change.Create {
		if err := errors.Join(client.Create(change.Folder, nil).Wait(), s.setUIDValidity(change.Folder, 1)); err != nil {
			return err
		}
	}
	folder, err := client.Select(change.Folder, nil).Wait()
	flags := make([]imap.Flag, len(change.Flags))
	for i, flag := range change.Flags {
		flags[i] = imap.Flag(flag)
	}
	switch {
	case err != nil:
	case change.Deliver != "":
		raw := fake.WithCRLF([]byte(change.Deliver))
		command := client.Append(change.Folder, int64(len(raw)), &imap.AppendOptions{Flags: flags, Time: change.Received})
		_, _ = command.Write(raw) // Wait reports a failure
		_ = command.Close()
		_, err = command.Wait()
	case change.Expunge != 0:
		uid := imap.UIDSetNum(imap.UID(change.Expunge))
		err = errors.Join(client.Store(uid, &imap.StoreFlags{Flags: []imap.Flag{imap.FlagDeleted}}, nil).Close(),
			client.UIDExpunge(uid).Close())
	case change.UID != 0:
		err = client.Store(imap.UIDSetNum(imap.UID(change.UID)), &imap.StoreFlags{Flags: flags}, nil).Close()
	case change.ResetUIDValidity:
		err = errors.Join(client.Unselect().Wait(), s.setUIDValidity(change.Folder, folder.UIDValidity+1))
	}
	return err
}

func (s *Server) setUIDValidity(folder string, value uint32) error {
	printed, err := exec.Command("doveadm", "-c", s.configFile(), "mailbox", "update", "-u", fake.Username,
		"--uid-validity", fmt.Sprint(value), folder).CombinedOutput()
	if err != nil {
		return fmt.Errorf("doveadm: %w: %s", err, printed)
	}
	return nil
}
