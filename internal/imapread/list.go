package imapread

import (
	"cmp"
	"slices"

	"github.com/emersion/go-imap/v2"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/wire"
)

var specialUse = []string{`\sent`, `\drafts`, `\archive`, `\junk`, `\trash`, `\all`}

// rolesSource is where a server tells its folders' roles. It need not do so unless asked (RFC 6154 §2).
type rolesSource int

const (
	rolesUntried rolesSource = iota
	rolesInPlainList
	rolesOnRequest
)

// List is the Read for an account's folders.
type List struct {
	Folders []Folder // each once, in order of name
	Doubt   error    // why one may be missing
	Err     error

	reader       *Reader
	job          *job
	command      *command
	asksForRoles bool
}

func (l *List) plan(b *round) {
	l.reader = b.reader
	var options *imap.ListOptions
	if l.asksForRoles || l.reader.roles == rolesOnRequest {
		options = &imap.ListOptions{ReturnSpecialUse: true}
	}
	l.command = &command{send: viaLibrary(func(c *connection) { c.client.List("", "*", options) })}
	l.job = b.newJob(opening{})
	// NOOP brings the open folder up to date, for which a later STATUS would give old counts.
	l.job.commands = []*command{{send: sendNoop}, l.command}
}

func (l *List) absorb() bool {
	reply := l.command.reply()
	err := cmp.Or(l.job.err(), explain(reply.Refusal()))
	if err == nil && len(reply.Folders) == 0 {
		err = failure.New(failure.ServerError,
			"the mail server listed no folder, not even INBOX. Try again; if it keeps failing, %s", seeDoctor)
	}
	if err != nil {
		if !l.asksForRoles { // else the plain list stands
			l.Err = err
		}
		return true
	}
	l.Folders, l.Doubt = foldersFrom(reply.Folders), doubtOf(reply)

	canAsk := l.reader.Offers("SPECIAL-USE") && l.reader.Offers("LIST-EXTENDED")
	hasRoles := slices.ContainsFunc(l.Folders, Folder.hasRole)
	switch {
	case l.asksForRoles && hasRoles:
		l.reader.roles = rolesOnRequest
	case l.asksForRoles:
		l.reader.roles = rolesInPlainList
	case !hasRoles && l.reader.roles == rolesUntried && canAsk:
		l.asksForRoles = true
		return false
	}
	return true
}

func doubtOf(reply wire.Reply) error {
	switch {
	case reply.Throttled:
		return errHeldBack
	case reply.Garbled:
		return failure.New(failure.ServerError,
			"a line of the server's folder list made no sense, so a folder may have been left out.")
	}
	return nil
}

func (f Folder) hasRole() bool { return slices.ContainsFunc(specialUse, f.Has) }
