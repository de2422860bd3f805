package main

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"mcp-mail/internal/cli"
	"mcp-mail/internal/config"
	"mcp-mail/internal/remote"
)

type serveCommand struct{ remote.Flags }

func (c serveCommand) Run(ctx context.Context, flags *cli.Flags) error {
	cfg, err := flags.Load()
	if err != nil {
		return err
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a client that has gone must not cut the LOGOUT short
	if c.Flags != (remote.Flags{}) {
		return c.serveHTTP(ctx, cfg, flags)
	}
	server, err := newServer(cfg, flags.Log(slog.LevelWarn))
	if err != nil {
		return err
	}
	return server.Serve(ctx, os.Stdin, os.Stdout)
}

func (c serveCommand) serveHTTP(ctx context.Context, cfg config.Config, flags *cli.Flags) error {
	settings, err := remote.NewSettings(cfg.HTTP)
	if err != nil {
		return err
	}
	// The tools' warnings may name a folder, which a log that others keep should not.
	server, err := newServer(cfg, flags.Log(slog.LevelError))
	if err != nil {
		return err
	}
	defer server.Close()
	listener, err := remote.Listen(c.Flags)
	if err != nil {
		return err
	}
	return remote.Serve(ctx, listener, settings, server, flags.Log(slog.LevelInfo))
}
