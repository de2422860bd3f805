package imapread

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"strconv"
	"time"

	"mcp-mail/internal/auth"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/wire"
)

// Providers lock an account after repeated refusals, so from the second on, logins pause.
const (
	firstLoginPause   = 30 * time.Second
	maxPauseDoublings = 5
)

// Stage is a step on the way to a signed-in connection.
type Stage int

// The stages, in order.
const (
	Connected Stage = iota + 1
	Secured
	SignedIn
)

// connect returns a signed-in connection. It tries again once if the connection was lost on the way, and once if a
// token was refused.
func (r *Reader) connect(ctx context.Context) (*connection, error) {
	if time.Now().Before(r.noLoginUntil) {
		return nil, failure.New(failure.AuthFailed, "the mail server refused the login %d times, so the next try "+
			"waits %d seconds. Correct the user name or the secret; %s",
			r.refusedLogins, secondsUntil(r.noLoginUntil), seeDoctor)
	}
	secret, err := r.secret(ctx, false)
	if err != nil {
		return nil, err
	}
	c, err := r.signIn(ctx, secret)
	if wasLost(err) && ctx.Err() == nil {
		c, err = r.signIn(ctx, secret)
	}
	if isLoginRefusal(err) && secret.IsToken {
		secret, err = r.secret(ctx, true)
		if err != nil {
			return nil, err
		}
		c, err = r.signIn(ctx, secret)
	}
	if isLoginRefusal(err) {
		return nil, r.noteRefusedLogin(err)
	}
	if err == nil {
		r.refusedLogins = 0
	}
	return c, err
}

func (r *Reader) noteRefusedLogin(refusal error) error {
	r.refusedLogins++
	if r.refusedLogins > 1 {
		r.noLoginUntil = time.Now().Add(firstLoginPause << min(r.refusedLogins-2, maxPauseDoublings))
	}
	return failure.New(failure.AuthFailed, "the mail server refused the login. Check the user name and the secret: "+
		"many providers need an app password or OAuth2. %s", seeDoctor).Because(refusal)
}

// wasLost reports whether the connection broke, which a second try may get past. A reset can reach the dial itself.
func wasLost(err error) bool {
	coded, isCoded := errors.AsType[*failure.Error](err)
	if isCoded && coded.Code != failure.Unreachable {
		return false
	}
	if network, isNetwork := errors.AsType[*net.OpError](err); isNetwork {
		return !network.Timeout()
	}
	return isBye(err) && !isThrottle(err) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// isLoginRefusal reports whether the server objects to the credentials, and not to its own state.
func isLoginRefusal(err error) bool {
	isAboutState := isThrottle(err) || saysNotConnected(err) || hasCode(err, "UNAVAILABLE", "SERVERBUG", "LIMIT")
	return Refused(err) && !isAboutState
}

func (r *Reader) signIn(ctx context.Context, secret auth.Secret) (*connection, error) {
	socket, err := r.dial(ctx)
	if err != nil {
		return nil, err
	}
	r.options.OnStage(Connected)

	secure := &tls.Config{
		ServerName: r.account.Host,
		RootCAs:    r.account.ExtraRoots.Pool(),
		MinVersion: tls.VersionTLS12,
	}
	options := wire.Options{Silence: r.settings.RequestTimeout, Secret: secret.Value, Log: r.options.Log}
	guarded, err := wire.Open(ctx, socket, secure, r.account.StartTLS, options)
	if err != nil {
		return nil, err
	}
	r.options.OnStage(Secured)

	c := newConnection(guarded)
	c.owesEnable = r.usesUIDOnly
	stop := c.closeWhenDone(ctx)
	defer stop()
	if err := c.login(r.account.Credential.Username, secret); err != nil {
		c.logout()
		raisePanic(err)
		return nil, err
	}
	r.options.OnStage(SignedIn)
	return c, nil
}

func (r *Reader) dial(ctx context.Context) (net.Conn, error) {
	dialing, cancel := context.WithTimeout(ctx, r.settings.RequestTimeout)
	defer cancel()
	socket, err := r.options.Dial(dialing, "tcp", net.JoinHostPort(r.account.Host, strconv.Itoa(r.account.Port)))
	switch {
	case err == nil:
		return socket, nil
	case errors.Is(ctx.Err(), context.Canceled):
		return nil, ctx.Err()
	}
	return nil, failure.New(failure.Unreachable, "no connection to the mail server could be made. "+
		"Check the network, the host and the port. %s", seeDoctor).Because(err)
}
