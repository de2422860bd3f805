package mailbox

import (
	"context"
	"errors"
	"slices"

	"mcp-mail/internal/account"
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

	var hits []Hit
	var described []account.Described
	for _, in := range wanted {
		for _, uid := range in.UIDs {
			row, came := rows[in.Folder.Name][uid]
			switch {
			case !came:
			case row.Has(message.Deleted):
				gaps = append(gaps, run.Gap(search.Vanished, in.Folder.Name, uid, nil))
			default:
				hits = append(hits, Hit{Summary: summaryOf(run.Account, in, row)})
				described = append(described, account.Described{Folder: in.Folder, UIDValidity: in.UIDValidity, Row: row})
			}
		}
	}
	if request.Preview {
		words := query.Texts(request.Expr)
		beginnings := run.Account.Beginnings(ctx, described)
		roots := make([]*message.Part, len(beginnings))
		for i, beginning := range beginnings {
			roots[i] = beginning.Root
		}
		enclosures := s.readEnclosures(ctx, roots, "")
		for i, beginning := range beginnings {
			hits[i].Preview = previewOf(described[i].Row, beginning, enclosures[i], words)
			if beginning.Err != nil && !errors.Is(beginning.Err, imapread.ErrGone) {
				gaps = append(gaps, run.Gap(search.Incomplete, hits[i].Folder, hits[i].UID, beginning.Err))
			}
		}
	}

	table := search.Table[Hit]{}
	for _, hit := range hits {
		table.Put(hit.Folder, hit.UID, hit)
	}
	return table, gaps
}
