// Package office reads the documents that are XML in a ZIP file: Word's, Excel's and PowerPoint's, and OpenDocument.
package office

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"path"
	"slices"
	"strings"

	"mcp-mail/internal/extract/format"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"
)

const maxXMLDepth = 200

// archive is a ZIP file in memory. It keeps the first error in reading its parts.
type archive struct {
	data  []byte
	parts map[string]*zip.File // by name in lower case
	err   error
}

// ReaderOf returns the reader for the document in a ZIP file, or nil if it holds none.
func ReaderOf(zipped *zip.Reader) format.Reader {
	a := &archive{parts: map[string]*zip.File{}}
	var inflated uint64 // archive/zip fails a part that is longer than it declares
	for _, part := range zipped.File {
		a.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
		inflated += min(part.UncompressedSize64, format.MaxInflated+1)
	}
	read, main := a.reader()
	if read == nil {
		return nil
	}
	return func(file format.File, out *format.Output) error {
		if err := out.Budget.Spend(inflated); err != nil {
			return err
		}
		a.data = file.Data
		return cmp.Or(read(a, main, out), a.err)
	}
}

// DefaultPassword is the one with which Excel encrypts a workbook that opens without asking.
const DefaultPassword = "VelvetSweatshop"

// ReadLocked reads an encrypted document, with the given password or the default one.
func ReadLocked(file format.File, out *format.Output) error {
	for _, password := range []string{out.Password, DefaultPassword} {
		if password == "" {
			continue
		}
		data, err := excelize.Decrypt(file.Data, &excelize.Options{Password: password})
		if err == nil && bytes.HasPrefix(data, []byte("PK\x03\x04")) { // a wrong password gives noise
			return out.ReadPart(format.File{Data: data}, out)
		}
	}
	return format.Locked("an Office document", out.Password)
}

type documentReader func(a *archive, main string, out *format.Output) error

// reader returns the function that reads the document in the archive, and its main part.
func (a *archive) reader() (read documentReader, main string) {
	if a.has("mimetype") && a.has("META-INF/manifest.xml") {
		return readOpenDocument, "content.xml"
	}
	if !a.has("[Content_Types].xml") {
		return nil, ""
	}
	main = a.relationships("").ofKind("officeDocument")
	return map[string]documentReader{"word": readDOCX, "ppt": readPPTX, "xl": readXLSX}[path.Dir(main)], main
}

// file returns a part that is in another format.
func (a *archive) file(name string) (format.File, error) {
	part := a.parts[strings.ToLower(name)]
	if part == nil {
		return format.File{}, errMissingPart
	}
	content, err := part.Open()
	if err != nil {
		return format.File{}, err
	}
	data, err := io.ReadAll(content)
	return format.File{Data: data, Name: name}, err
}

var errMissingPart = errors.New("a part is missing")

func (a *archive) has(name string) bool { return a.parts[strings.ToLower(name)] != nil }

// elements yields a part's elements in order, so that a long part is never in
// memory whole. Those named in whole come with their content, and "*" names any.
func (a *archive) elements(name string, whole ...string) iter.Seq[*node] {
	return func(yield func(*node) bool) { a.err = cmp.Or(a.err, a.scan(name, whole, yield)) }
}

func (a *archive) scan(name string, whole []string, yield func(*node) bool) error {
	part := a.parts[strings.ToLower(name)]
	if part == nil {
		return errMissingPart
	}
	if part.UncompressedSize64 > format.MaxInflated {
		return format.TooLarge("inflates to over %d MiB", format.MaxInflated>>20)
	}
	content, err := part.Open()
	if err != nil {
		return err
	}
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = charset.NewReaderLabel
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		start, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		element := &node{name: start.Name.Local, attributes: start.Attr}
		if slices.Contains(whole, element.name) || slices.Contains(whole, "*") {
			if err := element.load(decoder, 0); err != nil {
				return err
			}
		}
		if !yield(element) {
			return nil
		}
	}
}

// tree returns the root of an optional part, or nil.
func (a *archive) tree(name string) *node {
	if a.has(name) {
		for root := range a.elements(name, "*") {
			return root
		}
	}
	return nil
}

// relationships are the links from an Office Open XML part, by id.
type relationships map[string]relationship

type relationship struct{ kind, target string }

func (a *archive) relationships(part string) relationships {
	dir, name := path.Split(part)
	links := relationships{}
	for link := range a.tree(dir + "_rels/" + name + ".rels").all("Relationship") {
		target := link.get("Target")
		if absolute, ok := strings.CutPrefix(target, "/"); ok {
			target = absolute
		} else if link.get("TargetMode") != "External" {
			target = path.Join(dir, target)
		}
		links[link.get("Id")] = relationship{kind: path.Base(link.get("Type")), target: target}
	}
	return links
}

// ofKind returns the target of a kind that a part has only one of.
func (r relationships) ofKind(kind string) string {
	for _, link := range r {
		if link.kind == kind {
			return link.target
		}
	}
	return ""
}

// allOfKind returns the targets of a kind, in a fixed order.
func (r relationships) allOfKind(kind string) (targets []string) {
	for _, link := range r {
		if link.kind == kind {
			targets = append(targets, link.target)
		}
	}
	slices.Sort(targets)
	return targets
}
