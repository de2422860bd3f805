package extract

import (
	"os"
	"strings"
	"testing"

	"mcp-mail/internal/extract/format"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func sheetFile(t *testing.T, rows string) format.File {
	t.Helper()
	return zipped(t, "mimetype", "", "META-INF/manifest.xml", "<manifest/>", "content.xml",
		`<body><spreadsheet><table name="S">`+rows+"</table></spreadsheet></body>")
}

func TestSpreadsheetsFromLibreOffice(t *testing.T) {
	for _, name := range []string{"budget.xlsx", "budget.ods"} {
		document := read(t, attachment(t, name))
		assert.Equal(t, `## Budget

| Item | Due | Amount | Share | Paid at |
| --- | --- | --- | --- | --- |
| Seeds | 2026-03-04 | 1,234.50 USD | 25% | 2026-03-05 14:30 |
| Tools | 2026-11-12 | 80.00 USD | 75% |
| Total |  | 1,314.50 USD |

[Cells left out, since their row or column is hidden: 4.]

[A hidden sheet is left out.]

## People

| Name | Mail |
| --- | --- |
| Tomas Lind | tomas@example.test |`, strings.Replace(document.Markdown, "14:30:00", "14:30", 1), name)
		assert.Positive(t, document.HiddenChars)
		assert.Empty(t, document.Missing)
	}
}

func TestExcelFormats(t *testing.T) {
	for want, style := range map[string][]excelize.Style{

		"2026-03-04": {{NumFmt: 14}, {NumFmt: 16}, {NumFmt: 57}, {CustomNumFmt: new(`[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`)}},

		"2026-03-04 12:00":    {{NumFmt: 22}},
		"2026-03-04 12:00:00": {{CustomNumFmt: new("d.m.yy h:mm:ss AM/PM")}},
		"12:00":               {{NumFmt: 20}},
		"46085.5 days":        {{CustomNumFmt: new(`0.0 "days";[Red]0`)}},
	} {
		for _, style := range style {
			book := excelize.NewFile()
			id, err := book.NewStyle(&style)
			require.NoError(t, err)
			require.NoError(t, book.SetCellValue("Sheet1", "A1", 46085.5))
			require.NoError(t, book.SetCellStyle("Sheet1", "A1", "A1", id))
			data, err := book.WriteToBuffer()
			require.NoError(t, err)
			assert.Contains(t, read(t, format.File{Data: data.Bytes()}).Markdown, "| "+want+" |")
		}
	}
}

func TestAHalfIsRoundedUpAsInExcel(t *testing.T) {
	book := excelize.NewFile()
	for i, c := range []struct {
		value float64
		code  string
	}{{42.5 * 0.19, "0.00"}, {-1.005, "0.00"}, {1234567.005, "#,##0.00"}, {0.285, "0%"}, {1.005, "@"}, {2.5, "0.###"},
		{45000.5, "0.0000000000"}, {2.5, "0.00E+00"}} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &c.code})
		require.NoError(t, err)
		cell := string(rune('A'+i)) + "1"
		require.NoError(t, book.SetCellValue("Sheet1", cell, c.value))
		require.NoError(t, book.SetCellStyle("Sheet1", cell, cell, style))
	}
	data, err := book.WriteToBuffer()
	require.NoError(t, err)
	assert.Contains(t, read(t, format.File{Data: data.Bytes()}).Markdown,
		"| 8.08 | -1.01 | 1,234,567.01 | 29% | 1.005 | 2.5 | 45000.5000000000 | 2.50E+00 |")
}

func TestACommentOnAHiddenCellIsHidden(t *testing.T) {
	book := excelize.NewFile()
	require.NoError(t, book.SetCellValue("Sheet1", "A1", "a"))
	require.NoError(t, book.AddComment("Sheet1", excelize.Comment{Cell: "A1", Text: "shown"}))
	require.NoError(t, book.AddComment("Sheet1", excelize.Comment{Cell: "B1", Text: "secret"}))
	require.NoError(t, book.SetColVisible("Sheet1", "B", false))
	data, err := book.WriteToBuffer()
	require.NoError(t, err)
	text := read(t, format.File{Data: data.Bytes()}).Markdown
	assert.Contains(t, text, "shown")
	assert.NotContains(t, text, "secret")
}

func excelFile(t *testing.T, sheet string) format.File {
	t.Helper()
	return officeFile(t, "xl/workbook.xml",
		"xl/workbook.xml", `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="`+
			relationshipTypes+`"><sheets><sheet name="S" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", linksTo("worksheet", "worksheets/sheet1.xml"),
		"xl/worksheets/sheet1.xml", sheet)
}

func TestLargeSheetIsNotSpilledToDisk(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, dir)
	}
	// Past excelize's default of 16 MiB, and long enough to be shortened.
	row := `<row><c t="str"><v>` + strings.Repeat("x", 30_000) + "</v></c></row>"
	sheet := "<worksheet><sheetData>" + strings.Repeat(row, 600) + "</sheetData></worksheet>"
	assert.Equal(t, format.TooMuchText, read(t, excelFile(t, sheet)).Missing)
	assert.NoError(t, os.Remove(dir), "only an empty directory can be removed")
}

func TestRepeatCounts(t *testing.T) {
	const endless = `="2000000000"`
	padded := read(t, sheetFile(t, `<table-column number-columns-repeated`+endless+`/>
		<table-row number-rows-repeated="2"><table-cell number-columns-repeated="2"><p>a</p></table-cell>`+
		`<table-cell number-columns-repeated`+endless+`/></table-row>
		<table-row number-rows-repeated`+endless+`><table-cell number-columns-repeated`+endless+`/></table-row>`))
	assert.Equal(t, "## S\n\n| a | a |\n| --- | --- |\n| a | a |", padded.Markdown)
	assert.Empty(t, padded.Missing)

	wide := read(t, sheetFile(t, `<table-row><table-cell number-columns-repeated`+endless+
		`><p>a</p></table-cell></table-row>`))
	assert.Equal(t, format.MaxColumns, strings.Count(wide.Markdown, "a"))
	assert.NotEmpty(t, wide.Missing)

	long := read(t, sheetFile(t, `<table-row number-rows-repeated`+endless+`><table-cell><p>`+strings.Repeat("a", 1000)+
		`</p></table-cell></table-row>`))
	assert.InDelta(t, format.MaxMarkdown, len(long.Markdown), 2000)
	assert.NotEmpty(t, long.Missing)
}

func TestFormulasWithoutResultsAreReported(t *testing.T) {
	const cells = `<c><f>1+1</f><v>2</v></c><c t="str"><f>""</f><v></v></c><c><f>1+2</f><v/></c><c><f>1+3</f></c>`
	document := read(t, excelFile(t, "<worksheet><sheetData><row>"+cells+"</row></sheetData></worksheet>"))
	assert.Equal(t, "## S\n\n| 2 |\n| --- |\n\n[Formulas shown as empty, since the file does not hold their results: 2.]",
		document.Markdown)
}
