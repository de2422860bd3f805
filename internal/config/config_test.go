package config_test

import (
	"crypto/x509"
	"encoding/pem"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"mcp-mail/internal/config"
	"mcp-mail/internal/fake"
)

// secret is all small letters, so that it could pass for a key or a name.
const secret = "swordfish"

const minimal = `version: 1
credentials:
  default:
    username_env: IMAP_USER
    password_env: IMAP_PASSWORD
accounts:
  - name: primary
    host: imap.example.test
`

const envFile = "IMAP_HOST=imap.example.test\nIMAP_USER=robin\nIMAP_PASSWORD=" + secret + "\n"

type env map[string]string

func (e env) get(name string) string { return e[name] }

// usual returns the three required variables, with changes.
func usual(changes env) func(string) string {
	all := env{"IMAP_HOST": "imap.example.test", "IMAP_USER": "robin", "IMAP_PASSWORD": secret}
	maps.Copy(all, changes)
	return all.get
}

// primary returns what usual, minimal and envFile all describe, with changes.
func primary(changes ...func(*config.Account)) config.Config {
	account := config.Account{
		Name: "primary", Label: "primary", Host: "imap.example.test", Port: 993,
		Credential: config.Credential{Username: "robin", Password: secret},
	}
	for _, change := range changes {
		change(&account)
	}
	return config.Config{Settings: config.Defaults(), Accounts: []config.Account{account}}
}

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func load(t *testing.T, flags config.Flags, getenv func(string) string) config.Config {
	t.Helper()
	loaded, err := config.Load(flags, getenv)
	require.NoError(t, err)
	return loaded
}

func refused(t *testing.T, flags config.Flags, getenv func(string) string, want string) {
	t.Helper()
	_, err := config.Load(flags, getenv)
	require.ErrorContains(t, err, want)
	assert.NotContains(t, strings.ToLower(err.Error()), secret)
}

func yamlFlags(t *testing.T, content string) config.Flags {
	return config.Flags{Config: write(t, t.TempDir(), "config.yaml", content)}
}

func envFlags(t *testing.T, content string) config.Flags {
	return config.Flags{EnvFile: write(t, t.TempDir(), ".env", content)}
}

func edited(old, replacement string) string { return strings.Replace(minimal, old, replacement, 1) }

func withProof(line string) string { return edited("password_env: IMAP_PASSWORD", line) }

func TestVariables(t *testing.T) {
	for name, test := range map[string]struct {
		env  env
		want func(*config.Account)
	}{
		"three are enough": {nil, func(*config.Account) {}},
		"spaces, case and CR": {
			env{"IMAP_HOST": " IMAP.Example.test\r", "IMAP_USER": "robin ", "IMAP_PASSWORD": secret + "\r"},
			func(*config.Account) {},
		},
		"password as typed": {env{"IMAP_PASSWORD": " a b "}, func(a *config.Account) { a.Credential.Password = " a b " }},

		"starttls": {env{"IMAP_SECURITY": "STARTTLS"}, func(a *config.Account) { a.StartTLS, a.Port = true, 143 }},

		"port": {
			env{"IMAP_SECURITY": "starttls", "IMAP_PORT": "1143"}, func(a *config.Account) {
				a.StartTLS, a.Port = true, 1143
			},
		},
		"IPv6":          {env{"IMAP_HOST": "::1"}, func(a *config.Account) { a.Host = "::1" }},
		"local search":  {env{"IMAP_SEARCH": "Local"}, func(a *config.Account) { a.LocalSearch = true }},
		"server search": {env{"IMAP_SEARCH": "server"}, func(*config.Account) {}},
		"password command": {env{"IMAP_PASSWORD": "", "IMAP_PASSWORD_COMMAND": `sh -c 'pass "my mail" | head' $HOME`},
			func(a *config.Account) {
				a.Credential = config.Credential{
					Username:        "robin",
					PasswordCommand: []string{"sh", "-c", `pass "my mail" | head`, "$HOME"},
				}
			}},
		"token command": {env{"IMAP_PASSWORD": "", "IMAP_TOKEN_COMMAND": "oama access"}, func(a *config.Account) {
			a.Credential = config.Credential{Username: "robin", TokenCommand: []string{"oama", "access"}}
		}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, primary(test.want), load(t, config.Flags{}, usual(test.env))) })
	}
}

func TestBadVariables(t *testing.T) {
	for _, test := range []struct{ name, value, want string }{
		{"IMAP_HOST", "", "IMAP_HOST not set"},
		{"IMAP_USER", " ", "IMAP_USER not set"},
		{"IMAP_PASSWORD", "", "IMAP_PASSWORD not set"},
		{"IMAP_HOST", "imaps://robin:" + secret + "@imap.example.test", "IMAP_HOST must be a host name alone"},
		{"IMAP_HOST", "imap.example.test:993", "IMAP_HOST must be a host name alone"},
		{"IMAP_PORT", "0", "IMAP_PORT must be a number from 1 to 65535"},
		{"IMAP_PORT", "65536", "IMAP_PORT must be a number from 1 to 65535"},
		{"IMAP_SECURITY", "none", "IMAP_SECURITY must be tls (port 993) or starttls"},
		{"IMAP_SEARCH", "fast", "IMAP_SEARCH must be server or local"},
		{"IMAP_CA_FILE", "missing.pem", "IMAP_CA_FILE cannot be read"},
		{"IMAP_TOKEN_COMMAND", "oama", "keep one"},
		{"IMAP_PASSWORD_COMMAND", "echo '" + secret, "close its quotes"},
		{"IMAP_PASSWORD_COMMAND", "echo " + secret + " | head", "without a shell"},
	} {
		t.Run(test.want, func(t *testing.T) { refused(t, config.Flags{}, usual(env{test.name: test.value}), test.want) })
	}
}

func TestSettingsAsVariables(t *testing.T) {
	variables := usual(env{"MCP_MAIL_TIMEZONE": "America/Toronto", "MCP_MAIL_MAX_RESULTS": " 7 "})
	settings := load(t, config.Flags{}, variables).Settings
	assert.Equal(t, "America/Toronto", settings.TimezoneName())
	assert.Equal(t, 7, settings.MaxResults)

	settings = load(t, yamlFlags(t, minimal+"settings: {max_results: 9}"), variables).Settings
	assert.Equal(t, "America/Toronto", settings.TimezoneName())
	assert.Equal(t, 9, settings.MaxResults, "the file wins")

	refused(t, config.Flags{}, usual(env{"MCP_MAIL_TIMEZONE": "Toronto"}), "MCP_MAIL_TIMEZONE must be an IANA name")
	refused(t, config.Flags{}, usual(env{"MCP_MAIL_MAX_RESULTS": "many"}), "MCP_MAIL_MAX_RESULTS")
}

func TestOwnAddresses(t *testing.T) {
	want := []string{"robin@example.test", "rv@work.example.test"}
	variables := usual(env{"IMAP_ADDRESSES": "Robin@example.test, rv@work.example.test"})
	assert.Equal(t, want, load(t, config.Flags{}, variables).Accounts[0].Addresses)

	file := yamlFlags(t, minimal+"    addresses: [robin@example.test, rv@work.example.test]")
	assert.Equal(t, want, load(t, file, usual(nil)).Accounts[0].Addresses)

	refused(t, config.Flags{}, usual(env{"IMAP_ADDRESSES": "robin"}), "IMAP_ADDRESSES")
}

func TestStrayFilesAreIgnored(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, ".", "config.yaml", minimal)
	write(t, ".", ".env", envFile)
	refused(t, config.Flags{}, env{}.get, "IMAP_HOST, IMAP_USER, IMAP_PASSWORD not set")
	assert.Equal(t, "other.example.test",
		load(t, config.Flags{}, usual(env{"IMAP_HOST": "other.example.test"})).Accounts[0].Host)
}

func TestANamedFileHasNoFallback(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	refused(t, config.Flags{Config: missing}, usual(nil), missing)
	refused(t, config.Flags{EnvFile: missing}, usual(nil), missing)
	refused(t, config.Flags{}, usual(env{"MCP_MAIL_CONFIG": missing}), missing)
}

func TestPrecedence(t *testing.T) {
	file := yamlFlags(t, minimal)
	ignored := env{
		"IMAP_HOST": "other.example.test", "IMAP_SECURITY": "none", "IMAP_SEARCH": "local",
		"MCP_MAIL_CONFIG": file.Config,
	}
	assert.Equal(t, primary(), load(t, config.Flags{}, usual(ignored)), "YAML over variables")
	assert.Equal(t, primary(), load(t, file, usual(env{"MCP_MAIL_CONFIG": "missing.yaml"})),
		"--config over MCP_MAIL_CONFIG")
	assert.Equal(t, primary(), load(t, envFlags(t, "IMAP_USER=other"), usual(nil)), "environment over --env-file")
	assert.Equal(t, primary(), load(t, envFlags(t, "IMAP_HOST=other\nMCP_MAIL_CONFIG='"+file.Config+"'"),
		usual(env{"IMAP_HOST": ""})), "YAML named in --env-file")
}

func TestEnvFileValues(t *testing.T) {
	for line, want := range map[string]string{
		`IMAP_PASSWORD=pa$SWORD`:                 `pa$SWORD`,
		`IMAP_PASSWORD="pa${SWORD}"`:             `pa${SWORD}`,
		`IMAP_PASSWORD='a #b\n"c'`:               `a #b\n"c`,
		`IMAP_PASSWORD=a#b=c # comment`:          `a#b=c`,
		`IMAP_PASSWORD="CORP\robin\"`:            `CORP\robin\`,
		"IMAP_PORT= # optional\nIMAP_PASSWORD=a": `a`,
		`IMAP_PASSWORD=#a`:                       `#a`,
		`IMAP_PASSWORD=abcd efgh ijkl`:           `abcd efgh ijkl`,
		`export imap_password = "Été" # x`:       `Été`,
	} {
		t.Run(line, func(t *testing.T) {
			assert.Equal(t, want, load(t, envFlags(t, line), usual(env{"IMAP_PASSWORD": ""})).Accounts[0].Credential.Password)
		})
	}
}

func TestBadEnvFile(t *testing.T) {
	for line, want := range map[string]string{
		secret:                       "line 4: expected NAME=value",
		"OTHER='" + secret:           "line 4: expected NAME=value",
		"OTHER='it's" + secret + "'": "line 4: expected NAME=value",
		"my " + secret + "=1":        "line 4: expected NAME=value",
		"OTHER=caf\xe9":              "line 4: the value is not UTF-8",
		`OTHER="a\"b\""`:             "line 4: expected NAME=value",
		"IMAP_PASSWORD=other":        "line 4: IMAP_PASSWORD was given another value on line 3",
	} {
		t.Run(want, func(t *testing.T) { refused(t, envFlags(t, envFile+line), env{}.get, want) })
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"BOM and CRLF": func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
		"no last newline": strings.TrimSpace,
		"letter case": strings.NewReplacer("accounts", "Accounts", "host", "HOST", "default", "Default", "IMAP_HOST",
			"imap_host").Replace,
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, primary(), load(t, yamlFlags(t, save(minimal)), usual(nil)))
			assert.Equal(t, primary(), load(t, envFlags(t, save(envFile)), env{}.get))
		})
	}
}

func TestEveryKey(t *testing.T) {
	got := load(t, yamlFlags(t, `
settings:
  request_timeout_seconds: 0.5
  call_timeout_seconds: 2
  connection_idle_seconds: 0
  max_results: 3
  max_message_bytes: 4
  max_attachment_bytes: 5
  max_text_length: 6
  max_thread_messages: 7
  max_scan_messages: "8"
  max_result_chars: 9_000
  pipeline_depth: 10
accounts:
  - {name: primary, host: &host imap.example.test, label: }
  - name: work
    label: Work mail
    host: *host
    security: StartTLS
    port: 1143
    credentials: work
    folders: [INBOX, "[Gmail]/Sent Mail", Été, 2026]
    search: local
credentials:
  default: {username_env: IMAP_USER, password_env: IMAP_PASSWORD}
  work: {username_env: WORK_USER, password_command: [pass, show, my mail]}
  unused: {username_env: NOT_SET, token_command: [oama]}
`), usual(env{"WORK_USER": "rvale"}))
	assert.Equal(t, config.Settings{
		Timezone:       time.Local,
		RequestTimeout: 500 * time.Millisecond, CallTimeout: 2 * time.Second, MaxResults: 3, MaxMessageBytes: 4,
		MaxAttachmentBytes: 5,
		MaxTextLength:      6, MaxThreadMessages: 7, MaxScanMessages: 8, MaxResultChars: 9000, PipelineDepth: 10,
	}, got.Settings)
	assert.Equal(t, append(primary().Accounts, config.Account{
		Name: "work", Label: "Work mail", Host: "imap.example.test", Port: 1143, StartTLS: true, LocalSearch: true,
		Credential: config.Credential{Username: "rvale", PasswordCommand: []string{"pass", "show", "my mail"}},
		Folders:    []string{"INBOX", "[Gmail]/Sent Mail", "Été", "2026"},
	}), got.Accounts)
}

func TestBadYAML(t *testing.T) {
	for _, test := range []struct{ content, want string }{
		{"# nothing\n", "is empty"},
		{secret, "line 1: the file must hold"},
		{envFile, "line 1: the file must hold"},
		{"version: 1\n", "accounts must list at least one"},
		{edited("version: 1", "version: 2"), "line 1: version must be 1"},
		{minimal + "---\n" + minimal, "line 9: a second YAML document"},
		{minimal + "\tport: 993\n", "line 9: not valid YAML"},
		{minimal + "    label: caf\xe9\n", "line 9: the text is not UTF-8"},
		{
			minimal + "    folder: [INBOX]\n",
			`line 9: unknown key "folder". The keys here are addresses, ca_file, credentials, folders,`,
		},
		{minimal + "    Host: other\n", "line 9: host was already given on line 8"},
		{minimal + "    security: none\n", "line 9: security must be tls (port 993) or starttls"},
		{minimal + "    port: imaps\n", "line 9: port must be a number"},
		{minimal + "    search: both\n", "line 9: search must be server or local"},
		{minimal + "    label: [a]\n", "line 9: label must be a single value"},
		{minimal + "    ca_file: missing.pem\n", "line 9: ca_file cannot be read"},
		{minimal + "    ca_file: config.yaml\n", "line 9: ca_file holds no certificate"},
		{minimal + "    folders:\n", "line 9: folders must be a list"},
		{minimal + "    folders: []\n", "line 9: folders must be a list"},
		{minimal + "    folders: INBOX, Sent\n", "line 9: folders must be a list"},
		{minimal + "    folders: [INBOX, [Gmail]]\n", "line 9: folders must be a list"},
		{minimal + "  - {name: Primary, host: other}\n", "line 9: this account repeats the name"},
		{minimal + "  - {name: work}\n", "line 9: this account needs a host"},
		{minimal + "  - {host: other}\n", "line 9: this account needs a name"},
		{edited("default", "home"), "line 7: this account needs credentials"},
		{edited("accounts:", "  Default: {}\naccounts:"), "line 6: credentials has two entries"},
		{minimal + "settings: {max_result: 5}\n", `line 9: unknown key "max_result"`},
		{minimal + "settings: {max_results: 0}\n", "line 9: max_results must be a whole number from 1"},
		{minimal + "settings: {max_message_bytes: 10MB}\n", "line 9: max_message_bytes must be a whole number"},
		{minimal + "settings: {call_timeout_seconds: 0}\n", "line 9: call_timeout_seconds must be a number of seconds"},
		{minimal + "settings: {call_timeout_seconds: NaN}\n", "line 9: call_timeout_seconds must be a number of seconds"},
		{edited("    username_env: IMAP_USER\n", ""), "line 3: this entry of credentials needs username_env"},
		{edited("IMAP_USER", "BLANK_USER"), "line 4: username_env names BLANK_USER, which is not set"},
		{withProof("password_env: MAIL_PASSWORD"), "line 5: password_env names a variable, which is not set"},
		{withProof(""), "line 3: this entry of credentials needs exactly one of"},
		{withProof("password_env: IMAP_PASSWORD\n    token_command: [oama]"), "needs exactly one of"},
		{withProof("oauth2: {provider: google}"), "line 5: oauth2 needs client_id_env"},
		{withProof("oauth2: {client_id_env: IMAP_USER}"), "line 5: oauth2 needs a provider"},
		{withProof("oauth2: {provider: other}"), "line 5: oauth2 has an unknown provider"},
		{withProof("oauth2: {token_url: 'http://id.example.test'}"), "line 5: token_url must be an https:// address"},

		// A secret in the wrong place: refused checks that it is not repeated.
		{minimal + "    password: " + secret, "line 9: password: secrets do not belong"},
		{minimal + "    credentials: " + secret, "line 9: credentials must name an entry"},
		{withProof("Password: " + secret), "line 5: password: secrets do not belong"},
		{withProof("oauth2: {client_secret: " + secret + "}"), "line 5: client_secret: secrets do not belong"},
		{withProof("password_env: " + secret), "line 5: password_env names a variable, which is not set"},
		{withProof("password_env: " + secret + "!"), "line 5: password_env must be the bare name"},
		{withProof("password_env: *" + secret), "line 5: not valid YAML"},
		{withProof("password_command: echo " + secret), "line 5: password_command must be a list"},
		{withProof("oauth2: {client_secret:" + secret + "}"), "line 5: unknown key"},
		{withProof("oauth2: {provider: google, " + secret + "}"), "line 5: unknown key"},
	} {
		t.Run(test.want, func(t *testing.T) {
			refused(t, yamlFlags(t, test.content), usual(env{"BLANK_USER": " "}), test.want)
		})
	}
}

func TestOAuth2(t *testing.T) {
	scopes := []string{"https://outlook.office.com/IMAP.AccessAsUser.All", "offline_access"}
	atMicrosoft := func(tenant string) config.OAuth2 {
		base := "https://login.microsoftonline.com/" + tenant + "/oauth2/v2.0/"
		return config.OAuth2{
			IsMicrosoft: true, AuthURL: base + "authorize", DeviceAuthURL: base + "devicecode",
			TokenURL: base + "token", Scopes: scopes,
		}
	}
	for keys, want := range map[string]config.OAuth2{
		"provider: Microsoft":                atMicrosoft("common"),
		"provider: microsoft, tenant: small": atMicrosoft("small"),
		"provider: google, client_secret_env: IMAP_PASSWORD": {
			ClientSecret: secret, AuthURL: "https://accounts.google.com/o/oauth2/v2/auth",
			TokenURL: "https://oauth2.googleapis.com/token",
			Scopes:   []string{"https://mail.google.com/"},
		},
		"auth_url: 'https://id.example.test/a', token_url: 'https://id.example.test/t', scopes: [imap]": {
			AuthURL: "https://id.example.test/a", TokenURL: "https://id.example.test/t", Scopes: []string{"imap"},
		},
	} {
		t.Run(keys, func(t *testing.T) {
			want.ClientID = "app"
			got := load(t, yamlFlags(t, withProof("oauth2: {client_id_env: APP_ID, "+keys+"}")), usual(env{"APP_ID": "app"}))
			assert.Equal(t, config.Credential{Username: "robin", OAuth2: &want}, got.Accounts[0].Credential)
		})
	}
}

func TestCAFile(t *testing.T) {
	_, root, err := fake.NewCertificate("")
	require.NoError(t, err)
	dir := t.TempDir()
	path := write(t, dir, "ca.pem", string(root))
	relative := load(t, config.Flags{Config: write(t, dir, "config.yaml", minimal+"    ca_file: ca.pem\n")}, usual(nil))
	assert.Equal(t, primary(func(a *config.Account) { a.ExtraRoots = root }), relative)
	assert.Equal(t, relative, load(t, config.Flags{}, usual(env{"IMAP_CA_FILE": path})))

	block, _ := pem.Decode(root)
	certificate, err := x509.ParseCertificate(block.Bytes)
	require.NoError(t, err)
	_, err = certificate.Verify(x509.VerifyOptions{Roots: relative.Accounts[0].ExtraRoots.Pool()})
	require.NoError(t, err)
	assert.Nil(t, config.Roots(nil).Pool(), "nil stands for the system's roots")
}

func TestExamples(t *testing.T) {
	want := primary(func(a *config.Account) {
		a.Credential = config.Credential{Username: "you@example.test", Password: "your app password"}
	})
	flags := config.Flags{EnvFile: "../../.env.example"}
	assert.Equal(t, want, load(t, flags, env{}.get))
	flags.Config, want.Accounts[0].Label = "../../config.example.yaml", "Primary mailbox"
	assert.Equal(t, want, load(t, flags, env{}.get), "the example states the default settings")
}
