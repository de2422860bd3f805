package account

import (
	"maps"
	"slices"
	"time"

	"mcp-mail/internal/config"
	"mcp-mail/internal/message"
)

// sendersLifetime is how long the senders of recent sent mail are taken for the user's addresses.
const sendersLifetime = 10 * time.Minute

// ownAddresses are the user's, in lower case.
type ownAddresses struct {
	configured []string
	all        []string
	goodUntil  time.Time

	correspondents      map[string]bool
	correspondentsUntil time.Time
}

// ConfiguredAddresses returns the user's addresses as far as the configuration tells: those that it lists, and the
// user name if that is one.
func ConfiguredAddresses(configured config.Account) []string {
	return slices.Concat(configured.Addresses, message.AddressesIn(configured.Credential.Username))
}

// KnownAddresses returns the user's addresses, if sent mail has been looked at lately.
func (a *Account) KnownAddresses() ([]string, bool) {
	return a.own.all, time.Now().Before(a.own.goodUntil)
}

// AddSenders returns the user's addresses with the senders of recent sent mail, and remembers them if they are all.
func (a *Account) AddSenders(senders []string, areAll bool) []string {
	all := slices.Concat(a.own.configured, senders)
	slices.Sort(all)
	a.own.all = slices.Compact(all)
	if areAll {
		a.own.goodUntil = time.Now().Add(sendersLifetime)
	}
	return a.own.all
}

// KnownCorrespondents returns a copy of the addresses that the user has written to, or nil unless they were
// read lately.
func (a *Account) KnownCorrespondents() map[string]bool {
	if time.Now().After(a.own.correspondentsUntil) {
		a.own.correspondents = nil
	}
	return maps.Clone(a.own.correspondents)
}

// KeepCorrespondents remembers them for a while.
func (a *Account) KeepCorrespondents(addresses map[string]bool) {
	a.own.correspondents, a.own.correspondentsUntil = addresses, time.Now().Add(sendersLifetime)
}
