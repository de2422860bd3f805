//go:build unix

package setup

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	ownAddress      = "autoconfig.example.test/mail/config-v1.1.xml"
	wellKnown       = "example.test/.well-known/autoconfig/mail/config-v1.1.xml"
	mozillasAddress = "autoconfig.thunderbird.net/v1.1/example.test"
)

// web stands for every host. A page that begins with "http" is a redirect.
type web struct {
	*http.Transport
	mu    sync.Mutex
	asked []string
}

func newWeb(t *testing.T, pages map[string]string) *web {
	t.Helper()
	w := &web{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.asked = append(w.asked, r.Host+r.RequestURI)
		switch page := pages[r.Host+r.RequestURI]; {
		case page == "":
			http.NotFound(reply, r)
		case strings.HasPrefix(page, "http"):
			http.Redirect(reply, r, page, http.StatusFound)
		default:
			_, _ = io.WriteString(reply, page)
		}
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	w.Transport = server.Client().Transport.(*http.Transport)
	w.TLSClientConfig.ServerName = "127.0.0.1" // which the certificate is for
	w.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		assert.Regexp(t, ":443$", address)
		return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
	}
	return w
}

func published(servers ...string) string {
	return `<?xml version="1.0" encoding="ISO-8859-1"?><clientConfig><emailProvider>` + strings.Join(servers, "") +
		"</emailProvider></clientConfig>"
}

func imap(host string, port int, security, user string) string {
	return fmt.Sprintf(`<incomingServer type="imap"><hostname>%s</hostname><port>%d</port><socketType>%s</socketType>`+
		`<username>%s</username></incomingServer>`,
		host, port, security, user)
}

func TestAutoconfiguration(t *testing.T) {
	secure := imap("imap.example.test", 993, "SSL", wholeAddress)
	const unrecognised = "your_imap_host 993 false robin@example.test"
	for name, c := range map[string]struct {
		pages         map[string]string
		want, heading string
	}{
		"TLS before STARTTLS": {
			map[string]string{
				ownAddress:      published(imap("a.example.test", 143, "STARTTLS", localPart), secure),
				mozillasAddress: published(imap("b.example.test", 993, "SSL", "")),
			},
			"imap.example.test 993 false robin@example.test", ownAddress,
		},
		"placeholders": {
			map[string]string{
				wellKnown: published(imap(" Mail."+domainPart+" ", 1143, "STARTTLS",
					localPart+"."+domainPart)),
			},
			"mail.example.test 1143 true robin.example.test", wellKnown,
		},
		"Mozilla after a web page": {
			map[string]string{wellKnown: "<html><p>Welcome", mozillasAddress: published(secure)},
			"imap.example.test 993 false robin@example.test", mozillasAddress,
		},
		"a host of the table": {
			map[string]string{ownAddress: published(imap("imap.mail.me.com", 993, "SSL", localPart))},
			"imap.mail.me.com 993 false YOUR_ICLOUD_NAME", "app-specific",
		},
		"redirect": {
			map[string]string{ownAddress: "https://host.test/a", "host.test/a": published(secure)},
			"imap.example.test 993 false robin@example.test", ownAddress,
		},
		"redirect to HTTP": {
			map[string]string{ownAddress: "http://host.test/a", "host.test/a": published(secure)}, unrecognised,
			"not recognised",
		},
		"no TLS": {
			map[string]string{ownAddress: published(imap("imap.example.test", 143, "plain", wholeAddress))}, unrecognised,
			"not recognised",
		},
		"only POP": {
			map[string]string{ownAddress: strings.Replace(published(secure), `"imap"`, `"pop3"`, 1)}, unrecognised,
			"not recognised",
		},
		"a host that is no": {
			map[string]string{ownAddress: published(imap("a.test; reboot", 993, "SSL", wholeAddress))}, unrecognised,
			"not recognised",
		},
		"an odd user name": {
			map[string]string{ownAddress: published(imap("a.test", 993, "SSL", "$(id)"))},
			"a.test 993 false robin@example.test", "check that",
		},
	} {
		options := Options{Address: "robin@example.test", Web: newWeb(t, c.pages)}
		account := loaded(t, options)
		assert.Equal(t, c.want, fmt.Sprint(account.Host, " ", account.Port, account.StartTLS, " ",
			account.Credential.Username), name)
		assert.Contains(t, printed(t, options)[0], c.heading, name)
	}
}

func TestAutoconfigurationLearnsOnlyAnUnknownDomain(t *testing.T) {
	w := newWeb(t, nil)
	printed(t, Options{Address: "robin@gmail.com", Web: w})
	printed(t, Options{Address: "robin@example.test", Web: w})
	assert.Equal(t, []string{ownAddress, wellKnown, mozillasAddress}, w.asked)
}

func TestAutoconfigurationNeedsAVerifiedCertificate(t *testing.T) {
	w := newWeb(t, map[string]string{ownAddress: published(imap("imap.example.test", 993, "SSL", wholeAddress))})
	w.TLSClientConfig.ServerName = ""
	assert.Equal(t, "your_imap_host", loaded(t, Options{Address: "robin@example.test", Web: w}).Host)
	assert.Empty(t, w.asked)
}

func TestAnMXRecordThatDisagreesIsNamed(t *testing.T) {
	w := newWeb(t, map[string]string{ownAddress: published(imap("imap.example.test", 993, "SSL", wholeAddress))})
	assert.Contains(t, printed(t, Options{Address: "robin@example.test", Web: w, LookupMX: mx("smtp.google.com.")})[0],
		"imap.gmail.com")
}

func TestICloudsCustomDomainAndATT(t *testing.T) {
	custom := Options{Address: "hello@example.test", LookupMX: mx("mx01.mail.icloud.com.")}
	assert.Equal(t, "YOUR_ICLOUD_NAME", loaded(t, custom).Credential.Username)
	assert.Contains(t, printed(t, custom)[1], "in place of YOUR_ICLOUD_NAME")
	att := Options{Address: "robin@sbcglobal.net", LookupMX: mx("mta5.am0.yahoodns.net.")}
	assert.Equal(t, "imap.mail.att.net", loaded(t, att).Host)
}
