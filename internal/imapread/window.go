package imapread

import (
	"context"
	"errors"
	"slices"
	"time"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/wire"
)

// Yahoo shows only a window of a large folder, its newest messages, until UIDONLY is enabled (RFC 9586). The only
// sign of it is a round number of messages. Little is known of that mode, so it is entered only once the sign shows.
// Gmail has a setting that does the same, and nothing lifts it.

var (
	windowSizes      = []int{10_000, 100_000}
	gmailWindowSizes = []int{1000, 2000, 5000, 10_000}
)

// liftPause is how long the window is borne once UIDONLY has failed.
const liftPause = 30 * time.Minute

var errWindow = failure.New(failure.ServerError, "the mail server shows only this folder's newest messages, and "+
	"would not show the rest, so older mail is missing. Look for it in the provider's webmail.")

var errGmailWindow = failure.New(failure.ServerError,
	"the folder shows just as many messages as Gmail's limit allows, "+
		"so older mail is most likely missing. Switch off \"Folder size limits\" in Gmail's settings for IMAP.")

// windowOf returns what to tell if a job that has just run saw a folder with the sign, and else nil.
func (c *connection) windowOf(j *job) error {
	if j.reused {
		return c.window
	}
	opened := j.examine.reply()
	shows := func(sizes []int) bool {
		countsWindow := func(cmd *command) bool { return slices.Contains(sizes, int(cmd.reply().Counts["MESSAGES"])) }
		return slices.Contains(sizes, opened.Exists) || slices.ContainsFunc(j.commands, countsWindow)
	}
	neverHadMore := int(opened.UIDNext) == opened.Exists+1
	switch {
	case c.wire.Offers("UIDONLY") && !c.wire.IsUIDOnly() && shows(windowSizes):
		return errWindow
	case c.wire.Offers(GmailExtension) && shows(gmailWindowSizes) && !neverHadMore:
		return errGmailWindow
	}
	return nil
}

// liftWindow reports whether an attempt saw a window and must be repeated, since it is on a new connection now.
// ENABLE must come before any folder is opened.
func (r *Reader) liftWindow(ctx context.Context, a attempt) bool {
	i := slices.IndexFunc(a.jobs, func(j *job) bool { return errors.Is(j.window, errWindow) })
	if i < 0 || r.usesUIDOnly || time.Now().Before(r.noLiftUntil) {
		return false
	}
	r.hangUp()
	r.usesUIDOnly = true
	if !r.findsMail(ctx, a.jobs[i].folder()) { // a part of the mail beats none
		r.hangUp()
		r.usesUIDOnly = false
		if ctx.Err() == nil {
			r.noLiftUntil = time.Now().Add(liftPause)
		}
	}
	for _, j := range a.jobs {
		for _, cmd := range j.commands {
			cmd.isFinal = false
		}
	}
	return true
}

// findsMail tries a search in a folder that is known to have mail.
func (r *Reader) findsMail(ctx context.Context, folder string) bool {
	search := &command{send: func(c *connection, cmd *wire.Command) { c.wire.Send(cmd, "UID SEARCH UNDELETED") }}
	trial := &job{in: opening{folder: folder}, commands: []*command{search}}
	r.send(ctx, &attempt{jobs: []*job{trial}, depth: r.settings.PipelineDepth})
	found, _ := uidsIn(search.reply().Matches, maxMatches) // too many are no use either
	return search.isAnswered() && search.refusal() == nil && len(found) > 0
}

// folder returns the one that a job opens or counts.
func (j *job) folder() string {
	if j.needsFolder() {
		return j.in.folder
	}
	return j.commands[0].sent.Folder
}

func sendEnable(c *connection, cmd *wire.Command) { c.wire.Send(cmd, "ENABLE UIDONLY") }
