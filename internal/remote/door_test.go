package remote

import (
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/internal/config"
)

func TestARefusedRequestReachesNoMailServer(t *testing.T) {
	s, i := newStage(t), newIssuer(t, openIDPath)
	d := i.guard(s.door(t, i.variables()))
	good := i.token(t)
	at := func(offset time.Duration) *jwt.NumericDate { return jwt.NewNumericDate(i.now.Add(offset)) }
	withToken := func(token string) *http.Request { return post(publicURL, token, listCall) }
	withClaims := func(change func(*jwt.Claims)) *http.Request { return withToken(i.token(t, change)) }
	withOrigin := func(origin string) *http.Request {
		request := withToken(good)
		request.Header.Set("Origin", origin)
		return request
	}
	publicKey, err := x509.MarshalPKIXPublicKey(i.key.Load().Public().Key)
	require.NoError(t, err)
	unsigned := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + strings.Split(good, ".")[1] + "."

	for _, c := range []struct {
		request *http.Request
		status  int
		logged  string
	}{
		{withToken(""), 401, "no bearer token"},
		{post(publicURL+"?access_token="+good, "", listCall), 401, "no bearer token"},
		{withToken(fixedToken), 401, "no JWT"},
		{withToken(unsigned), 401, "no JWT"},
		{withToken(signed(t, jose.HS256, publicKey, i.claims())), 401, "no JWT"},
		{withToken(signed(t, jose.PS256, i.key.Load(), i.claims())), 401, "no key of the issuer"},
		{withToken(signed(t, jose.RS256, newKey(t, "first"), i.claims())), 401, "no key of the issuer"},
		{withClaims(func(c *jwt.Claims) { c.Expiry = at(-time.Second) }), 401, "expired"},
		{withClaims(func(c *jwt.Claims) { c.Expiry = nil }), 401, "no expiry"},
		{withClaims(func(c *jwt.Claims) { c.NotBefore = at(time.Minute) }), 401, "not valid yet"},
		{withClaims(func(c *jwt.Claims) { c.Issuer = strings.TrimSuffix(c.Issuer, "/") }), 401, "another issuer"},
		{withClaims(func(c *jwt.Claims) { c.Audience = jwt.Audience{publicURL + "/x"} }), 401, "another audience"},
		{withClaims(func(c *jwt.Claims) { c.Audience = nil }), 401, "another audience"},
		{withClaims(func(c *jwt.Claims) { c.Subject = "maya\nforged" }), 403, `subject="maya\nforged"`},
		{withClaims(func(c *jwt.Claims) { c.Subject = "" }), 403, "MCP_MAIL_HTTP_SUBJECTS"},
		{post("https://localhost.example.test/mcp", good, listCall), 403, "Host"},
		{withOrigin("https://claude.ai.example.test"), 403, "Origin"},
		{withOrigin("http://mail.example.test"), 403, "Origin"},
		{withOrigin("null"), 403, "Origin"},
	} {
		response := knock(d, c.request)
		logged := s.takeLog()
		assert.Equal(t, c.status, response.Code, c.logged)
		assert.Contains(t, logged, c.logged)
		assert.NotContains(t, logged, "eyJ", "a token's beginning")
	}
	require.Zero(t, s.mail.Traffic().Connections)

	fromLoopback := post("http://[::1]:8080/mcp", good, listCall)
	for _, request := range []*http.Request{withOrigin("https://claude.ai"), withOrigin("https://mail.example.test"),
		fromLoopback} {
		assert.Contains(t, knock(d, request).Body.String(), "INBOX")
	}
}

func TestAFixedToken(t *testing.T) {
	s := newStage(t)
	d := s.door(t, config.HTTPVariables{Token: fixedToken})
	for _, wrong := range []string{"", fixedToken[1:], fixedToken + "0", strings.ToUpper(fixedToken)} {
		assert.Equal(t, 401, knock(d, post("http://localhost/mcp", wrong, listCall)).Code)
	}
	assert.Equal(t, 403, knock(d, post(publicURL, fixedToken, listCall)).Code)
	require.Zero(t, s.mail.Traffic().Connections)
	assert.NotContains(t, s.takeLog(), fixedToken[1:])

	const search = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call",
		"params": {"name": "search_messages", "arguments": {"folder": "Private"}}}`
	knock(d, post("http://localhost/mcp", fixedToken, search))
	assert.Regexp(t, `^time=\S+ level=INFO msg=call subject=token tool=search_messages outcome=folder_not_found `+
		`bytes=\d+ ms=\d+\n$`, s.takeLog())

	get := post("http://localhost/mcp", fixedToken, "")
	get.Method = http.MethodGet
	assert.Equal(t, 405, knock(d, get).Code)
	oversized := post("http://localhost/mcp", fixedToken, strings.Repeat(" ", maxRequestBytes)+listCall)
	assert.Equal(t, 413, knock(d, oversized).Code)
}

func TestARefusalLeadsToTheIssuer(t *testing.T) {
	i := newIssuer(t, openIDPath)
	d := newStage(t).door(t, i.variables())
	const metadata = "https://mail.example.test/.well-known/oauth-protected-resource/mcp"
	challenge := knock(d, post(publicURL, "", listCall)).Header().Get("WWW-Authenticate")
	assert.Equal(t, `Bearer resource_metadata="`+metadata+`", scope="mail:read"`, challenge)
	assert.JSONEq(t, fmt.Sprintf(`{"resource": %q, "authorization_servers": [%q], "scopes_supported": ["mail:read"],
		"bearer_methods_supported": ["header"]}`, publicURL, i.address),
		knock(d, httptest.NewRequest(http.MethodGet, metadata, nil)).Body.String())
	assert.Equal(t, "ok\n", knock(d, httptest.NewRequest(http.MethodGet, "http://10.0.0.7/healthz", nil)).Body.String())
}

func TestAnotherAudienceAndAnIssuerWithoutOpenID(t *testing.T) {
	i := newIssuer(t, "/.well-known/oauth-authorization-server")
	variables := i.variables()
	variables.Audience = "api://mail"
	d := i.guard(newStage(t).door(t, variables))
	token := i.token(t, func(c *jwt.Claims) { c.Audience = jwt.Audience{"api://mail"} })
	assert.Equal(t, 200, knock(d, post(publicURL, token, listCall)).Code)
	assert.Equal(t, 401, knock(d, post(publicURL, i.token(t), listCall)).Code)
}

func TestKeysRotateAndOutlastAnOutage(t *testing.T) {
	i := newIssuer(t, openIDPath)
	d := i.guard(newStage(t).door(t, i.variables()))
	statusAfter := func(wait time.Duration, token string) int {
		i.now = i.now.Add(wait)
		return knock(d, post(publicURL, token, listCall)).Code
	}
	first := i.token(t)
	i.isDown.Store(true)
	assert.Equal(t, 503, statusAfter(0, first), "down from the start")
	i.isDown.Store(false)
	assert.Equal(t, 200, statusAfter(fetchEvery, first))

	i.key.Store(newKey(t, "second"))
	second := i.token(t)
	assert.Equal(t, 200, statusAfter(0, second), "a new key works at once")
	i.key.Store(newKey(t, "third"))
	assert.Equal(t, 401, statusAfter(keysFreshFor, second), "a withdrawn key stops working by itself")

	i.isDown.Store(true)
	assert.Equal(t, 200, statusAfter(keysFreshFor, i.token(t)))
	assert.Equal(t, 401, statusAfter(0, first))
	assert.Equal(t, 503, statusAfter(keysUsableFor, i.token(t)))
}

func TestUnknownKeysDoNotFloodTheIssuer(t *testing.T) {
	i := newIssuer(t, openIDPath)
	d := i.guard(newStage(t).door(t, i.variables()))
	forged := newKey(t, "")
	for n := range 30 {
		forged.KeyID = fmt.Sprint(n)
		assert.Equal(t, 401, knock(d, post(publicURL, signed(t, jose.RS256, forged, i.claims()), listCall)).Code)
	}
	assert.EqualValues(t, fetchBurst, i.fetches.Load())
	assert.Equal(t, 200, knock(d, post(publicURL, i.token(t), listCall)).Code)
}

func TestKeysNeverComeOverPlainHTTP(t *testing.T) {
	err := newIssuerKeys("", nil).getJSON(t.Context(), "http://keys.example.test/", nil)
	assert.ErrorContains(t, err, "not an https address")
}

func TestOnlyTheOwnerUsesUpTheRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newStage(t).door(t, config.HTTPVariables{Token: fixedToken})
		status := func(token string) int {
			return knock(d, post("http://localhost/mcp", token, `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`)).Code
		}
		for range requestBurst {
			require.Equal(t, 401, status("wrong"))
			require.Equal(t, 200, status(fixedToken))
		}
		assert.Equal(t, 429, status(fixedToken))
	})
}

func TestWhatDoesNotStart(t *testing.T) {
	const issuer = "https://id.example.test"
	for hint, variables := range map[string]config.HTTPVariables{
		"needs a way to sign in":       {URL: publicURL},
		"at least 32":                  {Token: fixedToken[1:]},
		"Keep one":                     {Token: fixedToken, Issuer: issuer, URL: publicURL, Subjects: owner},
		"needs MCP_MAIL_HTTP_SUBJECTS": {Issuer: issuer, URL: publicURL, Subjects: ","},
		"needs MCP_MAIL_HTTP_URL":      {Issuer: issuer, Subjects: owner},
		"ISSUER must be an https":      {Issuer: "http://id.example.test", URL: publicURL, Subjects: owner},
		"URL must be a whole https":    {Token: fixedToken, URL: "mail.example.test"},
		"without *":                    {Token: fixedToken, Origins: "*"},
	} {
		_, err := NewSettings(variables)
		assert.ErrorContains(t, err, hint)
	}
	for flags, hint := range map[Flags]string{
		{Listen: ":0"}:                           "beyond loopback",
		{Listen: "0.0.0.0:0"}:                    "beyond loopback",
		{Listen: "8080"}:                         "HOST:PORT",
		{Listen: "127.0.0.1:0", TLSKey: "k.pem"}: "go together",
		{BehindProxy: true}:                      "go with --listen",
	} {
		_, err := Listen(flags)
		assert.ErrorContains(t, err, hint)
	}
}
