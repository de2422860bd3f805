// Package cli is what the commands share: their common flags, the log, and how they end.
package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"mcp-mail/internal/config"
	"mcp-mail/internal/sanitize"
	"mcp-mail/internal/version"
)

// Status is an error that has been reported, and only sets the exit status.
type Status int

func (s Status) Error() string { return fmt.Sprint("exit status ", int(s)) }

// Flags are those of every command that reads a mailbox.
type Flags struct {
	config.Flags
	Debug   bool             `help:"Trace IMAP to stderr, with secrets and mail masked."`
	Version kong.VersionFlag `help:"Print the version."`
}

// Load reads the configuration, once. It takes the secrets out of the environment, so that no child process inherits
// them: not a password command, nor a browser or a keychain's helper.
func (f *Flags) Load() (config.Config, error) {
	cfg, err := config.Load(f.Flags, os.Getenv)
	for _, name := range cfg.SecretVariables() {
		err = errors.Join(err, os.Unsetenv(name))
	}
	return cfg, err
}

// Log writes to stderr from a level up, or everything with --debug.
func (f *Flags) Log(level slog.Level) *slog.Logger {
	if f.Debug {
		level = slog.LevelDebug
	}
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}

// Run parses the command line into grammar, runs the chosen command until a
// signal ends its context, and returns the exit status.
func Run(name, description string, grammar any, options ...kong.Option) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	err := kong.Parse(grammar, append(options,
		kong.Name(name), kong.Description(description), kong.Vars{"version": name + " " + version.String()},
		kong.BindTo(ctx, (*context.Context)(nil)),
	)...).Run()
	if status, reported := errors.AsType[Status](err); reported || err == nil {
		return int(status)
	}
	for line := range strings.Lines(name + ": " + err.Error()) {
		fmt.Fprintln(os.Stderr, sanitize.Line(line))
	}
	return 1
}
