package auth

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/zalando/go-keyring"
	"golang.org/x/oauth2"

	"mcp-mail/internal/config"
	"mcp-mail/internal/failure"
)

const endpointTimeout = 20 * time.Second

// grant is an account's standing permission at its OAuth2 provider.
type grant struct {
	account config.Account
	oauth   oauth2.Config
	vault   vault

	lock   chan struct{} // guards the fields below: a refresh token may work only once
	token  *oauth2.Token
	stored string // the refresh token last seen in the keychain
}

func newGrant(account config.Account, k keychain) *grant {
	o := account.Credential.OAuth2
	endpoint := oauth2.Endpoint{AuthURL: o.AuthURL, DeviceAuthURL: o.DeviceAuthURL, TokenURL: o.TokenURL}
	if o.ClientSecret == "" {
		endpoint.AuthStyle = oauth2.AuthStyleInParams // a public client has nothing for Basic authentication
	}
	return &grant{
		account: account, vault: newVault(k, account.Credential), lock: make(chan struct{}, 1),
		oauth: oauth2.Config{ClientID: o.ClientID, ClientSecret: o.ClientSecret, Scopes: o.Scopes, Endpoint: endpoint},
	}
}

// withClient makes x/oauth2 use no proxy and follow no redirect, which could take a token elsewhere.
func (g *grant) withClient(ctx context.Context) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, &http.Client{
		Timeout:       endpointTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			TLSClientConfig: &tls.Config{
				RootCAs:    g.account.Credential.OAuth2.ExtraRoots.Pool(),
				MinVersion: tls.VersionTLS12,
			},
			DisableKeepAlives: true,
		},
	})
}

// secret is the grant's Source.
func (g *grant) secret(ctx context.Context, renew bool) (Secret, error) {
	if err := acquire(ctx, g.lock); err != nil {
		return Secret{}, err
	}
	defer func() { <-g.lock }()
	if renew || !g.token.Valid() {
		if err := g.refresh(ctx); err != nil {
			return Secret{}, err
		}
	}
	return Secret{Value: g.token.AccessToken, IsToken: true}, nil
}

// refresh reads the keychain each time, since login, logout and other servers change it.
func (g *grant) refresh(ctx context.Context) error {
	stored, err := g.vault.load(ctx)
	if errors.Is(err, keyring.ErrNotFound) {
		g.token = nil
		return failure.New(failure.AuthFailed, "the account is not signed in. %s", g.loginHint())
	}
	if err != nil {
		return err
	}
	current := stored
	if g.token != nil && stored == g.stored {
		current = g.token.RefreshToken // newer where it could not be saved
	}
	g.token, g.stored = &oauth2.Token{RefreshToken: current}, stored
	token, err := g.oauth.TokenSource(g.withClient(ctx), g.token).Token()
	if err != nil {
		return g.explain(ctx, err, current)
	}
	if g.token = token; token.RefreshToken == stored {
		return nil
	}
	if err := g.vault.save(ctx, token.RefreshToken); err != nil {
		slog.WarnContext(ctx, "the renewed sign-in could not be saved; a restart may need a new login",
			"account", g.account.Name, "error", err)
		return nil
	}
	g.stored = token.RefreshToken
	return nil
}

func (g *grant) loginHint() string {
	name := g.account.Name
	needsQuotes := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) && !strings.ContainsRune("-_.@", r) }
	if strings.ContainsFunc(name, needsQuotes) {
		name = "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
	}
	return "Run `mcp-mail login --account " + name + "` in a terminal, with the same configuration."
}

// explain turns the error of a request that carried the given secrets into a failure.
func (g *grant) explain(ctx context.Context, err error, secrets ...string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if reply, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// The library's error holds the whole reply, which may repeat a secret.
		words := reply.ErrorCode + " " + reply.ErrorDescription
		for _, secret := range append(secrets, g.oauth.ClientSecret) {
			if secret != "" {
				words = strings.ReplaceAll(words, secret, "***")
			}
		}
		status := reply.Response.StatusCode
		cause := fmt.Errorf("HTTP %d %q", status, strings.TrimSpace(words))
		return g.refusal(status, reply.ErrorCode, reply.ErrorDescription).Because(cause)
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return failure.New(failure.TLSFailed, "the certificate of the OAuth2 provider could not be verified, "+
			"so nothing was sent. For a private CA, set ca_file under oauth2.").Because(err)
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok && cause.Op == "dial" {
		return failure.New(failure.Unreachable,
			"the OAuth2 provider could not be reached. Check the network and the addresses under oauth2.").Because(err)
	}
	if cause, ok := errors.AsType[net.Error](err); ok && cause.Timeout() {
		return failure.New(failure.Timeout, "the OAuth2 provider did not answer in time. Try again.").Because(err)
	}
	return unusableReply().Because(err)
}

func unusableReply() *failure.Error {
	return failure.New(failure.ServerError,
		"the OAuth2 provider gave no usable answer. Try again; if it keeps failing, check the addresses under oauth2.")
}
