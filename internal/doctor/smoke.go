package doctor

import (
	"context"
	"fmt"
	"io"
	"log/slog"

	"mcp-mail/internal/account"
	"mcp-mail/internal/config"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/mailbox"
	"mcp-mail/internal/query"
	"mcp-mail/internal/search"
)

const smokeMessages = 5

// Smoke lists each account's folders, searches a few messages in each and reads the
// first. It prints only counts and statuses, so that its output can be shared.
func Smoke(ctx context.Context, cfg config.Config, log *slog.Logger, out io.Writer) bool {
	mail := mailbox.New(cfg, nil, imapread.Options{Log: log})
	defer mail.Close()
	failures := 0
	try := func(subject string, step func(context.Context) (string, error)) {
		limited, cancel := context.WithTimeout(ctx, cfg.Settings.CallTimeout)
		defer cancel()
		status, err := step(limited)
		if err != nil {
			status, failures = "FAILED, "+string(failure.From(err).Code), failures+1
		}
		_, _ = fmt.Fprintf(out, "%s: %s\n", subject, status) // a closed terminal leaves nobody to tell
	}
	for i, account := range cfg.Accounts {
		var list mailbox.FolderList
		try(fmt.Sprint("account ", i+1), func(ctx context.Context) (status string, err error) {
			list, err = mail.Folders(ctx, account.Name, false)
			return fmt.Sprintf("ok, %d folders", len(list.Folders)), err
		})
		for j, folder := range list.Folders {
			try(fmt.Sprint("  folder ", j+1), func(ctx context.Context) (string, error) {
				return smokeFolder(ctx, mail, account.Name, folder)
			})
		}
	}
	_, _ = fmt.Fprintf(out, "%d failed\n", failures)
	return failures == 0
}

func smokeFolder(
	ctx context.Context, mail *mailbox.Service, accountName string, folder mailbox.Folder,
) (string, error) {
	if !folder.Selectable {
		return "not selectable", nil
	}
	filter := mailbox.Filter{Account: accountName, Scope: account.Scope{Folder: folder.Name}, Expr: query.Everything}
	page, err := mail.Search(ctx, mailbox.Search{Filter: filter, SortBy: search.ByUID, Limit: smokeMessages},
		mail.Begin("", 0))
	if err == nil && page.Partial {
		err = page.Errors[0].Err
	}
	read := min(1, len(page.Hits))
	if err == nil && read > 0 {
		_, err = readOne(ctx, mail, page.Hits[0])
	}
	return fmt.Sprintf("ok, %d messages, %d listed, %d read", page.Total, len(page.Hits), read), err
}
