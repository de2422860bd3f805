package setup

import (
	"cmp"
	"context"
	"net"
	"slices"
	"strings"
	"time"
)

const lookupTimeout = 5 * time.Second

// provider is a row of the table. Hosts come from here or over verified HTTPS, and never from DNS.
type provider struct {
	name      string
	host      string
	domains   string // of addresses, separated by spaces
	exchanges string // the domains of its MX hosts, likewise
	advice    string
	user      string // a pattern for the user name, as in autoconfiguration; the whole address by default
	guestUser string // stands in for the user name of an address in any other domain
	port      int    // 993 by default
	startTLS  bool
	oauth2    bool // Microsoft's, in place of a password
	bridge    bool // Proton's, on this computer
}

const (
	zohoAdvice = "Switch IMAP on in Zoho Mail's settings, under Mail Accounts, and use an app password. " +
		"The host varies by region, and begins with imappro for a paid organisation: check it on that page."
	codeAdvice = "Switch IMAP on in the webmail's settings, " +
		"and use the authorisation code that it generates as the password."
	switchAdvice = "Switch POP3/IMAP access on in the webmail's settings. With two-factor authentication, " +
		"use an app password."
	passwordAdvice = "Use the mailbox's password, or the separate one for mail programs if you have set one."
)

// AOL and AT&T stand before Yahoo, whose MX domain they share.
var providers = []provider{
	{
		name: "Gmail", host: "imap.gmail.com", domains: "gmail.com googlemail.com", exchanges: "google.com googlemail.com",
		advice: "Gmail refuses your usual password. " +
			"Turn on 2-step verification and create an app password at https://myaccount.google.com/apppasswords. " +
			"Where an administrator forbids those, use oauth2 with provider: google (docs/sign-in.md).",
	},
	{
		name: "Microsoft", host: "outlook.office365.com", oauth2: true,
		domains: "outlook.com outlook.de outlook.fr hotmail.com hotmail.co.uk hotmail.de hotmail.fr live.com " +
			"live.co.uk live.fr msn.com",
		exchanges: "protection.outlook.com mx.microsoft",
		advice: "Microsoft takes no password over IMAP, only OAuth2. Register an app at https://entra.microsoft.com, " +
			"give it the redirect address http://localhost as a desktop application, " +
			"configure oauth2 with its client id and run `mcp-mail login` (docs/sign-in.md). " +
			"IMAP must be switched on for the mailbox.",
	},
	{
		name: "iCloud", host: "imap.mail.me.com", domains: "icloud.com me.com mac.com", exchanges: "mail.icloud.com",
		user: localPart, guestUser: "YOUR_ICLOUD_NAME",
		advice: "Create an app-specific password at https://account.apple.com. " +
			"The user name is the part before the @ of your address at icloud.com, also when you use a custom domain.",
	},
	{
		name: "AT&T", host: "imap.mail.att.net", exchanges: "mx-att.mail.am0.yahoodns.net prodigy.net",
		domains: "att.net ameritech.net bellsouth.net currently.com flash.net nvbell.net pacbell.net prodigy.net " +
			"sbcglobal.net snet.net swbell.net wans.net",
		advice: "Create a secure mail key in your AT&T profile, and use it as the password.",
	},
	{name: "AOL", host: "imap.aol.com", domains: "aol.com", exchanges: "mx-aol.mail.gm0.yahoodns.net",
		advice: "Create an app password under Account Security."},
	{
		name: "Yahoo", host: "imap.mail.yahoo.com",
		domains: "yahoo.com yahoo.co.uk yahoo.de yahoo.fr ymail.com rocketmail.com", exchanges: "yahoodns.net",
		advice: "Create an app password under Account Security.",
	},
	{name: "Fastmail", host: "imap.fastmail.com", domains: "fastmail.com fastmail.fm", exchanges: "messagingengine.com",
		advice: "Create an app password with IMAP access under Settings, Privacy & Security. It can be made read-only."},
	{
		name: "Proton Mail", host: "127.0.0.1", domains: "proton.me protonmail.com protonmail.ch pm.me",
		exchanges: "protonmail.ch", bridge: true, port: 1143, startTLS: true,
		advice: "Proton Mail is read through Proton Mail Bridge, which must be running: port 1143 with starttls, " +
			"the password that Bridge shows, " +
			"and as CA file the cert.pem that it exports under Settings, Advanced settings, Export TLS certificates.",
	},
	{name: "GMX", host: "imap.gmx.net", domains: "gmx.net gmx.de gmx.at gmx.ch", advice: switchAdvice},
	{name: "GMX", host: "imap.gmx.com", domains: "gmx.com gmx.co.uk gmx.fr gmx.us", advice: switchAdvice},
	{
		name: "WEB.DE", host: "imap.web.de", domains: "web.de", user: localPart,
		advice: switchAdvice + " The user name is the part before the @.",
	},
	{name: "Zoho", host: "imap.zoho.com", domains: "zoho.com zohomail.com", exchanges: "zoho.com", advice: zohoAdvice},
	{name: "Zoho", host: "imap.zoho.eu", domains: "zoho.eu zohomail.eu", exchanges: "zoho.eu", advice: zohoAdvice},
	{name: "Zoho", host: "imap.zoho.in", domains: "zoho.in zohomail.in", exchanges: "zoho.in", advice: zohoAdvice},
	{name: "Yandex", host: "imap.yandex.com", domains: "yandex.com yandex.ru ya.ru", exchanges: "yandex.net yandex.ru",
		advice: "Switch IMAP on in the settings, under Email clients, and create an app password for mail."},
	{name: "NetEase", host: "imap.163.com", domains: "163.com", advice: codeAdvice},
	{name: "NetEase", host: "imap.126.com", domains: "126.com", advice: codeAdvice},
	{name: "QQ Mail", host: "imap.qq.com", domains: "qq.com foxmail.com", advice: codeAdvice},
	{name: "OVH", host: "ssl0.ovh.net", exchanges: "ovh.net", advice: passwordAdvice},
	{name: "Gandi", host: "mail.gandi.net", exchanges: "mail.gandi.net", advice: passwordAdvice},
	{
		name: "Infomaniak", host: "mail.infomaniak.com", domains: "ik.me ikmail.com etik.com", exchanges: "infomaniak.ch",
		advice: passwordAdvice,
	},
	{
		name: "mailbox.org", host: "imap.mailbox.org", domains: "mailbox.org", exchanges: "mailbox.org",
		advice: passwordAdvice,
	},
	{name: "Orange", host: "imap.orange.fr", domains: "orange.fr wanadoo.fr", advice: passwordAdvice},
	{
		name: "Free", host: "imap.free.fr", domains: "free.fr", user: localPart,
		advice: passwordAdvice + " The user name is the part before the @.",
	},
}

var unknown = provider{
	host: "YOUR_IMAP_HOST",
	advice: "Look for \"IMAP settings\" in its help pages, or in a mail program that already reads this mailbox, " +
		"and put the host in place of YOUR_IMAP_HOST. " +
		"If they say STARTTLS or port 143, add IMAP_SECURITY with the value starttls. With two-factor authentication, " +
		"you may need an app password.",
}

// Advice says how the provider at an IMAP host signs in, or "" for an unknown host.
func Advice(host string) string {
	p, _ := find(func(p provider) bool { return within(host, p.host+" "+p.domains) })
	return p.advice
}

func byHost(host string) (provider, bool) {
	return find(func(p provider) bool { return p.host == host && !p.bridge })
}

func byDomain(domain string) (provider, bool) {
	return find(func(p provider) bool { return slices.Contains(strings.Fields(p.domains), domain) })
}

// byMX goes by the preferred record alone: a backup may be another company's.
func byMX(
	ctx context.Context, lookup func(context.Context, string) ([]*net.MX, error), domain string,
) (provider, bool) {
	if lookup == nil {
		return provider{}, false
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	// The dot keeps the resolver from trying its search domains. Valid records may come with an error.
	records, _ := lookup(ctx, domain+".")
	if len(records) == 0 {
		return provider{}, false
	}
	preferred := slices.MinFunc(records, func(a, b *net.MX) int { return cmp.Compare(a.Pref, b.Pref) })
	return find(func(p provider) bool { return within(preferred.Host, p.exchanges) })
}

func find(matches func(provider) bool) (provider, bool) {
	if i := slices.IndexFunc(providers, matches); i >= 0 {
		return providers[i], true
	}
	return provider{}, false
}

// within reports whether host is one of the domains or lies under one.
func within(host, domains string) bool {
	host = "." + strings.TrimSuffix(strings.ToLower(host), ".")
	return slices.ContainsFunc(strings.Fields(domains), func(domain string) bool {
		return strings.HasSuffix(host, "."+domain)
	})
}
