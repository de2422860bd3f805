package remote

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/server"
	"golang.org/x/time/rate"
)

// Invariant: only ServeHTTP reaches door.inside, and only after the request's host, origin and token have passed.

// docs/remote.md lists these limits. Only requests that have signed in count against them.
const (
	requestsPerSecond = 50
	requestBurst      = 300
	maxAtOnce         = 256
)

// Strangers must not be able to fill the disk through the log.
const (
	refusalLinesPerSecond = 2
	refusalLineBurst      = 1000
)

// door decides which requests get in.
type door struct {
	Settings
	public *url.URL    // nil if there is no public address
	keys   *issuerKeys // nil with a fixed token
	inside http.Handler
	log    *slog.Logger

	requests, refusalLines *rate.Limiter
	running                chan struct{}
}

func newDoor(settings Settings, inside http.Handler, log *slog.Logger) *door {
	d := &door{
		Settings: settings, inside: inside, log: log,
		requests:     rate.NewLimiter(requestsPerSecond, requestBurst),
		refusalLines: rate.NewLimiter(refusalLinesPerSecond, refusalLineBurst),
		running:      make(chan struct{}, maxAtOnce),
	}
	if settings.url != "" {
		d.public, _ = url.Parse(settings.url) // the settings have checked it
	}
	if settings.issuer != "" {
		d.keys = newIssuerKeys(settings.issuer, log)
	}
	return d
}

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if r.URL.Path == "/healthz" {
		fmt.Fprintln(w, "ok")
		return
	}
	if refused := d.checkWhence(r); refused != nil {
		d.refuse(w, r, refused)
		return
	}
	allowOrigin(w, r)
	switch {
	case d.isMetadataPath(r.URL.EscapedPath()):
		server.NewProtectedResourceMetadataHandler(d.metadata(r)).ServeHTTP(w, r)
		return
	case r.URL.Path != Path:
		http.NotFound(w, r)
		return
	case isPreflight(r): // a browser sends it without the token
		w.WriteHeader(http.StatusNoContent)
		return
	}

	subject, refused := d.signIn(r)
	if refused == nil {
		refused = d.admit(r, subject)
	}
	if refused != nil {
		d.refuse(w, r, refused)
		return
	}
	defer func() { <-d.running }()
	d.inside.ServeHTTP(w, r.WithContext(withSubject(r.Context(), subject)))
}

// checkWhence keeps out a web page that has pointed its own name at this server, or that calls it from a browser.
func (d *door) checkWhence(r *http.Request) *refusal {
	host := (&url.URL{Host: r.Host}).Hostname()
	isPublic := d.public != nil && strings.EqualFold(host, d.public.Hostname())
	if !isPublic && !isLoopback(host) {
		return &refusal{status: http.StatusForbidden, reason: "the Host is neither loopback nor that of MCP_MAIL_HTTP_URL"}
	}
	for _, origin := range r.Header.Values("Origin") {
		isOwn := d.public != nil && origin == originOf(d.public) || !isPublic && origin == originOf(asAsked(r))
		if !isOwn && !slices.Contains(d.origins, origin) {
			return &refusal{status: http.StatusForbidden, reason: "the Origin is not in MCP_MAIL_HTTP_ORIGINS"}
		}
	}
	return nil
}

// asAsked returns the address of /mcp under the name that a request has used.
func asAsked(r *http.Request) *url.URL {
	address := &url.URL{Scheme: "http", Host: r.Host, Path: Path}
	if r.TLS != nil {
		address.Scheme = "https"
	}
	return address
}

func isPreflight(r *http.Request) bool {
	return r.Method == http.MethodOptions && r.Header.Get("Origin") != ""
}

// allowOrigin lets a page of an origin that has passed read the response.
func allowOrigin(w http.ResponseWriter, r *http.Request) {
	origin := r.Header.Get("Origin")
	if origin == "" {
		return
	}
	w.Header().Set("Access-Control-Allow-Origin", origin)
	w.Header().Set("Access-Control-Expose-Headers", "WWW-Authenticate")
	if isPreflight(r) {
		w.Header().Set("Access-Control-Allow-Methods", http.MethodPost)
		w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	}
}

// admit takes one of the places for running requests.
func (d *door) admit(r *http.Request, subject string) *refusal {
	if r.Method != http.MethodPost {
		return &refusal{http.StatusMethodNotAllowed, "there are no sessions, so only POST is served", subject}
	}
	if !d.requests.Allow() {
		return &refusal{http.StatusTooManyRequests, "there are too many requests in a second", subject}
	}
	select {
	case d.running <- struct{}{}:
		return nil
	default:
		return &refusal{http.StatusTooManyRequests, "there are too many requests at once", subject}
	}
}

// refuse gives the reason to the log. A stranger learns only the status.
func (d *door) refuse(w http.ResponseWriter, r *http.Request, refused *refusal) {
	switch refused.status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", d.challenge(r))
	case http.StatusMethodNotAllowed:
		w.Header().Set("Allow", http.MethodPost)
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "5")
	}
	isUsual := refused.status == http.StatusMethodNotAllowed // clients try GET each time they connect
	if !isUsual && d.refusalLines.Allow() {
		d.log.Warn("refused", "status", refused.status, "reason", refused.reason, "subject", refused.subject)
	}
	http.Error(w, http.StatusText(refused.status), refused.status)
}
