package auth

import (
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/internal/config"
	"mcp-mail/internal/failure"
)

// microsoftGrant is configured as setup says. Once it has named its keychain entry, it is turned to the provider.
func microsoftGrant(t *testing.T, p *provider, k keychain) *grant {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	require.NoError(t, os.WriteFile(path, []byte(`version: 1
credentials:
  default: {username_env: IMAP_USER, oauth2: {provider: microsoft, client_id_env: CLIENT}}
accounts: [{name: primary, host: imap.example.test}]
`), 0o600))
	variables := map[string]string{"MCP_MAIL_CONFIG": path, "IMAP_USER": "Desk@example.test", "CLIENT": "app"}
	cfg, err := config.Load(config.Flags{}, func(name string) string { return variables[name] })
	require.NoError(t, err)
	g := newGrant(cfg.Accounts[0], k)
	g.oauth.Endpoint.TokenURL, g.oauth.Endpoint.DeviceAuthURL = p.URL+"/token", p.URL+"/device"
	g.account.Credential.OAuth2.ExtraRoots = p.account().Credential.OAuth2.ExtraRoots
	return g
}

func TestMicrosoftSignsInThroughTheBrowser(t *testing.T) {
	p := newProvider(t, issued(1))
	g := microsoftGrant(t, p, newMemory())
	var out strings.Builder
	var request url.Values
	require.NoError(t, g.login(t.Context(), false, io.MultiWriter(&out, browser(func(opened url.Values) {
		request = opened
		redirect(t, request, "code=SECRET-code&state="+request.Get("state"))
	}))))
	assert.Equal(t, "SECRET-refresh-1", stored(t, g.vault))
	assert.Regexp(t, `(?s)shared mailbox.*https://login.microsoftonline.com/common/oauth2/v2.0/authorize\?.*--device`,
		out.String())
	assert.Regexp(t, `^http://localhost:\d+$`, request.Get("redirect_uri"))
	assert.Equal(t, "select_account", request.Get("prompt"))
	assert.NotContains(t, request, "login_hint")
	assert.NotEmpty(t, p.sent("code_verifier")[0])
}

func TestMicrosoftsCodeComesWithItsRemedy(t *testing.T) {
	for code, remedy := range map[string]string{
		"AADSTS530035": "without --device", "AADSTS7000218": "public client flows", "AADSTS700082": "mcp-mail login",
	} {
		p := newProvider(t, deviceCode,
			answer{400, `{"error":"invalid_grant","error_description":"` + code + `: provider's words"}`})
		synctest.Test(t, func(t *testing.T) {
			err := microsoftGrant(t, p, newMemory()).login(t.Context(), true, io.Discard)
			assertFailure(t, err, failure.AuthFailed, code)
			assertFailure(t, err, failure.AuthFailed, remedy)
			assert.ErrorContains(t, withReason(err), "provider's words")
		})
	}
}

// The device flow of commit c7cd201 left this entry.
func TestATokenFromTheDeviceFlowKeepsWorking(t *testing.T) {
	k := newMemory()
	k.entries["desk@example.test/733a5186a7b4ab74"] = "v1 1 82a300adb810d38e SECRET-refresh-0"
	p := newProvider(t, issued(1))
	secret, err := microsoftGrant(t, p, k).secret(t.Context(), false)
	require.NoError(t, err)
	assert.Equal(t, "SECRET-access-1", secret.Value)
	assert.Equal(t, []string{"SECRET-refresh-0"}, p.sent("refresh_token"))
}

func TestDeviceNeedsItsAddress(t *testing.T) {
	err := newGrant(newProvider(t).account(), newMemory()).login(t.Context(), true, io.Discard)
	assertFailure(t, err, failure.InvalidArgument, "device_auth_url")
}
