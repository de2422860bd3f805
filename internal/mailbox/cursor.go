package mailbox

import (
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"mcp-mail/internal/account"
	"mcp-mail/internal/cache"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/search"
)

// A cursor names a place in the answer to one question. The server keeps what it has learnt for that question, and
// which items each page has shown. The next page is the first items that have not been shown, so pages neither repeat
// nor skip, whatever happens to the mailbox. A cursor can be used any number of times.

const (
	cursorLifetime = 10 * time.Minute
	maxInquiries   = 32
	maxCursorBytes = 64 << 20 // of all inquiries; one that is larger is kept alone
	bytesPerMark   = 128

	resumeSuffix = "r"
)

var (
	errStaleCursor = failure.New(failure.InvalidArgument, "the cursor is unknown, or over ten minutes old. "+
		"Call again without it.")
	errForeignCursor = failure.New(failure.InvalidArgument, "the cursor belongs to another question. "+
		"Pass the arguments of next_call or resume_call unchanged, or leave the cursor out.")
)

// inquiry is one question, over all its calls.
type inquiry struct {
	id, question string
	asked        time.Time
	offset       int                       // of its first page
	memories     map[string]*search.Memory // by account name

	mu    sync.Mutex
	pages []*page
	marks int
}

// page is what one call had to show.
type page struct {
	after place // where the call started
	marks []mark
	made  time.Time
}

// place lies after the first items of a page.
type place struct {
	page  *page // nil before the first page
	items int
}

// mark identifies an item that has been shown: a message, or a group by its key.
type mark struct {
	account string
	search.Sighting
	key string
}

func (m Summary) mark() mark {
	fingerprint := search.FingerprintOf(m.Metadata, m.Header)
	return mark{account: m.Account, Sighting: search.Sighting{Ref: m.Ref, Print: fingerprint}}
}

func messagesOf(marks []mark, a *account.Account) (messages []search.Sighting) {
	for _, m := range marks {
		if m.account == a.Name {
			messages = append(messages, m.Sighting)
		}
	}
	return messages
}

func newInquiries() *cache.Cache[string, *inquiry] {
	limits := cache.Limits{Lifetime: cursorLifetime, Entries: maxInquiries, Cost: maxCursorBytes}
	return cache.New[string](limits, func(q *inquiry) int { return min(maxCursorBytes, q.size()) })
}

func (q *inquiry) size() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	bytes := q.marks * bytesPerMark
	for _, memory := range q.memories {
		bytes += memory.Size()
	}
	return bytes
}

// Position is where one call starts. It gives out the cursors for the calls that can follow.
type Position struct {
	service  *Service
	inquiry  *inquiry
	start    place
	isResume bool
	hasMoved bool // this call has got further than the earlier ones
	index    int  // of this call's page, once it has one
}

// Begin starts a new inquiry. question is any text that is the same for all calls that may share its cursors.
func (s *Service) Begin(question string, offset int) *Position {
	q := &inquiry{id: rand.Text()[:12], question: question, asked: time.Now(), offset: offset}
	q.memories = map[string]*search.Memory{}
	for _, a := range s.accounts {
		q.memories[a.Name] = search.NewMemory()
	}
	return &Position{service: s, inquiry: q}
}

// Continue returns the position that a cursor names.
func (s *Service) Continue(question, cursor string) (*Position, error) {
	parts := strings.Split(strings.TrimSpace(cursor), ".")
	q, isKnown := s.inquiries.Get(parts[0])
	if !isKnown || len(parts) != 3 {
		return nil, errStaleCursor
	}
	if q.question != question {
		return nil, errForeignCursor
	}
	start, isValid := q.place(parts[1], strings.Replace(parts[2], resumeSuffix, "0", 1))
	if !isValid {
		return nil, errStaleCursor
	}
	return &Position{service: s, inquiry: q, start: start, isResume: parts[2] == resumeSuffix}, nil
}

func (q *inquiry) place(pageNumber, itemCount string) (_ place, isValid bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	index, indexErr := strconv.ParseUint(pageNumber, 10, 31)
	items, itemsErr := strconv.ParseUint(itemCount, 10, 31)
	if indexErr != nil || itemsErr != nil || int(index) >= len(q.pages) {
		return place{}, false
	}
	p := q.pages[index]
	return place{p, int(items)}, int(items) <= len(p.marks) && time.Since(p.made) < cursorLifetime
}

// Asked returns when the question was first put, which is what its relative dates count from.
func (p *Position) Asked() time.Time { return p.inquiry.asked }

// shown returns what the earlier pages have shown.
func (p *Position) shown() (marks []mark) {
	for at := p.start; at.page != nil; at = at.page.after {
		marks = append(marks, at.page.marks[:at.items]...)
	}
	return marks
}

func (p *Position) hasCursor() bool { return p.start.page != nil }

// skip returns how many items are passed over that no page has shown.
func (p *Position) skip() int { return p.inquiry.offset }

// Offset returns how many items come before this call's page.
func (p *Position) Offset() int { return p.skip() + len(p.shown()) }

// show records the items of this call's page, in the order in which a result that is too large keeps them.
func (p *Position) show(marks []mark) {
	q := p.inquiry
	q.mu.Lock()
	defer q.mu.Unlock()
	p.index = len(q.pages)
	q.pages = append(q.pages, &page{after: p.start, marks: marks, made: time.Now()})
	q.marks += len(marks) + 1
}

// After returns the cursor for the page that follows some items of this call's.
func (p *Position) After(items int) string { return p.cursor(strconv.Itoa(items)) }

// Again returns the cursor that carries on this call's work.
func (p *Position) Again() string { return p.cursor(resumeSuffix) }

// cursor keeps the inquiry, since someone can now ask for it. It is "" if no call can follow.
func (p *Position) cursor(end string) string {
	if p.service.isOneCall {
		return ""
	}
	p.service.inquiries.Put(p.inquiry.id, p.inquiry)
	return fmt.Sprintf("%s.%d.%s", p.inquiry.id, p.index, end)
}
