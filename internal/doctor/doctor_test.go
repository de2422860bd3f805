package doctor

import (
	"bytes"
	"cmp"
	"log/slog"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/fixtures"
	"mcp-mail/internal/config"
	"mcp-mail/internal/fake"
)

// patient is a fake, and the variables that replace its own.
type patient struct {
	profile, flaw string
	quirks        []fake.Quirk
	fault         *fake.Fault
	variables     map[string]string
}

func (p patient) start(t *testing.T) config.Config {
	t.Helper()
	box, err := fake.Load(fixtures.Demo())
	require.NoError(t, err)
	profile, err := fake.ProfileNamed(cmp.Or(p.profile, "bare"), p.quirks...)
	require.NoError(t, err)
	server, err := fake.Start(fake.Options{Mailbox: box, Profile: profile, CertificateFlaw: p.flaw})
	require.NoError(t, err)
	t.Cleanup(func() {
		if server.Close(); p.variables["IMAP_SECURITY"] == "" { // a handshake on the wrong port is recorded as a command
			assert.Empty(t, server.Audit(nil))
		}
	})
	if p.fault != nil {
		require.NoError(t, server.Inject(*p.fault))
	}
	variables, err := server.Variables(t.TempDir())
	require.NoError(t, err)
	maps.Copy(variables, p.variables)
	cfg, err := config.Load(config.Flags{}, func(name string) string { return variables[name] })
	require.NoError(t, err)
	return cfg
}

// examine returns the report, once it has checked that neither that nor the trace holds a secret or mail.
func (p patient) examine(t *testing.T) (report string, healthy bool) {
	t.Helper()
	var out, trace bytes.Buffer
	healthy = Run(t.Context(), p.start(t),
		slog.New(slog.NewTextHandler(&trace, &slog.HandlerOptions{Level: slog.LevelDebug})), &out)
	assert.NotRegexp(t, "(?i)maya|wendell|spare|\x1b|"+fake.Password+"|"+fake.Token, out.String()+trace.String())
	return out.String(), healthy
}

func TestHealthyAccounts(t *testing.T) {
	for _, profile := range fake.ProfileNames() {
		report, healthy := patient{profile: profile}.examine(t)
		assert.True(t, healthy, report)
		assert.Regexp(t, `(?s)ok +configuration.*ok +connection.*ok +certificate.*ok +login.*ok +folders.*round trip `+
			`+[\d.]+ ms.*ok +search +found.*ok +read`, report)
	}
}

func TestFailuresComeWithTheirFix(t *testing.T) {
	refusal := func(text string) *fake.Fault { return &fake.Fault{On: "LOGIN", Do: "no", Text: text} }
	for want, p := range map[string]patient{
		`FAIL +login.*server +NO \[AUTHENTICATIONFAILED\].*app password`: {
			variables: map[string]string{"IMAP_PASSWORD": "wrong"},
		},
		`FAIL +login.*Application-specific.*fix +Create an app password`: {
			fault: refusal("Application-specific password required\x1b[2J for " + fake.Password),
		},

		`FAIL +login.*fix +IMAP may be switched off`: {fault: refusal("Your account is not enabled for IMAP use")},

		`FAIL +login.*fix +The provider may require OAuth`: {
			profile: "exchange", variables: map[string]string{"IMAP_TOKEN_COMMAND": "", "IMAP_PASSWORD": fake.Password},
		},

		`FAIL +certificate.*ca_file.*Proton Bridge`: {profile: "proton", variables: map[string]string{"IMAP_CA_FILE": ""}},

		"FAIL +certificate.*need `security: starttls`": {
			profile: "proton", variables: map[string]string{"IMAP_SECURITY": "tls"},
		},
		`FAIL +certificate.*must be renewed`:                           {flaw: "expired"},
		`FAIL +certificate.*the host name that the certificate is for`: {flaw: "wrong-name"},
		"FAIL +search +the server did not find.*`search: local`": {
			fault: &fake.Fault{On: `FROM "m.*SUBJECT`, Do: "rewrite", Find: `\* SEARCH.*\r`, With: "* SEARCH 1\r"},
		},
		`FAIL +folder Drafts.*not let this user read it.*allow-list.*8 listed, 7 can be opened.*ok +read`: {
			fault: &fake.Fault{On: "EXAMINE", Folder: "Drafts", Do: "no", Text: "Permission denied", Times: -1},
		},
		`FAIL +read.*server +NO Disk`: {fault: &fake.Fault{On: `PEEK\[\]`, Do: "no", Text: "Disk trouble", Times: -1}},
	} {
		report, healthy := p.examine(t)
		assert.False(t, healthy, report)
		assert.Regexp(t, "(?s)"+want, report)
	}
}

func TestABrokenSearchNeedsNoSetting(t *testing.T) {
	for _, quirk := range []fake.Quirk{fake.EmptyTextSearch, fake.IgnoresHeaderTerms} {
		report, healthy := patient{quirks: []fake.Quirk{quirk}}.examine(t)
		assert.True(t, healthy, report)
	}
}

func TestSmokePrintsOnlyCountsAndStatuses(t *testing.T) {
	var out bytes.Buffer
	cfg := patient{fault: &fake.Fault{On: "EXAMINE", Folder: "Drafts", Do: "no"}}.start(t)
	assert.False(t, Smoke(t.Context(), cfg, slog.New(slog.DiscardHandler), &out))
	assert.Contains(t, out.String(),
		"account 1: ok, 8 folders\n  folder 1: ok, 8 messages, 5 listed, 1 read\n  folder 2: FAILED, server_error\n")
	assert.Regexp(t, `^(( *(account|folder) \d: (ok|FAILED)(, \d+ \w+|, server_error)+|1 failed)\n)+$`, out.String())
}

func TestWhatAServerLacksIsNamedWithItsCost(t *testing.T) {
	report, healthy := patient{quirks: []fake.Quirk{fake.RefusesHeader, fake.NamesOnly}}.examine(t)
	assert.True(t, healthy, report)
	assert.Regexp(t, `(?s)server lacks +a search that finds an address.*reads all headers.*in SEARCH: .*HEADER Ref`,
		report)

	report, _ = patient{}.examine(t)
	assert.NotContains(t, report, "server lacks")
}
