package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"golang.org/x/term"

	"mcp-mail/internal/cli"
	"mcp-mail/internal/tools"
)

type callCommand struct {
	Tool      string `arg:"" help:"Such as search_messages."`
	Arguments string `arg:"" optional:"" name:"json" help:"Such as '{\"sender\": \"maya\"}', or - for stdin."`
	Raw       bool   `help:"With get_attachment: write the file's exact bytes to stdout."`
}

func (c callCommand) Run(ctx context.Context, flags *cli.Flags) error {
	switch {
	case c.Raw && c.Tool != "get_attachment":
		return errors.New("--raw goes with get_attachment only")
	case c.Raw && term.IsTerminal(int(os.Stdout.Fd())):
		return errors.New("--raw does not write a stranger's bytes to a terminal. Send them to a file: > NAME")
	}
	arguments, err := c.arguments()
	if err != nil {
		return err
	}
	cfg, err := flags.Load()
	if err != nil {
		return err
	}
	server, err := newServer(cfg, flags.Log(slog.LevelError))
	if err != nil {
		return err
	}
	defer server.Close()
	server.ForOneCall()
	if c.Raw {
		return writeRaw(ctx, server, arguments)
	}
	return printResult(server.Call(ctx, c.Tool, arguments))
}

// arguments come from stdin where they hold a password, since other users can see a command line.
func (c callCommand) arguments() (json.RawMessage, error) {
	if c.Arguments == "-" {
		return io.ReadAll(os.Stdin)
	}
	return json.RawMessage(c.Arguments), nil
}

func writeRaw(ctx context.Context, server *tools.Server, arguments json.RawMessage) error {
	data, err := server.RawAttachment(ctx, arguments)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return cli.Status(1)
	}
	_, err = os.Stdout.Write(data)
	return err
}

func printResult(result *mcp.CallToolResult) error {
	for _, content := range result.Content {
		switch content := content.(type) {
		case mcp.EmbeddedResource:
			return errors.New("as_file is for MCP clients, and the file would be lost here. Save it with --raw > NAME")
		case mcp.ImageContent:
			fmt.Fprintf(os.Stderr, "An MCP client also gets an image: %s, %d bytes of base64.\n",
				content.MIMEType, len(content.Data))
		}
	}
	text := mcp.GetTextFromContent(result.Content[0])
	if result.IsError {
		fmt.Fprintln(os.Stderr, text)
		return cli.Status(1)
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, []byte(text), "", "  "); err != nil {
		return err
	}
	_, err := fmt.Println(indented.String())
	return err
}
