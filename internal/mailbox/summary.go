package mailbox

import (
	"context"
	"errors"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/message"
	"mcp-mail/internal/query"
	"mcp-mail/internal/search"
)

// summaryFields are what a list shows of a header, and enough to tell a reply from a first mail.
var summaryFields = slices.Concat(
	[]string{"Message-ID", "Subject", "From", "To", "Cc", "Bcc", "Date", "In-Reply-To"}, message.BulkFields)

// Summary is what every list tells of a message.
type Summary struct {
	Account string
	account.Ref
	message.Metadata
	Header message.Header
}

func summaryItems() imapread.Items {
	return imapread.Items{Flags: true, GmailMarker: true, Received: true, Size: true, Fields: summaryFields}
}

func previewItems() imapread.Items {
	items := summaryItems()
	items.Structure = true
	return items
}

func summaryOf(a *account.Account, in search.InFolder, row imapread.Row) Summary {
	ref := account.Ref{Folder: in.Folder.Name, UID: row.UID, UIDValidity: in.UIDValidity}
	return Summary{a.Name, ref, row.Metadata, row.Header}
}

// describeHits fetches the summaries of one account's hits, and on request their previews.
func (s *Service) describeHits(
	ctx context.Context, run *search.Run, wanted search.Set, request Search,
) (search.Table[Hit], []search.Gap) {
	rows, gaps := search.PageRows(ctx, run, wanted)

	deleted := wanted.Where(func(folder string, uid uint32) bool { return rows[folder][uid].Has(message.Deleted) })
	for _, in := range deleted {
		for _, uid := range in.UIDs {
			gaps = append(gaps, run.Gap(search.Vanished, in.Folder.Name, uid, nil))
		}
	}
	shown := wanted.Where(rows.Has).Without(deleted)

	var previews search.Table[*Preview]
	if request.Preview {
		var previewGaps []search.Gap
		read := func(unread search.Set) (search.Table[*Preview], []search.Gap) {
			return s.readPreviews(ctx, run, unread, rows, query.Texts(request.Expr))
		}
		previews, previewGaps = search.ReadAcrossCalls(run, previewsTable, shown, read)
		gaps = append(gaps, previewGaps...)
	}
	search.ForgetIfFinished(run, gaps, search.PageRowsTable, previewsTable)

	hits := search.Table[Hit]{}
	for _, in := range shown {
		folder := in.Folder.Name
		for _, uid := range in.UIDs {
			row, preview := rows[folder][uid], previews[folder][uid]
			if request.Preview && preview == nil {
				late := account.Beginning{Root: row.Structure.Root, Err: context.DeadlineExceeded}
				preview = previewOf(row, late, enclosure{}, nil)
			}
			hits.Put(folder, uid, Hit{Summary: summaryOf(run.Account, in, row), Preview: preview})
		}
	}
	return hits, gaps
}

const previewsTable = "previews"

// readPreviews leaves out those whose text did not come in time, since a later call can do better.
func (s *Service) readPreviews(
	ctx context.Context, run *search.Run, wanted search.Set, rows search.Table[imapread.Row], words []string,
) (previews search.Table[*Preview], gaps []search.Gap) {
	var described []account.Described
	for _, in := range wanted {
		for _, uid := range in.UIDs {
			row := rows[in.Folder.Name][uid]
			described = append(described, account.Described{Folder: in.Folder, UIDValidity: in.UIDValidity, Row: row})
		}
	}
	beginnings := run.Account.Beginnings(ctx, described)
	roots := make([]*message.Part, len(beginnings))
	for i, beginning := range beginnings {
		roots[i] = beginning.Root
	}
	enclosures := s.readEnclosures(ctx, roots, "")

	previews = search.Table[*Preview]{}
	for i, beginning := range beginnings {
		folder, row := described[i].Folder.Name, described[i].Row
		if beginning.Err != nil && !errors.Is(beginning.Err, imapread.ErrGone) {
			gaps = append(gaps, run.Gap(search.Incomplete, folder, row.UID, beginning.Err))
		}
		if !failure.Is(beginning.Err, failure.Timeout) {
			previews.Put(folder, row.UID, previewOf(row, beginning, enclosures[i], words))
		}
	}
	return previews, gaps
}
