package extract

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/internal/extract/format"
)

var drawnTables = flag.Int("tables", 150, "how many tables the property test draws")

// TestEachValueStandsUnderItsHeading draws random tables into PDFs. A value is under its heading if it is in the same
// cell of a Markdown table, or, in lines of fixed width, between the text of the columns on either side.
func TestEachValueStandsUnderItsHeading(t *testing.T) {
	var tables []*drawnTable
	var requests []Request
	for seed := range *drawnTables {
		table := newDrawnTable(rand.New(rand.NewPCG(uint64(seed), 23)))
		tables, requests = append(tables, table), append(requests, Request{File: pdfOf(table.pages...)})
	}
	inCells := 0
	for seed, outcome := range realConverter(t).ConvertAll(t.Context(), requests) {
		require.NoError(t, outcome.Err)
		assert.NoError(t, tables[seed].check(outcome.Markdown), "seed %d:\n%s", seed, outcome.Markdown)
		if !strings.Contains(outcome.Markdown, "```") {
			inCells++
		}
	}
	require.Greater(t, inCells, len(tables)/2, "most plain tables should come as Markdown")
}

// pdfOf returns a PDF whose pages draw some contents, with Helvetica as /F.
func pdfOf(pages ...string) format.File {
	var kids, objects bytes.Buffer
	for i, content := range pages {
		page := 3 + 2*i
		fmt.Fprintf(&kids, "%d 0 R ", page)
		fmt.Fprintf(&objects, "%d 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents %d 0 R", page, page+1)
		fmt.Fprint(&objects, "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n")
		fmt.Fprintf(&objects, "%d 0 obj<</Length %d>>stream\n%s\nendstream endobj\n", page+1, len(content), content)
	}
	return format.File{Data: fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"+
		"2 0 obj<</Type/Pages/Kids[%s]/Count %d>>endobj\n%strailer<</Root 1 0 R>>", &kids, len(pages), &objects)}
}

const fontSize = 9.0

// widthOf knows the characters that the tables are made of. Most of them are as wide as a digit.
func widthOf(text string) (width float64) {
	for _, r := range text {
		if r == ' ' || r == '.' {
			width += 0.278 * fontSize
		} else {
			width += 0.556 * fontSize
		}
	}
	return width
}

type drawnColumn struct {
	heading                  string
	left, width              float64
	alignment, headAlignment float64 // 0 is left, 0.5 the centre and 1 right
	isNumeric                bool
	filled                   float64 // the share of its cells
}

type drawnTable struct {
	random  *rand.Rand
	columns []drawnColumn
	pages   []string
	y       float64
	// columnOf has each word that was drawn, all of which differ.
	columnOf map[string]int
}

func newDrawnTable(random *rand.Rand) *drawnTable {
	d := &drawnTable{random: random, columnOf: map[string]int{}}
	pick := func(choices ...float64) float64 { return choices[random.IntN(len(choices))] }
	left, count := 30.0, 3+random.IntN(4)
	for i := range count {
		c := drawnColumn{left: left, width: 45 + random.Float64()*(540/float64(count)-55), filled: 1}
		c.alignment, c.heading = pick(0, 0.5, 1), d.newWord(i, false)
		c.headAlignment = pick(c.alignment, c.alignment, 0, 0.5)
		c.isNumeric = i == count-1 || i > 0 && random.IntN(3) > 0
		if i > 0 && i < count-1 {
			c.filled = pick(1, 0.7, 0.4, 0.1)
		}
		d.columns, left = append(d.columns, c), left+c.width+pick(5, 8, 10)
	}

	pitch, rowsOnPage, repeatsHeadings := pick(11, 14, 20), 3+random.IntN(12), random.IntN(3) == 0
	for row := range 3 + random.IntN(20) {
		if row%rowsOnPage == 0 {
			d.startPage(row == 0 || repeatsHeadings, pitch)
		}
		if random.IntN(7) == 0 {
			d.draw(30, "Delivered in one parcel to the address that the order gave")
			d.y -= pitch
		}
		d.drawRow()
		d.y -= pitch
	}
	return d
}

func (d *drawnTable) startPage(hasHeadings bool, pitch float64) {
	d.pages, d.y = append(d.pages, ""), 770
	d.draw(30, "Allotment Society")
	d.draw(500, "Statement")
	d.y -= 40
	if hasHeadings {
		for _, c := range d.columns {
			d.draw(c.left+c.headAlignment*(c.width-widthOf(c.heading)), c.heading)
		}
		d.y -= pitch
	}
}

func (d *drawnTable) drawRow() {
	top, bottom := d.y, d.y
	for i, c := range d.columns {
		if d.random.Float64() >= c.filled {
			continue
		}
		lines := 1
		if !c.isNumeric && d.random.IntN(4) == 0 {
			lines += 1 + d.random.IntN(3)
		}
		for line := range lines {
			text := d.newWord(i, c.isNumeric)
			if !c.isNumeric && c.width > 80 && d.random.IntN(2) == 0 {
				text += " " + d.newWord(i, false)
			}
			d.y = top - 10.5*float64(line)
			d.draw(c.left+c.alignment*(c.width-widthOf(text)), text)
			bottom = min(bottom, d.y)
		}
	}
	d.y = bottom
}

func (d *drawnTable) draw(x float64, text string) {
	d.pages[len(d.pages)-1] += fmt.Sprintf("BT /F %g Tf %.2f %.2f Td (%s) Tj ET\n", fontSize, x, d.y, text)
}

func (d *drawnTable) newWord(column int, isNumeric bool) string {
	for {
		letters := make([]byte, 4+d.random.IntN(4))
		for i := range letters {
			letters[i] = "bdghnpqu"[d.random.IntN(8)]
		}
		word := string(letters)
		if isNumeric {
			word = fmt.Sprintf("%d.%02d", d.random.IntN(1<<d.random.IntN(17)), d.random.IntN(100))
		}
		if _, isTaken := d.columnOf[word]; !isTaken {
			d.columnOf[word] = column
			return word
		}
	}
}

// span is where a word stands: in a cell, or from one character of its line to another.
type span struct {
	word     string
	from, to int
}

func (d *drawnTable) check(markdown string) error {
	found := map[string]bool{}
	for block := range strings.SplitSeq(markdown, "\n\n") {
		spans := d.spansIn(block)
		for _, s := range spans {
			found[s.word] = true
			column := d.columnOf[s.word]
			isHeading := func(other span) bool { return other.word == d.columns[column].heading }
			heading := slices.IndexFunc(spans, isHeading)
			isOutOfOrder := func(other span) bool { return d.columnOf[other.word] < column && other.to > s.from }
			switch {
			case heading < 0 || !strings.ContainsAny(block[:1], "|`"):
				return fmt.Errorf("%s is in no table with its heading", s.word)
			case block[0] == '|' && spans[heading].from != s.from, slices.ContainsFunc(spans, isOutOfOrder):
				return fmt.Errorf("%s is not under %s", s.word, d.columns[column].heading)
			}
		}
	}
	if len(found) != len(d.columnOf) {
		return fmt.Errorf("only %d of %d words are there", len(found), len(d.columnOf))
	}
	return nil
}

func (d *drawnTable) spansIn(block string) (spans []span) {
	for line := range strings.Lines(block) {
		at := 0
		for word := range strings.FieldsSeq(line) {
			at += strings.Index(line[at:], word)
			s := span{word, at, at + len(word)}
			if block[0] == '|' {
				cell := strings.Count(line[:at], "|")
				s.from, s.to = cell, cell+1
			}
			if _, isDrawn := d.columnOf[word]; isDrawn {
				spans = append(spans, s)
			}
			at += len(word)
		}
	}
	return spans
}
