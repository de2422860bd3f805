package remote

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// refusal is why a request was not let in. Its reason is in our own words, and holds nothing of the request.
type refusal struct {
	status  int
	reason  string
	subject string // if the token was verified
}

func unauthorized(reason string) *refusal {
	return &refusal{status: http.StatusUnauthorized, reason: reason}
}

// tokenHolder is the subject of a request with the fixed token.
const tokenHolder = "token"

// signIn returns who has sent a request. Only the Authorization header counts, never the query or a cookie.
func (d *door) signIn(r *http.Request) (subject string, refused *refusal) {
	words := strings.Fields(r.Header.Get("Authorization"))
	if len(words) != 2 || !strings.EqualFold(words[0], "Bearer") || len(r.Header.Values("Authorization")) > 1 {
		return "", unauthorized("there is no bearer token")
	}
	if d.keys != nil {
		return d.verify(r.Context(), words[1])
	}
	// Their digests have one length, so the time that the comparison takes tells nothing.
	given, right := sha256.Sum256([]byte(words[1])), sha256.Sum256([]byte(d.token))
	if subtle.ConstantTimeCompare(given[:], right[:]) != 1 {
		return "", unauthorized("the token is wrong")
	}
	return tokenHolder, nil
}

// algorithms have a public key. With a shared secret, such as HS256's, whoever knows the key could sign.
var algorithms = []jose.SignatureAlgorithm{
	jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512,
	jose.EdDSA,
}

// clockSkew is how far the issuer's clock may be ahead.
const clockSkew = 10 * time.Second

func (d *door) verify(ctx context.Context, token string) (subject string, refused *refusal) {
	signed, err := jwt.ParseSigned(token, algorithms)
	if err != nil {
		return "", unauthorized("the token is no JWT that is signed with a public-key algorithm")
	}
	var claims jwt.Claims
	isSignedBy := func(key jose.JSONWebKey) bool {
		header := signed.Headers[0]
		isMeant := header.KeyID == "" || header.KeyID == key.KeyID
		isForIt := key.Algorithm == "" || key.Algorithm == header.Algorithm
		return isMeant && isForIt && signed.Claims(key, &claims) == nil
	}
	isSigned, err := d.keys.find(ctx, isSignedBy)
	switch {
	case err != nil:
		return "", &refusal{status: http.StatusServiceUnavailable, reason: "the issuer's keys cannot be fetched"}
	case !isSigned:
		return "", unauthorized("no key of the issuer has signed the token")
	}

	if reason := d.faultOf(claims); reason != "" {
		return "", &refusal{http.StatusUnauthorized, reason, claims.Subject}
	}
	if !slices.Contains(d.subjects, claims.Subject) {
		return "", &refusal{http.StatusForbidden, "the subject is not in MCP_MAIL_HTTP_SUBJECTS", claims.Subject}
	}
	return claims.Subject, nil
}

// faultOf returns why a token with a good signature is not for this server now, or else nothing.
func (d *door) faultOf(claims jwt.Claims) string {
	now := d.keys.now()
	expected := jwt.Expected{Issuer: d.issuer, AnyAudience: jwt.Audience{d.audience}, Time: now}
	switch err := claims.ValidateWithLeeway(expected, clockSkew); {
	case errors.Is(err, jwt.ErrInvalidIssuer):
		return "the token is from another issuer"
	case errors.Is(err, jwt.ErrInvalidAudience):
		return "the token is for another audience"
	case claims.Expiry == nil:
		return "the token has no expiry"
	case !now.Before(claims.Expiry.Time()):
		return "the token has expired"
	case err != nil:
		return "the token is not valid yet"
	}
	return ""
}
