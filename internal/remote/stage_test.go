package remote

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/stretchr/testify/require"

	"mcp-mail/fixtures"
	"mcp-mail/internal/config"
	"mcp-mail/internal/extract"
	"mcp-mail/internal/fake"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/tools"
)

const (
	fixedToken = "0123456789abcdef0123456789abcdef"
	publicURL  = "https://mail.example.test/mcp"
	owner      = "auth0|robin"
	listCall   = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list_folders"}}`
)

// stage is the real tools on a fake mail server, and their log.
type stage struct {
	mail    *fake.Server
	product *tools.Server
	log     *slog.Logger

	writing sync.Mutex
	logged  strings.Builder
}

func newStage(t *testing.T) *stage {
	t.Helper()
	mailbox, err := fake.Load(fixtures.Demo())
	require.NoError(t, err)
	profile, err := fake.ProfileNamed("dovecot")
	require.NoError(t, err)
	s := &stage{}
	s.mail, err = fake.Start(fake.Options{Mailbox: mailbox, Profile: profile, InMemory: true})
	require.NoError(t, err)
	variables, err := s.mail.Variables(t.TempDir())
	require.NoError(t, err)
	variables["IMAP_PORT"] = "993"
	cfg, err := config.Load(config.Flags{}, func(name string) string { return variables[name] })
	require.NoError(t, err)

	dial := func(context.Context, string, string) (net.Conn, error) { return s.mail.Dial(), nil }
	s.product = tools.New(cfg, extract.New(""), imapread.Options{Dial: dial, Log: slog.New(slog.DiscardHandler)})
	s.log = slog.New(slog.NewTextHandler(s, &slog.HandlerOptions{Level: slog.LevelDebug}))
	t.Cleanup(func() {
		s.product.Close()
		s.mail.Close()
		require.Empty(t, s.mail.Audit(nil))
	})
	return s
}

func (s *stage) Write(line []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.logged.Write(line)
}

// takeLog returns what has been logged since it was last called.
func (s *stage) takeLog() string {
	s.writing.Lock()
	defer s.writing.Unlock()
	defer s.logged.Reset()
	return s.logged.String()
}

func (s *stage) door(t *testing.T, variables config.HTTPVariables) *door {
	t.Helper()
	settings, err := NewSettings(variables)
	require.NoError(t, err)
	return newDoor(settings, newCalls(s.product, s.log), s.log)
}

func post(address, token, body string) *http.Request {
	request := httptest.NewRequest(http.MethodPost, address, strings.NewReader(body))
	request.RequestURI = "" // so that a client can send it too
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return request
}

func knock(d *door, request *http.Request) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	d.ServeHTTP(response, request)
	return response
}

// issuer is an authorization server on loopback, as far as a resource server sees one. It also has the door's clock.
type issuer struct {
	address string
	key     atomic.Pointer[jose.JSONWebKey]
	isDown  atomic.Bool
	fetches atomic.Int32
	now     time.Time
}

func newKey(t *testing.T, id string) *jose.JSONWebKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	return &jose.JSONWebKey{Key: key, KeyID: id, Algorithm: "RS256"}
}

func newIssuer(t *testing.T, metadataPath string) *issuer {
	i := &issuer{now: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)}
	i.key.Store(newKey(t, "first"))
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case i.isDown.Load():
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == metadataPath:
			_ = json.NewEncoder(w).Encode(map[string]string{"issuer": i.address, "jwks_uri": i.address + "keys"})
		case r.URL.Path == "/keys":
			i.fetches.Add(1)
			_ = json.NewEncoder(w).Encode(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{i.key.Load().Public()}})
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(web.Close)
	i.address = web.URL + "/"
	return i
}

const openIDPath = "/.well-known/openid-configuration"

func (i *issuer) variables() config.HTTPVariables {
	return config.HTTPVariables{Issuer: i.address, URL: publicURL, Subjects: "someone, " + owner, Scopes: "mail:read"}
}

func (i *issuer) guard(d *door) *door {
	d.keys.now = func() time.Time { return i.now }
	return d
}

func (i *issuer) claims() jwt.Claims {
	expiry := jwt.NewNumericDate(i.now.Add(24 * time.Hour))
	return jwt.Claims{Issuer: i.address, Subject: owner, Audience: jwt.Audience{"other", publicURL}, Expiry: expiry}
}

func (i *issuer) token(t *testing.T, changes ...func(*jwt.Claims)) string {
	claims := i.claims()
	for _, change := range changes {
		change(&claims)
	}
	return signed(t, jose.RS256, i.key.Load(), claims)
}

func signed(t *testing.T, algorithm jose.SignatureAlgorithm, key any, claims jwt.Claims) string {
	t.Helper()
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key}, nil)
	require.NoError(t, err)
	token, err := jwt.Signed(signer).Claims(claims).Serialize()
	require.NoError(t, err)
	return token
}
