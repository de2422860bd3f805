package markdown

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	cssinput "github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// This is as much CSS as it takes to tell that text is hidden or struck out. A
// rule that may or may not apply (a media query, an unknown selector) never hides
// anything: it only puts the properties that it sets in doubt.

const (
	inDoubt       = "?"
	maxValueBytes = 200        // a longer value is in doubt
	maxStyleSteps = 20_000_000 // selectors and declarations tried on the elements of one document
)

var (
	cssEscape    = regexp.MustCompile(`\\([0-9a-fA-F]{1,6}\s?|.)`)
	selectorName = regexp.MustCompile(`[.#]?[\w-]+`)
	plainNames   = regexp.MustCompile(`^(?:[.#]?[\w-]+)+$`)
	qualifiers   = regexp.MustCompile(`\[[^\]]*\]|::?[\w-]+(\([^)]*\))?`)
	everyScreen  = regexp.MustCompile(`^((only\s+)?(screen|all))?$`)
	// onlyOnAction marks rules for links, hovering and generated content, which reveal no resting text.
	onlyOnAction = regexp.MustCompile(`:(hover|focus|active|before|after|selection)|x-apple-data-detectors`)

	watchedProperties = strings.Fields(`display visibility opacity font font-family font-size color
		background background-color background-image background-clip -webkit-background-clip
		width height max-width max-height min-height overflow overflow-x overflow-y padding-top padding-bottom
		position left top right bottom margin-left margin-top text-indent clip clip-path transform
		text-shadow white-space text-decoration text-decoration-line`)
)

type declaration struct {
	value     string
	important bool
}

type declarations map[string]declaration

// add takes the declaration that a parser has just read.
func (d declarations) add(name []byte, tokens []css.Token) {
	property := unescaped(string(name))
	if !slices.Contains(watchedProperties, property) {
		return
	}
	value, _, important := strings.Cut(unescaped(textOfTokens(tokens)), "!")
	if len(value) > maxValueBytes {
		value = inDoubt
	}
	if important || !d[property].important {
		d[property] = declaration{strings.TrimSpace(value), important}
	}
}

func textOfTokens(tokens []css.Token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.Write(token.Data)
	}
	return strings.ToLower(text.String())
}

// unescaped reads "n\6f ne" as "none", which the parser leaves to its caller.
func unescaped(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return strings.ToLower(cssEscape.ReplaceAllStringFunc(text, func(escape string) string {
		if code, err := strconv.ParseInt(strings.TrimSpace(escape[1:]), 16, 32); err == nil {
			return string(rune(code))
		}
		return escape[1:]
	}))
}

// statement is a rule's start or end, or a declaration.
type statement struct {
	kind   css.GrammarType
	name   []byte
	tokens []css.Token
}

// statements passes over what is malformed, as a browser does.
func statements(text string, isInline bool) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		parser := css.NewParser(cssinput.NewInputString(text), isInline)
		for {
			kind, _, name := parser.Next()
			if kind == css.ErrorGrammar && !parser.HasParseError() || !yield(statement{kind, name, parser.Values()}) {
				return
			}
		}
	}
}

func parseDeclarations(text string) declarations {
	if text == "" {
		return nil
	}
	parsed := declarations{}
	for s := range statements(text, true) {
		if s.kind == css.DeclarationGrammar {
			parsed.add(s.name, s.tokens)
		}
	}
	return parsed
}

type rule struct {
	selector     selector
	certain      bool
	rank         int // specificity, then order
	declarations declarations
}

// stylesheet holds rules by one of their names.
type stylesheet map[string][]rule

func readStylesheets(document *html.Node) stylesheet {
	sheet := stylesheet{}
	order := 0
	for n := range document.Descendants() {
		if n.DataAtom != atom.Style || n.FirstChild == nil || n.FirstChild.Type != html.TextNode {
			continue
		}
		certain := []bool{everyScreen.MatchString(strings.ToLower(valueOf(n, "media")))} // and for each open at-rule
		var selectors []selector
		current := declarations{}
		for s := range statements(n.FirstChild.Data, false) {
			switch s.kind {
			case css.BeginAtRuleGrammar:
				applies := string(s.name) == "@media" && everyScreen.MatchString(strings.TrimSpace(textOfTokens(s.tokens)))
				certain = append(certain, certain[len(certain)-1] && applies)
			case css.EndAtRuleGrammar:
				certain = certain[:max(1, len(certain)-1)]
			case css.BeginRulesetGrammar:
				selectors, current = splitSelectors(s.tokens), declarations{}
			case css.DeclarationGrammar:
				current.add(s.name, s.tokens)
			case css.EndRulesetGrammar:
				order++
				sheet.add(selectors, rule{certain: certain[len(certain)-1], rank: order, declarations: current})
				current = declarations{}
			}
		}
	}
	return sheet
}

func (s stylesheet) add(selectors []selector, template rule) {
	isOnlyOnAction := func(c compound) bool { return onlyOnAction.MatchString(c.text) }
	for _, one := range selectors {
		if len(template.declarations) == 0 || slices.ContainsFunc(one, isOnlyOnAction) {
			continue
		}
		specificity, isKnown := one.compile()
		r := template
		r.selector, r.certain, r.rank = one, r.certain && isKnown, r.rank+specificity<<24

		key := "*"
		last := qualifiers.ReplaceAllString(one[len(one)-1].text, "")
		if names := selectorName.FindAllString(last, -1); len(names) > 0 && plainNames.MatchString(last) {
			key = names[len(names)-1]
		}
		s[key] = append(s[key], r)
	}
}

// style is the value of each property that is set on an element.
type style map[string]string

// stylesOf works out every element's style before any is removed, which would change what a selector matches. Past
// maxStyleSteps, the elements that are left have no entry.
func stylesOf(document *html.Node) map[*html.Node]style {
	sheet, styles := readStylesheets(document), map[*html.Node]style{}
	var m matching
	for n := range document.Descendants() {
		m.elements++
		for i, a := range n.Attr {
			if a.Key == "class" || a.Key == "id" {
				n.Attr[i].Val = strings.ToLower(a.Val)
			}
		}
	}
	for n := range document.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		computed := cascade(n, sheet.rulesFor(n, &m))
		if m.steps > maxStyleSteps {
			break
		}
		styles[n] = computed
	}
	return styles
}

// rulesFor returns those that match an element, the weakest first.
func (s stylesheet) rulesFor(n *html.Node, m *matching) (rules []rule) {
	if len(s) == 0 {
		return nil
	}
	names := []string{"*", n.Data, "#" + valueOf(n, "id")}
	for class := range strings.FieldsSeq(valueOf(n, "class")) {
		names = append(names, "."+class)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		for _, r := range s[name] {
			if m.matches(r.selector, n) {
				rules, m.steps = append(rules, r), m.steps+len(r.declarations)
			}
		}
	}
	slices.SortFunc(rules, func(a, b rule) int { return a.rank - b.rank })
	return rules
}

func cascade(n *html.Node, rules []rule) style {
	inline := parseDeclarations(valueOf(n, "style"))
	if len(rules) == 0 && len(inline) == 0 {
		return nil
	}
	computed, important := style{}, map[string]bool{}
	for _, r := range append(rules, rule{certain: true, declarations: inline}) {
		for property, d := range r.declarations {
			if r.certain && (d.important || !important[property]) {
				computed[property], important[property] = d.value, d.important
			}
		}
	}
	for _, r := range rules {
		for property, d := range r.declarations {
			_, isInline := inline[property]
			onlyHides := property == "display" && d.value == "none"
			wouldWin := d.important || !isInline && !important[property]
			if !r.certain && !onlyHides && d.value != computed[property] && wouldWin {
				computed[property] = inDoubt
			}
		}
	}
	return computed
}
