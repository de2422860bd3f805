package extract

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

// format is a kind of file, and the labels that a sender may give it.
type format struct {
	description string
	labels      []string                  // media types and extensions
	read        func(File, *output) error // nil for PDF, whose engine has to be started
	hasNoText   bool
}

var (
	pdfFormat   = format{"a PDF", []string{"application/pdf", ".pdf"}, nil, false}
	plainFormat = format{"text", []string{"text/plain", "text/csv", "application/json", "application/xml", ".txt", ".csv", ".tsv", ".json", ".xml", ".md", ".log"}, readPlain, false}

	// These start with a signature, so their content decides.
	binaryFormats = []format{
		pdfFormat,
		{"an image", []string{"image/png", "image/jpeg", "image/gif", "image/webp", ".png", ".jpg", ".jpeg", ".gif", ".webp"}, readImage, true},
		{"an office document or ZIP archive", []string{"application/zip", ".zip", ".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp"}, readArchive, false},
	}
	// These can only be guessed from content, so their labels come first.
	textFormats = []format{
		{"a calendar", []string{"text/calendar", "application/ics", ".ics"}, readCalendar, false},
		{"a mail", []string{"message/rfc822", "message/global", ".eml"}, readMail, false},
		{"HTML", []string{"text/html", "application/xhtml+xml", ".html", ".htm", ".xhtml"}, readHTML, false},
		plainFormat,
	}

	descriptions = map[string]string{
		"application/msword":            "a Word 97-2003 document (.doc)",
		"application/vnd.ms-excel":      "an Excel 97-2003 workbook (.xls)",
		"application/vnd.ms-powerpoint": "a PowerPoint 97-2003 presentation (.ppt)",
		"application/vnd.ms-outlook":    "an Outlook message (.msg)",
		"application/x-ole-storage":     "a file in an older Microsoft Office format",
		"text/rtf":                      "a Rich Text document (.rtf)",
		"application/octet-stream":      "binary data of an unknown kind",
	}
)

const (
	tnefSignature = "\x78\x9f\x3e\x22"
	// Office keeps an encrypted document in an OLE stream of this name, in UTF-16.
	encryptedPackage = "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00a\x00g\x00e\x00"
)

// identify goes by content, name and type, since senders get each of them wrong.
func identify(file File) format {
	detected := mimetype.Detect(file.Data)
	var byContent []string // from the most specific
	for kind := detected; kind != nil; kind = kind.Parent() {
		name, _, _ := strings.Cut(kind.String(), ";")
		byContent = append(byContent, name)
	}
	extension, declared := strings.ToLower(path.Ext(file.Name)), strings.ToLower(file.ContentType)
	head := file.Data[:min(len(file.Data), 1024)]
	isText := slices.Contains(byContent, "text/plain")
	mayBeText := isText || !bytes.Contains(head, []byte{0}) || strings.HasPrefix(strings.ToLower(file.Charset), "utf-16")

	if kind, ok := labelled(binaryFormats, byContent...); ok {
		return kind
	}
	if _, ok := labelled([]format{pdfFormat}, extension, declared); ok && bytes.Contains(head, []byte("%PDF-")) {
		return pdfFormat // viewers pass over bytes before the signature
	}
	if kind, ok := labelled(textFormats, extension, declared); ok && mayBeText && byContent[0] != "text/rtf" {
		return kind
	}
	if kind, ok := labelled(binaryFormats, extension); ok && (byContent[0] == "text/plain" || len(byContent) == 1) {
		return refused(damaged(kind.description))
	}
	switch description, known := descriptions[byContent[0]]; {
	case slices.Contains(byContent, "application/x-ole-storage") && bytes.Contains(file.Data, []byte(encryptedPackage)):
		return refused(protected("an Office document"))
	case bytes.HasPrefix(head, []byte(tnefSignature)):
		return unreadable("an Outlook container (winmail.dat)")
	case known:
		return unreadable(description)
	case isText:
		kind, _ := labelled(textFormats, byContent...)
		return kind
	}
	return unreadable("a file of type " + byContent[0])
}

// labelled returns the format of the first label that has one.
func labelled(formats []format, labels ...string) (format, bool) {
	for _, label := range labels {
		for _, kind := range formats {
			if slices.Contains(kind.labels, label) {
				return kind, true
			}
		}
	}
	return format{}, false
}

func unreadable(description string) format {
	kind := refused(unsupported(description))
	kind.hasNoText = true
	return kind
}

// MayHoldText reports whether a file with these labels is worth downloading to search it. Only its content can tell
// for sure, so this rules out just what is plainly a picture, a sound, a film or a program.
func MayHoldText(name, contentType string) bool {
	extension := strings.ToLower(path.Ext(name))
	if _, isDocument := labelled(slices.Concat(textFormats, binaryFormats[:1], binaryFormats[2:]), extension); isDocument {
		return true
	}
	family, _, _ := strings.Cut(contentType, "/")
	return !slices.Contains([]string{"image", "audio", "video", "font"}, family) && !slices.Contains(textless, extension)
}

var textless = strings.Fields(".png .jpg .jpeg .gif .webp .heic .tif .tiff .bmp .mp3 .m4a .wav .ogg .mp4 .mov .avi " +
	".exe .dll .dmg .iso")

func refused(reason error) format {
	return format{read: func(File, *output) error { return reason }}
}
