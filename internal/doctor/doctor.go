// Package doctor tries the configured accounts without MCP, and tells a person
// what works and how to mend what does not. It prints no secret and no mail.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"regexp"
	"slices"
	"time"

	"mcp-mail/internal/account"
	"mcp-mail/internal/config"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/mailbox"
	"mcp-mail/internal/query"
	"mcp-mail/internal/sanitize"
	"mcp-mail/internal/search"
	"mcp-mail/internal/spelling"
)

const (
	sampleSize = 20
	nobody     = "no-such-sender-7f3a9c@mcp-mail.invalid"
)

var (
	plainAddress = regexp.MustCompile(`[\w.+-]+@[\w.-]*\w`)
	plainWord    = regexp.MustCompile(`(?:^| )([A-Za-z]{3,40})(?: |$)`)

	errMisses  = errors.New("the server did not find a message that it had just listed")
	errIgnores = errors.New("the server ignores search terms: mail matched a sender who does not exist")
)

// visit is the examination of one account.
type visit struct {
	account           config.Account
	settings          config.Settings
	mail              *mailbox.Service
	out               io.Writer
	reached           imapread.Stage
	sample            []mailbox.Hit
	hasTroubledFolder bool
}

// Run examines each account, a line for each step, and reports whether all is well.
func Run(ctx context.Context, cfg config.Config, log *slog.Logger, out io.Writer) bool {
	healthy := true
	for _, account := range cfg.Accounts {
		v := &visit{account: account, settings: cfg.Settings, out: out}
		v.mail = mailbox.New(config.Config{Settings: cfg.Settings, Accounts: []config.Account{account}}, nil,
			imapread.Options{Log: log, OnStage: v.passed})
		healthy = v.examine(ctx) && healthy
		v.mail.Close()
	}
	return healthy
}

func (v *visit) say(verdict, step, text string) {
	// A closed terminal leaves nobody to tell.
	_, _ = fmt.Fprintf(v.out, "  %-5s %-14s %s\n", verdict, step, sanitize.Line(text))
}

var stageNames = []string{"connection", "certificate", "login", "folders"}

// passed is told of every connection, and reports the first.
func (v *visit) passed(stage imapread.Stage) {
	if stage > v.reached {
		v.reached = stage
		v.say("ok", stageNames[stage-1], []string{"the server answers", "verified", "accepted"}[stage-1])
	}
}

func (v *visit) examine(ctx context.Context) bool {
	_, _ = fmt.Fprintf(v.out, "Account %s\n", sanitize.Line(v.account.Name))
	security := "tls"
	if v.account.StartTLS {
		security = "starttls"
	}
	v.say("ok", "configuration", fmt.Sprintf("%s, port %d, %s", v.account.Host, v.account.Port, security))
	for _, step := range []struct {
		name string
		run  func(context.Context) (string, error)
	}{{"folders", v.folders}, {"round trip", v.roundTrip}, {"search", v.search}, {"read", v.read}} {
		limited, cancel := context.WithTimeout(ctx, v.settings.CallTimeout)
		finding, err := step.run(limited)
		if cancel(); err != nil {
			v.report(step.name, err)
			return false
		}
		v.say("ok", step.name, finding)
	}
	v.sayLacks(ctx)
	return !v.hasTroubledFolder
}

// sayLacks tells of what is worked around. None of it is a failure.
func (v *visit) sayLacks(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, v.settings.CallTimeout)
	defer cancel()
	lacks, err := v.mail.Lacks(ctx, "")
	if err != nil {
		v.say("note", "abilities", "not tried: "+failure.From(err).Message)
	}
	for _, lack := range lacks {
		v.say("note", "server lacks", lack.What+". The cost: "+lack.Cost)
	}
}

func (v *visit) folders(ctx context.Context) (string, error) {
	list, err := v.mail.Folders(ctx, "", false)
	if err != nil {
		return "", err
	}
	selectable := 0
	for _, f := range list.Folders {
		if f.Selectable {
			selectable++
		} else if slices.Contains(v.account.Folders, f.Name) {
			return "", failure.New(failure.FolderNotFound, "the allowed folder %q cannot be opened on the server. "+
				"Correct the account's `folders` list; names are exact.", f.Name)
		}
	}
	troubled, err := v.mail.TroubledFolders(ctx, "")
	if err != nil {
		return "", err
	}
	inPart := 0
	for _, name := range slices.Sorted(maps.Keys(troubled)) { // each makes a search of the whole account partial
		answer := troubled[name]
		v.report("folder "+name, cmp.Or(answer.Err, answer.Incomplete))
		if answer.Err != nil {
			selectable--
		} else {
			inPart++
		}
	}
	v.hasTroubledFolder = len(troubled) > 0
	finding := fmt.Sprintf("%d listed, %d can be opened", len(list.Folders), selectable)
	if inPart > 0 {
		finding += fmt.Sprintf(", %d of them only in part", inPart)
	}
	return finding, nil
}

// roundTrip times a command on the open connection.
func (v *visit) roundTrip(ctx context.Context) (string, error) {
	start := time.Now()
	_, err := v.mail.Folders(ctx, "", false)
	return fmt.Sprintf("%.1f ms", time.Since(start).Seconds()*1000), err
}

func (v *visit) find(ctx context.Context, folder string, expr query.Expr) (mailbox.Page, error) {
	filter := mailbox.Filter{Scope: account.Scope{Folder: folder}, Expr: expr}
	return v.mail.Search(ctx, mailbox.Search{Filter: filter, SortBy: search.ByUID, Limit: sampleSize},
		v.mail.Begin("", 0))
}

func (v *visit) search(ctx context.Context) (string, error) {
	page, err := v.find(ctx, "INBOX", query.Everything)
	if failure.Is(err, failure.FolderNotAllowed) || err == nil && page.Total == 0 {
		page, err = v.find(ctx, "", query.Everything)
	}
	if err != nil {
		return "", err
	}
	if v.sample = page.Hits; len(v.sample) == 0 && page.Partial {
		return "", page.Errors[0].Err
	}
	for _, m := range v.sample {
		sender, subject := plainAddress.FindString(m.Header.Addresses("From")), m.Header.Text("Subject")
		terms := query.And{query.People(query.SenderFields, sender)}
		if word := plainWord.FindStringSubmatch(subject); word != nil && spelling.IsASCII(subject) {
			terms = append(terms, query.Subject(word[1]))
		}
		if sender != "" {
			return "found a message that was just listed", v.findAgain(ctx, m, terms)
		}
	}
	return "not tried: there is no mail with a sender to look for", nil
}

func (v *visit) findAgain(ctx context.Context, m mailbox.Hit, terms query.Expr) error {
	page, err := v.find(ctx, m.Folder, terms)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(page.Hits, func(found mailbox.Hit) bool { return found.Ref == m.Ref }) {
		return errMisses
	}
	if page, err = v.find(ctx, m.Folder, query.People(query.SenderFields, nobody)); err == nil && page.Total > 0 {
		return errIgnores
	}
	return err
}

func (v *visit) read(ctx context.Context) (string, error) {
	if len(v.sample) == 0 {
		return "not tried: there is no mail", nil
	}
	m, err := readOne(ctx, v.mail, v.sample[0])
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("a message of %d bytes", m.Size), nil
}

func readOne(ctx context.Context, mail *mailbox.Service, found mailbox.Hit) (mailbox.Message, error) {
	messages, err := mail.Messages(ctx, []mailbox.Wanted{{Account: found.Account, Ref: found.Ref}}, mailbox.Reading{})
	if err != nil {
		return mailbox.Message{}, err
	}
	return messages[0], messages[0].Err
}
