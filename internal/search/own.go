package search

import (
	"context"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/message"
	"mcp-mail/internal/query"
	"mcp-mail/internal/uids"
)

// This file finds out which addresses are the user's.

// recentSentMail is how many messages of each sent folder tell the user's addresses.
const recentSentMail = 200

var errNoAddress = failure.New(failure.InvalidArgument, "`me` is unknown in this account: it has no sent mail, and "+
	"its user name is no address. Give the address, or set `addresses` (IMAP_ADDRESSES).")

// OwnAddresses returns the user's addresses in lower case: those that are configured, and the senders of recent sent
// mail. With gaps, some may be missing.
func OwnAddresses(ctx context.Context, run *Run) ([]string, []Gap) {
	if addresses, areKnown := run.Account.KnownAddresses(); areKnown {
		return addresses, nil
	}
	senders, gaps := recentSenders(ctx, run)
	return run.Account.AddSenders(senders, gaps == nil), gaps
}

func recentSenders(ctx context.Context, run *Run) ([]string, []Gap) {
	listing, err := run.Account.ListingWith(ctx, account.Sent)
	if err != nil {
		return nil, []Gap{run.Gap(FolderFailed, "", 0, err)}
	}
	sent, _ := listing.Named(account.Sent) // an account need not have one
	everything, gaps := setOf(run, searchEach(ctx, run, emptySet(sent), query.Everything))
	recent := everything.Map(func(in InFolder) []uint32 { return uids.Highest(in.UIDs, recentSentMail) })
	items := imapread.Items{Fields: append([]string{"From"}, passedOnFields...)}
	rows, fetchGaps := Fetch(ctx, run, recent, items, ownAddressesIn)
	return slices.Concat(slices.Collect(rows.of(recent))...), append(gaps, OfKind(fetchGaps, FolderFailed)...)
}

// passedOnFields mark a redirected mail and a forwarded meeting, which keep someone else's From.
var passedOnFields = []string{"Resent-From", "X-MS-Exchange-MeetingForward-Message"}

func ownAddressesIn(_ string, sent imapread.Row) []string {
	if slices.ContainsFunc(passedOnFields, func(field string) bool { return sent.Header.Get(field) != "" }) {
		return nil
	}
	return message.AddressesIn(sent.Header.Addresses("From"))
}
