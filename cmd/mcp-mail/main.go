// Command mcp-mail is a read-only IMAP server for the Model Context Protocol.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"mcp-mail/internal/auth"
	"mcp-mail/internal/cli"
	"mcp-mail/internal/config"
	"mcp-mail/internal/doctor"
	"mcp-mail/internal/extract"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/setup"
	"mcp-mail/internal/tools"
)

func main() {
	var grammar struct {
		cli.Flags
		Serve   serveCommand   `cmd:"" default:"1" help:"Serve MCP on stdio, which is the default, or over HTTP."`
		Call    callCommand    `cmd:"" help:"Make one tool call, and print the result."`
		Setup   setupCommand   `cmd:"" help:"Print an MCP client's configuration."`
		Doctor  doctorCommand  `cmd:"" help:"Try each account step by step, and say how to mend what fails."`
		Login   loginCommand   `cmd:"" help:"Sign in with OAuth2, and keep the refresh token in the keychain."`
		Logout  logoutCommand  `cmd:"" help:"Remove the refresh token from the keychain."`
		Convert convertCommand `cmd:"" hidden:""`
	}
	os.Exit(cli.Run("mcp-mail", "Lets an assistant search and read a mailbox, and nothing else.", &grammar,
		kong.Bind(&grammar.Flags), kong.Vars{"clients": strings.Join(setup.Clients, ", ")}))
}

func newServer(cfg config.Config, log *slog.Logger) (*tools.Server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cli.LimitGarbage()
	return tools.New(cfg, extract.New(self), imapread.Options{Log: log}), nil
}

type setupCommand struct {
	Address string `arg:"" help:"Your mail address, or the https address of a remote server."`
	Client  string `help:"One of ${clients}. A remote server also takes claude-ai and chatgpt." placeholder:"NAME"`
}

func (c setupCommand) Run(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	options := setup.Options{Address: c.Address, Client: c.Client, Binary: self}
	options.LookupMX, options.Web = net.DefaultResolver.LookupMX, http.DefaultTransport
	return setup.Run(ctx, options, os.Stdout)
}

type doctorCommand struct{}

func (doctorCommand) Run(ctx context.Context, flags *cli.Flags) error {
	cfg, err := flags.Load()
	if err != nil {
		return fmt.Errorf("FAIL configuration: %w", err)
	}
	if !doctor.Run(ctx, cfg, flags.Log(slog.LevelError), os.Stdout) {
		return cli.Status(1)
	}
	return nil
}

type accountFlag struct {
	Account string `help:"Needed only if several accounts use oauth2." placeholder:"NAME"`
}

func (f accountFlag) find(flags *cli.Flags) (config.Account, error) {
	cfg, err := flags.Load()
	if err != nil {
		return config.Account{}, err
	}
	return cfg.OAuth2Account(f.Account)
}

type loginCommand struct {
	accountFlag
	Device bool `help:"Print a code to enter on any device. For a computer without a browser."`
}

func (c loginCommand) Run(ctx context.Context, flags *cli.Flags) error {
	account, err := c.find(flags)
	if err != nil {
		return err
	}
	return auth.Login(ctx, account, c.Device, os.Stdout)
}

type logoutCommand struct{ accountFlag }

func (c logoutCommand) Run(flags *cli.Flags) error {
	account, err := c.find(flags)
	if err != nil {
		return err
	}
	return auth.Logout(account, os.Stdout)
}

// convertCommand is the child process that reads an attachment.
type convertCommand struct{}

func (convertCommand) Run() error { return extract.Serve(os.Stdin, os.Stdout) }
