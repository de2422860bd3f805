package extract

import (
	"cmp"
	"errors"
	"strings"

	"mcp-mail/internal/extract/archive"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/failure"
)

// leastFileCost is what an inner file takes from the budget besides its bytes, so that empty ones are bounded too.
const leastFileCost = 4 << 10

// conversion is the child's work on one request.
type conversion struct {
	Request
	readPDF format.Reader
	budget  format.Budget
}

// level is a file, and how many files lie around it.
type level struct {
	format.File
	depth int
}

func (c *conversion) run() (result Result, err error) {
	wanted := level{File: c.File}
	for _, index := range c.Inner {
		if wanted, err = c.enter(wanted, index); err != nil {
			return result, err
		}
	}
	if len(c.Inner) > 0 {
		contentType := cmp.Or(wanted.ContentType, typesOf(wanted.Data)[0])
		result.Reached = &Reached{Name: wanted.Name, ContentType: contentType, Size: len(wanted.Data)}
	}
	switch {
	case c.MaxBytes > 0:
		if len(wanted.Data) <= c.MaxBytes {
			result.Data = wanted.Data
		}
	case c.Options.ForSearch:
		err = c.search(wanted, &result)
	default:
		out := c.output(c.Options)
		err = c.read(&wanted, out)
		result.Document = out.Finish()
	}
	return result, err
}

func (c *conversion) output(options format.Options) *format.Output {
	return &format.Output{Job: &format.Job{Options: options, Budget: &c.budget}}
}

// read writes a file to out. A .gz becomes the file in it.
func (c *conversion) read(file *level, out *format.Output) error {
	if file.depth > format.MaxDepth {
		return format.ErrTooDeep
	}
	file.Charset = cmp.Or(c.Options.Charset, file.Charset) // it tells UTF-16 from binary data
	found := identify(file.File)
	if found == gzipKind {
		unpacked, err := archive.Gunzip(file.File, &c.budget)
		if err != nil {
			return refusal(err, found.description)
		}
		*file = level{unpacked, file.depth + 1}
		return c.read(file, out)
	}
	if out.Page < 0 || out.Page > 0 && !found.hasPages {
		return failure.New(failure.InvalidArgument,
			"`page` counts from 1 and applies only to a PDF or a TIFF. Leave it out, and use `offset` to read on.")
	}
	if found.hasNoText && (out.ForSearch || out.ListsOnly) {
		return nil
	}

	outer := out.ReadPart
	defer func() { out.ReadPart = outer }()
	out.ReadPart = func(part format.File, out *format.Output) error { return c.read(&level{part, file.depth + 1}, out) }
	read := found.read
	if found == pdfKind {
		read = c.readPDF
	}
	return refusal(read(file.File, out), found.description)
}

// refusal keeps a parser's own words, which may quote the file, out of an error.
func refusal(err error, description string) error {
	if _, isOurs := errors.AsType[*failure.Error](err); isOurs || err == nil {
		return err
	}
	return format.Damaged(description)
}

// enter returns one of the files in a container.
func (c *conversion) enter(container level, index int) (level, error) {
	out := c.output(format.Options{Charset: c.Options.Charset, Password: c.Options.Password})
	out.ListsOnly = true
	if err := c.read(&container, out); err != nil {
		return level{}, err
	}
	if len(out.Files) == 0 {
		return level{}, failure.New(failure.InvalidArgument,
			"`inner` leads into a file that holds no others. read_attachment lists a container's files in `entries`.")
	}
	if index >= len(out.Files) {
		return level{}, failure.New(failure.InvalidArgument,
			"`inner` has the index %d, but the files at that level are 0 to %d.", index, len(out.Files)-1)
	}
	return c.open(out.Files[index], container.depth+1)
}

func (c *conversion) open(inner format.Inner, depth int) (level, error) {
	if depth > format.MaxDepth {
		return level{}, format.ErrTooDeep
	}
	if err := c.budget.Spend(leastFileCost); err != nil {
		return level{}, err
	}
	file, err := inner.Open()
	file.Name = inner.Name
	return level{file, depth}, refusal(err, "a file that holds others")
}

// search gathers the words of a file and of all the files in it.
func (c *conversion) search(file level, result *Result) error {
	var text strings.Builder
	err := c.gather(file, &text, result)
	result.Markdown = strings.TrimSpace(text.String())
	return err
}

func (c *conversion) gather(file level, text *strings.Builder, result *Result) error {
	out := c.output(c.Options)
	if err := c.read(&file, out); err != nil {
		return err
	}
	document := out.Finish()
	text.WriteString(withWordsRejoined(document.Markdown) + "\n\n")
	result.Missing = cmp.Or(result.Missing, document.Missing)
	result.IsScan = result.IsScan || document.IsScan
	if document.Markdown == "" && len(out.Files) == 0 {
		result.Textless++
	}

	for _, inner := range out.Files {
		if text.Len() > format.MaxMarkdown {
			result.Missing = cmp.Or(result.Missing, format.TooMuchText)
			break
		}
		text.WriteString(inner.Name + "\n\n")
		if !MayHoldText(inner.Name, "") {
			result.Textless++
			result.IsScan = result.IsScan || IsPicture(inner.Name, "")
			continue
		}
		opened, err := c.open(inner, file.depth+1)
		if err == nil {
			err = c.gather(opened, text, result)
		}
		if err != nil && len(result.Unread) < maxUnread {
			result.Unread = append(result.Unread, Unread{inner.Name, failure.From(err)})
		}
	}
	return nil
}
