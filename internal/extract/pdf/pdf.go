// Package pdf reads a PDF's text by page, with its links, notes, form fields and embedded files.
package pdf

import (
	"errors"
	"fmt"
	"image"
	"image/color"

	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/extract/picture"
	"mcp-mail/internal/markdown"
)

// docs/attachments.md lists these limits.
const (
	MaxPages = 1000
	// maxPlacedChars of a file are laid out by their positions, which takes far longer than reading them.
	maxPlacedChars = 600_000
)

// Read is the format.Reader for PDF.
func (e *Engine) Read(file format.File, out *format.Output) error {
	err := e.readDocument(file, out)
	switch {
	case e.memory.exhausted: // PDFium may carry on without what did not fit
		return format.OutOfMemory(maxMemory)
	case errors.Is(err, pdferrors.ErrPassword):
		return format.Locked("a PDF", out.Password)
	case errors.Is(err, pdferrors.ErrSecurity):
		return format.Unsupported("a PDF that is encrypted for a certificate or by a rights system")
	}
	return err
}

// document is an open PDF.
type document struct {
	*Engine
	handle      references.FPDF_DOCUMENT
	out         *format.Output
	placedChars int
	layout      layout
}

func (e *Engine) readDocument(file format.File, out *format.Output) error {
	opened, err := e.OpenDocument(&requests.OpenDocument{File: &file.Data})
	if errors.Is(err, pdferrors.ErrPassword) && out.Password != "" {
		opened, err = e.OpenDocument(&requests.OpenDocument{File: &file.Data, Password: &out.Password})
	}
	if err != nil {
		return err
	}
	defer func() { _, _ = e.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: opened.Document}) }()
	count, err := e.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return err
	}
	out.Pages = count.PageCount
	if out.Page > out.Pages {
		return format.NoSuchPage(out.Pages)
	}
	d := &document{Engine: e, handle: opened.Document, out: out}
	if out.Page > 0 { // one page does not show all the files, whose indexes would then move
		return d.readPages(out.Page, out.Page)
	}
	d.addEmbeddedFiles()
	if out.Pages > MaxPages {
		out.Miss(fmt.Sprintf("only its first %d pages are read", MaxPages))
	}
	return d.readPages(1, min(out.Pages, MaxPages))
}

// readPages fails only if no page can be read.
func (d *document) readPages(first, last int) (err error) {
	readable := 0
	for number := first; number <= last && !d.out.Full() && !d.memory.exhausted; number++ {
		if !d.out.ForSearch {
			d.out.Heading(2, fmt.Sprintf("Page %d of %d", number, d.out.Pages))
		}
		if err = d.readPage(number); err != nil {
			d.out.Remark("This page is damaged, and could not be read in full.")
			if d.out.ForSearch {
				d.out.Miss(format.PartlyDamaged)
			}
			continue
		}
		readable++
	}
	if readable == 0 {
		return err
	}
	return nil
}

func (d *document) readPage(number int) error {
	out := d.out
	page := requests.Page{ByIndex: &requests.PageByIndex{Document: d.handle, Index: number - 1}}
	annotations, err := d.annotations(page)
	if err != nil {
		return err
	}
	if out.Page == 0 {
		d.addPinnedFiles(annotations)
	}
	if out.ListsOnly {
		return nil
	}
	objects := d.objectsOf(page)
	d.hideUnseen(page, objects)
	links := d.linksOf(annotations)
	source, err := d.pageText(page, links)
	if err != nil {
		return err
	}
	text := markdown.FromPlain(source)
	out.Converted(text)
	mayBeScan := text.Markdown == "" && !objects.isBlank
	switch {
	case mayBeScan:
		out.IsScan = true
		out.Remark("This page has no text, and may be a scan. `page: %d` returns it as an image.", number)
	case text.Markdown != "":
		d.markUnread(number, objects, annotations)
	}
	if !out.ForSearch && (number == out.Page || mayBeScan && out.Image == nil) {
		if out.Image, err = d.render(page); err != nil {
			return err
		}
		out.Image.Page = number
		out.Remark("The image in this result is page %d.", number)
	}
	writeLooseLinks(links, out)
	return d.writeAnnotations(page, annotations, out)
}

func (e *Engine) render(page requests.Page) (*format.Image, error) {
	rendered, err := e.RenderPageInPixels(&requests.RenderPageInPixels{
		Page: page, Width: picture.MaxSide, Height: picture.MaxSide,
		RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT, RenderForm: true,
	})
	if err != nil {
		return nil, err
	}
	defer rendered.Cleanup()
	pixels := rendered.Result.RenderedImage.(*image.RGBA) // typed as premultiplied, which PDFium's are not
	return picture.Encode(&image.NRGBA{Pix: pixels.Pix, Stride: pixels.Stride, Rect: pixels.Rect}, color.White, false)
}
