package extract

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/markdown"
)

func (e *pdfEngine) read(file File, out *output) error {
	err := e.readPages(file, out)
	switch {
	case e.memory.exhausted: // PDFium may carry on without what did not fit
		return outOfMemory(maxPDFMemory)
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return protected(pdfFormat.description)
	}
	return err
}

func (e *pdfEngine) readPages(file File, out *output) error {
	opened, err := e.OpenDocument(&requests.OpenDocument{File: &file.Data})
	if err != nil {
		return err
	}
	defer func() { _, _ = e.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: opened.Document}) }()
	count, err := e.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return err
	}
	out.Pages = count.PageCount
	if file.Page > out.Pages {
		return failure.New(failure.InvalidArgument, "`page` is past the end of the PDF. Ask for a page from 1 to %d.", out.Pages)
	}
	first, last := file.Page, file.Page
	if file.Page == 0 {
		first, last, out.Shortened = 1, min(out.Pages, maxPDFPages), out.Pages > maxPDFPages
	}
	readable := 0
	for number := first; number <= last && !out.full() && !e.memory.exhausted; number++ {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: number - 1}}
		if !out.forSearch {
			out.heading(2, fmt.Sprintf("Page %d of %d", number, out.Pages))
		}
		if err = e.readPage(page, number == file.Page, out); err != nil {
			out.paragraph("[This page is damaged, and could not be read in full.]")
			out.Shortened = out.Shortened || out.forSearch
			continue
		}
		readable++
	}
	if readable == 0 {
		return err
	}
	return nil
}

func (e *pdfEngine) readPage(page requests.Page, wantImage bool, out *output) error {
	number := page.ByIndex.Index + 1
	text, err := e.pageText(page)
	if err != nil {
		return err
	}
	out.converted(text)
	if out.forSearch {
		return e.readAnnotations(page, out)
	}
	if text.Markdown == "" {
		out.paragraph(fmt.Sprintf("[This page has no text, and may be a scan. `page: %d` returns it as an image.]", number))
	}
	if wantImage || text.Markdown == "" && out.Image == nil {
		if out.Image, err = e.render(page); err != nil {
			return err
		}
		out.Image.Page = number
		out.paragraph(fmt.Sprintf("[The image in this result is page %d.]", number))
	}
	return e.readAnnotations(page, out)
}

// PDFium joins the lines around a hyphen, which it replaces with a mark. The hyphen may be part of a name or number.
var restoreHyphens = strings.NewReplacer("\uFFFE", "-\n", "\x02", "-\n")

func (e *pdfEngine) pageText(page requests.Page) (markdown.Text, error) {
	loaded, err := e.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return markdown.Text{}, err
	}
	count, err := e.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil {
		return markdown.Text{}, err
	}
	text, err := e.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, Count: count.Count})
	if err != nil {
		return markdown.Text{}, err
	}
	_, err = e.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage})
	return markdown.FromPlain(restoreHyphens.Replace(text.Text)), err
}

func (e *pdfEngine) render(page requests.Page) (*Image, error) {
	rendered, err := e.RenderPageInPixels(&requests.RenderPageInPixels{
		Page: page, Width: maxImageSide, Height: maxImageSide, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT, RenderForm: true,
	})
	if err != nil {
		return nil, err
	}
	defer rendered.Cleanup()
	pixels := rendered.Result.RenderedImage.(*image.RGBA) // typed as premultiplied, which PDFium's are not
	return encode(flatten(&image.NRGBA{Pix: pixels.Pix, Stride: pixels.Stride, Rect: pixels.Rect}, color.White), false)
}
