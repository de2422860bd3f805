package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcp-mail/internal/fake"
)

// floor is the fewest raw commands that could answer a task, for someone who knows the mailbox and trusts the server.
// It parses nothing, and its connection is open and has listed the folders.
type floor struct {
	direct []string // need no search; they are sent at once
	status bool     // each folder is asked for its counts

	folder string // "" is all
	keys   string // of the search that finds the matches
	ofAll  string // what is fetched of every match
	ofPage string // and of the highest UIDs among them
}

const (
	pageSize = 20
	summary  = "FLAGS INTERNALDATE RFC822.SIZE BODY.PEEK[HEADER.FIELDS (From To Cc Subject Date Message-ID)]"
	withText = summary + " BODYSTRUCTURE BODY.PEEK[1]"
	links    = "FLAGS INTERNALDATE BODY.PEEK[HEADER.FIELDS (From To Subject Message-ID References In-Reply-To)]"
)

func field(name string) string { return "BODY.PEEK[HEADER.FIELDS (" + name + ")]" }

func fetchIn(folder string, uids any, items string) []string {
	return []string{fmt.Sprintf("EXAMINE %q", folder), fmt.Sprintf("UID FETCH %v (%s)", uids, items)}
}

func (f floor) time(server *fake.Server) (took time.Duration, err error) {
	c, err := signIn(server)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, c.Close()) }()
	if _, err := c.run(`LIST "" "*"`); err != nil {
		return 0, err
	}
	var folders []string
	for _, folder := range server.Mailbox().Folders {
		if f.folder == "" || f.folder == folder.Name {
			folders = append(folders, folder.Name)
		}
	}
	start := time.Now()
	err = f.run(c, folders)
	return time.Since(start), err
}

func (f floor) run(c rawClient, folders []string) error {
	commands := slices.Clone(f.direct)
	for _, folder := range folders {
		switch {
		case f.status:
			commands = append(commands, fmt.Sprintf("STATUS %q (MESSAGES UNSEEN)", folder))
		case f.keys == "" && f.ofAll != "":
			commands = append(commands, fetchIn(folder, "1:*", f.ofAll)...)
		}
	}
	if _, err := c.run(commands...); err != nil || f.keys == "" {
		return err
	}

	commands = nil
	for _, folder := range folders {
		commands = append(commands, fmt.Sprintf("EXAMINE %q", folder), "UID SEARCH CHARSET UTF-8 "+f.keys)
	}
	found, err := c.run(commands...)
	if err != nil {
		return err
	}
	if _, err := c.run(fetchesOf(folders, found, f.ofAll, -1)...); err != nil {
		return err
	}
	_, err = c.run(fetchesOf(folders, found, f.ofPage, pageSize)...)
	return err
}

// fetchesOf returns the commands for some items of the matches: of all, or of most from the first folders.
func fetchesOf(folders []string, found [][]string, items string, most int) (commands []string) {
	for i, uids := range found {
		if most >= 0 {
			uids = uids[max(0, len(uids)-most):]
			most -= len(uids)
		}
		if len(uids) > 0 && items != "" {
			commands = append(commands, fetchIn(folders[i], strings.Join(uids, ","), items)...)
		}
	}
	return commands
}

// textKey writes a word as a literal, which needs no round trip on Dovecot.
func textKey(word string) string { return fmt.Sprintf("TEXT {%d+}\r\n%s", len(word), word) }

func anyOf(keys []string) string { return strings.Repeat("OR ", len(keys)-1) + strings.Join(keys, " ") }
