package extract

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"image/color"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/extract/pdf"
	"mcp-mail/internal/extract/picture"
	"mcp-mail/internal/failure"
)

// drawnPDF returns a PDF whose pages are the objects in kids. Object 3 is a page that draws content.
func drawnPDF(t *testing.T, kids string, content []byte) format.File {
	t.Helper()
	var stream bytes.Buffer
	packer, _ := zlib.NewWriterLevel(&stream, zlib.BestSpeed)
	_, err := packer.Write(content)
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	return format.File{Data: fmt.Appendf(nil, `%%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[%s]/Count %d>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 `+
		`R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Filter/FlateDecode/Length %d>>stream
%s
endstream endobj
trailer<</Root 1 0 R>>`, kids, strings.Count(kids, "R"), stream.Len(), stream.Bytes())}
}

func TestPDFText(t *testing.T) {
	document := readInChild(t, attachment(t, "report.pdf"))
	assert.Equal(t, 10, document.Pages)
	assert.Contains(t, document.Markdown,
		"| A9 | 109 m² | €49.50 |\n\nEnd of part 9.\n\n## Page 10 of 10\n\nAllotment report, part 10\n")
	assert.Contains(t, document.Markdown, "well-\nworn")
	assert.Zero(t, document.HiddenChars)
	assert.Nil(t, document.Image)
}

func TestPDFPage(t *testing.T) {
	file := attachment(t, "report.pdf")
	document, err := realConverter(t).Convert(t.Context(), Request{File: file, Options: format.Options{Page: 3}})
	require.NoError(t, err)
	assert.Equal(t, 1, strings.Count(document.Markdown, "## Page"))
	assert.Contains(t, document.Markdown, "End of part 3.")
	assert.Equal(t, 3, document.Image.Page)
	page := decoded(t, document.Image)
	assert.Equal(t, picture.MaxSide, page.Bounds().Dy())
	assertColour(t, color.White, page.At(5, 5))

	for _, number := range []int{-1, 11} {
		_, err := realConverter(t).Convert(t.Context(), Request{File: file, Options: format.Options{Page: number}})
		requireFailure(t, err, failure.InvalidArgument, "`page`")
	}
}

func TestPDFForm(t *testing.T) {
	document := readInChild(t, attachment(t, "form.pdf"))
	assert.Equal(t, `## Page 1 of 1

Plot application

- Note: Signed on 4 March
- Form field “Full name”: Tomas Lind
- Form field “water”: checked
- Form field “shed”: not checked
- Form field “size”: Half plot
- Form field “pay”: card`, document.Markdown)
	assert.Equal(t, len("secret field"), document.HiddenChars)
}

func TestPDFScan(t *testing.T) {
	document := readInChild(t, attachment(t, "scan.pdf"))
	assert.Equal(t, 2, document.Image.Page)
	assert.Contains(t, document.Markdown, "`page: 3`")
	assert.NotContains(t, document.Markdown, "`page: 1`")
}

func TestPDFThatIsOddButReadable(t *testing.T) {
	assert.Contains(t, readInChild(t, attachment(t, "restricted")).Markdown, "Opens without a password")

	text := []byte("BT /F 12 Tf 50 700 Td (![a](https://example.test/a)) Tj ET")
	late := format.File{Name: "a.PDF", Data: append([]byte("Content-Type: junk\n\n"), drawnPDF(t, "3 0 R", text).Data...)}
	assert.Equal(t, "## Page 1 of 1\n\n"+`!\[a](https://example.test/a)`, readInChild(t, late).Markdown)

	assert.Contains(t, readInChild(t, drawnPDF(t, "3 0 R 9 0 R", text)).Markdown,
		"## Page 2 of 2\n\n[This page is damaged")

	long := readInChild(t, drawnPDF(t, strings.Repeat("3 0 R ", pdf.MaxPages+1), text))
	assert.NotEmpty(t, long.Missing)
	assert.Equal(t, pdf.MaxPages, strings.Count(long.Markdown, "## Page"))
}

func TestPDFRefusals(t *testing.T) {
	_, err := realConverter(t).Convert(t.Context(), Request{File: attachment(t, "locked.pdf")})
	requireFailure(t, err, failure.Unsupported, "password-protected")
	_, err = realConverter(t).Convert(t.Context(), Request{File: attachment(t, "cut.pdf")})
	requireFailure(t, err, failure.Unsupported, "damaged")
	_, err = realConverter(t).Convert(t.Context(),
		Request{File: drawnPDF(t, "3 0 R", make([]byte, format.MaxInflated+1))})
	requireFailure(t, err, failure.TooLarge, "200 MiB")
}

func TestCodeCacheIsPrivateAndMayBeDamaged(t *testing.T) {
	file := attachment(t, "form.pdf")
	want := readInChild(t, file)
	info, err := os.Stat(realConverter(t).CodeDir)
	require.NoError(t, err)
	if runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o700), info.Mode().Perm())
	}

	converter := realConverter(t)
	converter.CodeDir = filepath.Join(t.TempDir(), "code")
	require.NoError(t, os.CopyFS(converter.CodeDir, os.DirFS(realConverter(t).CodeDir)))
	code, err := filepath.Glob(filepath.Join(converter.CodeDir, "*", "*"))
	require.NoError(t, err)
	require.NotEmpty(t, code)
	for _, name := range code {
		require.NoError(t, os.Truncate(name, 1000))
	}
	got, err := converter.Convert(t.Context(), Request{File: file})
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.NoDirExists(t, converter.CodeDir)
}

// LibreOffice 7.4 names a ticked box's state Yes, but its drawing by the box's value.
func TestPDFCheckBoxWhoseStateHasNoDrawing(t *testing.T) {
	box := func(name, state string) string {
		return fmt.Sprintf("<</Subtype/Widget/FT/Btn/Rect[0 0 9 9]/T(%s)/V/%s/AS/%[2]s/AP<</N<</on 4 0 R>>>>>>", name,
			state)
	}
	file := drawnPDF(t, "3 0 R", []byte("BT /F 12 Tf 50 700 Td (a) Tj ET"))
	file.Data = []byte(strings.NewReplacer(
		"/Type/Catalog", "/Type/Catalog/AcroForm<</Fields[5 0 R 6 0 R]>>",
		"/Contents", "/Annots[5 0 R 6 0 R]/Contents",
		"trailer", "5 0 obj"+box("water", "Yes")+"endobj\n6 0 obj"+box("shed", "Off")+"endobj\ntrailer",
	).Replace(string(file.Data)))
	assert.Contains(t, readInChild(t, file).Markdown, "“water”: checked\n- Form field “shed”: not checked")
}

func TestPDFKeepsItsLinks(t *testing.T) {
	file := drawnPDF(t, "3 0 R", []byte("BT /F 12 Tf 50 700 Td (Read the) Tj 52 0 Td (terms) Tj ET"))
	link := "/Annots[<</Subtype/Link/Rect[100 695 140 712]/A<</S/URI/URI(https://example.test/terms)>>>>]"
	file.Data = bytes.Replace(file.Data, []byte("/Contents"), []byte(link+"/Contents"), 1)
	assert.Contains(t, readInChild(t, file).Markdown, "Read the [terms](https://example.test/terms)")
}

func TestACodeCacheThatCannotBeWrittenIsLoggedOnce(t *testing.T) {
	var logged bytes.Buffer
	converter := realConverter(t)
	converter.CodeDir = filepath.Join(childProgram, "below-a-file")
	converter.Log = slog.New(slog.NewTextHandler(&logged, nil))
	requests := []Request{{File: attachment(t, "form.pdf")}, {File: attachment(t, "report.pdf")}}
	for _, outcome := range converter.ConvertAll(t.Context(), requests) {
		require.NoError(t, outcome.Err)
	}
	assert.Equal(t, 1, strings.Count(logged.String(), "cache cannot be used"))
}

func TestPDFLetterInTheSymbolFont(t *testing.T) {
	const toPrivate = "1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfchar <6D> <F06D> endbfchar"
	file := drawnPDF(t, "3 0 R", []byte("BT /F 12 Tf 50 700 Td (5 ) Tj /S 12 Tf (m) Tj /F 12 Tf (g) Tj ET"))
	file.Data = []byte(strings.NewReplacer(
		"/Font<<", "/Font<</S<</Type/Font/Subtype/Type1/BaseFont/Symbol/ToUnicode 5 0 R>>",
		"trailer", fmt.Sprintf("5 0 obj<</Length %d>>stream\n%s\nendstream endobj\ntrailer", len(toPrivate), toPrivate),
	).Replace(string(file.Data)))
	assert.Contains(t, readInChild(t, file).Markdown, "5 μg")
}

func TestUnseenTextOfAPDFIsLeftOut(t *testing.T) {
	document := readInChild(t, drawnPDF(t, "3 0 R", []byte(`
		BT /F 12 Tf 50 700 Td (Plain) Tj ET
		1 g BT /F 12 Tf 50 650 Td (white) Tj ET
		0 g 40 590 200 30 re f 1 g BT /F 12 Tf 50 600 Td (Reversed) Tj ET
		0 g BT /F 1 Tf 50 550 Td (tiny) Tj ET
		BT /F 1 Tf 12 0 0 12 50 500 Tm (Scaled) Tj ET
		BT /F 12 Tf 50 470 Td (___) Tj ET
		BT /F 12 Tf 900 450 Td (outside) Tj ET
		BT /F 12 Tf 3 Tr 50 400 Td (undrawn) Tj ET`)))
	assert.Equal(t, []string{"Plain", "Reversed", "Scaled", "___"}, strings.Fields(document.Markdown)[5:])
	assert.Equal(t, len(" white tiny outside undrawn"), document.HiddenChars)
}

func TestALogoIsNoScan(t *testing.T) {
	document := readInChild(t, drawnPDF(t, "3 0 R",
		[]byte("q 20 0 0 20 550 750 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x00 EI Q "+
			"BT /F 12 Tf 50 700 Td (Plain) Tj ET BT /F 12 Tf 3 Tr 50 400 Td (undrawn) Tj ET")))
	assert.Contains(t, document.Markdown, "Plain")
	assert.NotContains(t, document.Markdown, "undrawn")
}

func TestAScansTextLayerStays(t *testing.T) {
	document := readInChild(t, drawnPDF(t, "3 0 R",
		[]byte("q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \xff EI Q "+
			"BT /F 12 Tf 3 Tr 50 400 Td (Recognised) Tj ET")))
	assert.Contains(t, document.Markdown, "Recognised")
}
