package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// project writes a module that imports nothing from the standard library, so that it compiles at once.
func project(t *testing.T) string {
	t.Helper()
	files := fstest.MapFS{}
	for name, text := range map[string]string{

		"go.mod": "module mcp-mail\ngo 1.26\nrequire " + pdfiumModule + " v1.0.0\nreplace " + pdfiumModule + " => ./pdf\n",

		"cmd/mcp-mail/main.go": `package main; import ("mcp-mail/internal/version"; _ "` + pdfiumModule +
			`/used"); func main() { println(version.String()) }`,
		"cmd/fake-imap/main.go":       "package main; func main() {}",
		"internal/version/version.go": "package version; var stamped string; func String() string { return stamped }",
		"pdf/go.mod":                  "module " + pdfiumModule,
		"pdf/LICENSE":                 "terms of the module",
		"pdf/used/used.go":            "package used",
		"pdf/used/NOTICE.md":          "terms of a linked package",
		"pdf/unused/LICENSE":          "terms of another package",
		"README.md":                   "read me",
		"docs/sign-in.md":             "sign in",
		".env.example":                "IMAP_PASSWORD=",
		".env":                        "IMAP_PASSWORD=private",
		"dist/mcp-mail_0.0.1.zip":     "earlier",
		"dist/notes.txt":              "someone's",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	root := filepath.Join(t.TempDir(), "my [checkout]")
	require.NoError(t, os.CopyFS(root, files))
	return root
}

func dist(t *testing.T, root, version, targets string) (map[string][]byte, error) {
	t.Helper()
	failure := run(t.Context(), root,
		func(name string) string { return map[string]string{"VERSION": version, "TARGETS": targets}[name] }, io.Discard)
	files, err := readFiles(filepath.Join(root, "dist"), 0, "*")
	require.NoError(t, err)
	products := map[string][]byte{}
	for _, f := range files {
		products[f.name] = f.data
	}
	return products, failure
}

func untar(t *testing.T, data []byte) map[string]file {
	t.Helper()
	plain, err := gzip.NewReader(bytes.NewReader(data))
	require.NoError(t, err)
	files := map[string]file{}
	for archive := tar.NewReader(plain); ; {
		header, err := archive.Next()
		if err != nil {
			require.ErrorIs(t, err, io.EOF)
			return files
		}
		content, err := io.ReadAll(archive)
		require.NoError(t, err)
		files[header.Name] = file{header.Name, header.FileInfo().Mode(), content}
	}
}

func TestTwoCheckoutsGiveTheSameCompleteRelease(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("reads a tar archive")
	}
	target, name := runtime.GOOS+"/"+runtime.GOARCH, "mcp-mail_1.2.3_"+runtime.GOOS+"_"+runtime.GOARCH
	products, err := dist(t, project(t), "v1.2.3", target)
	require.NoError(t, err)
	t.Setenv("GOFLAGS", "-gcflags=-N")
	again, err := dist(t, project(t), "1.2.3", target)
	require.NoError(t, err)

	built := []string{name + ".mcpb", name + ".tar.gz"}
	if runtime.GOOS == "linux" {
		built = slices.Insert(built, 0, name+imageSuffix)
	}
	require.ElementsMatch(t, append(built, "checksums.txt", "notes.txt"), slices.Collect(maps.Keys(products)))
	sums := ""
	for _, product := range built {
		sums += fmt.Sprintf("%x  %s\n", sha256.Sum256(products[product]), product)
	}
	assert.Equal(t, sums, string(products["checksums.txt"]))
	assert.Equal(t, sums, string(again["checksums.txt"]))

	files := untar(t, products[name+".tar.gz"])
	for _, member := range []string{
		"mcp-mail", "fake-imap", "README.md", "docs/sign-in.md", ".env.example",
		"THIRD_PARTY_NOTICES.txt",
	} {
		assert.NotEmpty(t, files[name+"/"+member].data, member)
	}
	assert.Len(t, files, 6)
	notices := string(files[name+"/THIRD_PARTY_NOTICES.txt"].data)
	assert.Regexp(t, `(?s)The Go Authors.*go-pdfium v1.0.0.*terms of the module.*terms of a linked package.*The PDFium `+
		`Authors`, notices)
	assert.NotContains(t, notices, "terms of another package")

	server, folder := files[name+"/mcp-mail"], t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "server"), server.data, server.mode))
	version, err := output(t.Context(), folder, nil, "sh", "-c", "./server 2>&1")
	require.NoError(t, err)
	assert.Equal(t, "1.2.3", version)

	bundle, err := zip.NewReader(bytes.NewReader(products[name+".mcpb"]), int64(len(products[name+".mcpb"])))
	require.NoError(t, err)
	modes := map[string]fs.FileMode{}
	for _, member := range bundle.File {
		modes[member.Name] = member.Mode()
	}
	assert.Equal(t, map[string]fs.FileMode{"mcp-mail": 0o755, "manifest.json": 0o644, "THIRD_PARTY_NOTICES.txt": 0o644},
		modes)
}

func TestTheImage(t *testing.T) {
	root := project(t)
	variables := map[string]string{"VERSION": "1.2.3", "ONLY": "image"}
	require.NoError(t, run(t.Context(), root, func(name string) string { return variables[name] }, io.Discard))
	assert.FileExists(t, filepath.Join(root, "dist/mcp-mail_0.0.1.zip"))

	for _, arch := range []string{"amd64", "arm64"} {
		image, err := tarball.ImageFromPath(filepath.Join(root, "dist/mcp-mail_1.2.3_linux_"+arch+imageSuffix), nil)
		require.NoError(t, err)
		require.NoError(t, validate.Image(image))
		config, err := image.ConfigFile()
		require.NoError(t, err)
		assert.Equal(t, arch, config.Architecture)
		assert.Equal(t, "65532:65532", config.Config.User)

		layers, err := image.Layers()
		require.NoError(t, err)
		layer, err := layers[0].Compressed()
		require.NoError(t, err)
		packed, err := io.ReadAll(layer)
		require.NoError(t, err)
		files := untar(t, packed)
		assert.Equal(t, fs.FileMode(0o755), files[config.Config.Entrypoint[0][1:]].mode)
		assert.True(t, x509.NewCertPool().AppendCertsFromPEM(files["etc/ssl/certs/ca-certificates.crt"].data))
		assert.NotContains(t, files, "fake-imap")
	}
}

func TestAFailureLeavesDistAsItWas(t *testing.T) {
	root := project(t)
	require.NoError(t, os.Remove(filepath.Join(root, "pdf/LICENSE")))
	require.NoError(t, os.Remove(filepath.Join(root, "pdf/used/NOTICE.md")))
	for hint, given := range map[string][2]string{
		"must look like 1.2.3": {"1.2.3/../x", ""},
		"unknown target":       {"1.2.3", "linux"},
		"has no licence file":  {"", runtime.GOOS + "/" + runtime.GOARCH},
	} {
		products, err := dist(t, root, given[0], given[1])
		require.ErrorContains(t, err, hint)
		assert.Equal(t, map[string][]byte{"mcp-mail_0.0.1.zip": []byte("earlier"), "notes.txt": []byte("someone's")},
			products)
	}
}

func TestTheManifest(t *testing.T) {
	text, err := build{version: "1.2.3", goos: "windows"}.manifest()
	require.NoError(t, err)
	var manifest struct {
		Version string
		Server  struct {
			Config struct {
				Command string
				Env     map[string]string
			} `json:"mcp_config"`
		}
		Compatibility struct{ Platforms []string }
		Settings      map[string]struct {
			Required, Sensitive bool
			Default             *string
		} `json:"user_config"`
	}
	require.NoError(t, json.Unmarshal(text.data, &manifest))
	assert.Equal(t, "1.2.3", manifest.Version)
	assert.Equal(t, "${__dirname}/mcp-mail.exe", manifest.Server.Config.Command)
	assert.Equal(t, []string{"win32"}, manifest.Compatibility.Platforms)
	assert.True(t, manifest.Settings["password"].Sensitive)
	var references []string
	for name, setting := range manifest.Settings {
		references = append(references, "${user_config."+name+"}")
		assert.True(t, setting.Required || setting.Default != nil, name)
	}
	assert.ElementsMatch(t, references, slices.Collect(maps.Values(manifest.Server.Config.Env)))
}
