package imapread

import (
	"cmp"
	"context"
	"strings"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/wire"
)

// StatusItems says what a Status asks for.
type StatusItems string

// The things that can be asked of a folder without opening it.
const (
	Size StatusItems = "MESSAGES UNSEEN"
	End  StatusItems = "UIDVALIDITY UIDNEXT"
)

// Counts is the size of a folder, or why it is unknown.
type Counts struct {
	Messages, Unread int
	Err              error
}

// Status is the Read for what a server tells of a folder that is not open.
type Status struct {
	Counts
	UIDValidity, UIDNext uint32

	folder  Folder
	items   StatusItems
	job     *job
	command command
}

// NewStatus returns a status for Reader.Do.
func NewStatus(folder Folder, items StatusItems) *Status {
	return &Status{folder: folder, items: items}
}

// Status counts the messages of each folder.
func (r *Reader) Status(ctx context.Context, folders []Folder) []Counts {
	reads := make([]Read, len(folders))
	for i, folder := range folders {
		reads[i] = NewStatus(folder, Size)
	}
	r.Do(ctx, reads...)
	counts := make([]Counts, len(folders))
	for i, read := range reads {
		counts[i] = read.(*Status).Counts
	}
	return counts
}

func (s *Status) plan(b *round) {
	s.command.send = func(c *connection, cmd *wire.Command) { // written here for the same reason as EXAMINE
		cmd.Folder = s.folder.onWire
		c.wire.Send(cmd, "STATUS "+folderArgument(s.folder.onWire)+" ("+string(s.items)+")")
	}
	s.job = b.newJob(opening{})
	s.job.commands = []*command{&s.command}
}

func (s *Status) absorb() bool {
	told := s.command.reply().Counts
	s.Messages, s.Unread = int(told["MESSAGES"]), int(told["UNSEEN"])
	s.UIDValidity, s.UIDNext = told["UIDVALIDITY"], told["UIDNEXT"]
	s.Err = cmp.Or(s.job.err(), explainOpening(s.command.refusal()))
	if s.Err == nil && s.job.isWindowed {
		s.Err = errWindow
	}
	for item := range strings.FieldsSeq(string(s.items)) {
		if _, isTold := told[item]; !isTold && s.Err == nil {
			s.Err = failure.New(failure.ServerError,
				"the mail server gave no counts for this folder. count_messages counts it another way.")
		}
	}
	return true
}
