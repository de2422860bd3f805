package message

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// MaxLogoBytes is the most that an embedded picture has while it counts as decoration and not as a pasted photo.
const MaxLogoBytes = 50_000

const gmailReaction = "text/vnd.google.email-reaction+json"

// machineTypes are parts that a mail program adds by itself, whatever name it gives them.
var machineTypes = []string{
	"application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature",
	"application/pgp-encrypted", "application/applefile", "message/delivery-status", "message/disposition-notification",
	"text/rfc822-headers", gmailReaction,
}

// AttachedFiles returns those of the attachments that a person attached. It passes over signatures, and small
// pictures that the HTML shows.
func (p *Part) AttachedFiles() []*Part {
	hasHTML := slices.ContainsFunc(p.Walk(), func(part *Part) bool { return part.Type == "text/html" })
	return p.attachedFiles(&Part{}, hasHTML)
}

func (p *Part) attachedFiles(parent *Part, hasHTML bool) (files []*Part) {
	for _, child := range p.Children {
		files = append(files, child.attachedFiles(p, hasHTML)...)
	}
	isSignature := parent.Type == "multipart/signed" && p != parent.Children[0]
	isNamedBody := parent.Type == "" && p.isInlineText() && p.Disposition == ""
	isEmbedded := hasHTML && (parent.Type == "multipart/related" || p.ContentID != "" && p.Disposition != "attachment")
	switch {
	case p.IsMultipart(), p.isBodyText(), isNamedBody, isSignature, slices.Contains(machineTypes, p.Type):
		return files
	case isEmbedded && p.IsPicture() && p.DecodedSize() <= MaxLogoBytes:
		return nil
	}
	return []*Part{p}
}

// IsPicture goes by the type or the name.
func (p *Part) IsPicture() bool {
	extensions := []string{".png", ".jpg", ".jpeg", ".gif"}
	return strings.HasPrefix(p.Type, "image/") || slices.Contains(extensions, p.extension())
}

// IsDocument reports whether the part is a file that may hold text, and no mail.
func (p *Part) IsDocument() bool {
	family, _, _ := strings.Cut(p.Type, "/")
	isMail := family == "message" || p.extension() == ".eml"
	return !isMail && !p.IsPicture() && family != "audio" && family != "video"
}

// MayHoldMail reports whether the part is a mail, or a file that can have one inside.
func (p *Part) MayHoldMail() bool {
	containers := []string{".eml", ".msg", ".mht", ".mhtml", ".zip", ".gz", ".tgz", ".tar", ".dat", ".bin"}
	isUnnamed := p.extension() == "" && strings.HasPrefix(p.Type, "application/") && p.Type != "application/pdf"
	return strings.HasPrefix(p.Type, "message/") || isUnnamed || slices.Contains(containers, p.extension())
}

func (p *Part) extension() string { return strings.ToLower(path.Ext(p.Filename)) }

// IsReaction reports whether a mail is an emoji that answers another: Gmail's kind, or that of RFC 9078.
func (p *Part) IsReaction() bool {
	return slices.ContainsFunc(p.Walk(), func(part *Part) bool {
		return part.Type == gmailReaction || part.Disposition == "reaction"
	})
}

// IsCalendar reports whether the part holds an invitation, or another calendar entry.
func (p *Part) IsCalendar() bool {
	return p.Type == "text/calendar" || p.Type == "application/ics" || p.extension() == ".ics"
}

// The most of an attachment that is read along with a message's text.
const (
	MaxCalendarBytes = 256 << 10
	MaxWinmailBytes  = 8 << 20
)

// PartReadAlong returns the attachment that is read along with a message's text, or nil: its first calendar part, or
// the winmail.dat in which Outlook has packed the text. The tree may be nil.
func (p *Part) PartReadAlong() *Part {
	if p == nil {
		return nil
	}
	const blank = 8 // bytes of line ends
	hasText := sync.OnceValue(func() bool {
		return slices.ContainsFunc(p.BodyParts(), func(part *Part) bool { return part.Size > blank })
	})
	for _, part := range p.Attachments() {
		isWinmail := strings.HasSuffix(part.Type, "ms-tnef") || strings.EqualFold(part.Filename, "winmail.dat")
		if part.IsCalendar() && part.Size <= MaxCalendarBytes || isWinmail && !hasText() {
			return part
		}
	}
	return nil
}
