package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"
)

// go-oidc's key set would not do: it asks the issuer for each unknown key id, and never forgets a withdrawn key.

// docs/remote.md lists these limits.
const (
	keysFreshFor  = 5 * time.Minute // after that they are fetched again, so that a withdrawn key stops working
	keysUsableFor = time.Hour       // while the issuer is down
	fetchEvery    = 5 * time.Second
	fetchBurst    = 3
	fetchTimeout  = 5 * time.Second
	maxKeyBytes   = 1 << 20
)

var errNoKeys = errors.New("there are no current keys")

// issuerKeys are the public keys that an issuer signs with.
type issuerKeys struct {
	issuer string
	log    *slog.Logger
	now    func() time.Time

	current  atomic.Pointer[keySet]
	fetching singleflight.Group
	fetches  *rate.Limiter
}

type keySet struct {
	keys    []jose.JSONWebKey
	fetched time.Time
}

func newIssuerKeys(issuer string, log *slog.Logger) *issuerKeys {
	k := &issuerKeys{issuer: issuer, log: log, now: time.Now}
	k.fetches = rate.NewLimiter(rate.Every(fetchEvery), fetchBurst)
	k.current.Store(&keySet{})
	return k
}

// find reports whether one of the keys passes a test. If none does, the issuer may have a new one.
func (k *issuerKeys) find(ctx context.Context, passes func(jose.JSONWebKey) bool) (bool, error) {
	set := k.current.Load()
	if k.now().Sub(set.fetched) < keysFreshFor && slices.ContainsFunc(set.keys, passes) {
		return true, nil
	}
	k.refresh(ctx)
	set = k.current.Load()
	if k.now().Sub(set.fetched) >= keysUsableFor {
		return false, errNoKeys
	}
	return slices.ContainsFunc(set.keys, passes), nil
}

// refresh fetches the keys, unless that was done too often lately. Callers at the same time share one fetch.
func (k *issuerKeys) refresh(ctx context.Context) {
	_, _, _ = k.fetching.Do("", func() (any, error) {
		if !k.fetches.AllowN(k.now(), 1) {
			return nil, nil
		}
		// A stranger who hangs up must not spoil the fetch for the others.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), fetchTimeout)
		defer cancel()
		keys, err := k.fetch(ctx)
		if err != nil {
			k.log.Warn("the issuer's keys could not be fetched", "cause", err)
			return nil, err
		}
		k.current.Store(&keySet{keys, k.now()})
		return nil, nil
	})
}

func (k *issuerKeys) fetch(ctx context.Context) (keys []jose.JSONWebKey, err error) {
	address, err := k.discover(ctx)
	if err != nil {
		return nil, err
	}
	var published struct{ Keys []json.RawMessage }
	if err := k.getJSON(ctx, address, &published); err != nil {
		return nil, err
	}
	for _, text := range published.Keys {
		var key jose.JSONWebKey
		// A key of an unknown kind is passed over (RFC 7517 §5).
		if key.UnmarshalJSON(text) == nil && key.IsPublic() && key.Use != "enc" {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// discover returns the address of the keys, from the metadata of OpenID Connect or else of RFC 8414.
func (k *issuerKeys) discover(ctx context.Context) (string, error) {
	var metadata struct {
		Issuer string `json:"issuer"`
		Keys   string `json:"jwks_uri"`
	}
	base := strings.TrimSuffix(k.issuer, "/")
	parsed, _ := url.Parse(base) // the settings have checked it
	err := k.getJSON(ctx, base+"/.well-known/openid-configuration", &metadata)
	if errors.Is(err, errNotFound) {
		other := originOf(parsed) + "/.well-known/oauth-authorization-server" + parsed.EscapedPath()
		err = k.getJSON(ctx, other, &metadata)
	}
	if err == nil && metadata.Issuer != k.issuer {
		err = fmt.Errorf("the issuer calls itself %.200q. MCP_MAIL_HTTP_ISSUER must be just that", metadata.Issuer)
	}
	return metadata.Keys, err
}

var errNotFound = errors.New("not found")

func (k *issuerKeys) getJSON(ctx context.Context, address string, target any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Transport: protectedOnly{}}).Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
		return json.NewDecoder(io.LimitReader(response.Body, maxKeyBytes)).Decode(target)
	case http.StatusNotFound:
		return fmt.Errorf("%s: %w", request.URL.Redacted(), errNotFound)
	}
	return fmt.Errorf("%s answered with status %d", request.URL.Redacted(), response.StatusCode)
}

// protectedOnly keeps keys from coming over plain HTTP, also after a redirect.
type protectedOnly struct{}

func (protectedOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if !isProtected(request.URL) {
		return nil, errors.New("it is not an https address")
	}
	return http.DefaultTransport.RoundTrip(request)
}
