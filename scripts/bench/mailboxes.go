package main

import (
	"os"
	"slices"

	"mcp-mail/internal/dovecot"
	"mcp-mail/internal/fake"
)

const proseFolders = 6

// site is a mailbox and the servers that hold it.
type site struct {
	servers  []*fake.Server // one for each account of the widest task
	stripped *fake.Server   // with --dovecot: the same Dovecot, with its extensions hidden
	stops    []func()
}

// largeMailbox has many short, alike messages, and the few that the tasks read.
func (b *bench) largeMailbox() (fake.Mailbox, error) {
	box := fake.Generate(fake.Scale{Messages: b.Messages, Folders: b.Folders, Order: b.Order})
	documents, err := fake.Load(os.DirFS("fixtures/documents"))
	if err != nil {
		return box, err
	}
	archive := &box.Folders[2] // its first filler gives way to the PDF
	archive.Messages[pdfUID-1].Content = documents.Folders[0].Messages[0].Content
	plantInvoices(&box.Folders[1])
	return box, nil
}

func (b *bench) proseMailbox() (fake.Mailbox, error) {
	return fake.Generate(fake.Scale{Messages: b.ProseMessages, Folders: proseFolders, Order: b.Order, Prose: true}), nil
}

// serveNew makes a mailbox, and starts its servers. The site is to be stopped even after an error.
func (b *bench) serveNew(mailbox func() (fake.Mailbox, error)) (s *site, err error) {
	s = &site{}
	box, err := mailbox()
	if err != nil {
		return s, err
	}
	options := fake.Options{Mailbox: box, Delay: b.Delay}
	if options.Profile, err = fake.ProfileNamed(b.Profile); err != nil {
		return s, err
	}
	if b.Dovecot {
		upstream, err := dovecot.Start(box)
		if err != nil {
			return s, err
		}
		s.stops = append(s.stops, func() { _ = upstream.Close() }) // only temporary files are at stake
		options.Upstream = upstream.Address
		if err := s.startStripped(options); err != nil {
			return s, err
		}
	}
	for range accountsSideBySide {
		server, err := s.start(options)
		if err != nil {
			return s, err
		}
		s.servers = append(s.servers, server)
	}
	return s, nil
}

func (s *site) start(options fake.Options) (*fake.Server, error) {
	server, err := fake.Start(options)
	if err == nil {
		s.stops = append(s.stops, server.Close)
	}
	return server, err
}

func (s *site) startStripped(options fake.Options) error {
	proxy, err := hideExtensions(options.Upstream)
	if err != nil {
		return err
	}
	s.stops = append(s.stops, func() { _ = proxy.Close() }) // nothing is lost
	options.Upstream = proxy.Addr().String()
	s.stripped, err = s.start(options)
	return err
}

func (s *site) serversFor(t task) []*fake.Server {
	if t.hidesExtensions {
		return []*fake.Server{s.stripped}
	}
	return s.servers[:max(1, t.accounts)]
}

func (s *site) stop() {
	for _, stop := range slices.Backward(s.stops) {
		stop()
	}
}
