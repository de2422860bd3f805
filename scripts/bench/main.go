// Command bench runs everyday tasks through the real binary against a large, distant
// mailbox, and prints a Markdown table. docs/performance.md describes the method.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"

	"mcp-mail/internal/cli"
	"mcp-mail/internal/dovecot"
	"mcp-mail/internal/fake"
)

const baselineSettings = "{connection_idle_seconds: 0, pipeline_depth: 1}"

type bench struct {
	Messages int           `default:"50000"`
	Folders  int           `default:"20"`
	Order    string        `default:"rising" enum:"rising,reversed,shuffled" help:"Of dates along UIDs: ${enum}."`
	Delay    time.Duration `default:"40ms" help:"Of one round trip."`
	Profile  string        `default:"bare"`
	Dovecot  bool          `help:"Let a real Dovecot answer."`
	Runs     int           `default:"3" help:"Of each task; the median by time is shown."`
	Baseline bool          `default:"true" negatable:"" help:"Run each task once more without pipelining or a kept connection."`
	Only     string        `help:"A regular expression for the tasks' names."`
	Binary   string        `default:"bin/mcp-mail" type:"existingfile"`
	Against  string        `help:"Another binary, which takes turns with this one as the baseline." type:"existingfile"`
}

func main() { os.Exit(cli.Run("bench", "Measures mcp-mail.", &bench{})) }

func (b *bench) Run(ctx context.Context) error {
	only, err := regexp.Compile(b.Only)
	if err != nil {
		return err
	}
	if b.Messages < 1000 || b.Folders < 3 || b.Runs < 1 {
		return errors.New("the tasks need at least 1000 messages, 3 folders and 1 run")
	}
	servers, stop, err := b.startServers()
	defer stop()
	if err != nil {
		return err
	}
	fmt.Printf("%d messages in %d folders, %s away, profile %s, real Dovecot: %t\n\n", b.Messages, b.Folders, b.Delay, b.Profile, b.Dovecot)
	fmt.Println("| Task | Round trips | Openings | From the server | Time | × delay | CPU | Peak memory | Result, characters | Baseline: round trips | Baseline: time |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, t := range tasks {
		if only.MatchString(t.name) {
			if err := b.report(ctx, t, servers[:max(1, t.accounts)]); err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
		}
	}
	return nil
}

// startServers returns one for each account of the widest task. All hold the same mail.
func (b *bench) startServers() (servers []*fake.Server, stop func(), err error) {
	var upstream *dovecot.Server
	stop = func() {
		for _, server := range servers {
			server.Close()
		}
		if upstream != nil {
			_ = upstream.Close() // only temporary files are at stake
		}
	}
	options := fake.Options{Mailbox: fake.Generate(fake.Scale{Messages: b.Messages, Folders: b.Folders, Order: b.Order}), Delay: b.Delay}
	if options.Profile, err = fake.ProfileNamed(b.Profile); err != nil {
		return nil, stop, err
	}
	documents, err := fake.Load(os.DirFS("fixtures/documents"))
	if err != nil {
		return nil, stop, err
	}
	archive := &options.Mailbox.Folders[2] // its first filler gives way to the PDF
	archive.Messages[pdfUID-1].Content = documents.Folders[0].Messages[0].Content
	plantInvoices(&options.Mailbox.Folders[1])
	if b.Dovecot {
		if upstream, err = dovecot.Start(options.Mailbox); err != nil {
			return nil, stop, err
		}
		options.Upstream = upstream.Address
	}
	for range accountsSideBySide {
		server, err := fake.Start(options)
		if err != nil {
			return servers, stop, err
		}
		servers = append(servers, server)
	}
	return servers, stop, nil
}

func (b *bench) report(ctx context.Context, t task, servers []*fake.Server) error {
	runs := make([]measurement, 1+b.Runs) // the first warms the mail server and the PDF engine's code cache
	others := make([]measurement, len(runs))
	for i := range runs {
		var err, otherErr error
		runs[i], err = t.measure(ctx, b.Binary, servers, "{}")
		if b.Against != "" {
			others[i], otherErr = t.measure(ctx, b.Against, servers, "{}")
		}
		if err := errors.Join(err, otherErr); err != nil {
			return err
		}
	}
	m, ratio, baseline := median(runs[1:]), "", " | "
	if network := time.Duration(m.RoundTrips) * b.Delay; network > 0 {
		ratio = fmt.Sprintf("%.1f", float64(m.took-m.SearchTime)/float64(network))
	}
	if other := median(others[1:]); b.Against != "" {
		baseline = fmt.Sprintf("%d | %d ms (ratio %.2f)", other.RoundTrips, other.took.Milliseconds(), m.took.Seconds()/other.took.Seconds())
	} else if b.Baseline && t.tool != "" {
		plain, err := t.measure(ctx, b.Binary, servers, baselineSettings)
		if err != nil {
			return fmt.Errorf("baseline: %w", err)
		}
		baseline = fmt.Sprintf("%d | %d ms", plain.RoundTrips, plain.took.Milliseconds())
	}
	fmt.Printf("| %s%s | %d | %d | %.1f KB | %d ms | %s | %d ms | %s | %d | %s |\n",
		t.name, m.caveat, m.RoundTrips, m.Openings, float64(m.Bytes)/1000, m.took.Milliseconds(), ratio, m.processorTime.Milliseconds(), m.peakMemory, m.resultChars, baseline)
	return nil
}

func median(runs []measurement) measurement {
	slices.SortFunc(runs, func(a, b measurement) int { return cmp.Compare(a.took, b.took) })
	return runs[len(runs)/2]
}
