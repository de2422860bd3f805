// Package archive reads the files that only hold others: ZIP, tar and gzip.
package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"mcp-mail/internal/extract/format"
)

// ReadZIP lists the files in a ZIP archive.
func ReadZIP(reader *zip.Reader, out *format.Output) error {
	isFolder := func(entry *zip.File) bool { return entry.FileInfo().IsDir() }
	entries := slices.DeleteFunc(slices.Clone(reader.File), isFolder)
	isOpen := func(entry *zip.File) bool { return entry.Flags&1 == 0 }
	errLocked := format.Protected("a ZIP archive")
	if len(entries) > 0 && !slices.ContainsFunc(entries, isOpen) {
		return errLocked
	}
	out.Remark("A ZIP archive. Files: %d.", len(entries))
	for _, entry := range entries {
		out.AddFile(decodedName(entry.Name, out), int(min(entry.UncompressedSize64, 1<<53)), func() (format.File, error) {
			if !isOpen(entry) {
				return format.File{}, errLocked
			}
			if err := out.Budget.Spend(entry.UncompressedSize64); err != nil {
				return format.File{}, err
			}
			data, err := inflate(entry)
			return format.File{Data: data}, err
		})
	}
	return nil
}

// inflate returns an entry's content. The library fails one that is longer than it declares.
func inflate(entry *zip.File) ([]byte, error) {
	content, err := entry.Open()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(content)
}

func decodedName(name string, out *format.Output) string {
	if utf8.ValidString(name) {
		return name
	}
	return out.Decode([]byte(name), "")
}

// ReadTar lists the files in a tar archive.
func ReadTar(file format.File, out *format.Output) error {
	source := bytes.NewReader(file.Data)
	reader := tar.NewReader(source)
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			out.Remark("A tar archive. Files: %d.", len(out.Files))
			return nil
		}
		if err != nil {
			return err
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		rest := file.Data[len(file.Data)-source.Len():]
		data := rest[:min(header.Size, int64(len(rest)))]
		open := func() (format.File, error) { return format.File{Data: data}, nil }
		out.AddFile(decodedName(header.Name, out), len(data), open)
	}
}

// Gunzip returns the file in a .gz.
func Gunzip(file format.File, budget *format.Budget) (format.File, error) {
	reader, err := gzip.NewReader(bytes.NewReader(file.Data))
	if err != nil {
		return format.File{}, err
	}
	data, err := io.ReadAll(io.LimitReader(reader, int64(budget.Left())+1))
	if err := budget.Charge(uint64(len(data))); err != nil {
		return format.File{}, err
	}
	name := cmp.Or(reader.Name, strings.TrimSuffix(file.Name, path.Ext(file.Name)))
	return format.File{Data: data, Name: name}, err
}
