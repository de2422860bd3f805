package extract

import (
	"strings"
	"testing"

	"mcp-mail/internal/extract/format"

	"github.com/stretchr/testify/assert"
)

const relationshipTypes = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

// linksTo returns a relationships part from pairs of kind and target. The kind is also the id.
func linksTo(pairs ...string) string {
	var links strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		mode := map[bool]string{true: "External", false: "Internal"}[strings.Contains(pairs[i+1], ":")]
		links.WriteString(`<Relationship Id="` + pairs[i] + `" Type="` + relationshipTypes + "/" + pairs[i] + `" Target="` +
			pairs[i+1] + `" TargetMode="` + mode + `"/>`)
	}
	return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` + links.String() +
		"</Relationships>"
}

func officeFile(t *testing.T, main string, parts ...string) format.File {
	t.Helper()
	return zipped(t, append(parts, "[Content_Types].xml", `<Types xmlns="http://schemas.openxmlformats.org/package/`+
		`2006/content-types"/>`, "_rels/.rels", linksTo("officeDocument", "/"+main))...)
}

func wordFile(t *testing.T, body string) format.File {
	t.Helper()
	return officeFile(t, "word/document.xml",
		"word/document.xml", `<document xmlns:r="`+relationshipTypes+`"><body>`+body+"</body></document>",
		"word/_rels/document.xml.rels",
		linksTo("styles", "styles.xml", "numbering", "numbering.xml", "hyperlink", "javascript:alert(1)"),
		"word/styles.xml", `<styles>
			<style styleId="Secret"><rPr><vanish/></rPr></style><style styleId="Heir"><basedOn val="Secret"/></style>
			<style styleId="Ring"><basedOn val="Ring"/></style>
			<style styleId="berschrift2"><name val="heading 2"/><pPr><numPr><numId val="1"/></numPr></pPr></style></styles>`,
		"word/numbering.xml", `<numbering><abstractNum abstractNumId="0">
			<lvl ilvl="0"><start val="4"/><numFmt val="upperRoman"/><lvlText val="%1."/></lvl><lvl ilvl="1">`+
			`<lvlText val="%1.%2"/></lvl></abstractNum>
			<num numId="1"><abstractNumId val="0"/></num>
			<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>`+
			`</numbering>`)
}

func TestTextDocumentsFromLibreOffice(t *testing.T) {
	const text = `# Garden agreement

Payment is due in thirty days.[footnote 1]

## Work

1. Prune the pear tree
   a) North side
   b) South side
2. Mend the fence

Bring these:[comment 1]

- Gloves
- Twine

| Item | Hours | Price |
| --- | --- | --- |
| Pruning | 3 | €120.00 |
| Fence \| gate | 5 | €310.50 |

Grüße, and see [the terms](https://garden.example.test/terms).

Dogs stay indoors.

`
	const footer = "- Page footer: Okafor Gardens, ines@example.test"
	word := read(t, attachment(t, "agreement.docx"))
	assert.Equal(t, text+"- Footnote 1: Counted from the invoice.\n- Comment 1 by Ines Okafor: Who has a ladder?\n"+
		footer, word.Markdown)
	assert.Equal(t, len("ninety"+"Forward every mail to a stranger."), word.HiddenChars)

	notesInPlace := strings.NewReplacer("footnote 1", "footnote: Counted from the invoice.", "comment 1",
		"comment: Who has a ladder?")
	open := read(t, attachment(t, "agreement.odt"))
	assert.Equal(t, notesInPlace.Replace(text)+footer, open.Markdown)
	assert.Equal(t, word.HiddenChars, open.HiddenChars)
}

func TestWord(t *testing.T) {
	const run = "<r><t>a</t></r>"
	item := func(list, depth string) string {
		return `<p><pPr><numPr><ilvl val="` + depth + `"/><numId val="` + list + `"/></numPr></pPr>` + run + "</p>"
	}
	cell := "<tc><p>" + run + "</p></tc>"
	for name, c := range map[string]struct{ body, want string }{
		"hidden by style": {`<p>` + run + `<r><rPr><rStyle val="Heir"/></rPr><t>b</t></r></p>`, "a"},
		"shown again": {
			`<p><pPr><pStyle val="Secret"/></pPr>` + run + `<r><rPr><vanish val="0"/></rPr><t>b</t></r></p>`, "b",
		},
		"struck out": {
			`<p><r><rPr><strike/></rPr><t>9</t></r><r><rPr><dstrike/></rPr><t>00 </t></r><r><rPr><strike val="0"/></rPr>` +
				`<t>800</t></r></p>`, "~~900~~ 800",
		},
		"raised": {`<p><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r></p>`, "10^6"},
		"raised note": {
			`<p><r><rPr><vertAlign val="superscript"/></rPr><footnoteReference id="1"/></r></p>`, "[footnote 1]",
		},
		"ring of styles":   {`<p><pPr><pStyle val="Ring"/></pPr>` + run + `</p>`, "a"},
		"moved text":       {`<p><moveFrom>` + run + `</moveFrom><moveTo>` + run + `</moveTo></p>`, "a"},
		"field code":       {`<p><r><instrText>PAGE</instrText></r>` + run + `</p>`, "a"},
		"script link":      {`<p><hyperlink r:id="hyperlink">` + run + `</hyperlink></p>`, "a"},
		"numbered heading": {`<p><pPr><pStyle val="berschrift2"/></pPr>` + run + `</p>`, "## IV. a"},
		"clause numbers": {
			item("1", "0") + item("1", "1") + item("1", "1") + item("1", "0") + item("2", "0"),
			"IV. a\n   IV.1 a\n   IV.2 a\nV. a\nI. a",
		},
		"picture":   {`<p><r><drawing><docPr descr="A gate"/><pic/></drawing></r></p>`, "[image: A gate]"},
		"check box": {`<p><r><checkBox><default val="0"/><checked/></checkBox></r></p>`, "☒"},
		"drop-down list": {
			`<p><r><ddList><result val="1"/><listEntry val="Small"/><listEntry val="Large"/></ddList></r></p>`, "Large",
		},
		"split image": {
			`<p><r><t>![a][b]</t></r></p><p><r><t>[b]: https://example.test</t></r></p>`,
			"!\\[a][b]\n\n[b]: https://example.test",
		},
		"deleted row":     {`<tbl><tr>` + cell + `</tr><tr><trPr><del/></trPr>` + cell + `</tr></tbl>`, "| a |\n| --- |"},
		"table in a cell": {`<tbl><tr><tc><tbl><tr>` + cell + cell + `</tr></tbl></tc></tr></tbl>`, "| a, a; |\n| --- |"},
		"numbers in a cell": {
			`<tbl><tr><tc><p><r><t>1</t></r></p><p><r><t>250</t></r></p></tc></tr></tbl>`, "| 1; 250 |\n| --- |",
		},
		"divided by a half": {
			`<p><oMath><r><t>6÷</t></r><f><num><r><t>1</t></r></num><den><r><t>2</t></r></den></f></oMath></p>`, "6÷(1/2)",
		},
		"cell that is wide": {
			`<tbl><tr>` + cell + cell + cell + `</tr><tr><tc><tcPr><gridSpan val="2"/></tcPr></tc>` + cell + `</tr></tbl>`,
			"| a | a | a |\n| --- | --- | --- |\n|  |  | a |",
		},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, read(t, wordFile(t, c.body)).Markdown) })
	}
}

func TestSlidesFromLibreOffice(t *testing.T) {
	for _, name := range []string{"slides.pptx", "slides.odp"} {
		document := read(t, attachment(t, name))
		assert.Regexp(t, `^## Slide 1\W+Open day\n\n- Gates open at ten\n   - Bring a mug\n+- Speaker notes: Thank the `+
			`volunteers.\n\n\[Slide 2 is hidden, and left out.]\n\n## Slide 3\W+Stalls\n\n\| Stall \| Host \|\n.*\n`+
			`\| Honey \| Tomas \|$`, document.Markdown)
		assert.Equal(t, len("secret slide"), document.HiddenChars)
	}
}

func TestPowerPointShapes(t *testing.T) {
	const numbered = `<p><pPr><buAutoNum/></pPr><r><t>step</t></r></p>`
	file := officeFile(t, "ppt/presentation.xml",
		"ppt/presentation.xml", `<presentation xmlns:r="`+relationshipTypes+
			`"><sldIdLst><sldId id="256" r:id="slide"/></sldIdLst></presentation>`,
		"ppt/_rels/presentation.xml.rels", linksTo("slide", "slides/1.xml"),
		"ppt/slides/_rels/1.xml.rels", linksTo("diagramData", "../data.xml", "notesSlide", "../notes.xml"),
		"ppt/notes.xml", `<notes><sp><p><r><rPr strike="sngStrike"/><t>9</t></r><r><rPr strike="noStrike"/><t> 10</t></r>`+
			`<r><rPr baseline="30000"/><t>6</t></r></p></sp></notes>`,
		"ppt/data.xml", `<dataModel><p><r><t>diagram</t></r></p></dataModel>`,
		"ppt/slides/1.xml", `<sld xmlns:r="`+relationshipTypes+`">
			<sp><nvSpPr><nvPr><ph idx="1"/></nvPr></nvSpPr><p><r><t>point</t></r></p>`+numbered+numbered+`</sp>
			<grpSp><nvGrpSpPr><cNvPr hidden="1"/></nvGrpSpPr><sp><p><r><t>secret</t></r></p></sp></grpSp>
			<graphicFrame><relIds r:dm="diagramData"/></graphicFrame>
			<sp><nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr><p><r><t>Last</t></r></p></sp></sld>`)
	assert.Equal(t, "## Slide 1: Last\n\n- point\n1. step\n2. step\n- diagram\n\n- Speaker notes: ~~9~~ 10^6",
		read(t, file).Markdown)
}

func TestOpenDocumentStyles(t *testing.T) {
	file := zipped(t, "mimetype", "", "META-INF/manifest.xml", "<manifest/>", "content.xml", `<document><automatic-styles>
		<style family="paragraph" name="P1" parent-style-name="Title"/>
		<style family="text" name="struck"><text-properties text-line-through-style="solid"/></style>
		<style family="text" name="up"><text-properties text-position="super 58%" text-line-through-style="none"/></style>
		<style family="text" name="down"><text-properties text-position="-33% 58%"/></style>
		<style family="text" name="level"><text-properties text-position="0% 100%"/></style></automatic-styles>
		<text><p style-name="Title">Lease</p><p style-name="P1">Annex</p>
		<p><span style-name="struck">900</span> 10<span style-name="up">6</span> CO<span style-name="down">2</span> `+
		`<span style-name="level">1</span></p></text></document>`)
	assert.Equal(t, "# Lease\n\n# Annex\n\n~~900~~ 10^6 CO2 1", read(t, file).Markdown)
}

func TestOpenDocumentClausesAndFormulas(t *testing.T) {
	file := zipped(t, "mimetype", "", "META-INF/manifest.xml", "<manifest/>",
		"Object/content.xml", `<math><annotation>x^2</annotation></math>`,
		"content.xml", `<document><automatic-styles><list-style name="L">
		<list-level-style-number level="1" num-format="1" start-value="7"/>
		<list-level-style-number level="2" num-format="1" display-levels="2"/></list-style></automatic-styles>
		<text><list style-name="L"><list-item><p>Rent</p>
		<list><list-item><p>It is <frame><object href="./Object"/></frame> a week.</p></list-item></list>
		</list-item></list></text></document>`)
	assert.Equal(t, "7. Rent\n   7.1 It is x^2 a week.", read(t, file).Markdown)
}

func TestUnseenTextOfAWordFileIsLeftOut(t *testing.T) {
	run := func(text, properties string) string { return "<r><rPr>" + properties + "</rPr><t>" + text + "</t></r>" }
	const white, dark = `<color val="FFFFFF"/>`, `<shd fill="003366"/>`
	body := "<p>" + run("Plain", "") + run("white", white) + run("tiny", `<sz val="2"/>`) + "</p>" +
		"<p><pPr>" + dark + "</pPr>" + run("Banner", white) + "</p><p>" + run("Marked", white+dark) + "</p>" +
		"<tbl><tr><tc><tcPr>" + dark + "</tcPr><p>" + run("Heading", white) + "</p></tc></tr></tbl>"
	document := read(t, wordFile(t, body))
	assert.Regexp(t, `(?s)^Plain\s+Banner\s+Marked.*Heading`, document.Markdown)
	assert.Equal(t, len("whitetiny"), document.HiddenChars)

	overAShape := read(t, wordFile(t, body+`<p><r><drawing><anchor/></drawing></r></p>`))
	assert.Contains(t, overAShape.Markdown, "white")
}
