package pdf

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// maxObjects of a page are looked at. The rest is in doubt.
const maxObjects = 50_000

// transform is a matrix that leads from an object's place to the page's (PDF 32000 §8.3.4).
type transform structs.FPDF_FS_MATRIX

func (t transform) then(outer transform) transform {
	return transform{
		A: t.A*outer.A + t.B*outer.C, B: t.A*outer.B + t.B*outer.D,
		C: t.C*outer.A + t.D*outer.C, D: t.C*outer.B + t.D*outer.D,
		E: t.E*outer.A + t.F*outer.C + outer.E, F: t.E*outer.B + t.F*outer.D + outer.F,
	}
}

func (t transform) apply(r structs.FPDF_FS_RECTF) box {
	corner := func(x, y float32) box {
		onPage := transform{E: x, F: y}.then(t)
		return boxOf(structs.FPDF_FS_RECTF{Left: onPage.E, Right: onPage.E, Bottom: onPage.F, Top: onPage.F})
	}
	left := corner(r.Left, r.Bottom).union(corner(r.Left, r.Top))
	return left.union(corner(r.Right, r.Bottom)).union(corner(r.Right, r.Top))
}

// pageObject is a piece of text or a path, which is drawn in one go.
type pageObject struct {
	handle references.FPDF_PAGEOBJECT
	box
	toPage transform // of the form that it lies in
}

// pageObjects is what a walk over a page has found.
type pageObjects struct {
	paper    box
	texts    []pageObject
	pictures []box
	paths    []pageObject // the small ones
	count    int
	isBlank  bool
}

// objectsOf finds nothing if the page cannot be walked.
func (d *document) objectsOf(page requests.Page) (found pageObjects) {
	paper, paperErr := d.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: page})
	objects, countErr := d.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if paperErr != nil || countErr != nil {
		return found
	}
	found.paper, found.isBlank = boxOf(paper.Rect), objects.Count == 0
	for index := range min(objects.Count, maxObjects) {
		if object, err := d.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: index}); err == nil {
			d.collect(&found, object.PageObject, transform{A: 1, D: 1})
		}
	}
	return found
}

func (d *document) collect(found *pageObjects, handle references.FPDF_PAGEOBJECT, toPage transform) {
	found.count++
	kind, err := d.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: handle})
	if err != nil || kind.Type == enums.FPDF_PAGEOBJ_PATH && d.out.ForSearch {
		return
	}
	if kind.Type == enums.FPDF_PAGEOBJ_FORM {
		d.collectInForm(found, handle, toPage)
		return
	}
	b, err := d.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: handle})
	if err != nil {
		return
	}
	bounds := structs.FPDF_FS_RECTF{Left: b.Left, Right: b.Right, Bottom: b.Bottom, Top: b.Top}
	object := pageObject{handle, toPage.apply(bounds), toPage}
	switch kind.Type {
	case enums.FPDF_PAGEOBJ_TEXT:
		found.texts = append(found.texts, object)
	case enums.FPDF_PAGEOBJ_IMAGE:
		found.addPicture(object.box)
	case enums.FPDF_PAGEOBJ_PATH:
		found.addPath(object)
	}
}

func (d *document) collectInForm(found *pageObjects, form references.FPDF_PAGEOBJECT, toPage transform) {
	own, matrixErr := d.FPDFPageObj_GetMatrix(&requests.FPDFPageObj_GetMatrix{PageObject: form})
	inner, countErr := d.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: form})
	if matrixErr != nil || countErr != nil {
		return
	}
	for index := 0; index < inner.Count && found.count < maxObjects; index++ {
		object, err := d.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: form, Index: uint64(index)})
		if err == nil {
			d.collect(found, object.PageObject, transform(own.Matrix).then(toPage))
		}
	}
}
