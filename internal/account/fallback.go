package account

import (
	"mcp-mail/internal/failure"
	"mcp-mail/internal/imapread"
)

// This file decides what a download asks for next. Parts are fetched by number where the structure is sound.
// Where that fails, the message's own bytes are fetched and parsed here.

const maxPartsInCommand = 20

// progress is how far a download has got.
type progress struct {
	source      source
	partsFailed bool
	rangesFail  bool
	triedBytes  bool
	fitsWhole   bool // the message is within the allowance
	canHaveMore bool // the allowance is for a longer beginning than the one that is held
	isSpent     bool // nothing is left of the allowance
}

// downloadStep is what a download does next.
type downloadStep int

const (
	finish downloadStep = iota
	fetchParts
	fetchWhole
	fetchBeginning
	failWithheld
	failTooLarge
)

func nextStep(p progress) downloadStep {
	switch {
	case p.source == fromWhole:
		return finish
	case p.source == fromStructure && !p.partsFailed:
		return fetchParts
	case p.triedBytes && p.source == fromBeginning:
		return finish
	case p.triedBytes:
		return failWithheld
	case p.fitsWhole:
		return fetchWhole
	case p.rangesFail || p.isSpent:
		return failTooLarge
	case p.source != fromBeginning || p.canHaveMore:
		return fetchBeginning
	}
	return finish
}

func (d *download) planNext() {
	d.asked = nil
	if d.mail.Err != nil {
		return
	}
	step := nextStep(progress{
		source:      d.content.source,
		partsFailed: d.partsFailed,
		rangesFail:  d.rangesFail,
		triedBytes:  d.triedBytes,
		fitsWhole:   d.fitsWhole(),
		canHaveMore: d.content.bytes < d.allowance,
		isSpent:     d.allowance <= 0,
	})
	switch step {
	case fetchParts:
		d.planParts()
	case fetchWhole:
		d.planWhole()
	case fetchBeginning:
		d.asked, d.triedBytes = []imapread.Section{{Limit: d.allowance}}, true
	case failWithheld:
		d.mail.Err = failure.New(failure.ServerError,
			"the mail server withheld the message's content. Try again later, or open it in a mail program.")
	case failTooLarge:
		d.mail.Err = ErrTooLarge
	}
}

func (d *download) fitsWhole() bool { return d.mail.Size <= d.allowance }

// planWhole asks for one byte more than is allowed, so that a message which fills the limit is known to be cut.
func (d *download) planWhole() {
	d.asked, d.triedBytes = []imapread.Section{{Limit: d.allowance + 1, Whole: true}}, true
}

func (d *download) planParts() {
	parts, err := d.Parts(d.content.root)
	d.mail.Err = err
	left := d.allowance
	for _, part := range parts {
		switch {
		case part.Loaded && (!part.Cut || len(part.Data) >= left):
		case len(d.asked) == maxPartsInCommand && d.fitsWhole(): // many small parts come quicker as one
			d.planWhole()
			return
		case len(d.asked) == maxPartsInCommand:
			return
		case part.Size <= left:
			d.asked = append(d.asked, imapread.Section{Part: part.Section, Limit: left + 1, Whole: true})
			left -= part.Size
		case !d.TakesCut || d.rangesFail:
			d.mail.Err = ErrTooLarge
		case left > 0:
			d.asked = append(d.asked, imapread.Section{Part: part.Section, Limit: left})
			left = 0
		}
	}
}
