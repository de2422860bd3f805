package config

import (
	"cmp"
	"errors"
	"net/url"
	"strings"

	"go.yaml.in/yaml/v4"
)

// OAuth2 is a user's own app registration with a provider.
type OAuth2 struct {
	IsMicrosoft   bool
	ClientID      string
	ClientSecret  string
	AuthURL       string // for the loopback redirect
	DeviceAuthURL string // for the device flow, which is used on request or without AuthURL
	TokenURL      string
	Scopes        []string
	ExtraRoots    Roots
}

// OAuth2Account returns the named account, or else the only one that signs in with OAuth2.
func (c Config) OAuth2Account(name string) (Account, error) {
	var names []string
	chosen := c.Accounts[0] // without any, signing in explains what to configure
	for _, account := range c.Accounts {
		if strings.EqualFold(account.Name, name) {
			return account, nil
		}
		if account.Credential.OAuth2 != nil {
			chosen, names = account, append(names, account.Name)
		}
	}
	if name != "" || len(names) > 1 {
		return Account{}, errors.New("--account must name an account that has oauth2: " +
			cmp.Or(strings.Join(names, ", "), "there is none"))
	}
	return chosen, nil
}

func providerDefaults(provider, tenant string) (OAuth2, error) {
	switch strings.ToLower(provider) {
	case "":
		return OAuth2{}, nil
	case "microsoft":
		base := "https://login.microsoftonline.com/" + url.PathEscape(cmp.Or(tenant, "common")) + "/oauth2/v2.0/"
		return OAuth2{
			IsMicrosoft: true, AuthURL: base + "authorize", DeviceAuthURL: base + "devicecode", TokenURL: base + "token",
			Scopes: []string{"https://outlook.office.com/IMAP.AccessAsUser.All", "offline_access"},
		}, nil
	case "google": // its device flow refuses mail scopes
		return OAuth2{
			AuthURL: "https://accounts.google.com/o/oauth2/v2/auth", TokenURL: "https://oauth2.googleapis.com/token",
			Scopes: []string{"https://mail.google.com/"},
		}, nil
	}
	return OAuth2{}, errors.New("has an unknown provider: use microsoft or google, or give the endpoints and scopes")
}

func (f *file) readOAuth2(node *yaml.Node) (*OAuth2, error) {
	var o OAuth2
	var provider, tenant string
	err := mapping(map[string]reader{
		"provider":          text(&provider),
		"tenant":            text(&tenant),
		"client_id_env":     f.fromVariable(&o.ClientID, "client_id_env"),
		"client_secret_env": f.fromVariable(&o.ClientSecret, "client_secret_env"),
		"auth_url":          httpsURL(&o.AuthURL),
		"device_auth_url":   httpsURL(&o.DeviceAuthURL),
		"token_url":         httpsURL(&o.TokenURL),
		"scopes":            list(&o.Scopes, "[imap, offline_access]"),
		"ca_file":           scalar(func(path string) error { return o.ExtraRoots.read(f.dir, path) }),
	})(node)
	if err != nil {
		return nil, err
	}
	defaults, err := providerDefaults(provider, tenant)
	if err != nil {
		return nil, err
	}
	o.IsMicrosoft = defaults.IsMicrosoft
	if o.AuthURL == "" && o.DeviceAuthURL == "" {
		o.AuthURL, o.DeviceAuthURL = defaults.AuthURL, defaults.DeviceAuthURL
	}
	if o.Scopes == nil {
		o.Scopes = defaults.Scopes
	}
	switch o.TokenURL = cmp.Or(o.TokenURL, defaults.TokenURL); {
	case o.ClientID == "":
		return nil, errors.New("needs client_id_env, the name of a variable that holds your app's client id")
	case o.TokenURL == "" || o.Scopes == nil || o.AuthURL == "" && o.DeviceAuthURL == "":
		return nil, errors.New("needs a provider (microsoft or google), or token_url, " +
			"scopes and one of device_auth_url and auth_url")
	}
	return &o, nil
}

func httpsURL(target *string) reader {
	return scalar(func(value string) error {
		if parsed, err := url.Parse(value); err != nil || parsed.Scheme != "https" || parsed.Host == "" {
			return errors.New("must be an https:// address")
		}
		*target = value
		return nil
	})
}
