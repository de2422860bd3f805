package extract

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/failure"
)

func TestEquationsReadAsTyped(t *testing.T) {
	in := func(name, text string) string { return "<" + name + "><r><t>" + text + "</t></r></" + name + ">" }
	for want, math := range map[string]string{
		"2 3/4":     "<r><t>2</t></r><f>" + in("num", "3") + in("den", "4") + "</f>",
		"(a+b)/c":   "<f>" + in("num", "a+b") + in("den", "c") + "</f>",
		"x^2 3":     "<sSup>" + in("e", "x") + in("sup", "2") + "</sSup><r><t>3</t></r>",
		"√[3](n-1)": "<rad>" + in("deg", "3") + in("e", "n-1") + "</rad>",
	} {
		assert.Equal(t, want, read(t, wordFile(t, "<p><oMath>"+math+"</oMath></p>")).Markdown)
	}
}

func TestASlidesChartAndComments(t *testing.T) {
	file := officeFile(t, "ppt/presentation.xml",
		"ppt/presentation.xml", `<presentation xmlns:r="`+relationshipTypes+
			`"><sldIdLst><sldId r:id="slide"/></sldIdLst></presentation>`,
		"ppt/_rels/presentation.xml.rels", linksTo("slide", "slides/1.xml", "commentAuthors", "authors.xml"),
		"ppt/authors.xml", `<cmAuthorLst><cmAuthor id="1" name="Ines"/></cmAuthorLst>`,
		"ppt/slides/_rels/1.xml.rels", linksTo("chart", "../chart.xml", "comments", "../comments.xml"),
		"ppt/comments.xml", `<cmLst><cm authorId="1"><text>Too low?</text></cm></cmLst>`,
		"ppt/chart.xml", `<chartSpace><title><tx><p><r><t>Yield</t></r></p></tx></title><ser><tx><v>Pears</v></tx>
			<cat><pt idx="0"><v>May</v></pt><pt idx="1"><v>June</v></pt></cat><val><pt idx="1"><v>12</v></pt></val></ser>`+
			`</chartSpace>`,
		"ppt/slides/1.xml", `<sld xmlns:r="`+relationshipTypes+`"><chart r:id="chart"/><oleObj/></sld>`)
	assert.Equal(t, `## Slide 1

[chart: Yield]

|  | Pears |
| --- | --- |
| May |
| June | 12 |

[embedded object, not read]

- Comment by Ines: Too low?`, read(t, file).Markdown)
}

func TestASheetKeepsAllThatAPersonCanReach(t *testing.T) {
	const sheet = "Sheet1"
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetCol(sheet, "A1", &[]any{"Account", 123456789012345, "filtered", "Terms"}))
	require.NoError(t, book.AutoFilter(sheet, "A1:A4",
		[]excelize.AutoFilterOptions{{Column: "A", Expression: "x == Terms"}}))
	require.NoError(t, book.SetRowVisible(sheet, 3, false))
	require.NoError(t, book.SetCellHyperLink(sheet, "A4", "https://example.test/terms", "External"))
	require.NoError(t, book.AddComment(sheet, excelize.Comment{Cell: "A2", Author: "Ines", Text: "Closed in May"}))
	require.NoError(t, book.AddShape(sheet,
		&excelize.Shape{Cell: "C1", Type: "rect", Paragraph: []excelize.RichTextRun{{Text: "In a box"}}}))
	data, err := book.WriteToBuffer()
	require.NoError(t, err)

	text := read(t, format.File{Data: data.Bytes()}).Markdown
	for _, want := range []string{
		"| 123456789012345 |", "| filtered |", "a filter hides them: 1", "[Terms](https://example.test/terms)",
		"Comment on A2 by Ines: Closed in May", "In a box",
	} {
		assert.Contains(t, text, want)
	}
}

func TestWorkbookWithExcelsDefaultPassword(t *testing.T) {
	locked := func(password string) format.File {
		book := excelize.NewFile()
		require.NoError(t, book.SetCellValue("Sheet1", "A1", "open"))
		var data bytes.Buffer
		require.NoError(t, book.Write(&data, excelize.Options{Password: password}))
		return format.File{Data: data.Bytes()}
	}
	assert.Contains(t, read(t, locked("VelvetSweatshop")).Markdown, "| open |")
	_, err := run(Request{File: locked("another")})
	requireFailure(t, err, failure.Unsupported, "password-protected")
}

func TestRichTextKeepsSpansAndAnswers(t *testing.T) {
	for source, want := range map[string]string{
		`\trowd\cellx20\cellx400\cellx600\intbl Item\cell Qty\cell Sum\cell\row\trowd\cellx400\cellx600\intbl Total\cell ` +
			`50\cell\row`: "| Total |  | 50 |",

		`{\field{\*\fldinst FORMDROPDOWN {\*\formfield{\fftype2\ffres1{\*\ffl Small}{\*\ffl Large}}}}{\fldrslt}}`: "Large",

		`{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt}}`: "☒",

		`{\field{\*\fldinst FORMCHECKBOX}{\fldrslt}}`: "[form field, not read]",
	} {
		assert.Contains(t, read(t, format.File{Data: []byte(`{\rtf1` + source + "}")}).Markdown, want)
	}
}

func TestASheetMarksStruckAndRaisedText(t *testing.T) {
	book := excelize.NewFile()
	struck, err := book.NewStyle(&excelize.Style{Font: &excelize.Font{Strike: true}})
	require.NoError(t, err)
	require.NoError(t, book.SetCellValue("Sheet1", "A1", 500))
	require.NoError(t, book.SetCellStyle("Sheet1", "A1", "A1", struck))
	require.NoError(t, book.SetCellRichText("Sheet1", "B1",
		[]excelize.RichTextRun{{Text: "10"}, {Text: "3", Font: &excelize.Font{VertAlign: "superscript"}}}))
	data, err := book.WriteToBuffer()
	require.NoError(t, err)
	assert.Contains(t, read(t, format.File{Data: data.Bytes()}).Markdown, "| ~~500~~ | 10^3 |")
}
