// Command dist builds the release archives, Claude Desktop bundles and container images into dist/.
// The same sources, version and Go release give the same bytes on any machine.
//
// Run it from the checkout's root. VERSION sets the version, and TARGETS limits
// the platforms, as in TARGETS="linux/amd64 darwin/arm64". ONLY=image builds just the images.
package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const allTargets = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"

var semanticVersion = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)

func main() {
	if err := run(context.Background(), ".", os.Getenv, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, root string, getenv func(string) string, out io.Writer) error {
	version := strings.TrimPrefix(cmp.Or(getenv("VERSION"), describe(ctx, root)), "v")
	if !semanticVersion.MatchString(version) {
		return fmt.Errorf("the version %q must look like 1.2.3 or 1.2.3-rc.1. Set VERSION", version)
	}
	onlyImages := getenv("ONLY") == "image"
	var builds []build
	for _, target := range strings.Fields(cmp.Or(strings.TrimSpace(getenv("TARGETS")), allTargets)) {
		if !slices.Contains(strings.Fields(allTargets), target) {
			return fmt.Errorf("unknown target %q. The targets are %s", target, allTargets)
		}
		goos, goarch, _ := strings.Cut(target, "/")
		if goos == "linux" || !onlyImages {
			builds = append(builds, build{root: root, version: version, goos: goos, goarch: goarch})
		}
	}
	if builds == nil {
		return errors.New("an image needs a Linux target")
	}
	// Held in memory, so that a failed build leaves dist/ as it was.
	products := map[string][]byte{}
	for _, b := range builds {
		if _, err := fmt.Fprintln(out, "Building", b.name()); err != nil {
			return err
		}
		if err := b.pack(ctx, products, onlyImages); err != nil {
			return fmt.Errorf("%s: %w", b.name(), err)
		}
	}
	folder := filepath.Join(root, "dist")
	if onlyImages {
		return write(folder, products)
	}
	var sums []byte
	for _, name := range slices.Sorted(maps.Keys(products)) {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(products[name]), name)
	}
	products["checksums.txt"] = sums
	if err := replace(folder, products); err != nil {
		return err
	}
	_, err := out.Write(sums)
	return err
}

// describe returns the version by the last release's tag.
func describe(ctx context.Context, root string) string {
	described, err := output(ctx, root, nil, "git", "describe", "--tags", "--dirty", "--abbrev=12", "--match", "v[0-9]*")
	if err != nil {
		return "0.0.0-dev"
	}
	return described
}

// replace puts the products in place of an earlier run's.
func replace(folder string, products map[string][]byte) error {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "mcp-mail_") && !entry.IsDir() {
			if err := os.Remove(filepath.Join(folder, entry.Name())); err != nil {
				return err
			}
		}
	}
	return write(folder, products)
}

func write(folder string, products map[string][]byte) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for name, data := range products {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
