package message

import (
	"cmp"
	"slices"
	"strings"

	"mcp-mail/internal/markdown"
	"mcp-mail/internal/quote"
)

const encryptedNotice = "[This message is encrypted. Its text can be read only in a mail program that has the key.]"

// otherRenderings are versions of the body for other programs.
var otherRenderings = []string{"text/x-amp-html", "text/watch-html", "text/enriched", "text/richtext"}

// Version names one of the forms in which a mail may carry its text.
type Version string

// BestVersion leaves the choice to markdown.Choose.
const (
	BestVersion  Version = ""
	PlainVersion Version = "plain"
	HTMLVersion  Version = "html"
)

// Body is the text of a mail.
type Body struct {
	markdown.Text
	Encrypted    bool
	Assumed      string // the character set that had to be guessed
	LacksVersion bool   // the mail has only another version than the one asked for
}

func (p *Part) isInlineText() bool {
	isText := p.Type == "text/plain" || p.Type == "text/html" || slices.Contains(otherRenderings, p.Type)
	return isText && p.Disposition != "attachment"
}

func (p *Part) isBodyText() bool { return p.Filename == "" && p.isInlineText() }

// Attachments returns every part that is not body text. Attached mail is one item.
func (p *Part) Attachments() []*Part {
	return slices.DeleteFunc(p.Walk(), func(part *Part) bool { return part.IsMultipart() || part.isBodyText() })
}

// bodyReader finds and renders a mail's text.
type bodyReader struct {
	top    *Part
	isText func(*Part) bool
	wanted Version
}

// bodyReader takes the first text for the body, whatever its name, if the mail has no other.
func (p *Part) bodyReader(wanted Version) bodyReader {
	if slices.ContainsFunc(p.Walk(), (*Part).isBodyText) {
		return bodyReader{p, (*Part).isBodyText, wanted}
	}
	for len(p.Children) > 0 && p.Type != "multipart/alternative" {
		p = p.Children[0]
	}
	return bodyReader{p, (*Part).isInlineText, wanted}
}

// BodyParts returns the parts that Body needs.
func (p *Part) BodyParts() []*Part {
	r := p.bodyReader(BestVersion)
	return r.parts(r.top)
}

func (r bodyReader) parts(p *Part) (parts []*Part) {
	if r.isText(p) {
		return []*Part{p}
	}
	plain, rich := r.versions(p)
	for _, child := range slices.Concat(plain, rich) {
		parts = append(parts, r.parts(child)...)
	}
	return parts
}

// versions returns the children that hold a part's plain and its HTML version. If it offers no choice, the first has
// all.
func (r bodyReader) versions(p *Part) (plain, rich []*Part) {
	if p.Type != "multipart/alternative" {
		return p.Children, nil
	}
	var other []*Part
	for _, child := range p.Children {
		texts := slices.DeleteFunc(child.Walk(), func(part *Part) bool { return !r.isText(part) })
		switch {
		case slices.ContainsFunc(texts, (*Part).isHTML):
			rich = []*Part{child} // the last is the sender's best
		case slices.ContainsFunc(texts, func(part *Part) bool { return part.Type == "text/plain" }):
			plain = append(plain, child) // a second one is a list's footer
		case len(texts) > 0:
			other = []*Part{child}
		}
	}
	switch {
	case plain == nil && rich == nil:
		return other, nil
	case plain == nil, rich != nil && r.wanted == HTMLVersion:
		return rich, nil
	case r.wanted == PlainVersion:
		return plain, nil
	}
	return plain, rich
}

func (p *Part) isHTML() bool { return p.Type == "text/html" }

// Body returns the text of the loaded parts, as a person would read it.
func (p *Part) Body() Body { return p.BodyAs(BestVersion) }

// BodyAs is Body from one version, if the mail has it.
func (p *Part) BodyAs(wanted Version) Body {
	r := p.bodyReader(wanted)
	body := r.render(r.top)
	if wanted != BestVersion {
		parts := r.parts(r.top)
		isWanted := func(part *Part) bool { return part.Type == "text/"+string(wanted) }
		body.LacksVersion = len(parts) > 0 && !slices.ContainsFunc(parts, isWanted)
	}
	lacksParts := func(part *Part) bool { return part.IsMultipart() && part.Cut }
	body.Shortened = body.Shortened || slices.ContainsFunc(p.Walk(), lacksParts)
	isArmoured := strings.Contains("\n"+body.Markdown, "\n-----BEGIN PGP MESSAGE-----")
	body.Encrypted = isArmoured || slices.ContainsFunc(p.Walk(), func(part *Part) bool {
		kind := part.Params.token("smime-type") // an attached .p7m without it is most often a signed document
		return part.Type == "multipart/encrypted" || part.Type == "application/pgp-encrypted" ||
			strings.HasSuffix(part.Type, "pkcs7-mime") && (strings.Contains(kind, "enveloped") || kind == "" && part == p)
	})
	if body.Encrypted {
		body.Markdown = strings.TrimSpace(encryptedNotice + "\n\n" + body.Markdown)
	}
	return body
}

func (r bodyReader) render(p *Part) Body {
	if r.isText(p) {
		return p.renderText()
	}
	plainParts, richParts := r.versions(p)
	plain := r.renderAll(plainParts)
	if richParts == nil {
		return plain
	}
	rich := r.renderAll(richParts)
	chosen := Body{Text: markdown.Choose(plain.Text, rich.Text), Assumed: rich.Assumed}
	if chosen.Markdown == plain.Markdown {
		chosen.Assumed = plain.Assumed
	}
	return chosen
}

func (r bodyReader) renderAll(parts []*Part) (all Body) {
	var texts []string
	for _, part := range parts {
		body := r.render(part)
		if body.Markdown != "" {
			texts = append(texts, body.Markdown)
		}
		all.HiddenChars += body.HiddenChars
		all.IsUnseenPlain = all.IsUnseenPlain || body.IsUnseenPlain
		all.Shortened = all.Shortened || body.Shortened
		all.Assumed = cmp.Or(all.Assumed, body.Assumed)
	}
	if all.Markdown = strings.Join(texts, "\n\n"); len(texts) > 1 { // an image's reference may span two parts
		all.Markdown = markdown.FromPlain(all.Markdown).Markdown
	}
	return all
}

func (p *Part) renderText() (body Body) {
	source, assumed := Decode(p.Bytes(), p.Charset())
	body.Assumed = assumed
	if p.Cut {
		source = strings.TrimRight(source, "\uFFFD")
	}
	switch {
	case strings.HasSuffix(p.Type, "html") && !markdown.IsPlainWithLinks(source):
		body.Text = markdown.FromHTML(source)
	case p.Params.token("format") == "flowed":
		body.Text = markdown.FromPlain(withoutArmour(unflow(source, p.Params.token("delsp") == "yes")))
	default:
		body.Text = markdown.FromPlain(withoutArmour(source))
	}
	if footer := p.footer(); footer != "" {
		joined := markdown.FromPlain(body.Markdown + "\n\n" + footer)
		body.Markdown, body.HiddenChars = joined.Markdown, body.HiddenChars+joined.HiddenChars
	}
	body.Shortened = body.Shortened || p.Cut || !p.Loaded
	return body
}

// footer returns the text that a list or a gateway appended, unencoded, to base64.
func (p *Part) footer() string {
	if !isBase64(p.Encoding) {
		return ""
	}
	_, footer := cutFooter(p.Data)
	return DecodeText(footer, "")
}

// StripQuotes returns a body of this mail without quoted history and signature,
// and whether it had any.
func (h Header) StripQuotes(body string) (string, bool) {
	inReply := h.Get("In-Reply-To") != "" || h.Get("References") != ""
	return quote.Strip(body, h.Text("Subject"), h.Addresses("To"), inReply)
}
