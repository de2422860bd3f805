package imapread

import (
	"cmp"
	"context"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/wire"
)

// Counts is the size of a folder, or why it is unknown.
type Counts struct {
	Messages, Unread int
	Err              error
}

// status is the Read for a folder's Counts.
type status struct {
	counts  *Counts
	folder  Folder
	job     *job
	command command
}

// Status counts the messages of each folder.
func (r *Reader) Status(ctx context.Context, folders []Folder) []Counts {
	counts := make([]Counts, len(folders))
	reads := make([]Read, len(folders))
	for i, folder := range folders {
		reads[i] = &status{counts: &counts[i], folder: folder}
	}
	r.Do(ctx, reads...)
	return counts
}

func (s *status) plan(b *round) {
	s.command.send = func(c *connection, cmd *wire.Command) { // written here for the same reason as EXAMINE
		cmd.Folder = s.folder.onWire
		c.wire.Send(cmd, "STATUS "+folderArgument(s.folder.onWire)+" (MESSAGES UNSEEN)")
	}
	s.job = b.newJob(opening{})
	s.job.commands = []*command{&s.command}
}

func (s *status) absorb() bool {
	err := cmp.Or(s.job.err(), explainOpening(s.command.refusal()))
	messages, hasMessages := s.command.reply().Counts["MESSAGES"]
	unread, hasUnread := s.command.reply().Counts["UNSEEN"]
	if err == nil && (!hasMessages || !hasUnread) {
		err = failure.New(failure.ServerError,
			"the mail server gave no counts for this folder. count_messages counts it another way.")
	}
	*s.counts = Counts{Messages: int(messages), Unread: int(unread), Err: err}
	return true
}
