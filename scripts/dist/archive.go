package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"time"
)

// modified is every file's date. Real dates and owners would differ between two runs.
var modified = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// file is a member of an archive.
type file struct {
	name string
	mode fs.FileMode
	data []byte
}

func tarGzip(prefix string, files []file) ([]byte, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	for _, f := range files {
		header := &tar.Header{
			Name: prefix + f.name, Mode: int64(f.mode.Perm()), Size: int64(len(f.data)),
			ModTime: modified,
		}
		if f.mode.IsDir() {
			header.Typeflag = tar.TypeDir
		}
		if f.mode&fs.ModeSticky != 0 {
			header.Mode |= 0o1000
		}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressor.Close())
	return packed.Bytes(), err
}

func zipped(prefix string, files []file) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, f := range files {
		header := &zip.FileHeader{Name: prefix + f.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(f.mode)
		member, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := member.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}
