// Package format is what the readers of all file formats share. A Reader takes a File and writes to an Output, which
// bounds and cleans whatever leaves it.
package format

import "mcp-mail/internal/message"

// docs/attachments.md lists these limits.
const (
	MaxInflated = 100 << 20 // for a file and all the files in it
	MaxDepth    = 5         // of files inside files
	MaxMarkdown = 2 << 20
	MaxColumns  = 256
)

// Reader reads one format. An error that is no *failure.Error says that the file is damaged.
type Reader func(File, *Output) error

// File is an attachment, or a file inside one, with what its sender says of it.
type File struct {
	Data                       []byte
	Name, ContentType, Charset string
}

// FileOf returns a part of a mail as a file.
func FileOf(part *message.Part) File {
	return File{Data: part.Bytes(), Name: part.Filename, ContentType: part.Type, Charset: part.Charset()}
}

// Options say how a file is to be read.
type Options struct {
	Page     int    // 0, or a page, from 1, that is wanted as an image
	Charset  string // overrides the labels of the file's text
	Password string
	// ForSearch asks for the file's own words alone: no image, and none of the converter's remarks.
	// A picture, a scan or a format that cannot be read then gives an empty document.
	ForSearch bool
	Today     string // as 2006-01-02, if a series' next dates are wanted
}

// Document is what can be read of a file.
type Document struct {
	Markdown    string
	HiddenChars int    // characters left out because a person would not see them
	Missing     string // why a part of the file is missing, if one is
	IsScan      bool   // a page is a picture, which has no text
	Assumed     string // the character set that had to be assumed for some text
	Pages       int    // of a PDF or a TIFF
	Image       *Image
	Event       *Event // of a calendar
	Entries     []Entry
}

// Image is a picture, or a page.
type Image struct {
	MIMEType string
	Data     []byte
	Page     int // 0 unless it is a page
}

// Event is the gist of a calendar's main entry.
type Event struct {
	Kind            string // invitation, update, cancellation, reply or proposal
	Title, Location string
	// Start and End are RFC 3339 instants, or lack the offset if the file gives none, or are the first and last day.
	Start, End string
	Repeats    string
	UID        string
	Sequence   int

	Answer     string   // of a reply: accepted, declined or tentative
	Occurrence string   // the one date of a series that it is about, if any
	Starts     []string // of a series, around and after Options.Today
	Exceptions int      // dates of a series that are skipped, moved or cancelled
	MoreEvents int      // in the same file
}

// Entry describes a file inside another.
type Entry struct {
	Name string
	Size int
}

// Inner is a file inside another, which is unpacked only when it is wanted.
type Inner struct {
	Entry
	Open func() (File, error)
}

// Budget counts the bytes that a file and all the files in it have been inflated to.
type Budget struct{ spent uint64 }

// Left returns how many bytes may still be spent.
func (b *Budget) Left() uint64 { return MaxInflated - b.spent }

// Spend fails, and takes nothing, if too little is left.
func (b *Budget) Spend(bytes uint64) error {
	if bytes > b.Left() {
		return TooLarge("inflates to over %d MiB", MaxInflated>>20)
	}
	b.spent += bytes
	return nil
}

// Charge is Spend for work that has been done. If too little is left it takes all, so that the work is not repeated.
func (b *Budget) Charge(bytes uint64) error {
	err := b.Spend(bytes)
	if err != nil {
		b.spent = MaxInflated
	}
	return err
}

// ErrTooDeep is the failure past MaxDepth.
var ErrTooDeep = TooLarge("has files nested over %d levels deep", MaxDepth)
