// Command mail-smoke tries real accounts without MCP, and prints only counts and statuses.
package main

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"mcp-mail/internal/cli"
	"mcp-mail/internal/doctor"
)

type smoke struct {
	cli.Flags
	Live bool `help:"Connect to the configured accounts. Without it, nothing is contacted."`
}

func main() {
	os.Exit(cli.Run("mail-smoke", "Lists each account's folders, searches five messages in each, and reads the first.",
		&smoke{}))
}

func (s *smoke) Run(ctx context.Context) error {
	if !s.Live {
		return errors.New("nothing was contacted. Add --live to read the configured accounts")
	}
	cfg, err := s.Load()
	if err != nil {
		return err
	}
	if !doctor.Smoke(ctx, cfg, s.Log(slog.LevelError), os.Stdout) {
		return cli.Status(1)
	}
	return nil
}
