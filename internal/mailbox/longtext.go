package mailbox

import (
	"time"

	"mcp-mail/internal/account"
	"mcp-mail/internal/cache"
	"mcp-mail/internal/view"
)

// A long text is read page by page. It is downloaded and rendered for the first page, and kept for the others. Each
// page still fetches the header and the flags, which also shows that the message is still there.

// shortestKept is in bytes. A shorter text is quick to render again.
const shortestKept = 4 << 10

var longTextLimits = cache.Limits{Lifetime: 5 * time.Minute, Entries: 16, Cost: 24 << 20}

// textID identifies a message's text, as it was asked for.
type textID struct {
	account string
	ref     account.Ref
	how     Reading
}

func textIDOf(a *account.Account, ref account.Ref, how Reading) textID {
	return textID{a.Name, ref, Reading{StripQuotes: how.StripQuotes, Version: how.Version, Charset: how.Charset}}
}

// longText is a text as it was rendered, and as it is shown.
type longText struct {
	rendered *view.Text
	shown    Content
}

func newLongTexts() *cache.Cache[textID, longText] {
	const forms = 2 // with its links whole, and cut
	return cache.New[textID](longTextLimits, func(text longText) int { return forms * len(text.rendered.Markdown) })
}
