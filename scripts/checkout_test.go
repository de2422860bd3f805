//go:build unix

// Package scripts_test runs the shell scripts in tiny checkouts, with stand-ins for go and make.
package scripts_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// checkout is the folder "my checkout" in home, which is also $HOME. ~/tools comes first on PATH.
type checkout struct {
	t          *testing.T
	home, root string
}

func newCheckout(t *testing.T) checkout {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	c := checkout{t, home, filepath.Join(home, "my checkout")}
	scripts, err := filepath.Glob("*.sh")
	require.NoError(t, err)
	for _, name := range scripts {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		c.write("scripts/"+name, string(text))
	}
	return c
}

// write makes an executable file, relative to the checkout.
func (c checkout) write(name, text string) {
	c.t.Helper()
	path := filepath.Join(c.root, name)
	require.NoError(c.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(c.t, os.WriteFile(path, []byte(text), 0o755))
}

// try runs a shell command in the checkout, without the developer's variables or Git settings.
func (c checkout) try(script string) (string, error) {
	command := exec.CommandContext(c.t.Context(), "sh", "-ec", script)
	command.Dir = c.root
	command.Env = []string{
		"HOME=" + c.home, "PATH=" + c.home + "/tools:" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_CEILING_DIRECTORIES=" + c.home,
	}
	output, err := command.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func (c checkout) succeeds(script string) string {
	c.t.Helper()
	output, err := c.try(script)
	require.NoError(c.t, err, output)
	return output
}

func (c checkout) fails(script string) string {
	c.t.Helper()
	output, err := c.try(script)
	require.Error(c.t, err, output)
	return output
}
