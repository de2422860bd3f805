package extract

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/extract/outlook"
)

// identify goes by content, name and type, since senders get each of them wrong.
func identify(file format.File) *kind {
	byContent := typesOf(file.Data)
	extension, declared := strings.ToLower(path.Ext(file.Name)), strings.ToLower(file.ContentType)
	head := file.Data[:min(len(file.Data), 1024)]
	isText := slices.Contains(byContent, "text/plain")
	mayBeText := isText || !bytes.Contains(head, []byte{0}) || strings.HasPrefix(strings.ToLower(file.Charset), "utf-16")

	if found := labelled(binaryKinds, byContent...); found != nil {
		return found
	}
	if outlook.IsTNEF(file.Data) {
		return tnefKind
	}
	if labelled([]*kind{pdfKind}, extension, declared) != nil && bytes.Contains(head, []byte("%PDF-")) {
		return pdfKind // viewers pass over bytes before the signature
	}
	if found := labelled(textKinds, extension, declared); found != nil && mayBeText {
		return found
	}
	if found := labelled(binaryKinds, extension); found != nil && (byContent[0] == "text/plain" || len(byContent) == 1) {
		return refused(format.Damaged(found.description))
	}
	if isText {
		return labelled(textKinds, byContent...)
	}
	if len(byContent) == 1 {
		return unreadable("binary data of an unknown kind")
	}
	return unreadable("a file of type " + byContent[0])
}

// typesOf returns the media types that some content has, from the most specific.
func typesOf(data []byte) (types []string) {
	for detected := mimetype.Detect(data); detected != nil; detected = detected.Parent() {
		name, _, _ := strings.Cut(detected.String(), ";")
		types = append(types, name)
	}
	return types
}

// labelled returns the kind of the first label that has one, or nil.
func labelled(kinds []*kind, labels ...string) *kind {
	for _, label := range labels {
		for _, candidate := range kinds {
			if slices.Contains(candidate.labels, label) {
				return candidate
			}
		}
	}
	return nil
}

func refused(reason error) *kind {
	return &kind{read: func(format.File, *format.Output) error { return reason }}
}

func unreadable(description string) *kind {
	unread := refused(format.Unsupported(description))
	unread.hasNoText = true
	return unread
}

// MayHoldText reports whether a file with these labels is worth unpacking to search it. Only its content can tell
// for sure, so this rules out just what is plainly a picture, a sound, a film or a program.
func MayHoldText(name, contentType string) bool {
	extension := strings.ToLower(path.Ext(name))
	if named := labelled(slices.Concat(textKinds, binaryKinds), extension); named != nil {
		return !named.hasNoText
	}
	family, _, _ := strings.Cut(contentType, "/")
	return !slices.Contains([]string{"image", "audio", "video", "font"}, family) && !slices.Contains(textless, extension)
}

var textless = strings.Fields(".heic .mp3 .m4a .wav .ogg .mp4 .mov .avi .exe .dll .dmg .iso")

// IsPicture reports whether a file's labels are those of a picture, which may be a scan.
func IsPicture(name, contentType string) bool {
	return labelled(binaryKinds, strings.ToLower(path.Ext(name)), contentType) == imageKind
}
