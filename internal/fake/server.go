// Package fake is an IMAP server for tests and demos: go-imap's imapserver over
// fixtures held in memory, with profiles of real servers, faults and delay. It
// records every command at wire level, and its audit shares no code with the
// product's own guard.
package fake

import (
	"bufio"
	"crypto/tls"
	"io"
	"log"
	"net"
	"sync"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
)

// Options describes a server.
type Options struct {
	Mailbox         Mailbox
	Profile         Profile
	CertificateFlaw string        // see NewCertificate
	Delay           time.Duration // of one round trip
	InMemory        bool          // no socket: clients come through Dial
	OnCommand       func(Command)
	Upstream        string // the address of a real server that answers instead; the fake then only records and counts
}

// Server is a running fake.
type Server struct {
	Recorder
	CA   []byte // PEM
	Port int

	options  Options
	tls      *tls.Config
	meter    meter
	socket   net.Listener
	accepted chan net.Conn
	stopped  chan struct{}
	work     sync.WaitGroup

	mu       sync.Mutex
	box      Mailbox
	expected Mailbox // what box would be had no client written
	faults   []*Fault
	clients  []net.Conn
}

// Start runs a server until Close.
func Start(options Options) (*Server, error) {
	s := &Server{
		Port: 993, options: options, box: options.Mailbox.Clone(), expected: options.Mailbox.Clone(),
		accepted: make(chan net.Conn), stopped: make(chan struct{}),
	}
	var err error
	if s.tls, s.CA, err = NewCertificate(options.CertificateFlaw); err != nil {
		return nil, err
	}
	if !options.InMemory {
		if s.socket, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return nil, err
		}
		s.Port = s.socket.Addr().(*net.TCPAddr).Port
		s.work.Go(func() {
			for conn, err := s.socket.Accept(); err == nil; conn, err = s.socket.Accept() {
				s.admit(conn)
			}
		})
	}
	server := imapserver.New(&imapserver.Options{
		NewSession: func(conn *imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
			return &session{front: conn.NetConn().(*front)}, nil, nil
		},
		Caps:         imap.CapSet{imap.CapIMAP4rev1: {}, imap.CapLiteralPlus: {}},
		InsecureAuth: true, // TLS ends below the front, out of imapserver's sight
		Logger:       log.New(io.Discard, "", 0),
	})
	s.work.Go(func() { _ = server.Serve(frontListener{s}) }) // it returns only when stopped
	return s, nil
}

// Dial connects to the server in memory.
func (s *Server) Dial() net.Conn {
	client, server := Pipe()
	s.admit(server)
	return client
}

func (s *Server) admit(conn net.Conn) {
	time.Sleep(s.options.Delay) // the TCP handshake
	number := s.meter.update(func(t *Traffic) { t.Connections++; t.RoundTrips++ }).Connections
	s.mu.Lock()
	s.clients = append(s.clients, conn)
	s.mu.Unlock()
	link := newLink(conn, s.options.Delay, &s.meter, &s.work)
	if s.options.Upstream != "" {
		s.work.Go(func() { s.relay(link, number) })
		return
	}
	f := &front{link: link, server: s, profile: s.options.Profile, number: number}
	if f.client, f.reader = f.link, bufio.NewReader(f.link); !f.profile.StartTLS {
		f.startTLS()
	}
	select {
	case s.accepted <- f:
	case <-s.stopped:
		_ = f.Close()
	}
}

type frontListener struct{ server *Server }

func (l frontListener) Close() error   { return nil }
func (l frontListener) Addr() net.Addr { return &net.TCPAddr{Port: l.server.Port} }

func (l frontListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.server.accepted:
		return conn, nil
	case <-l.server.stopped:
		return nil, net.ErrClosed
	}
}

// Close stops the server and hangs up on its clients.
func (s *Server) Close() {
	close(s.stopped)
	if s.socket != nil {
		_ = s.socket.Close()
	}
	s.mu.Lock()
	for _, conn := range s.clients {
		_ = conn.Close()
	}
	s.mu.Unlock()
	s.work.Wait()
}

func (s *Server) record(c Command) {
	s.Record(c)
	if c.Name == "EXAMINE" {
		s.meter.update(func(t *Traffic) { t.Openings++ })
	}
	if s.options.OnCommand != nil && c.Name != "" {
		s.options.OnCommand(c)
	}
}

// Traffic returns the counters.
func (s *Server) Traffic() Traffic { return s.meter.read() }

// Mailbox returns the present content.
func (s *Server) Mailbox() Mailbox {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.box.Clone()
}

func (s *Server) folder(name string) (Folder, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if folder := s.box.folder(name); folder != nil {
		return *folder, true
	}
	return Folder{}, false
}

// Change alters the mailbox behind the client's back.
func (s *Server) Change(change Change) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	untouched := s.box.differences(s.expected) == nil
	err := s.box.apply(change)
	if untouched { // otherwise a client's write would be forgiven
		s.expected = s.box.Clone()
	}
	return err
}

// Audit lists every sign that a client did more than read the allowed folders.
func (s *Server) Audit(allowed []string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append(s.Violations(allowed), s.box.differences(s.expected)...)
}
