//go:build unix

package setup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/internal/config"
	"mcp-mail/internal/fake"
)

// printed runs setup with an empty home folder, and returns its paragraphs.
func printed(t *testing.T, options Options) []string {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	options.Binary = cmp.Or(options.Binary, "/opt/mcp-mail")
	var out strings.Builder
	require.NoError(t, Run(t.Context(), options, &out))
	files, err := os.ReadDir(home)
	require.NoError(t, err)
	assert.Empty(t, files, "setup changes no file")
	return regexp.MustCompile(`\n\n(?:\[mcp_servers.mail.env\])?`).Split(strings.TrimSpace(out.String()), -1)
}

// started returns what the client would start, read from the text as the client would read it.
func started(t *testing.T, client string, paragraphs []string) server {
	t.Helper()
	s, text := server{Env: map[string]string{}}, strings.Join(paragraphs, "\n")
	switch client {
	case "claude-code":
		line := regexp.MustCompile(`(?m)^claude .*`).FindString(text)
		words := strings.Split(runShell(t, `claude() { printf '%s\n' "$@"; }; `+line), "\n")
		require.Equal(t, []string{"mcp", "add", "mail", "--scope", "user"}, words[:5])
		for words = words[5:]; words[0] == "--env"; words = words[2:] {
			name, value, _ := strings.Cut(words[1], "=")
			s.Env[name] = value
		}
		require.Equal(t, "--", words[0])
		s.Command = words[1]
	case "codex":
		// Only the escapes that TOML and Go share are let through.
		for _, pair := range regexp.MustCompile(`(?m)^(\w+) = `+
			`("(?:[^"\\]|\\["\\]|\\u[0-9a-f]{4})*")$`).FindAllStringSubmatch(text, -1) {
			value, err := strconv.Unquote(pair[2])
			require.NoError(t, err)
			s.Env[pair[1]] = value
		}
		s.Command = s.Env["command"]
		delete(s.Env, "command")
	default:
		var file map[string]json.RawMessage
		require.NoError(t, json.Unmarshal([]byte(regexp.MustCompile(`(?ms)^\{.*^\}`).FindString(text)), &file))
		var servers map[string]server
		require.NoError(t, json.Unmarshal(file[map[bool]string{false: "mcpServers", true: "servers"}[client == "vscode"]],
			&servers))
		s = servers["mail"]
	}
	return s
}

func runShell(t *testing.T, script string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "sh", "-c", script).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

// loaded does what the text tells the user to do, and returns the account that the server then has.
func loaded(t *testing.T, options Options) config.Account {
	t.Helper()
	paragraphs := printed(t, options)
	s := started(t, options.Client, paragraphs)
	_, certificate, err := fake.NewCertificate("")
	require.NoError(t, err)
	for path, content := range map[string][]byte{
		s.Env["MCP_MAIL_CONFIG"]: []byte(paragraphs[2]),
		s.Env["IMAP_CA_FILE"]:    certificate,
	} {
		if path != "" {
			require.Contains(t, strings.Join(paragraphs, "\n"), " as "+path)
			require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
			require.NoError(t, os.WriteFile(path, content, 0o600))
		}
	}
	c, err := config.Load(config.Flags{}, func(name string) string { return s.Env[name] })
	require.NoError(t, err)
	return c.Accounts[0]
}

func mx(hosts ...string) func(context.Context, string) ([]*net.MX, error) {
	return func(context.Context, string) (records []*net.MX, err error) {
		for i, host := range hosts { // the last is the preferred one
			records = append(records, &net.MX{Host: host, Pref: uint16(100 - i)})
		}
		return records, nil
	}
}

func TestEveryRowOfTheTableLoads(t *testing.T) {
	for _, p := range providers {
		for domain := range strings.FieldsSeq(p.domains) {
			assert.Equal(t, p.host, loaded(t, Options{Address: "robin@" + domain, LookupMX: mx("mx.ovh.net.")}).Host, domain)
		}
		for exchange := range strings.FieldsSeq(p.exchanges) {
			assert.Equal(t, p.host, loaded(t, Options{Address: "robin@example.test", LookupMX: mx(exchange + ".")}).Host,
				exchange)
		}
		assert.Equal(t, p.advice, Advice(p.host))
	}
}

func TestEveryClientGetsEachWayToSignIn(t *testing.T) {
	for _, client := range Clients {
		gmail := loaded(t, Options{Address: " Robin <Robin@GMAIL.com> ", Client: client})
		assert.Equal(t, []any{"imap.gmail.com", 993, false, "Robin@GMAIL.com"},
			[]any{gmail.Host, gmail.Port, gmail.StartTLS, gmail.Credential.Username})

		assert.Equal(t, "robin", loaded(t, Options{Address: "robin@icloud.com", Client: client}).Credential.Username)

		proton := loaded(t, Options{Address: "robin@proton.me", Client: client})
		assert.Equal(t, []any{"127.0.0.1", 1143, true}, []any{proton.Host, proton.Port, proton.StartTLS})
		assert.NotEmpty(t, proton.ExtraRoots)

		microsoft := loaded(t, Options{Address: "robin@outlook.com", Client: client}).Credential.OAuth2
		require.NotNil(t, microsoft)
		assert.Equal(t, "YOUR_CLIENT_ID", microsoft.ClientID)
		assert.Equal(t, "https://login.microsoftonline.com/common/oauth2/v2.0/authorize", microsoft.AuthURL)
	}
}

func TestMXOnlyChoosesARow(t *testing.T) {
	for host, lookup := range map[string][]func(context.Context, string) ([]*net.MX, error){
		"imap.gmail.com":        {mx("ASPMX.L.Google.com."), mx("mx.ovh.net.", "smtp.google.com")},
		"outlook.office365.com": {mx("example-test.mail.protection.outlook.com."), mx("example-test.o-v1.mx.microsoft.")},
		"your_imap_host": {
			nil, mx(), mx("."), mx("notgoogle.com."), mx("google.com.other.test."), mx("smtp.google.com.", "mx.other.test."),
			func(context.Context, string) ([]*net.MX, error) { return nil, errors.New("other.test is down") },
		},
	} {
		for _, lookup := range lookup {
			options := Options{Address: "robin@example.test", LookupMX: lookup}
			assert.Equal(t, host, loaded(t, options).Host)
			paragraphs := printed(t, options)
			assert.Regexp(t, "DNS can be forged|help pages", paragraphs[0])
			assert.NotContains(t, strings.Join(paragraphs, ""), "other.test")
		}
	}
}

func TestOnlyTheDomainIsLookedUp(t *testing.T) {
	var asked []string
	for _, address := range []string{"robin@gmail.com", "robin@Bücher.test", "robin@notgmail.com"} {
		printed(t, Options{Address: address, LookupMX: func(_ context.Context, domain string) ([]*net.MX, error) {
			asked = append(asked, domain)
			return nil, nil
		}})
	}
	assert.Equal(t, []string{"xn--bcher-kva.test.", "notgmail.com."}, asked)
}

func TestOddAddressesAndPathsStayText(t *testing.T) {
	const address = "o'neil+$HOME`id`&é%s@gmail.com"
	binary := filepath.Join(t.TempDir(), "it's \"my\" $(id) <📬>\u2028 C:\\Users\\new%d")
	require.NoError(t, os.WriteFile(binary, []byte("#!/bin/sh\nprintf '%s %s' \"$1\" \"$IMAP_USER\"\n"), 0o700))
	for _, client := range Clients {
		paragraphs := printed(t, Options{Address: address, Client: client, Binary: binary})
		s := started(t, client, paragraphs)
		assert.Equal(t, binary, s.Command, client)
		assert.Equal(t, address, s.Env["IMAP_USER"], client)
		assert.Equal(t, "doctor "+address, runShell(t, paragraphs[3]))
		assert.Equal(t, client == "gemini", strings.Contains(paragraphs[len(paragraphs)-1], "start of a variable"), client)
	}
}

func TestVSCodeAsksForThePassword(t *testing.T) {
	paragraphs := printed(t, Options{Address: "robin@gmail.com", Client: "vscode"})
	assert.JSONEq(t, `{
		"servers": {"mail": {"type": "stdio", "command": "/opt/mcp-mail",
			"env": {"IMAP_HOST": "imap.gmail.com", "IMAP_USER": "robin@gmail.com", "IMAP_PASSWORD": `+
		`"${input:mail-password}"}}},
		"inputs": [{"type": "promptString", "id": "mail-password", "description": "Mail password", "password": true}]
	}`, paragraphs[len(paragraphs)-1])
}

func TestPowerShellCommands(t *testing.T) {
	s := server{Command: `C:\O'Neil’s $x\mcp-mail.exe`, Env: map[string]string{"IMAP_USER": "o'neil"}}
	assert.Equal(t, `$env:IMAP_USER='o''neil'; & 'C:\O''Neil’’s $x\mcp-mail.exe' login`, powerShell.run(s, "login"))
}

func TestBadInputPrintsNothing(t *testing.T) {
	for hint, cases := range map[string][]Options{
		"not a mail address": {
			{}, {Address: "gmail.com"}, {Address: "robin@"}, {Address: "a\x1b[2J@gmail.com"}, {Address: "a\u202e@gmail.com"},
			{Address: "a@$(id).test"},
		},
		"claude-desktop, ": {{Address: "robin@gmail.com", Client: "emacs"}},

		"plain name": {{Address: "robin@gmail.com", Binary: "/a\nb"}, {Address: "robin@gmail.com", Binary: "/a\xff"}},
	} {
		for _, options := range cases {
			var out strings.Builder
			require.ErrorContains(t, Run(t.Context(), options, &out), hint)
			assert.Empty(t, out.String())
		}
	}
}

func TestAdvice(t *testing.T) {
	assert.Contains(t, Advice("IMAP.googlemail.com."), "app password")
	assert.Contains(t, Advice("imap-mail.outlook.com"), "OAuth2")
	for _, host := range []string{"", "imap.example.test", "imap.notgmail.com", "imap.gmail.com.example.test"} {
		assert.Empty(t, Advice(host), host)
	}
}
