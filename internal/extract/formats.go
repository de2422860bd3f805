package extract

import (
	"archive/zip"
	"bytes"

	"mcp-mail/internal/extract/archive"
	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/calendar"
	"mcp-mail/internal/extract/contact"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/extract/legacy"
	"mcp-mail/internal/extract/office"
	"mcp-mail/internal/extract/outlook"
	"mcp-mail/internal/extract/picture"
	"mcp-mail/internal/extract/rtf"
	"mcp-mail/internal/extract/text"
)

// kind is a format, with the labels that a sender may give it.
type kind struct {
	description string
	labels      []string      // media types and extensions
	read        format.Reader // nil for PDF and gzip, which a conversion handles itself
	hasPages    bool
	hasNoText   bool
}

var (
	pdfKind   = &kind{description: "a PDF", labels: []string{"application/pdf", ".pdf"}, hasPages: true}
	gzipKind  = &kind{description: "a gzip file", labels: []string{"application/gzip", ".gz", ".tgz"}}
	tnefKind  = &kind{description: "an Outlook container (winmail.dat)", read: outlook.ReadTNEF}
	imageKind = &kind{
		description: "an image", read: picture.Read, hasPages: true, hasNoText: true,
		labels: []string{
			"image/png", "image/jpeg", "image/gif", "image/webp", "image/tiff", "image/bmp",
			".png", ".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff", ".bmp",
		},
	}

	// These start with a signature, so their content decides.
	binaryKinds = []*kind{
		pdfKind, gzipKind, imageKind,
		{
			description: "an office document or ZIP archive", read: readZIP,
			labels: []string{"application/zip", ".zip", ".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp"},
		},
		// Programs save text and HTML as .doc and .xls, so those names prove nothing.
		{description: "a file of Microsoft Office", labels: []string{"application/x-ole-storage"}, read: readCompound},
		{description: "a Rich Text document", labels: []string{"text/rtf"}, read: rtf.Read},
		{description: "a tar archive", labels: []string{"application/x-tar"}, read: archive.ReadTar},
	}
	// These can only be guessed from content, so their labels come first.
	textKinds = []*kind{
		{description: "a calendar", labels: []string{"text/calendar", "application/ics", ".ics"}, read: calendar.Read},
		{
			description: "a contact card", read: contact.Read,
			labels: []string{"text/vcard", "text/x-vcard", "text/directory", ".vcf", ".vcard"},
		},
		{
			description: "a mail", read: text.ReadMail,
			labels: []string{"message/rfc822", "message/global", ".eml", ".mht", ".mhtml"},
		},
		{
			description: "HTML", read: text.ReadHTML,
			labels: []string{"text/html", "application/xhtml+xml", ".html", ".htm", ".xhtml"},
		},
		{
			description: "text", read: text.ReadPlain,
			labels: []string{
				"text/plain", "text/csv", "application/json", "application/xml",
				".txt", ".csv", ".tsv", ".json", ".xml", ".md", ".log",
			},
		},
	}
)

// readZIP tells an office document from any other archive by its parts.
func readZIP(file format.File, out *format.Output) error {
	reader, err := zip.NewReader(bytes.NewReader(file.Data), int64(len(file.Data)))
	if err != nil {
		return err
	}
	if read := office.ReaderOf(reader); read != nil {
		return read(file, out)
	}
	return archive.ReadZIP(reader, out)
}

// readCompound tells Microsoft's older formats apart by their streams.
func readCompound(file format.File, out *format.Output) error {
	streams, err := binfile.OpenCompound(file.Data)
	if err != nil {
		return err
	}
	switch {
	case streams["WordDocument"] != nil:
		return legacy.ReadWord(streams, out)
	case streams["Workbook"] != nil:
		return legacy.ReadExcel(streams["Workbook"], out)
	case outlook.IsMessage(streams):
		return outlook.ReadMessage(streams, out)
	case streams["EncryptedPackage"] != nil:
		return office.ReadLocked(file, out)
	case out.ForSearch:
		return nil
	case streams["Book"] != nil:
		return format.Unsupported("a workbook of Excel 95 or earlier")
	case streams["PowerPoint Document"] != nil:
		return format.Unsupported("a PowerPoint 97-2003 presentation (.ppt)")
	}
	return format.Unsupported("a file in an older Microsoft Office format")
}
