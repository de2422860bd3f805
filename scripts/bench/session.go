package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"mcp-mail/internal/fake"
)

// variant is one way to run the server.
type variant struct {
	binary   string
	settings string // as YAML
	overHTTP bool
}

// session is a server in a process of its own, so that its caches are cold and its peak memory is one task's.
type session struct {
	*client.Client
	process *exec.Cmd
}

// with runs some work in a new session.
func (v variant) with(ctx context.Context, servers []*fake.Server, work func(session) error) (err error) {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	var s session
	if s.process, err = v.command(ctx, dir, servers); err != nil {
		return err
	}
	if v.overHTTP {
		s.Client, err = startOverHTTP(s.process)
		defer func() { err = errors.Join(err, s.process.Process.Signal(os.Interrupt), s.process.Wait()) }()
	} else {
		own := func(context.Context, string, []string, []string) (*exec.Cmd, error) { return s.process, nil }
		s.Client, err = client.NewStdioMCPClientWithOptions(v.binary, nil, nil, transport.WithCommandFunc(own))
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if _, err := s.Initialize(ctx, mcp.InitializeRequest{}); err != nil {
		return err
	}
	return work(s)
}

func (v variant) command(ctx context.Context, dir string, servers []*fake.Server) (*exec.Cmd, error) {
	text := "settings: {" + v.settings + "}\naccounts:\n"
	var variables map[string]string
	for i, server := range servers {
		own, err := os.MkdirTemp(dir, "")
		if err != nil {
			return nil, err
		}
		if variables, err = server.Variables(own); err != nil {
			return nil, err
		}
		text += fmt.Sprintf("  - {name: a%d, host: 127.0.0.1, port: %d, security: %s, ca_file: %q}\n",
			i, server.Port, variables["IMAP_SECURITY"], variables["IMAP_CA_FILE"])
	}
	proof := "password_env: IMAP_PASSWORD"
	if variables["IMAP_PASSWORD"] == "" {
		proof = "token_command: [echo, " + fake.Token + "]"
	}
	text += "credentials: {default: {username_env: IMAP_USER, " + proof + "}}\n"
	path := filepath.Join(dir, "config.yaml")
	process := exec.CommandContext(ctx, v.binary, "--config", path)
	process.Env = fake.Environ(variables)
	return process, os.WriteFile(path, []byte(text), 0o600)
}

var listening = regexp.MustCompile(`msg=listening address=(\S+)`)

func startOverHTTP(process *exec.Cmd) (*client.Client, error) {
	token := strings.Repeat("t", 32)
	process.Args = append(process.Args, "serve", "--listen", "127.0.0.1:0")
	process.Env = append(process.Env, "MCP_MAIL_HTTP_TOKEN="+token)
	log, err := process.StderrPipe()
	if err := errors.Join(err, process.Start()); err != nil {
		return nil, err
	}
	first, _ := bufio.NewReader(log).ReadString('\n')
	address := listening.FindStringSubmatch(first)
	if address == nil {
		return nil, fmt.Errorf("the server does not listen: %s", first)
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	header := transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + token})
	return client.NewStreamableHttpClient("http://"+address[1]+"/mcp", header)
}

func (s session) call(ctx context.Context, tool, arguments string) (string, error) {
	params := mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
	result, err := s.CallTool(ctx, mcp.CallToolRequest{Params: params})
	if err != nil {
		return "", err
	}
	text := mcp.GetTextFromContent(result.Content[0])
	if result.IsError {
		return "", errors.New(text)
	}
	return text, nil
}

// follow makes a call, and then the one that each result names in a field, until there is none.
func (s session) follow(ctx context.Context, field, tool, arguments string) (text string, calls int, err error) {
	for calls = 1; ; calls++ {
		if text, err = s.call(ctx, tool, arguments); err != nil {
			return "", calls, err
		}
		var envelope map[string]json.RawMessage
		if err = json.Unmarshal([]byte(text), &envelope); err != nil || envelope[field] == nil {
			return text, calls, err
		}
		var next struct{ Arguments json.RawMessage }
		if err = json.Unmarshal(envelope[field], &next); err != nil {
			return "", calls, err
		}
		arguments = string(next.Arguments)
	}
}
