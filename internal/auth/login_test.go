package auth

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	"mcp-mail/internal/config"
	"mcp-mail/internal/failure"
)

var deviceCode = answer{200, `{"device_code":"SECRET-device","user_code":"WDJB-MJHT","verification_uri":"https://` +
	`id.example.test/device","expires_in":12}`}

func deviceGrant(p *provider, k keychain) *grant {
	account := p.account()
	account.Credential.OAuth2.AuthURL, account.Credential.OAuth2.DeviceAuthURL = "", p.URL+"/device"
	return newGrant(account, k)
}

func TestDeviceLoginAndLogout(t *testing.T) {
	p := newProvider(t, deviceCode, refused("authorization_pending"), issued(1))
	synctest.Test(t, func(t *testing.T) {
		k := newMemory()
		g := deviceGrant(p, k)
		var out strings.Builder
		require.NoError(t, g.login(t.Context(), false, &out))
		assert.Equal(t, "SECRET-refresh-1", stored(t, g.vault))
		require.NoError(t, g.logout(t.Context(), &out))
		require.NoError(t, g.logout(t.Context(), &out))
		assert.Empty(t, k.entries)
		assert.Regexp(t, `(?s)https://id.example.test/device .* WDJB-MJHT .*is signed in.*is signed out.*was not signed in`,
			out.String())
		assert.NotContains(t, out.String(), "SECRET")
	})
	assert.Equal(t, "imap offline_access", p.sent("scope")[0])
	assert.Equal(t, []string{"app", "app", "app"}, p.sent("client_id"))
	assert.Equal(t, []string{"", "SECRET-device", "SECRET-device"}, p.sent("device_code"))
}

func TestAFailedDeviceLoginStoresNothing(t *testing.T) {
	pending := answer{400, `{"error":"authorization_pending"}`}
	for hint, c := range map[string]struct {
		answers []answer
		code    failure.Code
	}{
		"app registration": {[]answer{{400, `{"error":"unauthorized_client"}`}}, failure.AuthFailed},
		"declined": {
			[]answer{deviceCode, {400, `{"error":"access_denied","error_description":"SECRET-device"}`}}, failure.AuthFailed,
		},
		"not completed in time": {[]answer{deviceCode, pending, pending}, failure.AuthFailed},
		"offline_access":        {[]answer{deviceCode, {200, `{"access_token":"SECRET-access"}`}}, failure.AuthFailed},
		"no usable answer":      {[]answer{{200, `{"device_code":"d","user_code":"\u001b[2J"}`}}, failure.ServerError},
	} {
		p := newProvider(t, c.answers...)
		synctest.Test(t, func(t *testing.T) {
			k := newMemory()
			assertFailure(t, deviceGrant(p, k).login(t.Context(), false, io.Discard), c.code, hint)
			assert.Empty(t, k.entries)
		})
	}
}

// browser is the terminal of a user who opens the address that is printed.
type browser func(request url.Values)

func (open browser) Write(text []byte) (int, error) {
	address, err := url.Parse(string(regexp.MustCompile(`https://\S+`).Find(text)))
	if err == nil && address.Host != "" {
		open(address.Query())
	}
	return len(text), err
}

func redirect(t *testing.T, request url.Values, query string) int {
	t.Helper()
	require.Regexp(t, `^http://(127\.0\.0\.1:\d+/|localhost:\d+)$`, request.Get("redirect_uri"))
	get, err := http.NewRequestWithContext(t.Context(), http.MethodGet, request.Get("redirect_uri")+"?"+query, nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(get)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.StatusCode
}

func TestRedirectLogin(t *testing.T) {
	p := newProvider(t, issued(1))
	account := p.account()
	account.Credential.OAuth2.ClientSecret = "SECRET-client"
	g := newGrant(account, newMemory())
	var request url.Values
	require.NoError(t, g.login(t.Context(), false, browser(func(opened url.Values) {
		request = opened
		assert.Equal(t, 400, redirect(t, request, "code=other&state=wrong"))
		assert.Equal(t, 400, redirect(t, request, "error=access_denied"))
		assert.Equal(t, 200, redirect(t, request, "code=SECRET-code&state="+request.Get("state")))
	})))
	assert.Equal(t, "SECRET-refresh-1", stored(t, g.vault))
	assert.Equal(t, []string{"SECRET-code"}, p.sent("code"))
	assert.Equal(t, []string{"SECRET-client"}, p.sent("client_secret"))
	assert.Equal(t, url.Values{
		"client_id": {
			"app"}, "response_type": {"code"}, "scope": {"imap offline_access"}, "login_hint": {"robin@example.test"},
		"access_type": {"offline"}, "prompt": {"consent"}, "state": request["state"],
		"redirect_uri":          p.sent("redirect_uri"),
		"code_challenge_method": {"S256"}, "code_challenge": {oauth2.S256ChallengeFromVerifier(p.sent("code_verifier")[0])},
	}, request)
}

func TestADeclinedOrCancelledRedirectKeepsTheEarlierToken(t *testing.T) {
	g, _ := signedIn(t, newProvider(t).account())
	err := g.login(t.Context(), false, browser(func(request url.Values) {
		redirect(t, request, "error=access_denied&state="+request.Get("state"))
	}))
	assertFailure(t, err, failure.AuthFailed, "declined")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	require.ErrorIs(t, g.login(ctx, false, browser(func(url.Values) { cancel() })), context.Canceled)
	assert.Equal(t, "SECRET-refresh-0", stored(t, g.vault))
}

func TestWithoutAKeychainNobodyIsSentToABrowser(t *testing.T) {
	k := newMemory()
	k.before = func(string, string) error { return errors.New("no session bus") }
	g := deviceGrant(newProvider(t), k)
	var out strings.Builder
	_, err := g.secret(t.Context(), false)
	for _, err := range []error{err, g.login(t.Context(), false, &out), g.logout(t.Context(), &out)} {
		assertFailure(t, err, failure.AuthFailed, "token_command")
	}
	assert.Empty(t, out.String())
}

func TestAPasswordAccountHasNoLogin(t *testing.T) {
	account := config.Account{Name: "home", Credential: config.Credential{Password: "SECRET"}}
	assertFailure(t, Login(t.Context(), account, false, io.Discard), failure.InvalidArgument, "no oauth2")
	assertFailure(t, Logout(account, io.Discard), failure.InvalidArgument, "no oauth2")
}
