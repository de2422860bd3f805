package pdf

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"mcp-mail/internal/extract/format"
)

// addEmbeddedFiles adds those of the whole document, such as a portfolio's or an electronic invoice's.
func (d *document) addEmbeddedFiles() {
	count, err := d.FPDFDoc_GetAttachmentCount(&requests.FPDFDoc_GetAttachmentCount{Document: d.handle})
	for index := 0; err == nil && index < count.AttachmentCount; index++ {
		request := requests.FPDFDoc_GetAttachment{Document: d.handle, Index: index}
		if found, err := d.FPDFDoc_GetAttachment(&request); err == nil {
			d.addFile(found.Attachment)
		}
	}
}

// addPinnedFiles adds those that a page shows as a paper clip.
func (d *document) addPinnedFiles(annotations []annotation) {
	for _, a := range annotations {
		if a.kind != enums.FPDF_ANNOT_SUBTYPE_FILEATTACHMENT {
			continue
		}
		request := requests.FPDFAnnot_GetFileAttachment{Annotation: a.handle}
		if found, err := d.FPDFAnnot_GetFileAttachment(&request); err == nil {
			d.addFile(found.Attachment)
		}
	}
}

// addFile unpacks a file at once, since nothing else tells its size.
func (d *document) addFile(handle references.FPDF_ATTACHMENT) {
	var name string
	if found, err := d.FPDFAttachment_GetName(&requests.FPDFAttachment_GetName{Attachment: handle}); err == nil {
		name = found.Name
	}
	data, err := d.unpack(handle)
	d.out.AddFile(name, len(data), func() (format.File, error) { return format.File{Data: data}, err })
}

func (d *document) unpack(handle references.FPDF_ATTACHMENT) ([]byte, error) {
	budget := d.out.Budget
	if err := budget.Spend(1); err != nil {
		return nil, err
	}
	found, err := d.FPDFAttachment_GetFile(&requests.FPDFAttachment_GetFile{Attachment: handle})
	if err != nil {
		return nil, err
	}
	return found.Contents, budget.Charge(uint64(len(found.Contents)))
}
