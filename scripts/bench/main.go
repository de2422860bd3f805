// Command bench runs everyday tasks through the real binary against large, distant
// mailboxes, and prints Markdown tables. docs/performance.md describes the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"

	"mcp-mail/internal/cli"
	"mcp-mail/internal/fake"
)

type bench struct {
	Messages int           `default:"50000"`
	Folders  int           `default:"20"`
	Order    string        `default:"rising" enum:"rising,reversed,shuffled" help:"Of dates along UIDs: ${enum}."`
	Delay    time.Duration `default:"40ms" help:"Of one round trip."`
	Profile  string        `default:"bare"`
	Dovecot  bool          `help:"Let a real Dovecot answer."`
	Runs     int           `default:"3" help:"Of each task; the median by time is shown."`
	HTTP     bool          `help:"Run each task over HTTP too."`
	Settings string        `help:"Of the server, such as 'pipeline_depth: 1'."`
	Only     string        `help:"A regular expression for the tasks' names."`
	Binary   string        `default:"bin/mcp-mail" type:"existingfile"`
	Against  string        `help:"Another binary, which takes turns with this one." type:"existingfile"`

	ProseMessages int `default:"6000" help:"In the mailbox of the searches for words."`
}

func main() { os.Exit(cli.Run("bench", "Measures mcp-mail.", &bench{})) }

// table is the tasks that run on one mailbox.
type table struct {
	title   string
	mailbox func() (fake.Mailbox, error)
	tasks   []task
}

func (b *bench) Run(ctx context.Context) error {
	only, err := regexp.Compile(b.Only)
	if err != nil {
		return err
	}
	if min(b.Messages, b.ProseMessages) < 1000 || b.Folders < 3 || b.Runs < 1 {
		return errors.New("the tasks need at least 1000 messages, 3 folders and 1 run")
	}
	isLeftOut := func(t task) bool { return !only.MatchString(t.name) || t.hidesExtensions && !b.Dovecot }
	for _, t := range []table{
		{fmt.Sprintf("%d messages in %d folders", b.Messages, b.Folders), b.largeMailbox, tasks},
		{fmt.Sprintf("%d messages of prose in %d folders", b.ProseMessages, proseFolders), b.proseMailbox, proseTasks},
	} {
		t.tasks = slices.DeleteFunc(slices.Clone(t.tasks), isLeftOut)
		if len(t.tasks) == 0 {
			continue
		}
		if err := b.report(ctx, t); err != nil {
			return err
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(situations), func(s situation) bool { return !only.MatchString(s.name) })
	if len(chosen) == 0 {
		return nil
	}
	return b.reportLoad(ctx, chosen)
}

func (b *bench) report(ctx context.Context, table table) error {
	site, err := b.serveNew(table.mailbox)
	defer site.stop()
	if err != nil {
		return err
	}
	fmt.Printf("%s, %s away, profile %s, real Dovecot: %t\n\n", table.title, b.Delay, b.Profile, b.Dovecot)
	for i, t := range table.tasks {
		r, err := b.measureRow(ctx, t, site.serversFor(t))
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		printRow(b.cellsOf(t, r), i == 0)
	}
	fmt.Println()
	return nil
}
