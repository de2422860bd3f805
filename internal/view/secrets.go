package view

import (
	"slices"
	"strings"
	"time"

	"mcp-mail/internal/message"
	"mcp-mail/internal/secret"
)

// Invariant: a Mail holds no secret of fresh mail. Render takes them out of the text, and Guarded out of the header.

// FreshFor is how long after its arrival a mail's secrets are withheld.
const FreshFor = 7 * 24 * time.Hour

// Guard says which mail is fresh. The zero value takes none for fresh.
type Guard struct{ Now time.Time }

// IsFresh takes mail of an unknown date for fresh, and allows for a clock that is behind.
func (g Guard) IsFresh(received time.Time) bool {
	return !g.Now.IsZero() && (received.IsZero() || g.Now.Sub(received).Abs() <= FreshFor)
}

// namesOrTimes are the fields that tie mail together, or that are full of numbers anyway.
var namesOrTimes = strings.Fields("message-id in-reply-to references thread-index date received from to cc bcc " +
	"reply-to x-original-from delivered-to x-original-to list-id list-unsubscribe precedence " +
	"auto-submitted content-type authentication-results dkim-signature")

// MayHoldSecret reports whether a code could be withheld from a field.
func MayHoldSecret(field string) bool { return !slices.Contains(namesOrTimes, strings.ToLower(field)) }

// Guarded returns a fresh mail with its header as it may be shown. secrets is nil until the text has been read; all
// that looks like a code is then masked, and AwaitsText is set.
func (m Mail) Guarded(secrets *secret.Found) Mail {
	m.IsFresh = true
	withhold := secret.Mask
	if secrets != nil {
		m.Withheld, withhold = secrets.Count(), secrets.Withhold
	}
	raw := m.Header
	for i, field := range raw {
		if !MayHoldSecret(field.Name) {
			continue
		}
		text := field.Text()
		if shown := withhold(text); shown != text {
			m.Header = slices.Clone(m.Header)
			m.Header[i].Value, m.AwaitsText = shown, secrets == nil
		}
	}
	return m
}

// findSecrets reads the version that a person sees, and also the one that was asked for.
func findSecrets(source Source, shown *Text, version message.Version) secret.Found {
	subject := source.Header.Text("Subject")
	found := secret.Find(subject, shown.Markdown)
	if version != message.BestVersion {
		found = found.And(secret.Find(subject, unwrapLinks(source.Root.Body().Markdown)))
	}
	return found
}

func (t *Text) withhold(secrets secret.Found) {
	t.Secrets = &secrets
	if secrets.Count() == 0 {
		return
	}
	t.Markdown = secrets.Withhold(t.Markdown)
	for i, a := range t.Attachments {
		t.Attachments[i].Filename = secrets.Withhold(a.Filename)
	}
	if t.Event != nil {
		t.Event = new(*t.Event)
		t.Event.Title, t.Event.Location = secrets.Withhold(t.Event.Title), secrets.Withhold(t.Event.Location)
	}
}

// WithheldNote tells the user what to do about withheld secrets.
const WithheldNote = "A sign-in code or link is withheld, since the mail is under 7 days old. The user can open the " +
	"mail, or set sign_in_secrets: show."

// GuardFile returns the text of a fresh mail's attachment as it may be shown, and how many secrets it held. A file that
// may hold mail has secrets of its own, and any file may repeat those of the mail around it.
func GuardFile(text string, mayHoldMail bool, around *secret.Found) (shown string, withheld int) {
	var secrets secret.Found
	if around != nil {
		secrets = *around
	}
	if mayHoldMail {
		secrets = secrets.And(secret.Find(subjectIn(text), text))
	}
	if shown = secrets.Withhold(text); shown == text {
		return text, 0
	}
	return shown, secrets.Count()
}

// subjectIn returns the subject of a mail that has been converted to text.
func subjectIn(text string) string {
	_, rest, _ := strings.Cut(text, "Subject:")
	subject, _, _ := strings.Cut(rest, "\n")
	return subject
}
