package pdf

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"

	"mcp-mail/internal/extract/format"
)

// maxLinks of a page are placed in its text. The rest are listed after it.
const maxLinks = 500

// link is an area of a page that leads to an address.
type link struct {
	box
	target   string
	isPlaced bool // it is shown at the text that it covers
}

func (d *document) linksOf(annotations []annotation) (links []*link) {
	for _, a := range annotations {
		if a.kind != enums.FPDF_ANNOT_SUBTYPE_LINK || a.hidden {
			continue
		}
		if found := d.link(a); found != nil {
			links = append(links, found)
		}
	}
	return links
}

// link returns nil for one that leads within the document, or cannot be read.
func (d *document) link(a annotation) *link {
	found, err := d.FPDFAnnot_GetLink(&requests.FPDFAnnot_GetLink{Annotation: a.handle})
	if err != nil {
		return nil
	}
	action, err := d.FPDFLink_GetAction(&requests.FPDFLink_GetAction{Link: found.Link})
	if err != nil || action.Action == nil {
		return nil
	}
	address, err := d.FPDFAction_GetURIPath(&requests.FPDFAction_GetURIPath{Document: d.handle, Action: *action.Action})
	if err != nil || address.URIPath == nil || *address.URIPath == "" {
		return nil
	}
	area, err := d.FPDFAnnot_GetRect(&requests.FPDFAnnot_GetRect{Annotation: a.handle})
	if err != nil {
		return nil
	}
	return &link{box: boxOf(area.Rect), target: *address.URIPath}
}

func linkAt(links []*link, char box) *link {
	x, y := (char.left+char.right)/2, char.middle()
	for _, l := range links[:min(len(links), maxLinks)] {
		if x >= l.left && x <= l.right && y >= l.bottom && y <= l.top {
			return l
		}
	}
	return nil
}

// writeLooseLinks lists the links that the text does not show, such as those on pictures.
func writeLooseLinks(links []*link, out *format.Output) {
	isShown := map[string]bool{}
	for _, l := range links {
		isShown[l.target] = isShown[l.target] || l.isPlaced
	}
	for _, l := range links {
		if !isShown[l.target] && format.CanBeFollowed(l.target) {
			isShown[l.target] = true
			out.Field("Link", l.target)
		}
	}
}
