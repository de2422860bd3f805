package main

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// go-pdfium embeds a build of PDFium, but not the licences of what is in it.
const pdfiumModule = "github.com/klippa-app/go-pdfium"

//go:embed pdfium-notices.txt
var pdfiumNotices string

var licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice|patents)([-_][\w.-]*|\.md|\.txt|\.mit|` +
	`\.bsd)?$`)

// notices gathers the licences of all that the commands link. A module without one stops the build.
func (b build) notices(ctx context.Context) (file, error) {
	goEnv, err := b.goTool(ctx, "env", "GOVERSION", "GOROOT")
	if err != nil {
		return file{}, err
	}
	linked, err := b.goTool(ctx, "list", "-deps", "-f", "{{if and .Module (not .Module.Main)}}{{.Module.Path}} "+
		"{{.Module.Version}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}", "./cmd/...")
	if err != nil {
		return file{}, err
	}
	goVersion, goRoot, _ := strings.Cut(goEnv, "\n")
	if _, err := os.Stat(filepath.Join(goRoot, "LICENSE")); err != nil {
		goRoot = filepath.Dir(goRoot) // where Homebrew puts it
	}
	folders := map[string][]string{"Go " + goVersion: {goRoot}}
	for line := range strings.Lines(linked) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		// Code copied into a module keeps its own licence, in a folder above its package.
		for folder := fields[2]; strings.HasPrefix(folder, fields[1]); folder = filepath.Dir(folder) {
			folders[fields[0]] = append(folders[fields[0]], folder)
		}
	}
	text := "The programs in this package include the following software, under these terms.\n"
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		terms, err := licences(folders[module])
		if err != nil {
			return file{}, err
		}
		if terms == "" {
			return file{}, fmt.Errorf("%s has no licence file, so it cannot be passed on", module)
		}
		if strings.HasPrefix(module, pdfiumModule+" ") {
			terms += "\n" + pdfiumNotices
		}
		text += fmt.Sprintf("\n%s\n%s\n%[1]s\n%[3]s", strings.Repeat("=", 80), module, terms)
	}
	return file{"THIRD_PARTY_NOTICES.txt", 0o644, []byte(text)}, nil
}

func licences(folders []string) (terms string, err error) {
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenceName.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return "", err
			}
			terms += "\n" + string(text)
		}
	}
	return terms, nil
}
