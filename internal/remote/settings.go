package remote

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"mcp-mail/internal/config"
)

const minTokenChars = 32

var defaultOrigins = []string{"https://claude.ai", "https://claude.com", "https://chatgpt.com"}

// Settings say who is let in. They have either a token or an issuer. docs/remote.md explains each.
type Settings struct {
	token    string
	issuer   string // as written, since it is compared with the tokens' own
	audience string
	subjects []string
	scopes   []string
	url      string // the public address of /mcp; a token needs none
	origins  []string
}

// NewSettings checks the variables. Its errors repeat no value, since one may be a secret in the wrong place.
func NewSettings(v config.HTTPVariables) (s Settings, err error) {
	s = Settings{token: v.Token, issuer: v.Issuer, url: v.URL, audience: v.Audience}
	s.subjects, s.scopes = listOf(v.Subjects), listOf(v.Scopes)
	if s.audience == "" {
		s.audience = s.url
	}
	usesIssuer := v.Issuer != "" || v.Subjects != "" || v.Audience != ""
	switch {
	case v.Token != "" && usesIssuer:
		err = errors.New("MCP_MAIL_HTTP_TOKEN is set beside an issuer's variables. Keep one way to sign in")
	case v.Token != "":
		err = checkToken(v.Token)
	case usesIssuer:
		err = s.checkIssuer()
	default:
		err = errors.New("--listen needs a way to sign in. Set MCP_MAIL_HTTP_TOKEN, or else MCP_MAIL_HTTP_ISSUER, " +
			"MCP_MAIL_HTTP_URL and MCP_MAIL_HTTP_SUBJECTS (docs/remote.md)")
	}
	if err != nil {
		return s, err
	}
	if err := CheckAddress(v.URL); err != nil && v.URL != "" {
		return s, fmt.Errorf("MCP_MAIL_HTTP_URL %w", err)
	}
	s.origins, err = originsOf(v.Origins)
	return s, err
}

func listOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

var (
	visibleASCII = regexp.MustCompile(`^[!-~]+$`)
	scopeName    = regexp.MustCompile(`^[!#-\[\]-~]+$`) // RFC 6749 §3.3
)

func checkToken(token string) error {
	if len(token) < minTokenChars || !visibleASCII.MatchString(token) {
		return fmt.Errorf("MCP_MAIL_HTTP_TOKEN must have at least %d characters of ASCII, and no spaces. "+
			"`openssl rand -hex 32` makes one", minTokenChars)
	}
	return nil
}

func (s Settings) checkIssuer() error {
	var missing []string
	if s.issuer == "" {
		missing = append(missing, "MCP_MAIL_HTTP_ISSUER")
	}
	if s.url == "" {
		missing = append(missing, "MCP_MAIL_HTTP_URL")
	}
	if len(s.subjects) == 0 {
		missing = append(missing, "MCP_MAIL_HTTP_SUBJECTS")
	}
	if missing != nil {
		return fmt.Errorf("signing in through an issuer also needs %s", strings.Join(missing, " and "))
	}
	if _, isPlain := plainAddress(s.issuer); !isPlain {
		return errors.New("MCP_MAIL_HTTP_ISSUER must be an https address, exactly as the issuer writes it in its tokens")
	}
	for _, scope := range s.scopes {
		if !scopeName.MatchString(scope) {
			return errors.New("MCP_MAIL_HTTP_SCOPES must be names without quotes, with spaces or commas between them")
		}
	}
	return nil
}

// CheckAddress fails unless a text can be the public address of /mcp.
func CheckAddress(text string) error {
	if address, isPlain := plainAddress(text); !isPlain || strings.Trim(address.Path, "/") == "" {
		return errors.New("must be a whole https address, such as https://mail.example.test/mcp")
	}
	return nil
}

// plainAddress takes a protected address without a user, a query or anything that would need quoting.
func plainAddress(text string) (*url.URL, bool) {
	address, err := url.Parse(text)
	if err != nil || !scopeName.MatchString(text) || strings.ContainsAny(text, "?#") {
		return nil, false
	}
	return address, address.User == nil && isProtected(address)
}

// isProtected reports whether nobody on the network can read or change what goes to an address.
func isProtected(address *url.URL) bool {
	return address.Scheme == "https" && address.Hostname() != "" ||
		address.Scheme == "http" && isLoopback(address.Hostname())
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

func originsOf(text string) (origins []string, err error) {
	if text == "" {
		return defaultOrigins, nil
	}
	for _, entry := range listOf(text) {
		address, err := url.Parse(entry)
		if err != nil || address.Host == "" || strings.Trim(address.Path, "/") != "" || strings.Contains(entry, "*") {
			return nil, errors.New("MCP_MAIL_HTTP_ORIGINS must list whole origins, such as https://claude.ai, without *")
		}
		origins = append(origins, originOf(address))
	}
	return origins, nil
}

// originOf spells an origin as browsers do (RFC 6454 §6.2).
func originOf(address *url.URL) string {
	usualPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), usualPort)
}
