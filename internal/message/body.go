package message

import (
	"regexp"
	"slices"
	"strings"

	"mcp-mail/internal/markdown"
)

// maxStubBytes is the most that a plain part has when it only stands in for the HTML.
const maxStubBytes = 1500

const encryptedNotice = "[This message is encrypted. Its text can be read only in a mail program that has the key.]"

var (
	stubPhrase = regexp.MustCompile(`(?is)(view|read|open|display|see|afficher|voir|lire|ver|lesen|anzeigen)\b.{0,60}\b(browser|online|navigateur|en ligne|navegador)|` +
		`\b(im|in ihrem) browser|\b(web|online)[ -]?version|html[ -](mail|e-?mail|message|format|version|capable|compatible|enabled|viewer|fähig)|` +
		`(support|enable|requires?|display|in|en|au format|formato) html|no (plain[ -])?text (version|content|part)|plain text version (is )?not`)
	link = regexp.MustCompile(`https?://\S+`)

	// otherRenderings are versions of the body for other programs.
	otherRenderings = []string{"text/x-amp-html", "text/watch-html", "text/enriched", "text/richtext"}
)

// Body is the text of a mail.
type Body struct {
	markdown.Text
	Encrypted bool
}

func (p *Part) isBodyText() bool {
	return p.Filename == "" && p.Disposition != "attachment" && (p.Type == "text/plain" || p.Type == "text/html" || slices.Contains(otherRenderings, p.Type))
}

// Attachments returns every part that is not body text. Attached mail is one item.
func (p *Part) Attachments() []*Part {
	return slices.DeleteFunc(p.Walk(), func(part *Part) bool { return part.IsMultipart() || part.isBodyText() })
}

// BodyParts returns the parts that Body may need. HTML is among them only
// where there is no plain text, so little that it could be a stub, or nothing to download.
func (p *Part) BodyParts() []*Part {
	if p.isBodyText() {
		return []*Part{p}
	}
	var parts []*Part
	for _, child := range p.shownChildren() {
		parts = append(parts, child.BodyParts()...)
	}
	return parts
}

// shownChildren returns all children, or of alternatives the plain one, the HTML one, or both in that order.
func (p *Part) shownChildren() []*Part {
	if p.Type != "multipart/alternative" {
		return p.Children
	}
	var plain, rich, other []*Part
	plainBytes := 0
	for _, child := range p.Children {
		texts := slices.DeleteFunc(child.Walk(), func(part *Part) bool { return !part.isBodyText() })
		switch {
		case slices.ContainsFunc(texts, func(part *Part) bool { return part.Type == "text/html" }):
			rich = []*Part{child} // the last is the sender's best
		case slices.ContainsFunc(texts, func(part *Part) bool { return part.Type == "text/plain" }):
			plain = append(plain, child) // a second one is a list's footer
			for _, text := range texts {
				plainBytes += text.Size
			}
		case len(texts) > 0:
			other = []*Part{child}
		}
	}
	switch {
	case plain == nil && rich == nil:
		return other
	case plainBytes > maxStubBytes && (rich == nil || !rich[0].hasLoadedHTML()):
		return plain
	}
	return append(plain, rich...)
}

func (p *Part) hasLoadedHTML() bool {
	return slices.ContainsFunc(p.Walk(), func(part *Part) bool { return part.Type == "text/html" && part.Loaded })
}

// Body returns the text of the loaded parts, as a person would read it.
func (p *Part) Body() Body {
	body := Body{Text: p.render()}
	body.Shortened = body.Shortened || slices.ContainsFunc(p.Walk(), func(part *Part) bool { return part.IsMultipart() && part.Cut })
	body.Encrypted = strings.Contains("\n"+body.Markdown, "\n-----BEGIN PGP MESSAGE-----") || slices.ContainsFunc(p.Walk(), func(part *Part) bool {
		kind := part.Params.token("smime-type") // an attached .p7m without it is most often a signed document
		return part.Type == "multipart/encrypted" || part.Type == "application/pgp-encrypted" ||
			strings.HasSuffix(part.Type, "pkcs7-mime") && (strings.Contains(kind, "enveloped") || kind == "" && part == p)
	})
	if body.Encrypted {
		body.Markdown = strings.TrimSpace(encryptedNotice + "\n\n" + body.Markdown)
	}
	return body
}

func (p *Part) render() markdown.Text {
	if p.isBodyText() {
		return p.renderText()
	}
	children := p.shownChildren()
	last := len(children) - 1
	if p.Type != "multipart/alternative" || last < 1 || !slices.ContainsFunc(children[last].Walk(), func(part *Part) bool { return part.Type == "text/html" }) {
		return renderAll(children)
	}
	plain := renderAll(children[:last])
	words := len(strings.Fields(link.ReplaceAllString(plain.Markdown, "")))
	filler := isFiller(plain.Markdown)
	if words > 80 && !filler {
		return plain
	}
	rich := children[last].render()
	richWords := len(strings.Fields(rich.Markdown))
	pointsToHTML := words <= 60 && stubPhrase.MatchString(plain.Markdown)
	switch {
	case plain.Markdown == "" && (!plain.Shortened || richWords > 0),
		(pointsToHTML || filler) && richWords > 0,
		words == 0 && richWords > 1,
		words <= 25 && richWords >= 4*words+20:
		return rich
	case pointsToHTML || filler || words == 0: // the HTML may have been cut before its first word
		plain.Shortened = plain.Shortened || rich.Shortened
	}
	return plain
}

func renderAll(parts []*Part) (all markdown.Text) {
	var texts []string
	for _, part := range parts {
		text := part.render()
		if text.Markdown != "" {
			texts = append(texts, text.Markdown)
		}
		all.HiddenChars += text.HiddenChars
		all.Shortened = all.Shortened || text.Shortened
	}
	if all.Markdown = strings.Join(texts, "\n\n"); len(texts) > 1 { // an image's reference may span two parts
		all.Markdown = markdown.FromPlain(all.Markdown).Markdown
	}
	return all
}

func (p *Part) renderText() (text markdown.Text) {
	source := DecodeText(p.Bytes(), p.Charset())
	if p.Cut {
		source = strings.TrimRight(source, "\uFFFD")
	}
	switch {
	case strings.HasSuffix(p.Type, "html"):
		text = markdown.FromHTML(source)
	case p.Params.token("format") == "flowed":
		text = markdown.FromPlain(unflow(source, p.Params.token("delsp") == "yes"))
	default:
		text = markdown.FromPlain(source)
	}
	if footer := p.footer(); footer != "" {
		joined := markdown.FromPlain(text.Markdown + "\n\n" + footer)
		text.Markdown, text.HiddenChars = joined.Markdown, text.HiddenChars+joined.HiddenChars
	}
	text.Shortened = text.Shortened || p.Cut || !p.Loaded
	return text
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
	return markdown.StripQuotes(body, h.Text("Subject"), h.Addresses("To"), h.Get("In-Reply-To") != "" || h.Get("References") != "")
}
