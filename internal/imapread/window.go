package imapread

import (
	"slices"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/wire"
)

// Yahoo shows only a window of a large folder, its newest messages, until UIDONLY is enabled (RFC 9586). The only
// sign of it is a round number of messages. Little is known of that mode, so it is entered only once the sign shows.

var windowSizes = []int{10_000, 100_000}

var errWindow = failure.New(failure.ServerError, "the mail server shows only this folder's newest messages, and "+
	"refused to show the rest, so older mail is missing. Look for it in the provider's webmail.")

// showsWindow reports whether a job that has just run saw a folder with the sign.
func (c *connection) showsWindow(j *job) bool {
	if !c.wire.Offers("UIDONLY") || c.wire.IsUIDOnly() {
		return false
	}
	if j.reused {
		return c.isWindowed
	}
	countsWindow := func(cmd *command) bool { return slices.Contains(windowSizes, int(cmd.reply().Counts["MESSAGES"])) }
	return slices.Contains(windowSizes, j.examine.reply().Exists) || slices.ContainsFunc(j.commands, countsWindow)
}

// liftWindow reports whether an attempt was the first to see a window, and must be repeated. That takes a new
// connection, since ENABLE must come before any folder is opened.
func (r *Reader) liftWindow(a attempt) bool {
	if r.hasWindow || !slices.ContainsFunc(a.jobs, func(j *job) bool { return j.isWindowed }) {
		return false
	}
	r.hasWindow = true
	r.hangUp()
	for _, j := range a.jobs {
		for _, cmd := range j.commands {
			cmd.settled = false
		}
	}
	return true
}

func sendEnable(c *connection, cmd *wire.Command) { c.wire.Send(cmd, "ENABLE UIDONLY") }
