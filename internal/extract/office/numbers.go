package office

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"
)

const (
	isoDate   = "yyyy-mm-dd"
	shortDate = 14 // the built-in format that ShortDatePattern sets

	excelDigits = 15 // that it keeps of a number
)

// Numbers shows values as Excel does, but dates as ISO 8601, since 03/04 could be either month. excelize formats only
// cells, so this keeps a workbook of one.
type Numbers struct {
	book   *excelize.File
	styles map[numberFormat]int
}

type numberFormat struct {
	id   int
	code string
}

func (f numberFormat) isGeneral() bool {
	return f.id == 0 && f.code == "" || strings.EqualFold(f.code, "General")
}

// NewNumbers takes whether the workbook counts its days from 1904.
func NewNumbers(from1904 bool) *Numbers {
	book := excelize.NewFile(excelize.Options{ShortDatePattern: isoDate})
	_ = book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}) // a new workbook takes it
	return &Numbers{book: book, styles: map[numberFormat]int{}}
}

// Show formats a value by a code, or without one by the id of a built-in format. What is no number stays as it is.
func (n *Numbers) Show(value string, id int, code string) string {
	number, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return value
	}
	form := numberFormat{id, code}
	if form.isGeneral() {
		return inFull(number)
	}
	style, isKnown := n.styles[form]
	if !isKnown {
		wanted := &excelize.Style{NumFmt: withISODate(id)}
		if code != "" {
			wanted.CustomNumFmt = new(codeWithISODate(code))
		}
		style, _ = n.book.NewStyle(wanted) // one that it refuses leaves the general format
		n.styles[form] = style
	}
	shown := n.inStyle(number, style)
	isRounded := countDigits(shown) < countDigits(inFull(number))
	if isRounded && isHalfway(number) {
		shown = n.inStyle(number*nudge, style)
	}
	return withAllDigits(shown, number)
}

func (n *Numbers) inStyle(number float64, style int) string {
	const sheet, cell = "Sheet1", "A1"
	_ = n.book.SetCellFloat(sheet, cell, number, -1, 64) // the sheet, the cell and the style exist
	_ = n.book.SetCellStyle(sheet, cell, cell, style)
	shown, _ := n.book.GetCellValue(sheet, cell)
	return shown
}

// Excel shows 8.075 as 8.08. excelize rounds the binary fraction, which lies just below, so such a value gets a nudge.
const nudge = 1 + 3e-14

func countDigits(text string) (count int) {
	for _, r := range text {
		if unicode.IsDigit(r) {
			count++
		}
	}
	return count
}

// isHalfway reports whether a number's last decimal is a 5.
func isHalfway(number float64) bool {
	digits := inFull(number)
	return strings.Contains(digits, ".") && strings.HasSuffix(digits, "5")
}

// inFull writes a number without an exponent where its digits can be told, less the noise of binary fractions.
func inFull(number float64) string {
	if number == float64(int64(number)) && max(number, -number) < 1e18 {
		return strconv.FormatInt(int64(number), 10)
	}
	return strconv.FormatFloat(number, 'G', excelDigits, 64)
}

var exponent = regexp.MustCompile(`^-?[\d.]+E\+\d+$`)

// isLong reports whether Excel shows a number with an exponent unless it is told otherwise.
func isLong(number float64) bool { return max(number, -number) >= 1e11 }

// withAllDigits undoes an exponent that hides the digits of a long number, such as that of an account.
func withAllDigits(shown string, number float64) string {
	if !isLong(number) || !exponent.MatchString(shown) {
		return shown
	}
	return inFull(number)
}

// withISODate replaces the built-in date formats (ECMA-376 part 1, §18.8.30).
func withISODate(id int) int {
	if id >= 15 && id <= 17 || id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 58 {
		return shortDate
	}
	return id
}

var literals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

func codeWithISODate(code string) string {
	fields := strings.ToLower(literals.ReplaceAllString(code, ""))
	isWeekday := fields == "ddd" || fields == "dddd"
	if !strings.ContainsAny(fields, "yd") || fields == "standard" || isWeekday {
		return code
	}
	code = isoDate
	if strings.Contains(fields, "h") {
		code += " hh:mm"
	}
	if strings.Contains(fields, "s") {
		code += ":ss"
	}
	return code
}
