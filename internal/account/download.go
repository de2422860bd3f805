package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/message"
)

const (
	// beginningBytes of a message are asked for along with its structure. Most mail is then whole.
	beginningBytes = 128 << 10
	// The messages of one call share allBeginningBytes, so that their pictures do not crowd out their text.
	allBeginningBytes = 400 << 10
	minBeginningBytes = 4 << 10
	// batchBytes is shared by the messages of one call, but each gets at least minAllowance.
	batchBytes   = 32 << 20
	minAllowance = 8 * beginningBytes
)

// ErrTooLarge is the failure when what is wanted of a message is past max_message_bytes.
var ErrTooLarge = failure.New(failure.TooLarge, "this is more than one call may download of a message "+
	"(max_message_bytes). Open it in a mail program, or raise the limit.")

var errSlowDownload = failure.New(failure.Timeout, "the download did not finish within the call. Read one message at "+
	"a time, raise call_timeout_seconds, or open it in a mail program.")

// Picker picks the parts whose content is wanted.
type Picker func(root *message.Part) ([]*message.Part, error)

// Download is what a caller wants of one message.
type Download struct {
	Folder    Folder
	Ref       Ref
	Fields    []string // of the header
	AllFields bool
	// Described, if set, has the message's size and structure, so that only its parts are fetched. The caller then
	// keeps the batch small, and each message may have all of max_message_bytes.
	Described *imapread.Row
	Parts     Picker
	MaxBytes  int // of a described message, if less than max_message_bytes
	// TakesCut says that the beginning of a part is better than nothing.
	TakesCut     bool
	SkipsContent bool // only the header and the flags are wanted
}

// ExpectedBytes returns about how much will come.
func (d Download) ExpectedBytes() (bytes int) {
	if d.Described == nil {
		return minBeginningBytes
	}
	if !d.Described.Structure.Sound {
		return d.Described.Size
	}
	parts, _ := d.Parts(d.Described.Structure.Root) // the download itself reports a failure
	for _, part := range parts {
		bytes += part.Size
	}
	return bytes
}

// Mail is the outcome of a Download.
type Mail struct {
	message.Metadata
	Header      message.Header
	Root        *message.Part
	IsBeginning bool // Root stops short, so parts may be missing
	Err         error
}

// Download fetches what is wanted of each message, in as many round trips as the slowest takes. Each is named once.
func (a *Account) Download(ctx context.Context, wanted []Download) []Mail {
	allowance := a.Settings.MaxMessageBytes
	if len(wanted) > 1 {
		allowance = min(allowance, max(minAllowance, batchBytes/len(wanted)))
	}
	beginning := min(beginningBytes, max(minBeginningBytes, allBeginningBytes/max(1, len(wanted))))
	downloads := make([]*download, len(wanted))
	for i, want := range wanted {
		if want.Described != nil {
			downloads[i] = describedDownload(want, min(a.Settings.MaxMessageBytes, cmp.Or(want.MaxBytes, math.MaxInt)))
			continue
		}
		cached, _ := a.mails.Get(want.Ref)
		downloads[i] = newDownload(want, cached, allowance, beginning)
	}

	unfinished := slices.DeleteFunc(slices.Clone(downloads), (*download).isOver)
	for ; len(unfinished) > 0; unfinished = slices.DeleteFunc(unfinished, (*download).isOver) {
		requests, requestOf := sharedRequests(unfinished)
		answers := imapread.FetchAll(ctx, a.Reader, requests, imapread.WholeRow)
		for i, d := range unfinished {
			d.absorb(answers[requestOf[i]])
			d.planNext()
		}
	}

	mails := make([]Mail, len(downloads))
	for i, d := range downloads {
		a.remember(d)
		mails[i] = d.outcome()
	}
	return mails
}

// fewDownloads get a command each. They fit into one round trip anyway, and then come in the order of their urgency.
const fewDownloads = 32

// sharedRequests asks with one command for the messages of a folder that need the same. It returns too the index of
// each download's request.
func sharedRequests(downloads []*download) (requests []imapread.Request, requestOf []int) {
	indexes := map[string]int{}
	for _, d := range downloads {
		own := d.request()
		key := fmt.Sprintf("%q %d %v", d.Ref.Folder, own.UIDValidity, own.Items)
		index, isShared := indexes[key]
		if isShared && len(downloads) > fewDownloads {
			requests[index].UIDs = append(requests[index].UIDs, d.Ref.UID)
		} else {
			index, indexes[key] = len(requests), len(requests)
			requests = append(requests, own)
		}
		requestOf = append(requestOf, index)
	}
	return requests, requestOf
}

// CheckExists fails if a message is no longer where it was.
func (a *Account) CheckExists(ctx context.Context, folder Folder, ref Ref) error {
	request := imapread.Request{Folder: folder.Folder, UIDValidity: ref.UIDValidity, UIDs: []uint32{ref.UID}}
	_, err := imapread.FetchAll(ctx, a.Reader, []imapread.Request{request}, imapread.WholeRow)[0].Get(ref.UID)
	return err
}

func (a *Account) remember(d *download) {
	switch {
	case failure.Is(d.mail.Err, failure.MessageNotFound), failure.Is(d.mail.Err, failure.UIDValidityChanged):
		a.mails.Drop(d.Ref)
	case d.Described == nil && d.hasGrown && d.content.source != fromNowhere && !d.partsFailed:
		a.mails.Put(d.Ref, d.content)
	}
}

// download is one message on its way from the server.
type download struct {
	Download
	mail    Mail
	content *content // nil until the first reply, unless it was in the cache

	hasBegun    bool
	asked       []imapread.Section // in the next round
	allowance   int                // bytes that may still be downloaded
	beginning   int                // bytes that are asked for along with the structure
	hasGrown    bool
	partsFailed bool // the server refused a part, or sent far too little of it
	rangesFail  bool // it sent a range empty
	triedBytes  bool // the message itself has been asked for, after its beginning
}

func newDownload(want Download, cached *content, allowance, beginning int) *download {
	d := &download{Download: want, content: cached, allowance: allowance, beginning: beginning}
	if want.SkipsContent {
		d.content = &content{root: &message.Part{}, source: fromWhole}
	}
	if d.content == nil && allowance >= minAllowance { // under a small limit, nothing is spent on a guess
		d.asked = []imapread.Section{{Limit: beginning}}
	}
	return d
}

func describedDownload(want Download, allowance int) *download {
	d := &download{Download: want, allowance: allowance}
	d.begin(*want.Described)
	d.planNext()
	return d
}

func (d *download) request() imapread.Request {
	items := imapread.Items{Sections: d.asked}
	if !d.hasBegun { // the header and the flags never come from the cache
		items.Flags, items.Received, items.Size, items.Fields = true, true, true, d.Fields
		items.GmailMarker = true
		items.Structure, items.AllFields = d.content == nil, d.AllFields
	}
	return imapread.Request{
		Folder: d.Folder.Folder, UIDValidity: d.Ref.UIDValidity, UIDs: []uint32{d.Ref.UID}, Items: items,
	}
}

func (d *download) isOver() bool { return d.mail.Err != nil || d.hasBegun && d.asked == nil }

func (d *download) outcome() Mail {
	if d.mail.Err == nil {
		d.mail.Root, d.mail.IsBeginning = d.content.root, d.content.source == fromBeginning
	}
	return d.mail
}

func (d *download) absorb(rows imapread.Rows[imapread.Row]) {
	row, err := rows.Get(d.Ref.UID)
	switch {
	case err == nil && !d.hasBegun:
		d.begin(row)
	case err == nil:
		for _, section := range d.asked {
			d.absorbSection(section, row)
		}
	case d.hasBegun && !d.triedBytes && rows.Unreadable[d.Ref.UID] != nil:
		d.partsFailed = true
	case errors.Is(err, context.DeadlineExceeded):
		d.mail.Err = errSlowDownload.Because(err)
	default:
		d.mail.Err = err
	}
}

func (d *download) begin(row imapread.Row) {
	d.hasBegun = true
	d.mail.Metadata, d.mail.Header = row.Metadata, row.Header
	if d.content != nil {
		return
	}
	beginning := row.Sections[""]
	d.content = firstContent(row, d.beginning)
	d.allowance -= len(beginning)
	d.rangesFail = d.asked != nil && len(beginning) == 0
	d.hasGrown = true
}

func (d *download) absorbSection(section imapread.Section, row imapread.Row) {
	data, came := row.Sections[section.Part]
	isCut := len(data) == section.Limit
	d.allowance -= len(data)
	d.hasGrown = true
	if section.Part == "" {
		d.partsFailed = len(data) == 0
		if !d.partsFailed {
			d.content = parsed(data, isCut)
		}
		return
	}
	part := d.content.root.Leaf(section.Part)
	isShort := !isCut && len(data) < (part.Size-1)/2 // a smaller difference may be the server's estimate
	if !came || isShort {
		d.partsFailed = true
		return
	}
	d.content.bytes += len(data) - len(part.Data)
	part.Load(data, isCut)
}
