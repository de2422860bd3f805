package fake

import (
	"regexp"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-sasl"
)

// The made-up account that every fake serves.
const (
	Username = "robin@example.test"
	Password = "correct horse battery"
	Token    = "made-up-access-token"
)

var bearerToken = regexp.MustCompile("(?:user|a)=" + regexp.QuoteMeta(Username) +
	"[,\x01].*auth=Bearer ([^\x01]*)\x01\x01$")

func (s *session) Login(username, password string) error {
	if s.profile.Has(NoPasswords) {
		return &imap.Error{Type: imap.StatusResponseTypeNo, Text: "LOGIN failed."}
	}
	if username != Username || password != Password {
		return imapserver.ErrAuthFailed
	}
	return nil
}

// AuthenticateMechanisms is unused: the front writes the capabilities.
func (s *session) AuthenticateMechanisms() []string { return nil }

func (s *session) Authenticate(mechanism string) (sasl.Server, error) {
	switch {
	case !s.profile.offers("AUTH=" + mechanism):
		return nil, &imap.Error{Type: imap.StatusResponseTypeNo, Text: "Unsupported mechanism"}
	case mechanism == sasl.Plain:
		return sasl.NewPlainServer(func(_, username, password string) error { return s.Login(username, password) }), nil
	}
	return &tokenExchange{}, nil
}

// tokenExchange serves XOAUTH2 and OAUTHBEARER. Both answer a bad token with a
// challenge that the client must acknowledge.
type tokenExchange struct{ refused bool }

func (t *tokenExchange) Next(response []byte) ([]byte, bool, error) {
	switch match := bearerToken.FindStringSubmatch(string(response)); {
	case t.refused:
		return nil, true, imapserver.ErrAuthFailed
	case response == nil:
		return nil, false, nil
	case match != nil && strings.HasPrefix(match[1], Token):
		return nil, true, nil
	}
	t.refused = true
	return []byte(`{"status":"invalid_token"}`), false, nil
}
