// Package config turns variables, a .env file or a YAML file into one validated
// value. It opens no connection, and its errors never repeat a secret.
package config

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Config is everything the server needs to know.
type Config struct {
	Settings Settings
	Accounts []Account
	HTTP     HTTPVariables
	// NamedSecrets are the further variables that the file names for passwords and client secrets.
	NamedSecrets []string
}

// Account is one mailbox on one server.
type Account struct {
	Name        string
	Label       string
	Host        string
	Port        int
	StartTLS    bool
	ExtraRoots  Roots
	Credential  Credential
	Folders     []string // the allow-list; nil allows all
	LocalSearch bool
	Link        string   // an address with LinkPlaceholder that opens a message
	Addresses   []string // the user's own, for `me` in a search
}

// Credential is a user name and exactly one way to prove it.
type Credential struct {
	Username        string
	Password        string
	PasswordCommand []string
	TokenCommand    []string
	OAuth2          *OAuth2
}

// Roots holds PEM certificates that are trusted beside the system's.
type Roots []byte

// Pool returns the roots to verify a server against; nil means the system's alone.
func (r Roots) Pool() *x509.CertPool {
	if r == nil {
		return nil
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	pool.AppendCertsFromPEM(r)
	return pool
}

// Flags are the command-line options that choose a configuration.
type Flags struct {
	Config  string `help:"A YAML file, in place of the IMAP_* variables. Default: MCP_MAIL_CONFIG." placeholder:"FILE"`
	EnvFile string `help:"Read variables from this .env file." placeholder:"FILE"`
}

// Load reads the configuration that the flags and the environment name.
func Load(flags Flags, getenv func(string) string) (Config, error) {
	lookup := getenv
	if flags.EnvFile != "" {
		fromFile, err := readEnvFile(flags.EnvFile)
		if err != nil {
			return Config{}, err
		}
		lookup = func(name string) string { return cmp.Or(getenv(name), fromFile[strings.ToUpper(name)]) }
	}
	// A shell that sources a file saved on Windows leaves a CR on every value.
	variable := func(name string) string { return strings.TrimRight(lookup(name), "\r\n") }
	settings, err := settingsFromVariables(variable)
	if err != nil {
		return Config{}, err
	}
	var cfg Config
	if path := cmp.Or(flags.Config, strings.TrimSpace(variable("MCP_MAIL_CONFIG"))); path != "" {
		cfg, err = fromYAML(path, settings, variable)
	} else {
		cfg, err = fromVariables(settings, variable)
	}
	if err != nil {
		return Config{}, err
	}
	cfg.HTTP = httpVariables(variable)
	return cfg, nil
}

func readText(path string) (string, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(raw))
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), err
}

var hostName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9._-]*$`)

func (a *Account) setHost(value string) error {
	if _, err := netip.ParseAddr(value); err != nil && !hostName.MatchString(value) {
		return errors.New("must be a host name alone, such as imap.example.test: no scheme, port, user or spaces")
	}
	a.Host = strings.ToLower(value)
	return nil
}

func (a *Account) setPort(value string) (err error) {
	if a.Port, err = strconv.Atoi(value); err != nil || a.Port < 1 || a.Port > 65535 {
		return errors.New("must be a number from 1 to 65535, usually 993 for tls and 143 for starttls")
	}
	return nil
}

func (a *Account) setSecurity(value string) error {
	if a.StartTLS = strings.EqualFold(value, "starttls"); !a.StartTLS && !strings.EqualFold(value, "tls") {
		return errors.New("must be tls (port 993) or starttls (port 143); there is no unencrypted mode such as none")
	}
	return nil
}

func (a *Account) setSearch(value string) error {
	if a.LocalSearch = strings.EqualFold(value, "local"); !a.LocalSearch && !strings.EqualFold(value, "server") {
		return errors.New("must be server or local")
	}
	return nil
}

var plainAddress = regexp.MustCompile(`^[^\s@<>,;"()]+@[^\s@<>,;"()]+$`)

// LinkPlaceholder stands for the Message-ID in an account's link.
const LinkPlaceholder = "{message_id}"

func (a *Account) setLink(value string) error {
	address, err := url.Parse(strings.ReplaceAll(value, LinkPlaceholder, "id"))
	if err != nil || address.Scheme == "" || !strings.Contains(value, LinkPlaceholder) {
		return errors.New("must be an address with {message_id} in it, such as mid:{message_id}")
	}
	a.Link = value
	return nil
}

// setAddresses takes addresses with commas, semicolons or spaces between them.
func (a *Account) setAddresses(value string) error {
	for _, address := range strings.Fields(strings.NewReplacer(",", " ", ";", " ").Replace(value)) {
		if !plainAddress.MatchString(address) {
			return errors.New("must hold bare mail addresses, such as you@example.test, without names")
		}
		a.Addresses = append(a.Addresses, strings.ToLower(address))
	}
	return nil
}

func (a *Account) defaultPort() {
	if a.Port == 0 && a.StartTLS {
		a.Port = 143
	}
	a.Port = cmp.Or(a.Port, 993)
}

func (r *Roots) read(dir, path string) error {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	text, err := readText(path)
	if err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	if *r = Roots(text); !x509.NewCertPool().AppendCertsFromPEM(*r) {
		return errors.New("holds no certificate: it must be a PEM file, with a BEGIN CERTIFICATE line")
	}
	return nil
}
