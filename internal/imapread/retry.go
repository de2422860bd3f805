package imapread

import (
	"context"
	"errors"
	"slices"
	"time"

	"mcp-mail/internal/wire"
)

// Reads are safe to repeat. This file decides what is sent again when an attempt leaves jobs unanswered.
// docs/architecture.md has the decisions as a table.

const (
	maxReplacements = 2 // of the connection, in one round
	maxBackoffs     = 2
	maxHangUps      = 20 // in one operation, of a server that goes on answering

	// A sleeping laptop leaves a silent socket, so after a long idle the first reply gets little time.
	longIdle      = 15 * time.Second
	wakeUpTimeout = 3 * time.Second
)

// setback is what went wrong with an attempt.
type setback int

const (
	outOfTime       setback = iota // the call's time is up, or it was cancelled
	throttled                      // the server asked for a pause
	notConnected                   // the login was taken, but this connection gets no mailbox; a new one may
	didNotOpen                     // a folder was refused for a passing reason
	noConnection                   // none could be made
	guardRefused                   // our own guard stopped a command
	probeTooSlow                   // the server fell silent over a probe
	wasStale                       // a kept connection was most likely dead before it was used
	mayBeStale                     // a kept connection sent nothing at all, but so would a folder that stalls
	hungUp                         // a server that was answering said BYE
	hungUpAgain                    // it did so at the same command, sent alone
	fellSilent                     // it sent nothing for request_timeout_seconds
	wasLostOnTheWay                // the connection ended in any other way
)

// remedy is what is done about a setback.
type remedy int

const (
	giveUpAll         remedy = iota
	pause                    // wait as long as the server asked, and repeat
	pauseAndReconnect        // wait a moment, and repeat on a new connection
	repeat                   // on a new connection, if the old one has ended
	repeatSingly             // one command at a time, which shows where the trouble is
	repeatWarily             // as repeatSingly, and the first reply gets little time
	giveUpFirstJob           // it is the likely cause; the others get their turn, one command at a time
	blameCommand             // as giveUpFirstJob, and the job learns which command it was
)

// spent counts the remedies that have been used.
type spent struct {
	replacements, backoffs, hangUps int
	secondChance                    bool // after notConnected or didNotOpen
}

// decide returns the remedy for a setback, and the counts after it.
func decide(what setback, used spent) (remedy, spent) {
	switch {
	case what == outOfTime, what == noConnection, what == guardRefused:
		return giveUpAll, used
	case what == probeTooSlow:
		return repeat, used
	case what == notConnected:
		used.secondChance = true
		return pauseAndReconnect, used
	case what == didNotOpen:
		used.secondChance = true
		return repeat, used
	case what == throttled && used.backoffs == maxBackoffs:
		return giveUpAll, used
	case what == throttled:
		used.backoffs++
		return pause, used
	case what == hungUp && used.hangUps < maxHangUps:
		used.hangUps++
		return repeatSingly, used
	case what == hungUpAgain && used.hangUps < maxHangUps:
		used.hangUps++
		return blameCommand, used
	case used.replacements == maxReplacements:
		return giveUpAll, used
	}
	used.replacements++
	switch {
	case what == fellSilent, used.replacements > 1:
		return giveUpFirstJob, used
	case what == wasStale:
		return repeat, used
	case what == mayBeStale:
		return repeatWarily, used
	}
	return repeatSingly, used
}

// attempt is one sending of some jobs, and how it ended.
type attempt struct {
	jobs    []*job
	depth   int
	suspect *command // where the server last hung up
	used    spent
	isWary  bool // see repeatWarily

	connErr    error // why the connection ended, or why none could be made
	connected  bool
	wasHurried bool
	foundDead  bool // it was a kept one, and nothing came over it
}

// run carries out jobs, and leaves in each what became of it.
func (r *Reader) run(ctx context.Context, jobs []*job) {
	a := attempt{jobs: jobs, depth: r.settings.PipelineDepth, used: spent{hangUps: r.hangUps}}
	r.silence = 0
	for len(a.jobs) > 0 {
		if err := r.waitOutThrottle(ctx); err != nil {
			failAll(a.jobs, err)
			return
		}
		r.send(ctx, &a)
		if r.liftWindow(ctx, a) {
			continue
		}
		wasAnswering := a.jobs[0].opened() || !a.jobs[0].isLost()
		a.jobs = a.unfinished()
		if len(a.jobs) == 0 {
			return
		}
		what, cause := r.diagnose(ctx, a, wasAnswering)
		var next remedy
		next, a.used = decide(what, a.used)
		r.hangUps = a.used.hangUps
		a.apply(next, cause)
		if next == pauseAndReconnect {
			r.hangUp()
			r.noteThrottle(cause)
		}
	}
}

// send sends the jobs once.
func (r *Reader) send(ctx context.Context, a *attempt) {
	c := r.live()
	isKept := c != nil
	if !isKept {
		c, a.connErr = r.connect(ctx)
	}
	a.connected = c != nil
	if !a.connected {
		return
	}
	r.active = c
	a.wasHurried = a.isWary || isKept && c.idleFor() > longIdle
	a.isWary = false
	if a.wasHurried {
		c.wire.Hurry(wakeUpTimeout)
	}
	c.run(ctx, a.jobs, a.depth)
	r.silence = time.Since(c.lastAnswer)
	a.connErr = c.wire.Err()
	if c.wire.KnowsCapabilities() {
		r.capabilities, r.messageLimit = c.wire.Capabilities(), c.wire.MessageLimit()
	}
	if a.connErr == nil {
		return
	}
	r.drop()
	r.options.Log.Debug("the connection ended", "cause", a.connErr)
	first := a.jobs[0]
	heardNothing := !first.examine.isAnswered() && !slices.ContainsFunc(first.commands, (*command).isAnswered)
	a.foundDead = isKept && heardNothing
}

// unfinished returns the jobs that have to be sent again. An optional command is not worth a second connection.
func (a attempt) unfinished() (jobs []*job) {
	for _, j := range a.jobs {
		if a.connected && j.isLost() {
			j.dropOptional()
		}
		mayPass := !a.used.secondChance && (j.mayOpenLater() || j.refusal(needsNewConnection) != nil)
		if !a.connected || j.isLost() || j.refusal(isThrottle) != nil || mayPass {
			jobs = append(jobs, j)
		}
	}
	return jobs
}

// diagnose names the setback of an attempt, and the error that its jobs get if they are given up.
func (r *Reader) diagnose(ctx context.Context, a attempt, wasAnswering bool) (setback, error) {
	throttle, noMailbox := a.refusal(isThrottle), a.refusal(needsNewConnection)
	if throttle != nil {
		r.noteThrottle(throttle)
	}
	isHangUp := isBye(a.connErr) && wasAnswering
	isAtSuspect := a.depth == 1 && a.suspect == a.jobs[0].firstLost()
	switch {
	case noMailbox != nil && !a.used.secondChance:
		return notConnected, noMailbox
	case !a.connected && throttle == nil:
		return noConnection, a.connErr
	case ctx.Err() != nil:
		return outOfTime, ctx.Err()
	case throttle != nil:
		return throttled, r.throttledError()
	case a.connErr == nil && !a.used.secondChance:
		return didNotOpen, nil
	case errors.Is(a.connErr, wire.ErrRefused):
		return guardRefused, a.connErr
	case errors.Is(a.connErr, wire.ErrSlow):
		return probeTooSlow, a.connErr
	case isHangUp && isAtSuspect:
		return hungUpAgain, a.connErr
	case isHangUp:
		return hungUp, a.connErr
	case a.foundDead && !a.wasHurried && errors.Is(a.connErr, wire.ErrSilent):
		return mayBeStale, a.connErr
	case a.foundDead:
		return wasStale, a.connErr
	case errors.Is(a.connErr, wire.ErrSilent):
		return fellSilent, a.connErr
	}
	return wasLostOnTheWay, a.connErr
}

// refusal returns the first NO, BAD or BYE of a kind, or nil.
func (a attempt) refusal(isOfKind func(error) bool) error {
	if isOfKind(a.connErr) {
		return a.connErr
	}
	for _, j := range a.jobs {
		if a.connected && j.refusal(isOfKind) != nil {
			return j.refusal(isOfKind)
		}
	}
	return nil
}

func (a *attempt) apply(next remedy, cause error) {
	first := a.jobs[0]
	switch next {
	case giveUpAll:
		failAll(a.jobs, cause)
		a.jobs = nil
	case repeatSingly, repeatWarily:
		a.depth, a.suspect, a.isWary = 1, first.firstLost(), next == repeatWarily
	case blameCommand:
		first.culprit = a.suspect
		fallthrough
	case giveUpFirstJob:
		first.failed = explain(cause)
		a.depth, a.jobs = 1, a.jobs[1:]
	}
}

func failAll(jobs []*job, cause error) {
	err := explain(cause)
	for _, j := range jobs {
		j.failed = err
	}
}
