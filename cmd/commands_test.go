// Package cmd_test runs the built commands as a user does.
package cmd_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/internal/fake"
)

var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "commands"); err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(bin) }()
	if printed, err := exec.Command("go", "build", "-race=false", "-buildvcs=false", "-o", bin,
		"./...").CombinedOutput(); err != nil {
		log.Fatalf("%v: %s", err, printed)
	}
	m.Run()
}

type outcome struct {
	stdout, stderr string
	status         int
}

// run starts a command in dir, which is also its home and its temporary folder.
func run(t *testing.T, dir string, variables []string, words ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), filepath.Join(bin, words[0]), words[1:]...)
	command.Dir, command.Stdout, command.Stderr = dir, &stdout, &stderr
	command.Env = append(fake.Environ(map[string]string{"PATH": bin, "HOME": dir, "TMPDIR": dir, "XDG_CACHE_HOME": dir}),
		variables...)
	if err := command.Run(); command.ProcessState == nil {
		require.NoError(t, err)
	}
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

func TestServerOverStdio(t *testing.T) {
	mail, err := client.NewStdioMCPClient(filepath.Join(bin, "fake-imap"), nil, "--", filepath.Join(bin, "mcp-mail"))
	require.NoError(t, err)
	hello, err := mail.Initialize(t.Context(), mcp.InitializeRequest{})
	require.NoError(t, err)
	assert.Equal(t, "mcp-mail "+hello.ServerInfo.Version+"\n", run(t, t.TempDir(), nil, "mcp-mail", "--version").stdout)

	list, err := mail.ListTools(t.Context(), mcp.ListToolsRequest{})
	require.NoError(t, err)
	assert.Len(t, list.Tools, 10)
	result, err := mail.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{
		Name:      "search_messages",
		Arguments: map[string]string{"sender": "maya"},
	}})
	require.NoError(t, err)
	assert.Contains(t, string(result.RawStructuredContent), `"total":7`)
	assert.NoError(t, mail.Close(), "it exits by itself when stdin closes")
}

func TestCall(t *testing.T) {
	good := run(t, t.TempDir(), nil, "fake-imap", "--debug", "--", "mcp-mail", "call", "search_messages",
		`{"sender": "maya"}`)
	assert.Zero(t, good.status, good.stderr)
	assert.Contains(t, good.stdout, `"total": 7`)
	assert.Contains(t, good.stderr, "LOGOUT")

	for arguments, want := range map[string]string{
		`{"folder": "Nowhere"}`: "folder_not_found: ",
		`{"folder":`:            "invalid_argument: ",
	} {
		bad := run(t, t.TempDir(), nil, "fake-imap", "--", "mcp-mail", "call", "search_messages", arguments)
		assert.Equal(t, 1, bad.status)
		assert.True(t, strings.HasPrefix(bad.stderr, want), bad.stderr)
	}
}

func TestCallSavesAFile(t *testing.T) {
	call := func(arguments string, flags ...string) outcome {
		words := []string{"fake-imap", "--", "mcp-mail", "call", "get_attachment"}
		words = append(words, `{"folder": "INBOX", "uid": 4, "uidvalidity": 1001, `+arguments+"}")
		return run(t, t.TempDir(), nil, append(words, flags...)...)
	}
	var inJSON struct{ Result struct{ Data []byte } }
	require.NoError(t, json.Unmarshal([]byte(call(`"index": 0`).stdout), &inJSON))
	assert.Equal(t, outcome{stdout: string(inJSON.Result.Data)}, call(`"index": 0`, "--raw"))
	assert.Contains(t, call(`"whole_message": true`, "--raw").stdout, "\r\nSubject: ")

	for _, failed := range []outcome{call(`"index": 0, "as_file": true`), call(`"index": 9`, "--raw")} {
		assert.Equal(t, 1, failed.status)
		assert.Empty(t, failed.stdout)
	}
}

func TestReadingLeavesNoMailOnDiskOrInTheTrace(t *testing.T) {
	dir := t.TempDir()
	got := run(t, dir, nil, "fake-imap", "--", "mcp-mail", "--debug", "call", "read_attachment",
		`{"folder": "INBOX", "uid": 4, "uidvalidity": 1001, "index": 0}`)
	assert.Contains(t, got.stdout, "fees-2026.csv")
	assert.Contains(t, got.stderr, "UID FETCH")
	assert.NotRegexp(t, "(?i)fees|"+fake.Password, got.stderr)
	left, err := fs.Glob(os.DirFS(dir), "*")
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestAPasswordCommandInheritsNoSecret(t *testing.T) {
	dir := t.TempDir()
	const configuration = `
credentials:
  other: {username_env: NAME, password_env: OTHER_PASSWORD}
  default: {username_env: NAME, password_command: [/bin/sh, -c, "export -p > inherited; echo x"]}
accounts: [{name: a, host: 127.0.0.1, port: PORT, ca_file: ca.pem}]`
	profile, err := fake.ProfileNamed("bare")
	require.NoError(t, err)
	mail, err := fake.Start(fake.Options{Profile: profile})
	require.NoError(t, err)
	defer mail.Close()
	variables, err := mail.Variables(dir)
	require.NoError(t, err)
	text := strings.Replace(configuration, "PORT", variables["IMAP_PORT"], 1)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "config.yaml"), []byte(text), 0o600))

	secrets := []string{"NAME=robin", "OTHER_PASSWORD=rhubarb", "IMAP_PASSWORD=rhubarb", "MCP_MAIL_HTTP_TOKEN=rhubarb"}
	run(t, dir, secrets, "mcp-mail", "--config", "config.yaml", "call", "list_folders")
	inherited, err := os.ReadFile(filepath.Join(dir, "inherited"))
	require.NoError(t, err)
	assert.Contains(t, string(inherited), "robin")
	assert.NotContains(t, string(inherited), "rhubarb")
}

func TestFakeClearsInheritedSettings(t *testing.T) {
	inherited := []string{"MCP_MAIL_CONFIG=missing.yaml", "IMAP_PASSWORD_COMMAND=missing", "IMAP_PORT=none"}
	got := run(t, t.TempDir(), inherited, "fake-imap", "--profile", "proton", "--", "mail-smoke", "--live")
	assert.Zero(t, got.status, got.stderr)
	assert.Contains(t, got.stdout, "0 failed")
}

func TestSmokeNeedsLive(t *testing.T) {
	got := run(t, t.TempDir(), nil, "fake-imap", "--debug", "--", "mail-smoke")
	assert.Equal(t, outcome{"", "mail-smoke: nothing was contacted. Add --live to read the configured accounts\n", 1},
		got)
}

func TestFilesAreReadOnlyOnRequest(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, ".env"),
		[]byte("\uFEFFIMAP_HOST=imap.example.test\r\nIMAP_USER=a\r\nIMAP_PASSWORD=b\r\n"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "config.yaml"), []byte("version: 1\nacounts: []\n"), 0o600))

	got := run(t, dir, nil, "mcp-mail")
	assert.Equal(t, 1, got.status)
	assert.Empty(t, got.stdout)
	assert.Contains(t, got.stderr, "IMAP_HOST, IMAP_USER, IMAP_PASSWORD not set")

	assert.Contains(t, run(t, dir, nil, "mcp-mail", "--env-file", ".env", "call", "list_accounts").stdout, "primary")
	assert.Regexp(t, `config.yaml.*2.*acounts`,
		run(t, dir, nil, "mcp-mail", "--env-file", ".env", "--config", "config.yaml").stderr)
	assert.Contains(t, run(t, dir, nil, "mcp-mail", "--env-file", ".env", "login").stderr, "oauth2")
}

func TestDoctorExitStatus(t *testing.T) {
	assert.Zero(t, run(t, t.TempDir(), nil, "fake-imap", "--", "mcp-mail", "doctor").status)
	got := run(t, t.TempDir(), nil, "mcp-mail", "doctor")
	assert.Equal(t, 1, got.status)
	assert.Contains(t, got.stderr, "FAIL configuration")
}
