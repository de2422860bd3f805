// Package account is one configured mailbox: its lock, its folders and their roles, and its downloads. It holds the
// folder allow-list. It knows nothing of searches or of other accounts.
package account

import (
	"log/slog"
	"net/url"
	"time"

	"mcp-mail/internal/cache"
	"mcp-mail/internal/config"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/view"
)

// Ref identifies a message within an account.
type Ref struct {
	Folder      string
	UID         uint32
	UIDValidity uint32
}

// Account is used by one operation at a time: the one that holds its lock.
type Account struct {
	Name     string
	Settings config.Settings
	Log      *slog.Logger
	Reader   *imapread.Reader
	// DistrustsSearch is the setting `search: local`.
	DistrustsSearch bool

	link, username string

	lock         chan struct{}
	slots        Slots
	holdingFiles chan struct{}
	listing      Listing // the latest; it has no folders before the first LIST
	own          ownAddresses
	verdicts     verdictSample // nil until it has been looked for
	mails        *cache.Cache[Ref, *content]
}

// New returns an account. It opens no connection.
func New(configured config.Account, settings config.Settings, slots Slots, options imapread.Options) *Account {
	return &Account{
		Name:            configured.Name,
		Settings:        settings,
		Log:             options.Log.With("account", configured.Name),
		Reader:          imapread.New(configured, settings, options),
		DistrustsSearch: configured.LocalSearch,
		link:            configured.Link,
		username:        configured.Credential.Username,
		slots:           slots,
		lock:            make(chan struct{}, 1),
		holdingFiles:    make(chan struct{}, maxHoldingFiles),
		listing:         Listing{allowList: configured.Folders},
		own:             ownAddresses{configured: ConfiguredAddresses(configured)},
		mails:           cache.New[Ref](mailCacheLimits, func(c *content) int { return c.bytes }),
	}
}

// Guard says which of the account's mail is fresh now.
func (a *Account) Guard() view.Guard {
	if a.Settings.ShowsSecrets {
		return view.Guard{}
	}
	return view.Guard{Now: time.Now()}
}

// LinkForm returns the address that opens a message, with a placeholder for its id, or "".
func (a *Account) LinkForm() string {
	if a.link != "" || !a.IsGmail() {
		return a.link
	}
	return "https://mail.google.com/mail/?authuser=" + url.QueryEscape(a.username) +
		"#search/rfc822msgid%3A" + config.LinkPlaceholder
}
