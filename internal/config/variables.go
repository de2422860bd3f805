package config

import (
	"errors"
	"fmt"
	"strings"
)

func fromVariables(settings Settings, variable func(string) string) (Config, error) {
	account := Account{Name: "primary", Label: "primary"}
	credential := &account.Credential
	credential.Username, credential.Password = strings.TrimSpace(variable("IMAP_USER")), variable("IMAP_PASSWORD")
	for _, option := range []struct {
		name string
		set  func(string) error
	}{
		{"IMAP_HOST", account.setHost},
		{"IMAP_PORT", account.setPort},
		{"IMAP_SECURITY", account.setSecurity},
		{"IMAP_SEARCH", account.setSearch},
		{"IMAP_ADDRESSES", account.setAddresses},
		{"IMAP_LINK", account.setLink},
		{"IMAP_CA_FILE", func(path string) error { return account.ExtraRoots.read(".", path) }},
		{"IMAP_PASSWORD_COMMAND", splitInto(&credential.PasswordCommand)},
		{"IMAP_TOKEN_COMMAND", splitInto(&credential.TokenCommand)},
	} {
		if value := strings.TrimSpace(variable(option.name)); value != "" {
			if err := option.set(value); err != nil {
				return Config{}, fmt.Errorf("%s %w", option.name, err)
			}
		}
	}
	account.defaultPort()

	var missing []string
	if account.Host == "" {
		missing = append(missing, "IMAP_HOST")
	}
	if credential.Username == "" {
		missing = append(missing, "IMAP_USER")
	}
	if credential.proofs() == 0 {
		missing = append(missing, "IMAP_PASSWORD")
	}
	if missing != nil {
		return Config{}, fmt.Errorf("%s not set. Set the variables, name a .env file with --env-file, "+
			"or name a YAML file with --config or MCP_MAIL_CONFIG. "+
			"`mcp-mail setup ADDRESS` prints a ready configuration", strings.Join(missing, ", "))
	}
	if credential.proofs() > 1 {
		return Config{}, errors.New("more than one of IMAP_PASSWORD, " +
			"IMAP_PASSWORD_COMMAND and IMAP_TOKEN_COMMAND is set: keep one")
	}
	return Config{Settings: settings, Accounts: []Account{account}}, nil
}

func (c Credential) proofs() (count int) {
	for _, given := range []bool{c.Password != "", c.PasswordCommand != nil, c.TokenCommand != nil, c.OAuth2 != nil} {
		if given {
			count++
		}
	}
	return count
}

// HTTPVariables are those that start with MCP_MAIL_HTTP_, as they were given. Only `serve --listen` checks them.
type HTTPVariables struct{ Token, Issuer, URL, Subjects, Audience, Scopes, Origins string }

func httpVariables(variable func(string) string) HTTPVariables {
	get := func(name string) string { return strings.TrimSpace(variable("MCP_MAIL_HTTP_" + name)) }
	return HTTPVariables{
		Token: get("TOKEN"), Issuer: get("ISSUER"), URL: get("URL"), Subjects: get("SUBJECTS"),
		Audience: get("AUDIENCE"), Scopes: get("SCOPES"), Origins: get("ORIGINS"),
	}
}

// SecretVariables returns the names of the variables that may hold a secret.
func (c Config) SecretVariables() []string {
	return append([]string{"IMAP_PASSWORD", "MCP_MAIL_HTTP_TOKEN"}, c.NamedSecrets...)
}
