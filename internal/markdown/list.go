package markdown

import (
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Markdown only counts up in digits, yet a mail may refer to "option b". Other
// lists become bullets, each with the label that a person would see.

const maxListNumber = 1_000_000

var romanUnits = []string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}

// labelItems marks the items of an ordered list that Markdown would number otherwise, and reports whether it is one.
func labelItems(list *html.Node) (differs bool) {
	isNoItem := func(n *html.Node) bool { return n.DataAtom != atom.Li }
	items := slices.DeleteFunc(slices.Collect(list.ChildNodes()), isNoItem)
	start, kind := numberIn(list, "start", maxListNumber), valueOf(list, "type")
	labels, number := make([]string, len(items)), start
	for i, item := range items {
		if valueOf(item, "value") != "" {
			number = numberIn(item, "value", maxListNumber)
		}
		labels[i] = listLabel(number, kind)
		differs = differs || labels[i] != strconv.Itoa(start+i)
		number++
	}
	for i := 0; differs && i < len(items); i++ {
		items[i].Attr = append(items[i].Attr, html.Attribute{Key: labelMark, Val: labels[i]})
	}
	return differs
}

func listLabel(number int, kind string) string {
	label := strconv.Itoa(number)
	switch {
	case strings.EqualFold(kind, "a") && number <= 26:
		label = string(rune('a' + number - 1))
	case strings.EqualFold(kind, "i") && number < 40:
		label = strings.Repeat("x", number/10) + romanUnits[number%10]
	}
	if kind == "A" || kind == "I" {
		return strings.ToUpper(label)
	}
	return label
}

func renderItem(ctx converter.Context, out converter.Writer, item *html.Node) converter.RenderStatus {
	label := valueOf(item, labelMark)
	if label == "" {
		return converter.RenderTryNext
	}
	var content strings.Builder
	ctx.RenderChildNodes(ctx, &content, item)
	_, _ = out.WriteString(label + ". " + strings.TrimSpace(content.String())) // it writes to memory
	return converter.RenderSuccess
}
