package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// documents go into every archive, beside the commands.
var documents = []string{"README.md", "CHANGELOG.md", "LICENSE*", "config.example.yaml", ".env.example", "docs/*.md"}

// build is one version for one platform.
type build struct{ root, version, goos, goarch string }

func (b build) name() string { return fmt.Sprintf("mcp-mail_%s_%s_%s", b.version, b.goos, b.goarch) }

func (b build) server() string {
	if b.goos == "windows" {
		return "mcp-mail.exe"
	}
	return "mcp-mail"
}

// pack adds the platform's archive, bundle and image to products.
func (b build) pack(ctx context.Context, products map[string][]byte, onlyImage bool) error {
	commands, err := b.compile(ctx)
	if err != nil {
		return err
	}
	notices, err := b.notices(ctx)
	if err != nil {
		return err
	}
	server := commands[slices.IndexFunc(commands, func(f file) bool { return f.name == b.server() })]
	if b.goos == "linux" {
		products[b.name()+imageSuffix], err = b.image(server, notices)
	}
	if err != nil || onlyImage {
		return err
	}

	texts, err := readFiles(b.root, 0o644, documents...)
	if err != nil {
		return err
	}
	extension, archive := ".tar.gz", tarGzip
	if b.goos == "windows" {
		extension, archive = ".zip", zipped
	}
	products[b.name()+extension], err = archive(b.name()+"/", slices.Concat(commands, texts, []file{notices}))
	if err != nil {
		return err
	}
	manifest, err := b.manifest()
	if err != nil {
		return err
	}
	products[b.name()+".mcpb"], err = zipped("", []file{server, manifest, notices})
	return err
}

func (b build) compile(ctx context.Context) ([]file, error) {
	folder, err := os.MkdirTemp("", "mcp-mail-dist")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	linker := "-ldflags=-s -w -buildid= -X mcp-mail/internal/version.stamped=" + b.version
	if _, err := b.goTool(ctx, "build", "-trimpath", "-buildvcs=false", linker, "-o", folder, "./cmd/..."); err != nil {
		return nil, err
	}
	return readFiles(folder, 0o755, "*")
}

// goTool overrides the settings by which one developer's build would differ from another's.
func (b build) goTool(ctx context.Context, args ...string) (string, error) {
	env := []string{
		"GOOS=" + b.goos, "GOARCH=" + b.goarch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0",
		"GOFLAGS=-mod=readonly", "GOWORK=off", "GOEXPERIMENT=",
	}
	return output(ctx, b.root, env, "go", args...)
}

func output(ctx context.Context, folder string, env []string, program string, args ...string) (string, error) {
	var complaints strings.Builder
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Stderr = folder, &complaints
	command.Env = append(command.Environ(), env...)
	text, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", program, args[0], err, &complaints)
	}
	return strings.TrimSpace(string(text)), nil
}

// readFiles returns the files in folder that match the patterns, in a fixed order.
func readFiles(folder string, mode fs.FileMode, patterns ...string) (files []file, err error) {
	for _, pattern := range patterns {
		names, err := fs.Glob(os.DirFS(folder), pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			data, err := os.ReadFile(filepath.Join(folder, name))
			if err != nil {
				return nil, err
			}
			files = append(files, file{name, mode, data})
		}
	}
	return files, nil
}
