package wire

import (
	"slices"
	"strings"
)

// Offers reports whether the server's latest capabilities include one.
func (c *Conn) Offers(capability string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Contains(c.capabilities, capability)
}

// Capabilities returns the server's latest capabilities, in upper case. The list must not be changed.
func (c *Conn) Capabilities() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.capabilities
}

// KnowsCapabilities reports whether the server has listed its capabilities since they last changed.
func (c *Conn) KnowsCapabilities() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.knowsCapabilities
}

// MessageLimit returns the most messages that the server handles in one command (RFC 9738), or 0.
func (c *Conn) MessageLimit() int {
	for _, capability := range c.Capabilities() {
		if value, isLimit := strings.CutPrefix(capability, "MESSAGELIMIT="); isLimit {
			limit, _ := parseNumber(value)
			return int(limit)
		}
	}
	return 0
}

// IsUIDOnly reports whether the server has enabled UIDONLY (RFC 9586).
func (c *Conn) IsUIDOnly() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.isUIDOnly
}

func (c *Conn) receiveEnabled(list string) {
	c.isUIDOnly = c.isUIDOnly || slices.Contains(strings.Fields(strings.ToUpper(list)), "UIDONLY")
}

func (c *Conn) setCapabilities(list string) {
	c.capabilities = strings.Fields(strings.ToUpper(list))
	c.knowsCapabilities = true
	switch { // RFC 7888
	case slices.Contains(c.capabilities, "LITERAL+"):
		c.guard.maxUnasked = maxCommandLine
	case slices.Contains(c.capabilities, "LITERAL-"):
		c.guard.maxUnasked = 4097
	default:
		c.guard.maxUnasked = 0
	}
	c.tellLibrary("* CAPABILITY %s", c.libraryCapabilities())
}

// libraryCapabilities hides all that imapclient need not know. If it saw IMAP4rev2, it would send UTF-8 without
// enabling it.
func (c *Conn) libraryCapabilities() string {
	shown := "IMAP4rev1"
	for _, name := range []string{"LITERAL+", "LITERAL-", "SASL-IR"} {
		if slices.Contains(c.capabilities, name) {
			shown += " " + name
		}
	}
	return shown
}
