package extract

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/failure"
)

func TestText(t *testing.T) {
	const page = `<html><p>a<span hidden>b</span></p></html>`
	for name, c := range map[string]struct {
		file format.File
		want string
	}{
		"CSV labelled as Excel":  {attachment(t, "plots.csv"), "Name;Fee\nJürgen;€40"},
		"CSV with a signature":   {format.File{Name: "a.csv", Data: []byte("MZ,Mainz")}, "MZ,Mainz"},
		"UTF-16":                 {format.File{Data: []byte("\xff\xfea\x00\xe9\x00")}, "aé"},
		"invisible characters":   {format.File{Data: []byte("a\u202Eb\U000E0041c\n")}, "abc"},
		"empty":                  {format.File{}, "[The file has no visible text.]"},
		"HTML by name":           {attachment(t, "notice.html"), "# Notice\n\nWater is off."},
		"HTML by content":        {format.File{Name: "a.pdf", Data: []byte(page)}, "a"},
		"HTML source, as a text": {format.File{Name: "a.txt", Data: []byte(page)}, page},
		"ZIP": {
			attachment(t, "photos.zip"), "[A ZIP archive. Files: 2.]\n\n[Files inside, by their index for `inner`:]\n\n" +
				"- 0: photos/gate.txt (6 bytes)\n- 1: café (0 bytes)",
		},
		"mail": {attachment(t, "keys.eml"), `- From: Tomas Lind <tomas@example.test>
- To: Ines Okafor <ines@example.test>
- Date: Sun, 01 Mar 2026 09:00:00 +0100
- Subject: Schlüssel

The shed key is under the blue pot.

` + "[Files inside, by their index for `inner`:]\n\n- 0: keys.csv (6 bytes)"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, read(t, c.file).Markdown) })
	}
}

func TestLongTextIsCutBetweenCharacters(t *testing.T) {
	document := read(t, format.File{Data: []byte(strings.Repeat("€", format.MaxMarkdown/2)), Charset: "utf-8"})
	assert.NotEmpty(t, document.Missing)
	assert.Equal(t, format.MaxMarkdown/3, strings.Count(document.Markdown, "€"))
	assert.True(t, utf8.ValidString(document.Markdown))
}

func TestRefusals(t *testing.T) {
	lockedZIP := zipped(t, "a", "b")
	lockedZIP.Data[bytes.Index(lockedZIP.Data, []byte("PK\x01\x02"))+8] |= 1
	understated := wordFile(t, "")
	understated.Data[bytes.Index(understated.Data, []byte("PK\x01\x02"))+24] = 10
	for name, c := range map[string]struct {
		file  format.File
		code  failure.Code
		words string
	}{
		"locked Office": {attachment(t, "locked.xlsx"), failure.Unsupported, "password-protected"},
		"locked ODT":    {attachment(t, "locked.odt"), failure.Unsupported, "password-protected"},
		"locked ZIP":    {lockedZIP, failure.Unsupported, "password-protected"},
		"cut ZIP":       {attachment(t, "cut.docx"), failure.Unsupported, "damaged"},
		"cut image":     {format.File{Data: attachment(t, "logo.png").Data[:60]}, failure.Unsupported, "damaged"},
		"cut sheet": {
			excelFile(t, "<worksheet><sheetData><row><c><v>1</v></c></row><sender"), failure.Unsupported, "damaged",
		},
		"broken XML": {wordFile(t, "<sender></p>"), failure.Unsupported, "damaged"},

		"deep XML": {wordFile(t, strings.Repeat("<p>", 300)+strings.Repeat("</p>", 300)), failure.Unsupported, "damaged"},

		"understated size": {understated, failure.Unsupported, "damaged"},
		"only named PDF": {
			format.File{Name: "sender.pdf", Data: []byte("sender")}, failure.Unsupported, "a PDF, but is damaged",
		},
		"sound": {attachment(t, "bell.wav"), failure.Unsupported, "audio/wav"},
		"winmail.dat": {
			format.File{Data: []byte("\x78\x9f\x3e\x22\x00\x00\x01sender")}, failure.Unsupported, "winmail.dat",
		},
		"unknown": {
			format.File{Name: "sender.txt", ContentType: "sender/sender", Data: []byte("\x01\x00\x07sender")},
			failure.Unsupported, "unknown kind",
		},
		"ZIP bomb":   {attachment(t, "bomb.docx"), failure.TooLarge, "100 MiB"},
		"huge image": {attachment(t, "huge.png"), failure.TooLarge, "100 megapixels"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := realConverter(t).Convert(t.Context(), Request{File: c.file})
			requireFailure(t, err, c.code, c.words)
			assert.NotContains(t, err.Error(), "sender")
		})
	}
	_, err := realConverter(t).Convert(t.Context(),
		Request{File: format.File{Data: []byte("text")}, Options: format.Options{Page: 1}})
	requireFailure(t, err, failure.InvalidArgument, "only to a PDF")
}

// FuzzOfficeXML puts XML straight into each format, since a mutated ZIP file only fails its checksum.
func FuzzOfficeXML(f *testing.F) {
	f.Add(`<p><pPr><numPr><ilvl val="1"/><numId val="1"/></numPr></pPr><r><t>a</t></r></p><tbl><tr><tc><p/></tc></tr>` +
		`</tbl>`)
	f.Add(`<table-row number-rows-repeated="2"><table-cell><list><list-item><p>a<note>b</note></p></list-item></list>` +
		`</table-cell></table-row>`)
	f.Fuzz(func(t *testing.T, content string) {
		for _, file := range []format.File{wordFile(t, content), sheetFile(t, content)} {
			if document, err := run(Request{File: file}); err == nil {
				require.True(t, utf8.ValidString(document.Markdown))
				require.LessOrEqual(t, len(document.Markdown), 2*format.MaxMarkdown)
			}
		}
	})
}

func TestXMLNamesItsEncoding(t *testing.T) {
	assert.Contains(t, read(t, format.File{Data: []byte("<?xml version='1.0' encoding='ISO-8859-2'?>" +
		"<a>\xa3\xf3d\xbc</a>")}).Markdown, "Łódź")
	assert.Contains(t, read(t, format.File{Data: []byte(`<?xml version="1.0" encoding="utf-16"?><a>Łódź</a>`)}).Markdown,
		"Łódź", "as .NET mislabels it")
}
