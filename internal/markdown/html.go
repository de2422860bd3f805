package markdown

import (
	"strings"

	"mcp-mail/internal/sanitize"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	// The converter writes < and > as entities even with escaping off, so they
	// cross it as noncharacters, which clean has removed from the text.
	hideBrackets = strings.NewReplacer("<", "\uFDD0", ">", "\uFDD1")
	showBrackets = strings.NewReplacer("\uFDD0", "<", "\uFDD1", ">")
)

// FromHTML returns what a person would read of an HTML document.
func FromHTML(source string) Text {
	document, sourceCut := parse(source)
	hidden, stylesCut := pruneHidden(document)
	outline, outlineCut := simplify(document)
	conv := converter.NewConverter(
		converter.WithEscapeMode(converter.EscapeModeDisabled),
		converter.WithPlugins(
			base.NewBasePlugin(),
			commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false), commonmark.WithHorizontalRule("---")),
			strikethrough.NewStrikethroughPlugin(),
			table.NewTablePlugin(
				table.WithHeaderPromotion(true),
				table.WithSkipEmptyRows(true),
				table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
			),
		),
	)
	conv.Register.RendererFor("a", converter.TagTypeInline, renderLink, converter.PriorityEarly)
	conv.Register.RendererFor("li", converter.TagTypeBlock, renderItem, converter.PriorityEarly)
	converted, err := conv.ConvertNode(outline)
	if err != nil {
		converted = []byte(textOf(outline))
	}
	text := tidyLines(showSpaces.Replace(showBrackets.Replace(strings.TrimSpace(string(converted)))))
	text = sanitize.DefuseImages(strings.Trim(text, "\n"))
	return Text{Markdown: text, HiddenChars: hidden, Shortened: sourceCut || stylesCut || outlineCut}
}

// tidyLines drops the spaces at line ends, and all but one of a run of blank lines.
func tidyLines(text string) string {
	var out strings.Builder
	afterBlank := false
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \t\n"); line != "" || !afterBlank {
			out.WriteString(line + "\n")
		}
		afterBlank = line == ""
	}
	return out.String()
}

// renderLink stands in for the converter's own, which encodes the query anew and so breaks tokens.
func renderLink(ctx converter.Context, out converter.Writer, link *html.Node) converter.RenderStatus {
	var content strings.Builder
	ctx.RenderChildNodes(ctx, &content, link)
	label := strings.TrimSpace(content.String())
	before, after, _ := strings.Cut(content.String(), label)
	_, _ = out.WriteString(before + "[" + label + "](" + valueOf(link, "href") + ")" + after) // it writes to memory
	return converter.RenderSuccess
}

func setOf(atoms ...atom.Atom) map[atom.Atom]bool {
	set := map[atom.Atom]bool{}
	for _, a := range atoms {
		set[a] = true
	}
	return set
}

func attribute(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val), true
		}
	}
	return "", false
}

func valueOf(n *html.Node, name string) string {
	value, _ := attribute(n, name)
	return value
}

func textOf(n *html.Node) string {
	var text strings.Builder
	for descendant := range n.Descendants() {
		if descendant.Type == html.TextNode {
			text.WriteString(descendant.Data)
		}
	}
	return text.String()
}
