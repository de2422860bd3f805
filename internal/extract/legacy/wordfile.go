package legacy

import (
	"errors"
	"sort"

	"golang.org/x/text/encoding/charmap"

	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/format"
)

// The stories, in the order of Word's text.
const (
	storyMain = iota
	storyFootnotes
	storyHeaders
	_
	storyComments
	storyEndnotes
	storyTextBoxes
	storyHeaderTextBoxes
)

// The places, in FibRgFcLcb97, of the structures in the table stream.
const (
	stylesheet      = 1
	plcFootnoteRef  = 2
	plcFootnoteText = 3
	plcCommentRef   = 4
	plcCommentText  = 5
	plcHeaders      = 11
	plcBteChpx      = 12
	plcBtePapx      = 13
	fontTable       = 15
	clx             = 33
	plcEndnoteRef   = 46
	plcEndnoteText  = 47
	plfLst          = 73
	plfLfo          = 74
)

// Offsets in the Fib, which begins the main stream.
const (
	fibVersion      = 0x02
	fibFlags        = 0x0A
	fibStoryLengths = 0x4C
	fibTables       = 0x9A
)

// wordFile finds a document's characters. A position counts characters, and an offset bytes of the main stream.
type wordFile struct {
	main, tables, data binfile.Bytes
	pieces             []piece
}

// piece is a stretch of text that is stored in one place.
type piece struct {
	start, end int // positions
	offset     int
	charBytes  int
}

func openWord(streams binfile.Streams) (*wordFile, error) {
	const word97, isEncrypted, usesTable1 = 0xC0, 0x0100, 0x0200
	w := &wordFile{main: streams["WordDocument"], tables: streams["0Table"], data: streams["Data"]}
	flags := w.main.U16(fibFlags)
	switch {
	case flags&isEncrypted != 0:
		return nil, format.Protected("a Word document")
	case w.main.U16(fibVersion) < word97:
		return nil, format.Unsupported("a document of Word 95 or earlier")
	case flags&usesTable1 != 0:
		w.tables = streams["1Table"]
	}
	if err := w.readPieces(); err != nil {
		return nil, err
	}
	if w.storyLength(storyMain) > w.length() {
		return nil, binfile.ErrShort
	}
	return w, nil
}

func (w *wordFile) table(place int) binfile.Bytes {
	return w.tables.Slice(w.tableOffset(place), w.main.U32(fibTables+8*place+4))
}

func (w *wordFile) tableOffset(place int) int { return w.main.U32(fibTables + 8*place) }

func (w *wordFile) readPieces() error {
	const isFormatting, pcdBytes, isCompressed = 1, 8, 1 << 30
	list := w.table(clx)
	for list.U8(0) == isFormatting {
		list = list.From(3 + list.U16(1))
	}
	list = list.Slice(5, list.U32(1))
	count := (len(list) - 4) / (4 + pcdBytes)
	if count < 1 {
		return errors.New("the document has no pieces of text")
	}
	for i := range count {
		offset := list.U32(4*(count+1) + pcdBytes*i + 2)
		p := piece{start: list.U32(4 * i), end: list.U32(4*i + 4), offset: offset, charBytes: 2}
		if p.offset&isCompressed != 0 {
			p.offset, p.charBytes = (p.offset&^isCompressed)/2, 1
		}
		if p.start != w.length() || !w.main.Has(p.offset, (p.end-p.start)*p.charBytes) {
			return binfile.ErrShort
		}
		w.pieces = append(w.pieces, p)
	}
	return nil
}

func (w *wordFile) length() int {
	if len(w.pieces) == 0 {
		return 0
	}
	return w.pieces[len(w.pieces)-1].end
}

func (w *wordFile) storyLength(story int) int { return w.main.U32(fibStoryLengths + 4*story) }

// story returns where one begins and ends.
func (w *wordFile) story(story int) (start, end int) {
	for before := range story {
		start += w.storyLength(before)
	}
	return min(start, w.length()), min(start+w.storyLength(story), w.length())
}

// char returns the character at a position below length, and its offset.
func (w *wordFile) char(position int) (letter rune, offset int) {
	p := w.pieces[sort.Search(len(w.pieces), func(i int) bool { return w.pieces[i].end > position })]
	offset = p.offset + (position-p.start)*p.charBytes
	if p.charBytes == 1 {
		return charmap.Windows1252.DecodeByte(w.main[offset]), offset
	}
	return rune(w.main.U16(offset)), offset
}

// formatting is the runs of characters, or the paragraphs, in the order of their offsets.
type formatting []formatted

type formatted struct {
	end        int // an offset
	properties binfile.Bytes
}

// formatting reads the pages that one of the two PlcBte tables names.
func (w *wordFile) formatting(place int) (all formatting) {
	const pageBytes, bxPapBytes = 512, 13
	list := w.table(place)
	count := (len(list) - 4) / 8
	for i := range min(count, len(w.main)/pageBytes) {
		page := w.main.Slice(list.U32(4*(count+1)+4*i)*pageBytes, pageBytes)
		runs := page.U8(pageBytes - 1)
		places := page.From(4 * (runs + 1))
		for run := range runs {
			f := formatted{end: page.U32(4*run + 4)}
			if at := 2 * places.U8(run); place == plcBteChpx && at > 0 {
				f.properties = page.Slice(at+1, page.U8(at))
			}
			if at := 2 * places.U8(run*bxPapBytes); place == plcBtePapx && at > 0 {
				f.properties = page.Slice(at+1, 2*page.U8(at)-1)
				if page.U8(at) == 0 { // the length follows
					f.properties = page.Slice(at+2, 2*page.U8(at+1))
				}
			}
			all = append(all, f)
		}
	}
	return all
}

// at returns what covers an offset, or nil.
func (f formatting) at(offset int) *formatted {
	if i := sort.Search(len(f), func(i int) bool { return f[i].end > offset }); i < len(f) {
		return &f[i]
	}
	return nil
}
