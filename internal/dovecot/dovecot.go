// Package dovecot runs a real Dovecot 2.3 on loopback over a fixture, to keep the
// fake honest. It speaks plain IMAP: the fake's relay adds TLS and records the commands.
package dovecot

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"mcp-mail/internal/fake"
)

const startTimeout = 20 * time.Second

const mailLocation = "maildir:{dir}/mail:LAYOUT=fs:DIRNAME=" + maildirName + ":UTF-8"

// The second password file lets XOAUTH2 take the fake's token.
const configuration = `base_dir = {dir}/run
state_dir = {dir}/run
log_path = {dir}/log
protocols = imap
listen = 127.0.0.1
ssl = no
disable_plaintext_auth = no
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
mail_fsync = never
mail_location = ` + mailLocation + `
passdb {
  driver = passwd-file
  mechanisms = plain
  args = {dir}/passwords
}
passdb {
  driver = passwd-file
  mechanisms = xoauth2
  args = {dir}/tokens
}
userdb {
  driver = static
  args = uid={user} gid={group} home={dir}/mail allow_all_users=yes
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = {port}
  }
}
namespace inbox {
  inbox = yes
  separator = /
{roles}}
`

// Server is a running Dovecot.
type Server struct {
	Address string

	dir      string
	index    Index
	process  *exec.Cmd
	expected []string // the mail files, whose names hold the flags
}

// Start serves a mailbox until Close.
func Start(box fake.Mailbox, options ...Option) (_ *Server, err error) {
	s := &Server{}
	for _, option := range options {
		option(s)
	}
	if s.dir, err = os.MkdirTemp("", "dovecot"); err != nil {
		return nil, err
	}
	if err = s.prepare(box); err == nil {
		err = s.launch()
	}
	if err == nil {
		err = s.buildIndex()
	}
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log")) // there is none if it never ran
		return nil, errors.Join(fmt.Errorf("starting Dovecot (apt-get install dovecot-imapd): %w\n%s", err, log), s.Close())
	}
	s.expected = s.mailFiles()
	return s, nil
}

func (s *Server) prepare(box fake.Mailbox) error {
	owner, err := user.Current()
	if err == nil && owner.Uid == "0" { // Dovecot reads no mail as root
		owner, err = user.Lookup("nobody")
	}
	if err != nil {
		return err
	}
	group, err := user.LookupGroupId(owner.Gid)
	if err != nil {
		return err
	}
	port := freePort()
	s.Address = net.JoinHostPort("127.0.0.1", port)
	text := strings.NewReplacer("{dir}", s.dir, "{user}", owner.Username, "{group}", group.Name,
		"{port}", port, "{roles}", roles(box)).Replace(configuration + s.index.configuration())
	return errors.Join(
		os.WriteFile(s.configFile(), []byte(text), 0o600),
		os.WriteFile(filepath.Join(s.dir, "passwords"), []byte(fake.Username+":{PLAIN}"+fake.Password+"\n"), 0o600),
		os.WriteFile(filepath.Join(s.dir, "tokens"), []byte(fake.Username+":{PLAIN}"+fake.Token+"\n"), 0o600),
		writeMailbox(filepath.Join(s.dir, "mail"), box),
		exec.Command("chown", "-R", owner.Uid+":"+owner.Gid, s.dir).Run(),
	)
}

var portsTried atomic.Int64

// freePort stays below the ports that the system hands out, one of which a test beside this one could get first.
func freePort() string {
	const lowest, count = 20_000, 12_000
	for {
		port := fmt.Sprint(lowest + (int64(os.Getpid())*500+portsTried.Add(1))%count)
		// Listening would not do: a child process that started meanwhile would hold on to the port.
		conn, err := net.Dial("tcp", "127.0.0.1:"+port)
		if err != nil {
			return port
		}
		_ = conn.Close() // it has shown that the port is taken
	}
}

func (s *Server) configFile() string { return filepath.Join(s.dir, "dovecot.conf") }

func roles(box fake.Mailbox) string {
	var text strings.Builder
	for _, folder := range box.Folders {
		if folder.Selectable() && folder.Attributes != nil {
			fmt.Fprintf(&text, "  mailbox \"%s\" {\n    special_use = %s\n  }\n", folder.Name,
				strings.Join(folder.Attributes, " "))
		}
	}
	return text.String()
}

func (s *Server) launch() error {
	program, err := exec.LookPath("dovecot")
	if err != nil {
		program = "/usr/sbin/dovecot" // which is not on a Debian user's PATH
	}
	s.process = exec.Command(program, "-F", "-c", s.configFile())
	s.process.Stderr = os.Stderr
	if err := s.process.Start(); err != nil {
		s.process = nil
		return err
	}
	for start := time.Now(); time.Since(start) < startTimeout; time.Sleep(10 * time.Millisecond) {
		var conn net.Conn
		if conn, err = net.Dial("tcp", s.Address); err == nil {
			_ = conn.SetDeadline(start.Add(startTimeout)) // it fails only on a closed socket
			_, err = bufio.NewReader(conn).ReadString('\n')
			if err = errors.Join(err, conn.Close()); err == nil {
				break
			}
		}
	}
	return err
}

// Close stops the server and removes its files.
func (s *Server) Close() error {
	if s.process != nil {
		_ = s.process.Process.Signal(syscall.SIGTERM) // it may have ended by itself
		_ = s.process.Wait()
	}
	return os.RemoveAll(s.dir)
}
