package fake

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/mail"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

const manifestName = "mailbox.yaml"

// manifest says what .eml files cannot. docs/scenarios.md describes it.
type manifest struct {
	Delimiter string                `yaml:"delimiter"`
	Generate  *Scale                `yaml:"generate"`
	Folders   map[string]folderSpec `yaml:"folders"`
}

type folderSpec struct {
	Dir         string                 `yaml:"dir"`
	Attributes  []string               `yaml:"attributes"`
	UIDValidity uint32                 `yaml:"uidvalidity"`
	Flags       []string               `yaml:"flags"`
	Repeats     []string               `yaml:"repeats"`
	Messages    map[string]messageSpec `yaml:"messages"`
}

type messageSpec struct {
	UID        uint32    `yaml:"uid"`
	Flags      *[]string `yaml:"flags"`
	Received   time.Time `yaml:"received"`
	Unreadable bool      `yaml:"unreadable"`
}

// Load reads a fixture: a directory of .eml files for each folder, and an
// optional mailbox.yaml.
func Load(fixture fs.FS) (Mailbox, error) {
	spec, err := readManifest(fixture)
	if err != nil {
		return Mailbox{}, err
	}
	if spec.Generate != nil {
		return generateChecked(*spec.Generate)
	}
	files := map[string][]string{}
	err = fs.WalkDir(fixture, ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.EqualFold(path.Ext(name), ".eml") {
			files[path.Dir(name)] = append(files[path.Dir(name)], name)
		}
		return err
	})
	if err != nil {
		return Mailbox{}, err
	}
	unclaimed := maps.Clone(files)
	for name, folder := range spec.Folders {
		delete(unclaimed, cmp.Or(folder.Dir, name))
	}
	for dir := range unclaimed {
		if dir == "." {
			spec.Folders["INBOX"] = folderSpec{Dir: dir}
		} else {
			spec.Folders[dir] = folderSpec{}
		}
	}
	if len(spec.Folders) == 0 {
		return Mailbox{}, errors.New("the fixture holds no .eml file and names no folder")
	}

	box := Mailbox{Delimiter: []rune(cmp.Or(spec.Delimiter, "/"))[0]}
	for _, name := range slices.Sorted(maps.Keys(spec.Folders)) {
		folder, err := loadFolder(fixture, name, spec.Folders[name], files[cmp.Or(spec.Folders[name].Dir, name)])
		if err != nil {
			return Mailbox{}, fmt.Errorf("folder %s: %w", name, err)
		}
		box.Folders = append(box.Folders, folder)
	}
	return box, fillMirrors(&box, spec.Folders)
}

func generateChecked(scale Scale) (Mailbox, error) {
	if scale.Folders < 1 || min(scale.Messages, scale.Thread, scale.Logo) < 0 {
		return Mailbox{}, fmt.Errorf("%s: generate needs at least one of folders, and no negative number", manifestName)
	}
	if scale.Prose && (scale.Thread != 0 || scale.Logo != 0 || scale.Unreadable != nil) {
		return Mailbox{}, fmt.Errorf("%s: prose does not go with thread, logo or unreadable", manifestName)
	}
	return Generate(scale), nil
}

func readManifest(fixture fs.FS) (manifest, error) {
	spec := manifest{Folders: map[string]folderSpec{}}
	text, err := fs.ReadFile(fixture, manifestName)
	if errors.Is(err, fs.ErrNotExist) {
		return spec, nil
	}
	if err == nil {
		err = yaml.Load(text, &spec, yaml.WithKnownFields())
	}
	if err != nil {
		return spec, fmt.Errorf("%s: %w", manifestName, err)
	}
	return spec, nil
}

func loadFolder(fixture fs.FS, name string, spec folderSpec, files []string) (Folder, error) {
	folder := Folder{Name: name, Attributes: spec.Attributes, UIDValidity: cmp.Or(spec.UIDValidity, 1), UIDNext: 1}
	unused := maps.Clone(spec.Messages)
	for _, file := range files {
		raw, err := fs.ReadFile(fixture, file)
		if err != nil {
			return folder, err
		}
		given := spec.Messages[path.Base(file)]
		delete(unused, path.Base(file))
		m := Message{
			UID: given.UID, Flags: spec.Flags, Received: given.Received, Unreadable: given.Unreadable,
			Content: &Content{Raw: WithCRLF(raw)},
		}
		if given.Flags != nil {
			m.Flags = *given.Flags
		}
		if m.Received.IsZero() {
			if m.Received, err = mail.ParseDate(m.tree().get("Date")); err != nil {
				m.Received = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
			}
		}
		folder.add(m)
	}
	if len(unused) > 0 {
		return folder, fmt.Errorf("%s names files that do not exist: %v", manifestName, slices.Sorted(maps.Keys(unused)))
	}
	slices.SortFunc(folder.Messages, func(a, b *Message) int { return cmp.Compare(a.UID, b.UID) })
	return folder, nil
}

func fillMirrors(box *Mailbox, specs map[string]folderSpec) error {
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		for _, source := range specs[name].Repeats {
			if box.folder(source) == nil {
				return fmt.Errorf("folder %s repeats %s, which does not exist", name, source)
			}
			for _, m := range box.folder(source).Messages {
				repeated := *m
				repeated.UID = 0
				box.folder(name).add(repeated)
			}
		}
	}
	return nil
}

// WithCRLF gives a mail the line endings that it has on a server.
func WithCRLF(text []byte) []byte {
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\n"), []byte("\r\n"))
}
