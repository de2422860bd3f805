package imapread

import (
	"slices"
	"time"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/wire"
)

// Invariant: what a job's commands return counts only if job.opened holds. After a failed EXAMINE, a server may
// answer from the previous folder.

// command is one IMAP command. It can be sent again, and then starts afresh.
type command struct {
	// send writes the command. Its reply is collected in the wire.Command.
	send func(*connection, *wire.Command)
	// isOptional marks a command that the answer can do without. It is not sent twice.
	isOptional bool
	isProbe    bool          // an optional one that gets little time
	patience   time.Duration // the longest silence while the server works on it, if not the usual

	sent    *wire.Command // nil if the latest attempt did not get this far
	isFinal bool          // it is not sent again: its answer outlasts the connection, or it was given up
}

// reply returns what has come for the command so far.
func (c *command) reply() wire.Reply {
	if c.sent == nil {
		return wire.Reply{}
	}
	return c.sent.Reply
}

func (c *command) isAnswered() bool { return c.reply().Status != nil }
func (c *command) isLost() bool     { return !c.isFinal && !c.isAnswered() }
func (c *command) refusal() error   { return c.reply().Refusal() }

// opening is a folder as it must be found.
type opening struct {
	folder      string // as on the wire
	uidValidity uint32 // 0 takes any
}

// job is commands that belong together, after an EXAMINE if they need a folder.
type job struct {
	in          opening
	mayReuse    bool // if the folder is open already, NOOP can stand in for EXAMINE
	literalSize int  // the longest that is expected
	commands    []*command
	searches    []*command // those of the commands that are a SEARCH

	examine command  // or the NOOP that stands in for it
	reused  bool     // it was the NOOP
	window  error    // set if the folder showed only its newest mail
	failed  error    // why the job was given up
	culprit *command // the server hung up on this one twice
}

func (j *job) needsFolder() bool { return j.in.folder != "" }

func (j *job) canReuse(c *connection) bool {
	return j.mayReuse && j.in.uidValidity != 0 && j.in == c.openFolder
}

// uidValidity is what the folder was found to have, or 0 if it did not open.
func (j *job) uidValidity() uint32 {
	switch {
	case !j.examine.isAnswered() || j.examine.refusal() != nil:
		return 0
	case j.reused: // it cannot change under an open folder: a server hangs up instead
		return j.in.uidValidity
	case j.examine.reply().IsEmpty: // some servers give a folder that was never used none, and there is no UID to mistake
		return max(1, j.examine.reply().UIDValidity)
	}
	return j.examine.reply().UIDValidity
}

func (j *job) opened() bool {
	found := j.uidValidity()
	return found != 0 && (j.in.uidValidity == 0 || j.in.uidValidity == found)
}

// wasCutInOpenFolder reports whether time ran out before the NOOP completed, which Dovecot lets wait for the commands
// after it. The folder was open already, so the rows that have come are its own.
func (j *job) wasCutInOpenFolder() bool {
	return j.reused && !j.examine.isAnswered() && failure.Is(j.failed, failure.Timeout)
}

// isLost reports whether the connection ended before the job did.
func (j *job) isLost() bool {
	if j.needsFolder() && !j.opened() {
		return !j.examine.isAnswered()
	}
	return slices.ContainsFunc(j.commands, (*command).isLost)
}

// firstLost returns the command that the server had got to, counting EXAMINE with the one after it.
func (j *job) firstLost() *command {
	i := slices.IndexFunc(j.commands, (*command).isLost)
	if i < 0 {
		return &j.examine
	}
	return j.commands[i]
}

// keepAnswers saves what a new connection need not ask again. A server that hangs up after some refusals would
// otherwise never get to the end.
func (j *job) keepAnswers() {
	if j.in.uidValidity == 0 || j.reused || !j.opened() {
		return
	}
	for _, c := range j.commands {
		if c.isAnswered() && !isThrottle(c.refusal()) && !needsNewConnection(c.refusal()) {
			c.isFinal = true
		}
	}
}

// dropOptional leaves the job's optional commands unanswered for good.
func (j *job) dropOptional() {
	for _, c := range j.commands {
		if c.isOptional {
			c.sent, c.isFinal = nil, true
		}
	}
}

// refusal returns the first of the job's refusals that is of a kind, or nil.
func (j *job) refusal(isOfKind func(error) bool) error {
	for _, c := range append([]*command{&j.examine}, j.commands...) {
		if isOfKind(c.refusal()) {
			return c.refusal()
		}
	}
	return nil
}

// mayOpenLater reports whether the folder was refused for a reason that most often passes at once.
func (j *job) mayOpenLater() bool {
	return isPassing(j.examine.refusal()) || hasCode(j.examine.refusal(), "SERVERBUG")
}

// hasNews reports whether the server told of a change to the folder during the job.
func (j *job) hasNews() bool {
	return j.examine.reply().News || slices.ContainsFunc(j.commands, func(c *command) bool { return c.reply().News })
}

// err tells why the job as a whole has no answer. A refusal of one of its commands is not among the reasons.
func (j *job) err() error {
	switch {
	case j.failed != nil, !j.needsFolder(), j.opened():
		return j.failed
	case j.examine.refusal() != nil:
		return explainOpening(j.examine.refusal())
	case j.uidValidity() == 0:
		return failure.New(failure.ServerError,
			"the server gave no UIDVALIDITY for the folder, so its messages cannot be identified. Try another folder.")
	}
	return failure.New(failure.UIDValidityChanged, "the folder's uidvalidity is now %d, not %d, so the uid may mean "+
		"another message. Search again for the new uid.", j.uidValidity(), j.in.uidValidity)
}
