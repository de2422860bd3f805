package imapread

import (
	"context"
	"math"
	"regexp"
	"strconv"
	"time"

	"mcp-mail/internal/failure"
)

const (
	defaultBackoff = 2 * time.Second
	maxBackoff     = 10 * time.Minute
)

var (
	throttleWords = regexp.MustCompile(`(?i)throttl|rate.limit|(command|bandwidth) limit|` +
		`too many (simultaneous |concurrent )?(connections|requests|commands|logins)|maximum number of connections`)
	suggestedBackoff = regexp.MustCompile(`(?i)backoff time: (\d{1,9}) milliseconds`)
)

// isThrottle passes over "no such folder", which repeats a name that may hold any words.
func isThrottle(err error) bool {
	return err != nil && throttleWords.MatchString(ServerWords(err)) && !saysNoSuchFolder(err)
}

// noteThrottle remembers the pause that the server asked for, for later calls too.
func (r *Reader) noteThrottle(throttle error) {
	backoff := defaultBackoff
	if match := suggestedBackoff.FindStringSubmatch(ServerWords(throttle)); match != nil {
		milliseconds, _ := strconv.Atoi(match[1]) // the pattern admits only numbers
		backoff = min(time.Duration(milliseconds)*time.Millisecond, maxBackoff)
	}
	r.throttledUntil = time.Now().Add(backoff)
	r.throttleCause = throttle
}

// waitOutThrottle fails at once if the pause would leave the call no time.
func (r *Reader) waitOutThrottle(ctx context.Context) error {
	wait := time.Until(r.throttledUntil)
	if wait <= 0 {
		return ctx.Err()
	}
	deadline, hasDeadline := ctx.Deadline()
	if hasDeadline && wait > time.Until(deadline)*3/4 {
		return r.throttledError()
	}
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *Reader) throttledError() error {
	return failure.New(failure.Throttled, "the mail server asks for fewer requests or connections. "+
		"Call again in %d seconds.", secondsUntil(r.throttledUntil)).Because(r.throttleCause)
}

func secondsUntil(t time.Time) int { return max(1, int(math.Ceil(time.Until(t).Seconds()))) }
