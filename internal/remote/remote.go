// Package remote serves the tools over Streamable HTTP, to one owner. It decides who is let in, and fails closed. It
// issues no tokens, keeps no sessions, and knows nothing of mail.
package remote

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/server"
)

// Path is where MCP is served.
const Path = "/mcp"

// docs/remote.md lists these limits.
const (
	maxHeaderBytes = 32 << 10
	readTimeout    = 10 * time.Second // for a whole request
	writeTimeout   = time.Minute      // beyond the time that a call may take
	idleTimeout    = 2 * time.Minute
	shutdownGrace  = 10 * time.Second
)

// Tools is what is served.
type Tools interface {
	Protocol(options ...server.ServerOption) *server.MCPServer
	CallTimeout() time.Duration
}

// Flags say where to listen.
type Flags struct {
	Listen      string `help:"Serve HTTP at /mcp on this address, in place of stdio." placeholder:"HOST:PORT"`
	TLSCert     string `help:"The certificate for HTTPS, as PEM." placeholder:"FILE"`
	TLSKey      string `help:"Its private key." placeholder:"FILE"`
	BehindProxy bool   `help:"A proxy or a tunnel does the TLS, so plain HTTP may be served beyond loopback."`
}

// Listen opens the port, unless tokens and mail would then cross a network in the clear.
func Listen(flags Flags) (net.Listener, error) {
	if flags.Listen == "" {
		return nil, errors.New("--tls-cert, --tls-key and --behind-proxy go with --listen")
	}
	address, err := net.ResolveTCPAddr("tcp", flags.Listen)
	if err != nil {
		return nil, fmt.Errorf("--listen must be HOST:PORT, such as 127.0.0.1:8080: %w", err)
	}
	secure, err := flags.tlsConfig()
	if err != nil {
		return nil, err
	}
	if secure == nil && !flags.BehindProxy && !address.IP.IsLoopback() {
		return nil, errors.New("an address beyond loopback needs --tls-cert and --tls-key, or --behind-proxy")
	}
	listener, err := net.Listen("tcp", address.String())
	if err != nil || secure == nil {
		return listener, err
	}
	return tls.NewListener(listener, secure), nil
}

// tlsConfig is nil if no certificate is given.
func (f Flags) tlsConfig() (*tls.Config, error) {
	switch {
	case f.TLSCert == "" && f.TLSKey == "":
		return nil, nil
	case f.TLSCert == "" || f.TLSKey == "":
		return nil, errors.New("--tls-cert and --tls-key go together")
	}
	certificate, err := tls.LoadX509KeyPair(f.TLSCert, f.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key cannot be used: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}, nil
}

// Serve answers requests until ctx ends. Running calls then get some time to finish.
func Serve(ctx context.Context, listener net.Listener, settings Settings, tools Tools, log *slog.Logger) error {
	if settings.token == "" && settings.issuer == "" {
		return errors.Join(errors.New("there is no way to sign in"), listener.Close())
	}
	entrance := newDoor(settings, newCalls(tools, log), log)
	if entrance.keys != nil {
		go entrance.keys.refresh(ctx) // so that a wrong issuer shows in the log at once
	}
	web := &http.Server{
		Handler:        entrance,
		MaxHeaderBytes: maxHeaderBytes,
		ReadTimeout:    readTimeout,
		WriteTimeout:   tools.CallTimeout() + writeTimeout,
		IdleTimeout:    idleTimeout,
		ErrorLog:       slog.NewLogLogger(log.Handler(), slog.LevelDebug), // strangers' failed handshakes
	}
	log.Info("listening", "address", listener.Addr().String(), "path", Path)
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if web.Shutdown(grace) != nil {
		return web.Close() // which cancels the calls that are left
	}
	return nil
}
