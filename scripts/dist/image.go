package main

import (
	"bytes"
	"encoding/pem"
	"io"
	"io/fs"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

const imageSuffix = ".image.tar"

// imageUser is nobody in particular, and owns no file.
const imageUser = "65532:65532"

// image returns a container image for `docker load`, with no shell and no libraries. The server has the time zones
// built in.
func (b build) image(server, notices file) ([]byte, error) {
	packed, err := tarGzip("", []file{
		{"etc/", fs.ModeDir | 0o755, nil},
		{"etc/passwd", 0o644, []byte("mcp-mail:x:" + imageUser + "::/tmp:/nonexistent\n")},
		{"etc/ssl/", fs.ModeDir | 0o755, nil},
		{"etc/ssl/certs/", fs.ModeDir | 0o755, nil},
		{"etc/ssl/certs/ca-certificates.crt", 0o644, rootCertificates()},
		{"tmp/", fs.ModeDir | fs.ModeSticky | 0o777, nil},
		server,
		notices,
	})
	if err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(packed)), nil
	})
	if err != nil {
		return nil, err
	}
	base, err := mutate.ConfigFile(empty.Image, b.imageConfig())
	if err != nil {
		return nil, err
	}
	image, err := mutate.AppendLayers(base, layer)
	if err != nil {
		return nil, err
	}
	tag, err := name.NewTag("mcp-mail:" + b.version)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	err = tarball.Write(tag, image, &archive)
	return archive.Bytes(), err
}

func (b build) imageConfig() *v1.ConfigFile {
	return &v1.ConfigFile{
		OS: b.goos, Architecture: b.goarch, Created: v1.Time{Time: modified}, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			User:       imageUser,
			Entrypoint: []string{"/" + b.server()},
			Env:        []string{"HOME=/tmp"}, // the compiled PDF engine is kept there, if it can be written
			Labels:     map[string]string{"org.opencontainers.image.version": b.version},
		},
	}
}

// rootCertificates returns Mozilla's, from a locked module, so that the image does not depend on who builds it.
func rootCertificates() []byte {
	var text strings.Builder
	text.WriteString("The root certificates of Mozilla's NSS, under the licence at https://mozilla.org/MPL/2.0/\n")
	for root := range bundle.Roots() {
		if root.Constraint == nil { // PEM cannot say that a root is trusted only up to a date
			text.Write(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate}))
		}
	}
	return []byte(text.String())
}
