// Command fake-imap serves a made-up mailbox on loopback, for demos and for trying a client.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"mcp-mail/fixtures"
	"mcp-mail/internal/cli"
	"mcp-mail/internal/fake"
)

type fakeIMAP struct {
	Fixture string           `help:"A fixture to serve, in place of the demo." placeholder:"DIR" type:"existingdir"`
	Profile string           `help:"The server to behave like: ${profiles}." default:"dovecot" placeholder:"NAME"`
	Debug   bool             `help:"Log IMAP commands to stderr even when running a command."`
	Version kong.VersionFlag `help:"Print the version."`
	Command []string         `arg:"" optional:"" help:"After --, a command to run with the fake's IMAP_* variables."`
}

func main() {
	os.Exit(cli.Run("fake-imap", "An IMAP server on loopback with a made-up mailbox.", &fakeIMAP{},
		kong.Vars{"profiles": strings.Join(fake.ProfileNames(), ", ")}))
}

func (f *fakeIMAP) Run(ctx context.Context) (err error) {
	var options fake.Options
	if options.Profile, err = fake.ProfileNamed(f.Profile); err != nil {
		return err
	}
	fixture := fixtures.Demo()
	if f.Fixture != "" {
		fixture = os.DirFS(f.Fixture)
	}
	if options.Mailbox, err = fake.Load(fixture); err != nil {
		return err
	}
	if f.Debug || len(f.Command) == 0 {
		options.OnCommand = func(c fake.Command) { fmt.Fprintln(os.Stderr, c) }
	}
	server, err := fake.Start(options)
	if err != nil {
		return err
	}
	defer server.Close()
	dir, err := os.MkdirTemp("", "fake-imap-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	variables, err := server.Variables(dir)
	if err != nil {
		return err
	}
	if len(f.Command) > 0 {
		return run(ctx, f.Command, variables)
	}
	if err := printClientConfiguration(variables); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Give that to an MCP client. Commands are logged here; Ctrl-C stops the server.")
	<-ctx.Done()
	return nil
}

// locate finds a program on PATH, or else beside this one.
func locate(program string) string {
	found, err := exec.LookPath(program)
	if self, selfErr := os.Executable(); err != nil && selfErr == nil && filepath.Base(program) == program {
		found, err = exec.LookPath(filepath.Join(filepath.Dir(self), program))
	}
	if err != nil {
		return program
	}
	return found
}

func run(ctx context.Context, words []string, variables map[string]string) error {
	command := exec.CommandContext(ctx, locate(words[0]), words[1:]...)
	command.Stdin, command.Stdout, command.Stderr, command.Env = os.Stdin, os.Stdout, os.Stderr, fake.Environ(variables)
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(syscall.SIGTERM) }, 2*time.Second
	err := command.Run()
	if command.ProcessState == nil {
		return err
	}
	if status := command.ProcessState.ExitCode(); status >= 0 {
		return cli.Status(status)
	}
	return cli.Status(1)
}

func printClientConfiguration(variables map[string]string) error {
	type server struct {
		Command string            `json:"command"`
		Env     map[string]string `json:"env"`
	}
	out := json.NewEncoder(os.Stdout)
	out.SetIndent("", "  ")
	return out.Encode(map[string]map[string]server{"mcpServers": {"mail-demo": {locate("mcp-mail"), variables}}})
}
