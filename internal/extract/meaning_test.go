package extract

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/extract/outlook"
	"mcp-mail/internal/failure"
)

func TestASubscriptDoesNotFuseWithANumber(t *testing.T) {
	lowered := func(text string) string { return `<r><rPr><vertAlign val="subscript"/></rPr><t>` + text + `</t></r>` }
	plain := func(text string) string { return `<r><t>` + text + `</t></r>` }
	paragraph := plain("101") + lowered("2") + plain(", H") + lowered("2") + plain("O, x") + lowered("1") + plain("5")
	for name, file := range map[string]format.File{
		"Word":      wordFile(t, "<p>"+paragraph+"</p>"),
		"Rich Text": {Data: []byte(`{\rtf1 101{\sub 2}, H{\sub 2}O, x{\sub 1}5}`)},
		"HTML":      {Name: "a.html", Data: []byte("101<sub>2</sub>, H<sub>2</sub>O, x<sub>1</sub>5")},
	} {
		assert.Equal(t, "101₂, H2O, x₁5", read(t, file).Markdown, name)
	}
	drawn := pdfOf("BT /F 12 Tf 50 700 Td (101) Tj /F 8 Tf -2 Ts (2) Tj ET")
	assert.Contains(t, readInChild(t, drawn).Markdown, "101₂")
}

func TestTheParagraphsOfACellStayApart(t *testing.T) {
	cell := func(first, second string) string {
		return "<tc><p><r><t>" + first + "</t></r></p><p><r><t>" + second + "</t></r></p></tc>"
	}
	file := wordFile(t, "<tbl><tr>"+cell("Rent", "Water")+cell("90", "12")+"</tr></tbl>")
	assert.Contains(t, read(t, file).Markdown, "| Rent; Water | 90; 12 |")
}

func TestGlyphsThatPDFiumMisreads(t *testing.T) {
	replacedPoint := "BT /F 12 Tf 50 700 Td (11,062) Tj /Span<</ActualText(.)>>BDC (.) Tj EMC (6) Tj ET"
	assert.Contains(t, readInChild(t, pdfOf(replacedPoint)).Markdown, "11,062.6")

	const letters = "1 begincodespacerange <00> <FF> endcodespacerange 2 beginbfchar <6D> <21B5> <77> <0000> endbfchar"
	file := pdfOf("BT /F 12 Tf 50 700 Td (emort, nawon) Tj ET")
	file.Data = []byte(strings.NewReplacer(
		"/Helvetica", "/Helvetica/ToUnicode 9 0 R",
		"trailer", "9 0 obj<</Length 98>>stream\n"+letters+"\nendstream endobj\ntrailer",
	).Replace(string(file.Data)))
	for _, options := range []format.Options{{}, {ForSearch: true}} {
		document, err := realConverter(t).Convert(t.Context(), Request{File: file, Options: options})
		require.NoError(t, err)
		assert.Contains(t, document.Markdown, "effort, na\uFFFDon")
	}
}

func TestOutlooksItemsShowTheirFields(t *testing.T) {
	const appointments = "\x02\x20\x06\x00\x00\x00\x00\x00\xC0\x00\x00\x00\x00\x00\x00\x46"
	const noonIn1970 = (11_644_473_600 + 12*3600) * 10_000_000
	start := binary.LittleEndian.AppendUint64([]byte("\x40\x00\x60\x00\x00\x00\x00\x00"), noonIn1970)
	for want, streams := range map[string]binfile.Streams{
		"- Start: 1970-01-01T12:00:00Z\n- Place: The shed": {
			"__substg1.0_001A001E":                     []byte("IPM.Appointment"),
			"__properties_version1.0":                  append(make([]byte, 32), start...),
			"__nameid_version1.0/__substg1.0_00020102": []byte(appointments),
			"__nameid_version1.0/__substg1.0_00030102": []byte("\x08\x82\x00\x00\x06\x00\x05\x00"),
			"__substg1.0_8005001E":                     []byte("The shed"),
		},
		"- Organisation: Mill Lane Nursery\n- Phone (cell): 555 0100": {
			"__substg1.0_001A001E": []byte("IPM.Contact"),
			"__substg1.0_3A16001E": []byte("Mill Lane Nursery"),
			"__substg1.0_3A1C001E": []byte("555 0100"),
		},
	} {
		out := &format.Output{Job: &format.Job{Budget: &format.Budget{}}}
		require.NoError(t, outlook.ReadMessage(streams, out))
		assert.Equal(t, want, out.Finish().Markdown)
	}
}

func TestAPasswordOpensAWorkbook(t *testing.T) {
	book := excelize.NewFile()
	require.NoError(t, book.SetCellValue("Sheet1", "A1", "Net pay"))
	var locked bytes.Buffer
	require.NoError(t, book.Write(&locked, excelize.Options{Password: "rhubarb"}))
	open := func(password string) (Result, error) {
		return run(Request{File: format.File{Data: locked.Bytes()}, Options: format.Options{Password: password}})
	}

	result, err := open("rhubarb")
	require.NoError(t, err)
	assert.Contains(t, result.Markdown, "Net pay")
	_, err = open("custard")
	requireFailure(t, err, failure.InvalidArgument, "password is wrong")
}
