package auth

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"mcp-mail/internal/config"
	"mcp-mail/internal/failure"
)

// Every made-up secret here begins with SECRET, so that a leak is easy to find.

// answer is one reply of the provider.
type answer struct {
	status int
	body   string
}

func issued(n int) answer {
	return answer{
		200,
		fmt.Sprintf(`{"access_token":"SECRET-access-%d","refresh_token":"SECRET-refresh-%[1]d","expires_in":3600}`, n),
	}
}

func refused(code string) answer {
	body, _ := json.Marshal(map[string]string{
		"error":             code,
		"error_description": "provider's words\x1b on SECRET-refresh-0",
	})
	return answer{400, string(body)}
}

// provider gives its answers in order, and records the forms that it is sent.
type provider struct {
	*httptest.Server
	mu      sync.Mutex
	answers []answer
	forms   []url.Values
}

func newProvider(t *testing.T, answers ...answer) *provider {
	t.Helper()
	p := &provider{answers: answers}
	p.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		assert.NoError(t, r.ParseForm())
		if _, secret, ok := r.BasicAuth(); ok {
			r.PostForm.Set("client_secret", secret)
		}
		if p.forms = append(p.forms, r.PostForm); !assert.LessOrEqual(t, len(p.forms), len(p.answers),
			"one request too many") {
			return
		}
		next := p.answers[len(p.forms)-1]
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(next.status)
		_, _ = io.WriteString(w, next.body)
	}))
	p.Config.ErrorLog = log.New(io.Discard, "", 0)
	p.StartTLS()
	t.Cleanup(p.Close)
	return p
}

// sent returns one field of each request so far.
func (p *provider) sent(field string) (values []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, form := range p.forms {
		values = append(values, form.Get(field))
	}
	return values
}

func (p *provider) account() config.Account {
	return config.Account{Name: "work",
		Credential: config.Credential{
			Username: "robin@example.test", OAuth2: &config.OAuth2{
				ClientID: "app", AuthURL: p.URL + "/auth", TokenURL: p.URL + "/token",
				Scopes:     []string{"imap", "offline_access"},
				ExtraRoots: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.Certificate().Raw}),
			},
		}}
}

// memory is a keychain with Windows' size limit.
type memory struct {
	entries map[string]string
	before  func(operation, name string) error // may fail an operation or hold it up
}

func newMemory() *memory {
	return &memory{entries: map[string]string{}, before: func(string, string) error { return nil }}
}

func (m *memory) Get(name string) (string, error) {
	if err := m.before("get", name); err != nil {
		return "", err
	}
	if value, ok := m.entries[name]; ok {
		return value, nil
	}
	return "", keyring.ErrNotFound
}

func (m *memory) Set(name, value string) error {
	if err := m.before("set", name); err != nil {
		return err
	}
	if len(value) > 2560 {
		return keyring.ErrSetDataTooBig
	}
	m.entries[name] = value
	return nil
}

func (m *memory) Delete(name string) error {
	_, err := m.Get(name)
	if err == nil {
		delete(m.entries, name)
	}
	return err
}

func signedIn(t *testing.T, account config.Account) (*grant, *memory) {
	t.Helper()
	k := newMemory()
	g := newGrant(account, k)
	require.NoError(t, g.vault.save(t.Context(), "SECRET-refresh-0"))
	return g, k
}

func stored(t *testing.T, v vault) string {
	t.Helper()
	token, err := v.load(t.Context())
	require.NoError(t, err)
	return token
}

// assertFailure also checks that the message and the cause keep to what each may hold.
func assertFailure(t *testing.T, err error, code failure.Code, hint string) {
	t.Helper()
	var coded *failure.Error
	require.ErrorAs(t, err, &coded)
	assert.Equal(t, code, coded.Code)
	assert.Contains(t, coded.Message, hint)
	assert.NotRegexp(t, `SECRET|127\.0\.0\.1|robin|provider's words`, coded.Message)
	assert.NotRegexp(t, "SECRET|\x1b", fmt.Sprint(coded.Cause))
}
