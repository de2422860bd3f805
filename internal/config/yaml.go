package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

var (
	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	// usualVariableName is safe to repeat: it does not look like a password.
	usualVariableName = regexp.MustCompile(`^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$`)
)

// file is a YAML configuration while it is being read.
type file struct {
	Config
	dir         string
	variable    func(string) string
	credentials map[string]*yaml.Node
	unset       []error // reported last, since they are no fault of the file
}

func fromYAML(path string, settings Settings, variable func(string) string) (Config, error) {
	content, err := readText(path)
	if err != nil {
		return Config{}, fmt.Errorf("the configuration file cannot be read: %w", err)
	}
	f := file{dir: filepath.Dir(path), variable: variable, credentials: map[string]*yaml.Node{}}
	f.Settings = settings
	root, err := parse(content)
	if err == nil {
		err = f.read(root)
	}
	if err != nil {
		return Config{}, fmt.Errorf("%s %w", path, err)
	}
	return f.Config, nil
}

func parse(content string) (*yaml.Node, error) {
	// The library gives no line for this fault.
	isGarbled := func(line string) bool { return !utf8.ValidString(line) }
	if i := slices.IndexFunc(strings.Split(content, "\n"), isGarbled); i >= 0 {
		return nil, &lineError{i + 1, "the text is not UTF-8. Save the file as UTF-8"}
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(content)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("is empty: start from config.example.yaml")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			line := 1
			if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
				line = max(1, syntax.Mark.Line)
			}
			return nil, &lineError{line, "not valid YAML here or just above. Use plain spaces, " +
				"not tabs or no-break spaces, and quote values that hold : # [ ] * or @"}
		case len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null":
		case root != nil:
			return nil, errorAt(&document, "a second YAML document starts here. Remove the --- line")
		default:
			root = document.Content[0]
		}
	}
}

func (f *file) read(root *yaml.Node) error {
	accounts := &yaml.Node{Line: root.Line}
	err := mapping(map[string]reader{
		"version": scalar(func(value string) error {
			if value != "1" && value != "1.0" {
				return errors.New("must be 1, the only format that this release reads")
			}
			return nil
		}),
		"settings":    mapping(f.Settings.readers()),
		"credentials": f.readCredentials,
		"accounts":    func(node *yaml.Node) error { accounts = node; return nil },
	})(root)
	if err != nil {
		return located(err, root, "the file")
	}
	if accounts.Kind != yaml.SequenceNode || len(accounts.Content) == 0 {
		return errorAt(accounts, `accounts must list at least one account, each starting with "- name:"`)
	}
	for _, node := range accounts.Content {
		if err := f.readAccount(followAlias(node)); err != nil {
			return located(err, node, "this account")
		}
	}
	return cmp.Or(f.unset...)
}

// readCredentials checks every entry. Only those in use need their variables set.
func (f *file) readCredentials(node *yaml.Node) error {
	return entries(node, func(key, value *yaml.Node) error {
		name := strings.ToLower(key.Value)
		if f.credentials[name] != nil {
			return errorAt(key, "credentials has two entries of this name. Rename one")
		}
		f.credentials[name] = value
		_, err := f.readCredential(value)
		f.unset = nil
		return located(err, key, "this entry of credentials")
	})
}

func (f *file) readCredential(node *yaml.Node) (c Credential, err error) {
	err = mapping(map[string]reader{
		"username_env":     f.fromVariable(&c.Username, "username_env"),
		"password_env":     f.fromVariable(&c.Password, "password_env"),
		"password_command": list(&c.PasswordCommand, "[pass, show, mail]"),
		"token_command":    list(&c.TokenCommand, "[oama, access, you@example.test]"),
		"oauth2": func(node *yaml.Node) (err error) {
			c.OAuth2, err = f.readOAuth2(node)
			return err
		},
	})(node)
	switch c.Username = strings.TrimSpace(c.Username); {
	case err != nil:
		return c, err
	case c.Username == "":
		return c, errors.New("needs username_env, the name of a variable that holds the user name")
	case c.proofs() != 1:
		return c, errors.New("needs exactly one of password_env, password_command, token_command and oauth2")
	}
	return c, nil
}

func (f *file) fromVariable(target *string, key string) reader {
	return func(node *yaml.Node) error {
		name := strings.TrimSpace(node.Value)
		if !variableName.MatchString(name) {
			return errors.New("must be the bare name of a variable, such as MAIL_PASSWORD, and not its value: " +
				"secrets do not belong in this file")
		}
		holdsSecret := key == "password_env" || key == "client_secret_env"
		if holdsSecret && !slices.Contains(f.SecretVariables(), name) {
			f.NamedSecrets = append(f.NamedSecrets, name)
		}
		if *target = f.variable(name); strings.TrimSpace(*target) != "" {
			return nil
		}
		// A secret typed in place of its variable's name can look just like one.
		if *target = "unset"; holdsSecret || !usualVariableName.MatchString(name) {
			name = "a variable"
		}
		f.unset = append(f.unset, errorAt(node, "%s names %s, which is not set. Set it, or load it with --env-file; "+
			"secrets do not belong in this file", key, name))
		return nil
	}
}

func (f *file) readAccount(node *yaml.Node) error {
	var a Account
	useCredential := func(name string) (err error) {
		entry := f.credentials[strings.ToLower(name)]
		if entry == nil {
			return fmt.Errorf("must name an entry under the top-level credentials, which has: %s",
				cmp.Or(keysOf(f.credentials), "none"))
		}
		a.Credential, err = f.readCredential(entry)
		return err
	}
	err := mapping(map[string]reader{
		"name":        text(&a.Name),
		"label":       text(&a.Label),
		"host":        scalar(a.setHost),
		"port":        scalar(a.setPort),
		"security":    scalar(a.setSecurity),
		"ca_file":     scalar(func(path string) error { return a.ExtraRoots.read(f.dir, path) }),
		"credentials": scalar(useCredential),
		"folders":     list(&a.Folders, `[INBOX, "[Gmail]/Sent Mail"]; leave the key out to allow all folders`),
		"search":      scalar(a.setSearch),
		"addresses":   a.readAddresses,
		"link":        scalar(a.setLink),
	})(node)
	switch {
	case err != nil:
		return err
	case a.Name == "":
		return errors.New("needs a name")
	case a.Host == "":
		return errors.New("needs a host")
	case slices.ContainsFunc(f.Accounts, func(other Account) bool { return strings.EqualFold(other.Name, a.Name) }):
		return fmt.Errorf("repeats the name %q. Give each account its own", a.Name)
	case a.Credential.Username == "" && useCredential("default") != nil:
		return errors.New("needs credentials, the name of an entry under the top-level credentials")
	}
	a.Label = cmp.Or(a.Label, a.Name)
	a.defaultPort()
	f.Accounts = append(f.Accounts, a)
	return nil
}

// readAddresses takes a list, or the addresses in one value as the variable has them.
func (a *Account) readAddresses(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return a.setAddresses(node.Value)
	}
	var addresses []string
	if err := list(&addresses, "[you@example.test, alias@example.test]")(node); err != nil {
		return err
	}
	return a.setAddresses(strings.Join(addresses, ","))
}
