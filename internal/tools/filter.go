package tools

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"mcp-mail/internal/account"
	"mcp-mail/internal/mailbox"
	"mcp-mail/internal/message"
	"mcp-mail/internal/query"
)

// filterArguments choose messages, in every tool that searches.
type filterArguments struct {
	Account       string `json:"account,omitempty"`
	Folder        string `json:"folder,omitempty"`
	Query         string `json:"query,omitempty"`
	Sender        string `json:"sender,omitempty"`
	Recipient     string `json:"recipient,omitempty"`
	Subject       string `json:"subject,omitempty"`
	Since         string `json:"since,omitempty"`
	Before        string `json:"before,omitempty"`
	Seen          *bool  `json:"seen,omitempty"`
	Flagged       *bool  `json:"flagged,omitempty"`
	Important     *bool  `json:"important,omitempty"`
	Answered      *bool  `json:"answered,omitempty"`
	HasAttachment *bool  `json:"has_attachment,omitempty"`
}

var aboutFilter = about{
	"account": "Default: all accounts.",
	"folder": "Exact name, or inbox, sent, drafts, archive, junk, trash, all. " +
		"Default: every folder, sent mail and junk included.",
	"query": `Words that must all occur in headers or text; "double quotes" keep a phrase. No operators. ` +
		"Most servers match inside words too. Use one or two telling words.",
	"sender":    "Part of the From name or address.",
	"recipient": "Part of To or Cc.",
	"subject":   "Part of the subject.",
	"since":     "Received on or after: YYYY-MM-DD, or an RFC 3339 instant.",
	"before":    "Received before, this day or instant excluded.",
	"seen":      "false: unread mail.",
	"important": "Flagged or marked $Important; no judgement of content.",
	"answered":  "The user has replied to it.",
}

// filter joins the arguments that were given with AND.
func (f filterArguments) filter(unique bool) (mailbox.Filter, error) {
	words := query.Words(trimmed(f.Query))
	if words == nil && trimmed(f.Query) != "" {
		return mailbox.Filter{}, invalid("query holds only quotes. Give the words to look for, or leave it out.")
	}
	dates, err := f.dates()
	if err != nil {
		return mailbox.Filter{}, err
	}
	expr := query.And{
		words,
		ifText(f.Sender, query.Sender),
		ifText(f.Recipient, query.Recipient),
		ifText(f.Subject, query.Subject),
		dates,
		ifGiven(f.Seen, query.Flag(message.Seen)),
		ifGiven(f.Flagged, query.Flag(message.Flagged)),
		ifGiven(f.Important, query.Important()),
		ifGiven(f.Answered, query.Flag(message.Answered)),
		ifGiven(f.HasAttachment, query.HasAttachment{}),
	}
	scope := account.Scope{Folder: f.Folder, Unique: unique}
	return mailbox.Filter{Account: f.Account, Scope: scope, Expr: query.Simplify(expr)}, nil
}

func trimmed(text string) string { return norm.NFC.String(strings.TrimSpace(text)) }

func ifText(text string, term func(string) query.Expr) query.Expr {
	if trimmed(text) == "" {
		return query.Everything
	}
	return term(trimmed(text))
}

func ifGiven(wanted *bool, term query.Expr) query.Expr {
	switch {
	case wanted == nil:
		return query.Everything
	case *wanted:
		return term
	}
	return query.Not{Expr: term}
}

func (f filterArguments) dates() (dates query.And, err error) {
	var since, before query.Since
	if trimmed(f.Since) != "" {
		since, err = query.ParseSince("since", f.Since)
		dates = append(dates, since)
	}
	if trimmed(f.Before) != "" && err == nil {
		before, err = query.ParseSince("before", f.Before)
		dates = append(dates, query.Not{Expr: before})
	}
	if len(dates) == 2 && err == nil && !before.Moment.After(since.Moment) {
		err = invalid("before must be after since: since is included and before is not. " +
			"For one day, set before to the next day.")
	}
	return dates, err
}
