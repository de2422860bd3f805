package remote

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/server"
)

// A client that gets a 401 follows it to the metadata, which names the issuer to sign in at (RFC 9728).

func (d *door) resource(r *http.Request) string { return cmp.Or(d.url, asAsked(r).String()) }

func (d *door) metadata(r *http.Request) server.ProtectedResourceMetadataConfig {
	metadata := server.ProtectedResourceMetadataConfig{
		Resource:               d.resource(r),
		ScopesSupported:        d.scopes,
		BearerMethodsSupported: []string{"header"},
	}
	if d.issuer != "" {
		metadata.AuthorizationServers = []string{d.issuer}
	}
	return metadata
}

// isMetadataPath also takes the paths that clients try by themselves.
func (d *door) isMetadataPath(path string) bool {
	const bare = server.WellKnownProtectedResourcePath
	return path == server.ProtectedResourceMetadataPath(d.url) || path == bare || path == bare+Path
}

// challenge returns the WWW-Authenticate header of a 401 (RFC 6750 §3).
func (d *door) challenge(r *http.Request) string {
	resource := d.resource(r)
	address, err := url.Parse(resource)
	if err != nil { // the request has an odd port
		return "Bearer"
	}
	challenge := fmt.Sprintf("Bearer resource_metadata=%q",
		originOf(address)+server.ProtectedResourceMetadataPath(resource))
	if len(d.scopes) > 0 {
		challenge += fmt.Sprintf(", scope=%q", strings.Join(d.scopes, " "))
	}
	if r.Header.Get("Authorization") != "" {
		challenge += `, error="invalid_token"`
	}
	return challenge
}
