package search

import (
	"cmp"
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
	items := imapread.Items{Fields: []string{"From", "Sender", "Resent-From"}}
	rows, fetchGaps := Fetch(ctx, run, recent, items, sendingOf)
	return ownAddressesIn(slices.Collect(rows.of(recent))), append(gaps, OfKind(fetchGaps, FolderFailed)...)
}

// sending is who wrote a sent message, and who sent it if that was another address.
type sending struct{ authors, agents []message.Person }

func sendingOf(_ string, row imapread.Row) sending {
	agents := cmp.Or(row.Header.Addresses("Resent-From"), row.Header.Addresses("Sender"))
	return sending{message.PeopleIn(row.Header.Addresses("From")), message.PeopleIn(agents)}
}

// ownAddressesIn passes over the colleague whose meeting or mail the user has passed on. An alias can be sent in the
// same way, but has the user's name.
func ownAddressesIn(sent []sending) (addresses []string) {
	var own []message.Person
	for _, s := range sent {
		own = append(own, s.agents...)
		if s.agents == nil {
			own = append(own, s.authors...)
		}
	}
	names := map[string]bool{}
	for _, person := range own {
		names[person.Name], addresses = true, append(addresses, person.Address)
	}
	for _, s := range sent {
		for _, author := range s.authors {
			if names[author.Name] {
				addresses = append(addresses, author.Address)
			}
		}
	}
	return addresses
}
