package search

import (
	"sync/atomic"

	"mcp-mail/internal/imapread"
	"mcp-mail/internal/uids"
)

// Invariant: all that a Memory holds of a folder was learnt under one UIDVALIDITY.

// Memory is what the calls for one question have learnt of one account. It is used under the account's lock.
type Memory struct {
	folders map[string]*folderMemory
	tables  map[string]anyTable // what has been read or judged of messages, by a name that says what
	bounds  map[order]sortKey   // beyond which the server has been asked for the mail
	found   *foundBefore        // nil until Find has finished
	sifting pace                // in bytes

	size atomic.Int64
}

// order is a Sort without its count.
type order struct {
	by        string
	ascending bool
}

// folderMemory is what is known of one folder.
type folderMemory struct {
	in       InFolder // without messages
	uidNext  uint32   // as of the first answer, or the latest Refresh; 0 if the server does not tell
	exists   int
	searches map[string]*searchMemory // by their keys

	wasCut bool // a call ended while the server was searching it
	isSlow bool // it is searched in ranges of UIDs
}

// searchMemory is how far one search of a folder has got.
type searchMemory struct {
	matches    []uint32
	incomplete error
	left       []span // the highest first
	pace       pace   // in UIDs
	failure    error  // why it was given up
}

// span is a range of UIDs. A last of 0 is open.
type span struct{ first, last uint32 }

type anyTable interface {
	forget(folder string)
	bytes() int
}

// What a Memory is taken to need, unless a value has a method Bytes.
const bytesPerUID, bytesPerRow = 8, 64

// NewMemory returns an empty memory.
func NewMemory() *Memory {
	return &Memory{folders: map[string]*folderMemory{}, tables: map[string]anyTable{}, bounds: map[order]sortKey{}}
}

// Size returns about how many bytes the memory held when it was last measured. It needs no lock.
func (m *Memory) Size() int { return int(m.size.Load()) }

// Measure brings the size of the run's memory up to date.
func (r *Run) Measure() {
	bytes := 0
	for _, folder := range r.memory.folders {
		for _, search := range folder.searches {
			bytes += bytesPerRow + bytesPerUID*len(search.matches)
		}
	}
	for _, table := range r.memory.tables {
		bytes += table.bytes()
	}
	r.memory.size.Store(int64(bytes))
}

// recall returns the table of a name. The name "" gives a new one, which is not kept.
func recall[T any](run *Run, name string) Table[T] {
	table, isKnown := run.memory.tables[name].(Table[T])
	if !isKnown {
		table = Table[T]{}
	}
	if name != "" {
		run.memory.tables[name] = table
	}
	return table
}

func (m *Memory) folder(in InFolder) *folderMemory {
	name := in.Folder.Name
	if m.folders[name] == nil {
		m.folders[name] = &folderMemory{in: InFolder{Folder: in.Folder}, searches: map[string]*searchMemory{}}
	}
	return m.folders[name]
}

// hasAnswer reports whether a search needs nothing more from the server.
func (m *Memory) hasAnswer(s *folderSearch) bool {
	known := m.folder(s.in).searches[s.id().keys]
	return known != nil && (len(known.left) == 0 || known.failure != nil)
}

// opened notes what a search has shown of its folder.
func (m *Memory) opened(in InFolder, answer imapread.Matches) *folderMemory {
	if known := m.folder(in).in.UIDValidity; known != 0 && known != answer.UIDValidity {
		m.forget(in.Folder.Name)
	}
	folder := m.folder(in)
	if folder.in.UIDValidity == 0 {
		folder.in.UIDValidity, folder.uidNext, folder.exists = answer.UIDValidity, answer.UIDNext, answer.Exists
	}
	return folder
}

// forget drops the messages of a folder that was rebuilt. It stays as slow as it was.
func (m *Memory) forget(name string) {
	if folder := m.folders[name]; folder != nil {
		folder.in.UIDValidity = 0
		clear(folder.searches)
	}
	for _, table := range m.tables {
		table.forget(name)
	}
	m.found = nil
}

// answer returns what the search has found so far.
func (f *folderMemory) answer(search *searchMemory) imapread.Matches {
	return imapread.Matches{
		UIDValidity: f.in.UIDValidity,
		UIDNext:     f.uidNext,
		Exists:      f.exists,
		UIDs:        search.matches,
		Incomplete:  search.incomplete,
		Err:         search.failure,
	}
}

func (s *searchMemory) add(answer imapread.Matches) {
	s.matches = uids.Union(s.matches, answer.UIDs)
	if answer.Incomplete != nil {
		s.incomplete = answer.Incomplete
	}
}
