package imapread

import (
	"context"
	"slices"
	"time"

	"github.com/emersion/go-imap/v2"

	"mcp-mail/internal/version"
	"mcp-mail/internal/wire"
)

// probePatience is the longest that a probe may hold up an answer.
const probePatience = time.Second

// pipeline keeps up to a number of commands in flight on a connection.
type pipeline struct {
	c        *connection
	depth    int
	inFlight []*wire.Command // oldest first
}

// run sends the jobs, and returns when all replies have come or the connection has ended.
func (c *connection) run(ctx context.Context, jobs []*job, depth int) {
	stop := c.closeWhenDone(ctx)
	defer stop()
	literalSize := 0
	for _, j := range jobs {
		literalSize = max(literalSize, j.literalSize)
	}
	c.wire.KeepLiterals(literalSize)

	c.busy, c.lastAnswer = true, time.Now()
	p := &pipeline{c: c, depth: depth}
	p.introduce(jobs)
	for i, j := range jobs {
		j.reused = i == 0 && j.canReuse(c)
		p.addJob(j)
	}
	p.drain(0)
	c.wire.Release()
	c.busy = false

	for _, j := range jobs {
		j.keepAnswers()
		j.window = c.windowOf(j)
		if j.needsFolder() {
			c.openFolder, c.window = opening{j.in.folder, j.uidValidity()}, j.window
		}
	}
	c.lastUsed = time.Now()
}

// introduce learns the capabilities after login, and sends ID, without which some servers open no folder.
func (p *pipeline) introduce(jobs []*job) {
	c := p.c
	if c.owesEnable {
		c.owesEnable = false
		p.add(&command{send: sendEnable})
	}
	if !c.askedCapabilities && !c.wire.KnowsCapabilities() {
		c.askedCapabilities = true
		p.add(&command{send: viaLibrary(func(c *connection) { c.client.Capability() })})
		if !slices.ContainsFunc(jobs, (*job).needsFolder) { // then ID can wait for the next batch
			return
		}
		p.drain(0)
	}
	if !c.identified && c.wire.Offers("ID") {
		c.identified = true
		id := &imap.IDData{Name: "mcp-mail", Version: version.String()}
		p.add(&command{send: viaLibrary(func(c *connection) { c.client.ID(id) })})
	}
}

func (p *pipeline) addJob(j *job) {
	if j.needsFolder() {
		j.examine.send = sendExamine(j.in.folder)
		if j.reused {
			j.examine.send = sendNoop
		}
		p.add(&j.examine)
	}
	if p.depth == 1 {
		p.drain(0)
	}
	isFutile := p.depth == 1 && j.needsFolder() && !j.opened()
	for _, cmd := range j.commands {
		switch {
		case cmd.isFinal:
		case isFutile:
			cmd.sent = nil
		default:
			p.add(cmd)
		}
	}
}

func (p *pipeline) add(cmd *command) {
	p.drain(p.depth - 1)
	cmd.sent = nil
	if p.c.wire.Err() != nil {
		return
	}
	cmd.sent = wire.NewCommand()
	cmd.sent.Patience = cmd.patience
	if cmd.isProbe {
		cmd.sent.Patience, cmd.sent.Optional = probePatience, true
	}
	p.inFlight = append(p.inFlight, cmd.sent)
	p.c.wire.Hold()
	cmd.send(p.c, cmd.sent)
}

// drain waits until at most some commands are in flight.
func (p *pipeline) drain(most int) {
	for len(p.inFlight) > most {
		p.c.wire.Release()
		select {
		case <-p.inFlight[0].Done():
			p.c.lastAnswer = time.Now()
		case <-p.c.client.Closed():
		}
		p.inFlight = p.inFlight[1:]
	}
}

// viaLibrary returns a way to send a command that imapclient encodes. What the library returns for it stays empty.
func viaLibrary(write func(*connection)) func(*connection, *wire.Command) {
	return func(c *connection, cmd *wire.Command) {
		c.wire.Expect(cmd)
		write(c)
	}
}

var sendNoop = viaLibrary(func(c *connection) { c.client.Noop() })

// sendExamine writes the command itself. imapclient would encode the name anew, and servers list names that are not
// valid modified UTF-7.
func sendExamine(folder string) func(*connection, *wire.Command) {
	return func(c *connection, cmd *wire.Command) { c.wire.Send(cmd, "EXAMINE "+folderArgument(folder)) }
}

func folderArgument(folder string) string {
	if folder == "INBOX" {
		return folder
	}
	return wire.Quote(folder)
}
