package scenario

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/server"

	"mcp-mail/internal/config"
	"mcp-mail/internal/remote"
)

func (w *world) connectOverStdio() {
	requests, toServer := io.Pipe()
	fromServer, responses := io.Pipe()
	served := make(chan error, 1)
	go func() {
		err := w.product.Serve(context.Background(), requests, responses, server.WithOutputSchemaValidation())
		served <- cmp.Or(err, responses.Close())
	}()
	w.client = client.NewClient(transport.NewIO(fromServer, toServer, nil))
	w.stop = func() error {
		_, _ = io.Copy(io.Discard, fromServer) // the client reads no more, and a pipe has no buffer
		return <-served
	}
}

func (w *world) connectOverHTTP() error {
	token := strings.Repeat("t", 32)
	settings, err := remote.NewSettings(config.HTTPVariables{Token: token})
	if err != nil {
		return err
	}
	listener, err := remote.Listen(remote.Flags{Listen: "127.0.0.1:0"})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- remote.Serve(ctx, listener, settings, w.product, slog.New(slog.DiscardHandler)) }()
	web := &http.Client{Transport: &http.Transport{}}
	w.stop = func() error {
		defer w.product.Close()
		web.CloseIdleConnections()
		cancel()
		return <-served
	}
	w.client, err = client.NewStreamableHttpClient("http://"+listener.Addr().String()+remote.Path,
		transport.WithHTTPBasicClient(web),
		transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + token}))
	return err
}

// hangUp closes the client, and waits until the server has stopped.
func (w *world) hangUp() (err error) {
	if w.client != nil {
		err = w.client.Close()
		err, w.client = errors.Join(err, w.stop()), nil
	}
	return err
}
