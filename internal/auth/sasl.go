package auth

import (
	"strings"

	"github.com/emersion/go-sasl"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/spelling"
)

// Exchange chooses how to present the secret to a server with the given
// capabilities. It returns nil where the LOGIN command is the way.
func (s Secret) Exchange(username string, offers func(capability string) bool) (sasl.Client, error) {
	switch {
	case strings.ContainsAny(username+s.Value, "\r\n\x00\x01"):
		return nil, failure.New(failure.AuthFailed,
			"the user name or the secret holds a line break or a control character. Correct it in the configuration.")
	case s.IsToken && offers("AUTH=XOAUTH2"):
		return bearer{mechanism: "XOAUTH2", response: "user=" + username + "\x01auth=Bearer " + s.Value + "\x01\x01"}, nil
	case s.IsToken && offers("AUTH=OAUTHBEARER"):
		_, response, err := sasl.NewOAuthBearerClient(&sasl.OAuthBearerOptions{Username: username, Token: s.Value}).Start()
		return bearer{mechanism: sasl.OAuthBearer, response: string(response), acknowledgement: "\x01"}, err
	case s.IsToken:
		return nil, failure.New(failure.AuthFailed,
			"the server takes no token: it offers neither XOAUTH2 nor OAUTHBEARER. Configure a password.")
	case offers("LOGINDISABLED"):
		return nil, failure.New(failure.AuthFailed,
			"the server takes no password (LOGINDISABLED), so none was sent. Configure oauth2 or a token_command.")
	case offers("AUTH=PLAIN") && !spelling.IsASCII(username+s.Value):
		return sasl.NewPlainClient("", username, s.Value), nil // only SASL defines UTF-8 here
	}
	return nil, nil
}

// bearer presents a token. A server that refuses it sends a challenge, and gives
// its verdict only once that is acknowledged (RFC 7628 §3.2.3).
type bearer struct{ mechanism, response, acknowledgement string }

func (b bearer) Start() (string, []byte, error) { return b.mechanism, []byte(b.response), nil }
func (b bearer) Next([]byte) ([]byte, error)    { return []byte(b.acknowledgement), nil }
