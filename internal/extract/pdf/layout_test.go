package pdf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// typed sets lines as a typewriter would. A space is drawn only between two words, as programs do.
func typed(lines ...string) (chars []char) {
	const width, height, lead = 5, 10, 12
	for row, line := range lines {
		for column, letter := range line {
			if letter == ' ' {
				continue
			}
			left, top := float64(width*column), float64(800-lead*row)
			isFirst := column == 0 || line[column-1] == ' '
			chars = append(chars, char{box: box{left, left + width, top - height, top}, letter: letter, afterSpace: isFirst})
		}
	}
	return chars
}

func laidOut(t *testing.T, chars []char) string {
	t.Helper()
	text, ok := new(layout).page(chars)
	require.True(t, ok)
	return strings.TrimSpace(text)
}

func TestAnEmptyCellKeepsItsColumn(t *testing.T) {
	assert.Equal(t, `| Bed | Expected | Actual |
| --- | --- | --- |
| North | 3 | 0 |
| South |  | 12 |
| East | 7 |`, laidOut(t, typed(
		"Bed        Expected     Actual",
		"North             3          0",
		"South                       12",
		"East              7",
	)))
}

func TestHeadsThatAreDrawnLastComeFirst(t *testing.T) {
	page := typed("Item      Price", "Twine      2.50", "Gloves     9.00")
	heads := len("ItemPrice")
	assert.Equal(t, laidOut(t, page), laidOut(t, append(page[heads:len(page):len(page)], page[:heads]...)))
}

func TestColumnsOfProseAreReadInTurn(t *testing.T) {
	var lines []string
	for i := range 8 {
		lines = append(lines, fmt.Sprintf("left%d and the words run on to the     right%[1]d and more words run on to", i))
	}
	text := laidOut(t, typed(lines...))
	assert.NotContains(t, text, "|")
	assert.Less(t, strings.Index(text, "left7"), strings.Index(text, "right0"))
}

func TestCellsThatAreOnlyASpaceApart(t *testing.T) {
	assert.Equal(t, fenced("Leeds  06:10 06:40 07:10\nYork   06:22       07:22\nHull         07:05"), laidOut(t, typed(
		"Leeds   06:10 06:40 07:10",
		"York    06:22       07:22",
		"Hull          07:05",
	)))
	assert.Contains(t, laidOut(t, typed("Rent      1 234,56", "Water       950,00")), "| 1 234,56 |")
}

func TestATableThatGoesOnKeepsItsColumns(t *testing.T) {
	var document layout
	document.page(typed("Day    Text        Out        In", "1      Rent     950.00", "2      Pay               2500.00"))
	second, _ := document.page(typed("3      Refund              20.00", "4      Gift                10.00"))
	assert.Contains(t, second, "| 3 | Refund |  | 20.00 |")
	third, _ := document.page(typed("5      Prize                5.00"))
	assert.Contains(t, third, "| 5 | Prize |  | 5.00 |")
}

func TestNumbersRightOfTheirHeadKeepTheirColumnOnTheNextPage(t *testing.T) {
	var document layout
	document.page(typed(
		"Day    Text      Out           In            Balance",
		"1      Pay                          25.00          25.00",
		"2      Gift                          5.00          30.00",
	))
	second, _ := document.page(typed(
		"3      Rent             9.00                       21.00",
		"4      Tea              1.00                       20.00",
	))
	assert.Contains(t, second, "| 3 | Rent | 9.00 |  | 21.00 |")
}

func TestANumberIsPartedFromTheCellUnderTheNextHead(t *testing.T) {
	var document layout
	first, _ := document.page(typed("Item    Qty     Part", "Bolt          1 100", "Nut           2 101"))
	assert.Contains(t, first, "| Bolt | 1 | 100 |")
	second, _ := document.page(typed("Pin           3 102", "Nail          4 103"))
	assert.Contains(t, second, "| Pin | 3 | 102 |")
	assert.Contains(t, laidOut(t, typed("Item        Tax", "Rent      1 234", "Fuel      2 500")), "| Rent | 1 234 |")
}

func TestANarrowJustifiedColumnIsNoTable(t *testing.T) {
	const full = "the river runs on to the"
	assert.NotContains(t, laidOut(t, typed(full, full, "sedimentation      shows", "investigations      flow", full)),
		"|")
}

func TestAnOverprintedNumberIsMarked(t *testing.T) {
	page := typed("Amount due: 100.00")
	assert.NotContains(t, laidOut(t, page), overprinted)
	assert.Contains(t, laidOut(t, append(page, typed("            2")...)), overprinted)
}

func TestAWatermarkComesAfterThePage(t *testing.T) {
	page := typed("Item      Price", "Twine      2.50")
	mark := char{box: box{20, 60, 770, 810}, letter: 'X', isSlanted: true}
	assert.Equal(t, laidOut(t, page)+"\n\nX", laidOut(t, append(page, mark)))
}

// FuzzLayOut takes a place, a size and a direction for each character, none of which may be lost.
func FuzzLayOut(f *testing.F) {
	f.Add([]byte{0, 9, 5, 0, 5, 9, 5, 0, 90, 9, 5, 4, 0, 30, 5, 4, 90, 30, 5, 4, 200, 30, 5, 1})
	f.Fuzz(func(t *testing.T, places []byte) {
		var chars []char
		for ; len(places) >= 4; places = places[4:] {
			left, bottom, size := float64(places[0]), float64(places[1]), float64(places[2]%16)
			chars = append(chars, char{
				box:    box{left, left + size, bottom, bottom + 2*size},
				letter: 'α' + rune(len(chars)%17), quarters: int(places[3] % 4), afterSpace: places[3]&4 != 0,
			})
		}
		text, ok := new(layout).page(chars)
		for _, c := range chars {
			require.True(t, !ok || strings.ContainsRune(text, c.letter), "%c is lost", c.letter)
		}
	})
}

func TestAHangingQuotationMarkDoesNotJoinColumns(t *testing.T) {
	var lines []string
	for i := range 8 {
		lines = append(lines, fmt.Sprintf("left%d and the words run on to the     right%[1]d and more words run on to", i))
	}
	lines[4] = "left4 and the words run on to the    'right4 and more words run on to"
	text := laidOut(t, typed(lines...))
	assert.Less(t, strings.Index(text, "left7"), strings.Index(text, "right0"))
}

func TestProseFlowsAroundWhatStandsBesideIt(t *testing.T) {
	const full = "and the words of the sentence run on"
	prose := typed(full, full, full, full, "to its very end, which lies under the list of the names.")
	names := typed(strings.Repeat(" ", 45)+"Maya", strings.Repeat(" ", 45)+"Tomas", strings.Repeat(" ", 45)+"Ines")
	assert.Contains(t, laidOut(t, append(prose, names...)), "run on\nto its very end")
}

func TestHeadingsAreNotRepeatedOverAnotherTable(t *testing.T) {
	var document layout
	document.page(typed("Item      May     June", "Tea      1.50     2.50"))
	second, _ := document.page(typed("Item     July   August", "Tea      3.50     4.50"))
	assert.NotContains(t, second, "May")
}

func TestTextCannotEndLinesOfFixedWidth(t *testing.T) {
	assert.Equal(t, "````\na\n```\n````", fenced("a\n```"))
}
