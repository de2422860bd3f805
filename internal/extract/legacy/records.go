package legacy

import (
	"strings"
	"unicode/utf16"

	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/format"
)

// The types of a workbook's records.
const (
	recordFormula    = 0x0006
	recordEOF        = 0x000A
	recordNote       = 0x001C
	record1904       = 0x0022
	recordFilePass   = 0x002F
	recordFont       = 0x0031
	recordContinue   = 0x003C
	recordObject     = 0x005D
	recordColumns    = 0x007D
	recordSheet      = 0x0085
	recordFilterMode = 0x009B
	recordNumbers    = 0x00BD // MulRk
	recordStyle      = 0x00E0 // XF
	recordStrings    = 0x00FC // SST
	recordShared     = 0x00FD // LabelSst
	recordTextBox    = 0x01B6 // TxO
	recordLink       = 0x01B8
	recordNumber     = 0x0203
	recordLabel      = 0x0204
	recordBoolOrErr  = 0x0205
	recordString     = 0x0207
	recordRow        = 0x0208
	recordShort      = 0x027E // RK
	recordFormat     = 0x041E
	recordBOF        = 0x0809
)

const recordHead = 4

// record is one with the Continue records that follow it.
type record struct {
	kind      int
	data      binfile.Bytes
	continued []binfile.Bytes
}

// nextRecord also returns what follows the record.
func nextRecord(stream binfile.Bytes) (r record, rest binfile.Bytes, err error) {
	for isFirst := true; isFirst || stream.U16(0) == recordContinue; isFirst = false {
		length := stream.U16(2)
		if !stream.Has(recordHead, length) {
			return r, nil, binfile.ErrShort
		}
		if isFirst {
			r.kind, r.data = stream.U16(0), stream.Slice(recordHead, length)
		} else {
			r.continued = append(r.continued, stream.Slice(recordHead, length))
		}
		stream = stream.From(recordHead + length)
	}
	return r, stream, nil
}

// stringReader reads Excel's strings, which may break off at the end of a record and go on in the next.
type stringReader struct {
	rest  binfile.Bytes
	more  []binfile.Bytes
	fonts fonts // of a string's runs
}

func (r record) stringsFrom(at int) *stringReader {
	return &stringReader{rest: r.data.From(at), more: r.continued}
}

// hasMore moves on to the next record if this one is used up.
func (s *stringReader) hasMore() bool {
	for len(s.rest) == 0 && len(s.more) > 0 {
		s.rest, s.more = s.more[0], s.more[1:]
	}
	return len(s.rest) > 0
}

func (s *stringReader) number(bytes int) int {
	s.hasMore()
	value := s.rest.Slice(0, bytes).U32(0)
	s.rest = s.rest.From(bytes)
	return value
}

func (s *stringReader) skip(bytes int) {
	for bytes > 0 && s.hasMore() {
		step := min(bytes, len(s.rest))
		s.rest, bytes = s.rest[step:], bytes-step
	}
}

// next reads a string whose length takes some bytes.
func (s *stringReader) next(lengthBytes int) string { return s.text(s.number(lengthBytes)) }

// text reads a string's flags and its characters.
func (s *stringReader) text(length int) string {
	const isWide, hasPhonetics, hasRuns = 0x01, 0x04, 0x08
	flags, runs, phoneticBytes := s.number(1), 0, 0
	if flags&hasRuns != 0 {
		runs = s.number(2)
	}
	if flags&hasPhonetics != 0 {
		phoneticBytes = s.number(4)
	}
	var units []uint16
	for len(units) < length && (len(s.rest) > 0 || len(s.more) > 0) {
		if len(s.rest) == 0 { // each record says anew how wide its characters are
			flags = s.number(1)
			continue
		}
		units = append(units, uint16(s.number(1+flags&isWide)))
	}
	text := s.withRuns(units, runs)
	s.skip(phoneticBytes)
	return strings.TrimRight(text, "\x00")
}

// withRuns reads where each run of a string starts, and its font.
func (s *stringReader) withRuns(units []uint16, runs int) string {
	var text format.Runs
	var look format.Look
	start := 0
	for ; runs > 0 && s.hasMore(); runs-- {
		end := min(max(s.number(2), start), len(units))
		text.Add(string(utf16.Decode(units[start:end])), look)
		start, look = end, s.fonts.at(s.number(2))
	}
	text.Add(string(utf16.Decode(units[start:])), look)
	return text.String()
}
