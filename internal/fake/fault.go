package fake

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"
)

// greeting is the name under which a fault can strike the server's first line.
const greeting = "GREETING"

// InternalHost is named in the text of a fault, so that a result which repeats the server's words can be caught.
const InternalHost = "imap.internal.example.test"

// Actions lists what a Fault can do. docs/scenarios.md describes each.
var Actions = []string{
	"cut", "reset", "bye", "no", "bad", "stall", "drip", "cut-short", "flood", "no-but-stay",
	"rewrite", "change",
}

// Fault is something that goes wrong when a matching command arrives.
type Fault struct {
	On     string  `yaml:"on"`     // a regular expression for the command
	Folder string  `yaml:"folder"` // only in this folder
	Skip   int     `yaml:"skip"`   // matches that pass first
	Times  int     `yaml:"times"`  // once by default; -1 is always
	Do     string  `yaml:"do"`
	Text   string  `yaml:"text"` // of a NO, BAD or BYE
	Find   string  `yaml:"find"` // rewrite: a regular expression for the reply
	With   string  `yaml:"with"`
	Change *Change `yaml:"change"`

	on, find *regexp.Regexp
	struck   bool
}

// Inject arms a fault.
func (s *Server) Inject(fault Fault) (err error) {
	if !slices.Contains(Actions, fault.Do) {
		return fmt.Errorf("unknown fault %q: use one of %s", fault.Do, strings.Join(Actions, ", "))
	}
	if fault.on, err = regexp.Compile(fault.On); err != nil {
		return err
	}
	if fault.find, err = regexp.Compile(fault.Find); err != nil {
		return err
	}
	fault.Times = cmp.Or(fault.Times, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, &fault)
	return nil
}

// Heal removes all faults, and returns those that never struck.
func (s *Server) Heal() (idle []Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, fault := range s.faults {
		if !fault.struck {
			idle = append(idle, *fault)
		}
	}
	s.faults = nil
	return idle
}

func (s *Server) strike(c Command, open string) *Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, fault := range s.faults {
		inFolder := fault.Folder == open
		if c.Name == "EXAMINE" || c.Name == "STATUS" {
			inFolder = c.names(fault.Folder)
		}
		if fault.Times == 0 || !fault.on.MatchString(c.Text) || fault.Folder != "" && !inFolder {
			continue
		}
		if fault.Skip--; fault.Skip < 0 {
			fault.Times--
			fault.struck = true
			return fault
		}
	}
	return nil
}

// beforeCommand plays the faults that take the place of a command's execution.
func (f *front) beforeCommand() (handled bool, err error) {
	if f.fault == nil {
		return false, nil
	}
	text := cmp.Or(f.fault.Text, "Trouble at "+InternalHost+" for "+Username)
	switch f.fault.Do {
	case "change":
		return false, f.server.Change(*f.fault.Change)
	case "reset":
		f.resets.Store(true)
		return true, io.EOF
	case "cut":
		return true, io.EOF
	case "bye":
		return true, f.bye(text)
	case "stall":
		for err == nil { // what follows is recorded, and never answered
			var c Command
			c, err = ReadCommand(f.reader, func() {})
			c.Connection = f.number
			f.server.record(c)
		}
		return true, err
	case "no", "bad", "no-but-stay":
		f.reply.Reset()
		status := strings.ToUpper(strings.TrimSuffix(f.fault.Do, "-but-stay")) + " " + text
		if f.command.Name == "EXAMINE" && f.fault.Do == "no" { // imapserver must close the open folder
			f.fault = &Fault{Do: "rewrite", find: regexp.MustCompile(`NO \[NONEXISTENT\][^\r]*`), With: status}
			f.pass(`EXAMINE ""`)
		} else {
			f.answer("", status)
		}
		return true, nil
	}
	return false, nil
}

// deliver sends a reply, through the faults that spoil one.
func (f *front) deliver(reply []byte) error {
	if f.fault == nil {
		return f.send(reply)
	}
	switch f.fault.Do {
	case "rewrite":
		reply = f.fault.find.ReplaceAll(reply, []byte(f.fault.With))
	case "cut-short":
		end := len(reply) / 2
		if literal := syncLiteral.FindIndex(reply); literal != nil {
			end = literal[1] + 1
		}
		return cmp.Or(f.send(reply[:end]), io.EOF)
	case "flood":
		reply = append([]byte("* 1 FETCH (UID 1 BODY[] {4000000000}\r\n"), bytes.Repeat([]byte("flood "), 10_000)...)
	case "drip":
		for ; len(reply) > 1; reply = reply[1:] {
			if err := f.send(reply[:1]); err != nil {
				return err
			}
			select {
			case <-time.After(time.Second):
			case <-f.hungUp:
				return io.EOF
			}
		}
	}
	return f.send(reply)
}
