// Package setup prints the configuration of an MCP client for a mail address.
// It changes no file, and tells the network nothing but the address's domain.
package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/mail"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

const (
	yourPassword = "YOUR_PASSWORD"
	yourClientID = "YOUR_CLIENT_ID"
)

const microsoftYAML = `version: 1
credentials:
  default:
    username_env: IMAP_USER
    oauth2:
      provider: microsoft
      client_id_env: OAUTH_CLIENT_ID
      tenant: common # or your directory's id, if the app is registered for it alone
accounts:
  - name: primary
    host: `

// Options say what to print a configuration for.
type Options struct {
	Address  string // of a mailbox, or of a remote server
	Client   string // one of Clients; "" is the default
	Binary   string // the server's absolute path
	LookupMX func(ctx context.Context, domain string) ([]*net.MX, error)
	Web      http.RoundTripper // for autoconfiguration, which nil leaves out
}

// Run prints how the address's provider signs in, and the client's configuration.
func Run(ctx context.Context, options Options, out io.Writer) error {
	client := strings.ToLower(options.Client)
	if known := slices.Concat(Clients, WebClients); client != "" && !slices.Contains(known, client) {
		return fmt.Errorf("unknown client %q. The clients are %s", options.Client, strings.Join(known, ", "))
	}
	if strings.Contains(options.Address, "://") {
		return printRemote(strings.TrimSpace(options.Address), client, out)
	}
	if slices.Contains(WebClients, client) {
		return fmt.Errorf("%s reaches only a remote server. Set one up (docs/remote.md), and give its address", client)
	}
	client = cmp.Or(client, Clients[0])
	address, domain, err := parseAddress(options.Address)
	if err != nil {
		return err
	}
	folder, err := os.UserConfigDir()
	if err != nil {
		folder = filepath.Dir(options.Binary)
	}
	for _, path := range []string{options.Binary, folder} {
		if !printable(path) {
			return fmt.Errorf("the path %q cannot be pasted into a configuration. Use a folder with a plain name", path)
		}
	}
	p, heading := identify(ctx, options, domain)
	if err := ctx.Err(); err != nil {
		return err
	}
	s := server{Command: options.Binary, Env: p.variables(address, domain, filepath.Join(folder, "mcp-mail"))}
	paragraphs := append([]string{heading + "\n" + p.advice}, steps(p, s, client, shellOfSystem())...)
	_, err = fmt.Fprintln(out, strings.Join(paragraphs, "\n\n"))
	return err
}

// parseAddress returns the bare address, and its domain as DNS spells it.
func parseAddress(text string) (address, domain string, err error) {
	parsed, err := mail.ParseAddress(text)
	if err == nil && printable(parsed.Address) {
		if domain, err = idna.Lookup.ToASCII(parsed.Address[strings.LastIndex(parsed.Address, "@")+1:]); err == nil {
			return parsed.Address, domain, nil
		}
	}
	return "", "", errors.New("that is not a mail address. Give it whole, as in: mcp-mail setup you@example.test")
}

// printable reports whether text shows in a terminal as it is.
func printable(text string) bool {
	isControl := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	return utf8.ValidString(text) && !strings.ContainsFunc(text, isControl)
}

func identify(ctx context.Context, options Options, domain string) (p provider, heading string) {
	if p, ok := byDomain(domain); ok {
		return p, "Provider: " + p.name + "."
	}
	exchange, hasExchange := byMX(ctx, options.LookupMX, domain)
	if p, source, ok := byAutoconfig(ctx, options.Web, domain); ok {
		heading = fmt.Sprintf("Provider: %s, going by %s.", p.name, source)
		if hasExchange && exchange.host != p.host { // a web host may publish settings for mail that lies elsewhere
			heading += fmt.Sprintf(" The MX record of %s points to %s, though, whose host is %s.", domain, exchange.name,
				exchange.host)
		}
		return p, heading
	}
	if hasExchange {
		return exchange, fmt.Sprintf("Provider: %s, going by the MX record of %s. DNS can be forged, "+
			"so go on only if that is your provider.", exchange.name, domain)
	}
	return unknown, "The provider of " + domain + " was not recognised."
}

func (p provider) userName(address, domain string) string {
	if p.guestUser != "" && !slices.Contains(strings.Fields(p.domains), domain) {
		return p.guestUser
	}
	local := address[:strings.LastIndex(address, "@")]
	placeholders := strings.NewReplacer(wholeAddress, address, localPart, local, domainPart, domain)
	return placeholders.Replace(cmp.Or(p.user, wholeAddress))
}

// variables returns the server's environment. Files that the user must save go into folder.
func (p provider) variables(address, domain, folder string) map[string]string {
	address = p.userName(address, domain)
	if p.oauth2 {
		return map[string]string{
			"IMAP_USER": address, "OAUTH_CLIENT_ID": yourClientID,
			"MCP_MAIL_CONFIG": filepath.Join(folder, "config.yaml"),
		}
	}
	env := map[string]string{"IMAP_HOST": p.host, "IMAP_USER": address, "IMAP_PASSWORD": yourPassword}
	if p.startTLS {
		env["IMAP_SECURITY"] = "starttls"
	}
	if p.startTLS || p.port != 0 && p.port != 993 {
		env["IMAP_PORT"] = strconv.Itoa(p.port)
	}
	if p.bridge {
		env["IMAP_CA_FILE"] = filepath.Join(folder, "cert.pem")
	}
	return env
}

// steps returns paragraphs: each instruction, and then what to paste.
func steps(p provider, s server, client string, sh shell) []string {
	first := []string{"Below, put that password in place of " + yourPassword +
		". To keep it out of files and the shell's history, " +
		"use IMAP_PASSWORD_COMMAND instead (docs/sign-in.md)."}
	switch {
	case p.oauth2:
		first = []string{
			"Save this as " + s.Env["MCP_MAIL_CONFIG"] + ":", microsoftYAML + p.host,
			"Below, put the app's client id in place of " + yourClientID + ". Sign in once:", sh.run(s, "login"),
		}
	case p.guestUser != "" && s.Env["IMAP_USER"] == p.guestUser:
		first[0] += " Put that user name in place of " + p.guestUser + "."
	case p.bridge:
		first = append(first, "Save Bridge's certificate as "+s.Env["IMAP_CA_FILE"]+". Its key.pem is not needed.")
	}
	instruction, text := s.configure(client, sh)
	linkHint := "To get links that open a mail, add the variable IMAP_LINK: message:%3C{message_id}%3E for Apple Mail, " +
		"or mid:{message_id} for Thunderbird. Gmail needs none."
	paragraphs := append(first, "Check the mailbox:", sh.run(s, "doctor"), linkHint, instruction+":", text)
	if s.expands(client) {
		paragraphs = append(paragraphs, "This client may take the $ above for the start of a variable. "+
			"Put such a value in a file for --env-file, or rename the folder.")
	}
	return paragraphs
}
