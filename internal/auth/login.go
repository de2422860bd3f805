package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/zalando/go-keyring"
	"golang.org/x/oauth2"

	"mcp-mail/internal/config"
	"mcp-mail/internal/failure"
)

const loginTimeout = 15 * time.Minute

// Login leads the user through the provider's sign-in, and keeps the refresh token in the keychain.
// onOtherDevice asks for a code to enter anywhere, in place of a browser on this computer.
func Login(ctx context.Context, account config.Account, onOtherDevice bool, out io.Writer) error {
	if account.Credential.OAuth2 == nil {
		return notOAuth2(account)
	}
	return withReason(newGrant(account, systemKeychain{}).login(ctx, onOtherDevice, out))
}

// withReason adds the cause, which a tool's caller is not told but a person at a terminal needs.
func withReason(err error) error {
	if coded, isCoded := errors.AsType[*failure.Error](err); isCoded && coded.Cause != nil {
		return fmt.Errorf("%w\nThe reason: %w", err, coded.Cause)
	}
	return err
}

// Logout removes an account's refresh token from the keychain.
func Logout(account config.Account, out io.Writer) error {
	if account.Credential.OAuth2 == nil {
		return notOAuth2(account)
	}
	return newGrant(account, systemKeychain{}).logout(context.Background(), out)
}

func notOAuth2(account config.Account) error {
	return failure.New(failure.InvalidArgument, "account %q has no oauth2 credentials, so it needs no login or logout. "+
		"`mcp-mail doctor` checks its sign-in.", account.Name)
}

func (g *grant) login(ctx context.Context, onOtherDevice bool, out io.Writer) error {
	if onOtherDevice && g.oauth.Endpoint.DeviceAuthURL == "" {
		return failure.New(failure.InvalidArgument,
			"--device needs device_auth_url under oauth2, and Google has none for mail. "+
				"Sign in on a computer with a browser, or use token_command.")
	}
	if err := g.vault.check(ctx); err != nil {
		return err
	}
	flow := g.byRedirect
	if onOtherDevice || g.oauth.Endpoint.AuthURL == "" {
		flow = g.byDevice
	}
	limited, cancel := context.WithTimeout(g.withClient(ctx), loginTimeout)
	defer cancel()
	token, err := flow(limited, out)
	switch _, explained := errors.AsType[*failure.Error](err); {
	case !explained && errors.Is(err, context.DeadlineExceeded):
		return failure.New(failure.AuthFailed, "the sign-in was not completed in time. %s", g.loginHint())
	case err != nil:
		return err
	case token.RefreshToken == "":
		return failure.New(failure.AuthFailed,
			"the provider gave no refresh token. Add its scope for offline use, usually offline_access, to scopes.")
	}
	if err := g.vault.save(ctx, token.RefreshToken); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "Account %q is signed in; its token is in the keychain. "+
		"`mcp-mail doctor` checks the mailbox.\n", g.account.Name)
	return err
}

func (g *grant) logout(ctx context.Context, out io.Writer) error {
	outcome := "is signed out. To withdraw the app's access too, remove it in the provider's account settings"
	if err := g.vault.remove(ctx); errors.Is(err, keyring.ErrNotFound) {
		outcome = "was not signed in"
	} else if err != nil {
		return err
	}
	_, err := fmt.Fprintf(out, "Account %q %s.\n", g.account.Name, outcome)
	return err
}

// byDevice is the device flow of RFC 8628.
func (g *grant) byDevice(ctx context.Context, out io.Writer) (*oauth2.Token, error) {
	var device *oauth2.DeviceAuthResponse
	err := await(ctx, func() (err error) { // DeviceAuth does not heed its context
		device, err = g.oauth.DeviceAuth(ctx)
		return err
	})
	if err != nil {
		return nil, g.explain(ctx, err)
	}
	isUnprintable := func(r rune) bool { return !unicode.IsPrint(r) }
	if device.DeviceCode == "" || strings.ContainsFunc(device.VerificationURI+device.UserCode, isUnprintable) {
		return nil, unusableReply()
	}
	const prompt = "Open %s in a browser, enter the code %s and sign in as %s.\n"
	if _, err := fmt.Fprintf(out, prompt, device.VerificationURI, device.UserCode, g.whoSignsIn()); err != nil {
		return nil, err
	}
	if !device.Expiry.IsZero() { // so that explain can tell an expired code from a silent provider
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, device.Expiry)
		defer cancel()
		device.Expiry = time.Time{}
	}
	token, err := g.oauth.DeviceAccessToken(ctx, device)
	if err != nil {
		return nil, g.explain(ctx, err, device.DeviceCode)
	}
	return token, nil
}

// byRedirect is the loopback redirect of RFC 8252, with PKCE.
func (g *grant) byRedirect(ctx context.Context, out io.Writer) (*oauth2.Token, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot wait for the browser on 127.0.0.1: %w", err)
	}
	state, verifier, replies := rand.Text(), oauth2.GenerateVerifier(), make(chan url.Values, 1)
	server := &http.Server{Handler: receive(state, replies), ReadHeaderTimeout: endpointTimeout}
	go func() { _ = server.Serve(listener) }()
	defer func() { _ = server.Close() }()

	options, advice := g.prepareRedirect(listener.Addr().(*net.TCPAddr).Port)
	address := g.oauth.AuthCodeURL(state, append(options, oauth2.S256ChallengeOption(verifier))...)
	const prompt = "Open this address in a browser on this computer, and sign in as %s:\n\n%s\n\n%s"
	if _, err := fmt.Fprintf(out, prompt, g.whoSignsIn(), address, advice); err != nil {
		return nil, err
	}
	var reply url.Values
	select {
	case reply = <-replies:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if code := reply.Get("error"); code != "" || reply.Get("code") == "" {
		description := reply.Get("error_description")
		cause := fmt.Errorf("%q", strings.TrimSpace(code+" "+description))
		return nil, g.refusal(http.StatusOK, code, description).Because(cause)
	}
	token, err := g.oauth.Exchange(ctx, reply.Get("code"), oauth2.VerifierOption(verifier))
	if err != nil {
		return nil, g.explain(ctx, err, reply.Get("code"), verifier)
	}
	return token, nil
}

// prepareRedirect sets the address that the browser comes back to. It returns the provider's own parameters, and
// what to tell the user beforehand.
func (g *grant) prepareRedirect(port int) (options []oauth2.AuthCodeOption, advice string) {
	if g.account.Credential.OAuth2.IsMicrosoft {
		// Its portal takes only this host. prompt=consent would ask an administrator again, and a login_hint would be
		// wrong for a shared mailbox.
		g.oauth.RedirectURL = fmt.Sprintf("http://localhost:%d", port)
		return []oauth2.AuthCodeOption{oauth2.SetAuthURLParam("prompt", "select_account")}, microsoftRedirectAdvice
	}
	// Google gives a refresh token only for offline access with a fresh consent.
	g.oauth.RedirectURL = fmt.Sprintf("http://127.0.0.1:%d/", port)
	hint := oauth2.SetAuthURLParam("login_hint", g.account.Credential.Username)
	return []oauth2.AuthCodeOption{oauth2.AccessTypeOffline, oauth2.ApprovalForce, hint}, ""
}

func (g *grant) whoSignsIn() string {
	who := strconv.Quote(g.account.Credential.Username)
	if g.account.Credential.OAuth2.IsMicrosoft {
		return who + " or, if that is a shared mailbox, as a person who has access to it"
	}
	return who
}

// receive passes on the first redirect that carries state. Any page can call a
// local port, so other requests do not end the wait.
func receive(state string, replies chan<- url.Values) http.HandlerFunc {
	const page = "mcp-mail has the provider's answer. Close this tab and go back to the terminal.\n"
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("state") != state {
			http.Error(w, "This is not the sign-in that mcp-mail is waiting for.", http.StatusBadRequest)
			return
		}
		// The page is sent whole before the reply lets the server close.
		w.Header().Set("Content-Length", strconv.Itoa(len(page)))
		_, _ = io.WriteString(w, page)
		_ = http.NewResponseController(w).Flush()
		select {
		case replies <- r.URL.Query():
		default:
		}
	}
}
