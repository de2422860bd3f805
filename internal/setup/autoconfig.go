package setup

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

// This file reads the settings that providers publish for Thunderbird.

// The placeholders of that format.
const (
	wholeAddress = "%EMAILADDRESS%"
	localPart    = "%EMAILLOCALPART%"
	domainPart   = "%EMAILDOMAIN%"
)

const (
	maxAutoconfigBytes = 1 << 20
	maxRedirects       = 5
)

var (
	hostName    = regexp.MustCompile(`^([a-z0-9][a-z0-9-]*\.)+[a-z][a-z0-9-]+$`)
	userPattern = regexp.MustCompile(`^(` + wholeAddress + `|` + localPart + `|` + domainPart + `|[\w.@+/-])+$`)
)

// incomingServer is one of the servers in such a file.
type incomingServer struct {
	Type           string   `xml:"type,attr"`
	Host           string   `xml:"hostname"`
	Port           uint16   `xml:"port"`
	Security       string   `xml:"socketType"`
	User           string   `xml:"username"`
	Authentication []string `xml:"authentication"`
}

// byAutoconfig asks the domain itself, and then Mozilla's database. source is the address that answered.
func byAutoconfig(ctx context.Context, web http.RoundTripper, domain string) (p provider, source string, ok bool) {
	if web == nil || !isHostName(domain) {
		return p, "", false
	}
	for _, source := range []string{
		"https://autoconfig." + domain + "/mail/config-v1.1.xml",
		"https://" + domain + "/.well-known/autoconfig/mail/config-v1.1.xml",
		"https://autoconfig.thunderbird.net/v1.1/" + domain,
	} {
		servers, _ := fetchServers(ctx, web, source) // most domains publish nothing
		if server, isUsable := bestServer(servers, domain); isUsable {
			return server.provider(), source, true
		}
	}
	return p, "", false
}

func fetchServers(ctx context.Context, web http.RoundTripper, address string) ([]incomingServer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	client := http.Client{Transport: web, Timeout: lookupTimeout, CheckRedirect: staysOnHTTPS}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(response.Status)
	}
	var file struct {
		Servers []incomingServer `xml:"emailProvider>incomingServer"`
	}
	decoder := xml.NewDecoder(io.LimitReader(response.Body, maxAutoconfigBytes))
	decoder.CharsetReader = charset.NewReaderLabel
	if err := decoder.Decode(&file); err != nil {
		return nil, err
	}
	return file.Servers, nil
}

func staysOnHTTPS(next *http.Request, earlier []*http.Request) error {
	if next.URL.Scheme != "https" || len(earlier) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// bestServer prefers TLS to STARTTLS, and takes no server without either.
func bestServer(servers []incomingServer, domain string) (incomingServer, bool) {
	for _, security := range []string{"SSL", "STARTTLS"} {
		for _, s := range servers {
			s.Host = strings.ToLower(strings.ReplaceAll(strings.TrimSpace(s.Host), domainPart, domain))
			s.Security, s.User = strings.ToUpper(strings.TrimSpace(s.Security)), strings.TrimSpace(s.User)
			if s.Type == "imap" && s.Security == security && s.Port != 0 && isHostName(s.Host) {
				return s, true
			}
		}
	}
	return incomingServer{}, false
}

// provider repeats none of the file's free text, which a stranger may have written.
func (s incomingServer) provider() provider {
	if known, isKnown := byHost(s.Host); isKnown {
		return known
	}
	p := provider{name: s.Host, host: s.Host, port: int(s.Port), startTLS: s.Security == "STARTTLS"}
	p.advice = "Use the mailbox's password. With two-factor authentication, you may need an app password."
	if slices.Equal(s.Authentication, []string{"OAuth2"}) {
		p.advice = "This provider lists only OAuth2. If it refuses your password, " +
			"use oauth2 or a token command (docs/sign-in.md)."
	}
	if len(s.User) <= maxNameBytes && userPattern.MatchString(s.User) && strings.Contains(s.User, "%") {
		p.user = s.User
	} else {
		p.advice += " The provider does not say how the user name is formed, so check that."
	}
	return p
}

// maxNameBytes is checked apart from the patterns, which would take milliseconds of each start to compile with it.
const maxNameBytes = 253

func isHostName(name string) bool { return len(name) <= maxNameBytes && hostName.MatchString(name) }
