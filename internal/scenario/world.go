package scenario

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"mcp-mail/internal/config"
	"mcp-mail/internal/dovecot"
	"mcp-mail/internal/extract"
	"mcp-mail/internal/fake"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/tools"
)

// Stage is where a scenario runs.
type Stage struct {
	Fixture   func(name string) (fake.Mailbox, error)
	Dir       string // an empty one
	Converter string // the path of the mcp-mail binary
	Profile   string
	Virtual   bool          // under testing/synctest, so connections are in memory
	OverHTTP  bool          // in place of stdio
	Dovecot   bool          // a real one answers behind the fake's recorder
	Index     dovecot.Index // of that Dovecot
	Upstream  string        // the address of a running server that answers in the same way, and already has the mail
}

// delay is what a round trip takes on the virtual clock.
const delay = 40 * time.Millisecond

// world is the production server with its mail servers and its client.
type world struct {
	Stage
	hosts    []*host
	settings config.Settings
	product  *tools.Server
	client   *client.Client
	stop     func() error // ends the server once the client has gone, and waits for it
	log      bytes.Buffer
}

// host is the mail server of one account.
type host struct {
	Account
	*fake.Server
	real *dovecot.Server
	// tamper, if set, stands between the product and each new connection.
	tamper func(net.Conn) (net.Conn, error)
}

func (s Scenario) start(ctx context.Context, stage Stage) (*world, error) {
	w := &world{Stage: stage}
	if !s.Now.IsZero() {
		time.Sleep(time.Until(s.Now)) // the clock is virtual
	}
	if s.Accounts == nil {
		s.Accounts = []Account{{}}
	}
	for _, account := range s.Accounts {
		if err := w.addHost(s, account); err != nil {
			return w, err
		}
	}
	cfg, err := w.configure(s)
	if err != nil {
		return w, err
	}
	w.settings = cfg.Settings
	w.product = tools.New(cfg, extract.New(stage.Converter),
		imapread.Options{Dial: w.dial, Log: slog.New(slog.NewTextHandler(&w.log, nil))})
	if stage.OverHTTP {
		err = w.connectOverHTTP()
	} else {
		w.connectOverStdio()
	}
	if err != nil {
		return w, err
	}
	if err := w.client.Start(ctx); err != nil {
		return w, err
	}
	_, err = w.client.Initialize(ctx, mcp.InitializeRequest{})
	return w, err
}

func (w *world) addHost(s Scenario, account Account) (err error) {
	account.Name = cmp.Or(account.Name, "primary")
	options := fake.Options{CertificateFlaw: s.Certificate, InMemory: w.Virtual, Upstream: w.Upstream}
	if options.Profile, err = fake.ProfileNamed(w.Profile, s.Quirks...); err != nil {
		return err
	}
	options.Profile.Capabilities += " " + s.Capabilities
	options.Profile.Refuses = s.Refuses
	account.Token = account.Token || options.Profile.Has(fake.NoPasswords) && !slices.Contains(s.Quirks, fake.NoPasswords)
	if options.Mailbox, err = w.Fixture(cmp.Or(account.Fixture, s.Fixture, "demo")); err != nil {
		return err
	}
	if w.Virtual {
		options.Delay = delay
	}
	h := &host{Account: account}
	if w.Dovecot {
		if h.real, err = dovecot.Start(options.Mailbox, dovecot.WithIndex(w.Index)); err != nil {
			return err
		}
		options.Upstream = h.real.Address
	}
	if h.Server, err = fake.Start(options); err == nil {
		w.hosts = append(w.hosts, h)
	}
	return err
}

// configure goes through a file, as a user's configuration does.
func (w *world) configure(s Scenario) (config.Config, error) {
	profile, err := fake.ProfileNamed(w.Profile)
	security := map[bool]string{false: "tls", true: "starttls"}[profile.StartTLS]
	var credentials, accounts strings.Builder
	for i, h := range w.hosts {
		proof := fmt.Sprintf("password_env: %s", map[bool]string{false: "RIGHT", true: "WRONG"}[h.Wrong])
		if h.Token {
			proof = fmt.Sprintf("token_command: [echo, %s]", map[bool]string{false: fake.Token, true: "expired"}[h.Wrong])
		}
		fmt.Fprintf(&credentials, "  c%d: {username_env: USER, %s}\n", i, proof)
		fmt.Fprintf(&accounts, "  - name: %s\n    host: 127.0.0.1\n    port: %d\n    security: %s\n    ca_file: "+
			"ca%d.pem\n    credentials: c%[4]d\n    search: %s\n",
			h.Name, w.port(i), security, i, cmp.Or(h.Search, "server"))
		if h.Addresses != nil {
			fmt.Fprintf(&accounts, "    addresses: %s\n", mustEncode(h.Addresses))
		}
		if h.Link != "" {
			fmt.Fprintf(&accounts, "    link: %q\n", h.Link)
		}
		if h.Folders != nil {
			fmt.Fprintf(&accounts, "    folders: %s\n", mustEncode(h.Folders))
		}
		err = errors.Join(err, os.WriteFile(filepath.Join(w.Dir, fmt.Sprintf("ca%d.pem", i)), h.CA, 0o600))
	}
	text := "credentials:\n" + credentials.String() + "accounts:\n" + accounts.String()
	if s.Settings != nil {
		text += fmt.Sprintf("settings: %s\n", mustEncode(s.Settings))
	}
	path := filepath.Join(w.Dir, "config.yaml")
	if err = errors.Join(err, os.WriteFile(path, []byte(text), 0o600)); err != nil {
		return config.Config{}, err
	}
	variables := map[string]string{
		"USER": fake.Username, "RIGHT": fake.Password, "WRONG": "not the password",
		"MCP_MAIL_TIMEZONE": "UTC",
	}
	return config.Load(config.Flags{Config: path}, func(name string) string { return variables[name] })
}

// port tells the hosts apart in memory too.
func (w *world) port(i int) int {
	if w.Virtual {
		return 1 + i
	}
	return w.hosts[i].Port
}

func (w *world) dial(ctx context.Context, network, address string) (net.Conn, error) {
	for i, h := range w.hosts {
		switch {
		case address != fmt.Sprint("127.0.0.1:", w.port(i)) || h.Down:
		case h.tamper != nil:
			return h.tamper(h.Dial())
		case w.Virtual:
			return h.Dial(), nil
		default:
			return new(net.Dialer).DialContext(ctx, network, address)
		}
	}
	return nil, fmt.Errorf("dial %s: connection refused", address)
}

func (w *world) host(account string) (*host, error) {
	for _, h := range w.hosts {
		if account == "" || h.Name == account {
			return h, nil
		}
	}
	return nil, fmt.Errorf("the scenario has no account %q", account)
}

func (h *host) change(change fake.Change) error {
	if h.real != nil {
		return h.real.Change(change)
	}
	return h.Change(change)
}

// end stops everything, and returns what the audit found.
func (w *world) end() error {
	err := w.hangUp()
	for _, h := range w.hosts {
		h.Close()
		findings := slices.Concat(h.Audit(h.Folders), h.overlongCommands())
		if h.real != nil {
			findings = append(findings, h.real.Audit()...)
			err = errors.Join(err, h.real.Close())
		}
		for _, finding := range findings {
			err = errors.Join(err, fmt.Errorf("audit of %s: %s", h.Name, finding))
		}
		err = errors.Join(err, h.heal())
	}
	logged := w.log.String()
	if strings.Contains(logged, fake.Password) || strings.Contains(logged, fake.Token) {
		err = errors.Join(err, errors.New("the log holds a secret"))
	}
	if strings.Contains(logged, tools.PanicMessage) { // to the client it is just a server_error
		err = errors.Join(err, errors.New("the server panicked"))
	}
	return err
}

func (h *host) heal() (err error) {
	for _, fault := range h.Heal() {
		err = errors.Join(err, fmt.Errorf("the fault %q on %q never struck", fault.Do, fault.On))
	}
	return err
}

func (h *host) overlongCommands() (findings []string) {
	for _, c := range h.Commands() {
		if len(c.Tag)+len(c.Text) >= 1000 {
			findings = append(findings, fmt.Sprintf("a command of %d bytes: %.80s", len(c.Text), c))
		}
	}
	return findings
}

// transcript returns the latest commands that each server was sent, and the server's log.
func (w *world) transcript() string {
	var text strings.Builder
	for _, h := range w.hosts {
		commands := h.Commands()
		fmt.Fprintf(&text, "IMAP commands to %s:\n", h.Name)
		for _, c := range commands[max(0, len(commands)-60):] {
			fmt.Fprintf(&text, "  %.200s\n", c)
		}
	}
	return fmt.Sprintf("%s%.3000s", &text, &w.log)
}
