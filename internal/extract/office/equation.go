package office

import (
	"cmp"
	"regexp"
	"strings"

	"mcp-mail/internal/extract/format"
)

// equation writes Office Math on one line, as people type it: 3/4, x^2, √(a+b).
func equation(root *node, isHidden func(*node) bool, out *format.Output) string {
	return math{isHidden, out}.content(root)
}

type math struct {
	isHidden func(*node) bool
	out      *format.Output
}

func (m math) content(parent *node) string {
	if parent == nil {
		return ""
	}
	var text strings.Builder
	afterStack := false
	for _, n := range parent.children {
		piece := m.element(n)
		if piece == "" {
			continue
		}
		end := text.String()[max(0, text.Len()-8):]
		if n.name == "f" && endsInDivision.MatchString(end) { // 6÷1/2 would be 3
			piece = "(" + piece + ")"
		}
		// Without a space, 2 and 3/4 would read 23/4, and x^2 and 3 would read x^23.
		if n.name == "f" && endsInWord.MatchString(end) || afterStack && startsWord.MatchString(piece) {
			text.WriteString(" ")
		}
		text.WriteString(piece)
		afterStack = n.name != "r" && n.name != "t" && n.name != "d"
	}
	return text.String()
}

var (
	endsInWord     = regexp.MustCompile(`[\pL\pN)]$`)
	endsInDivision = regexp.MustCompile(`[÷/:] ?$`)
	startsWord     = regexp.MustCompile(`^[\pL\pN(]`)
	oneTerm        = regexp.MustCompile(`^(\pL|[\pN.,]+|.|\([^()]*\))$`)
)

// term puts in brackets what is more than one number or letter.
func (m math) term(n *node) string {
	text := m.content(n)
	if text == "" || oneTerm.MatchString(text) {
		return text
	}
	return "(" + text + ")"
}

func (m math) marked(mark string, n *node) string {
	if text := m.term(n); text != "" {
		return mark + text
	}
	return ""
}

func (m math) scripts(n *node) string {
	return m.marked("_", n.child("sub")) + m.marked("^", n.child("sup"))
}

func (m math) joined(n *node, name, separator string) string {
	var parts []string
	for _, child := range n.children {
		if child.name == name {
			parts = append(parts, m.element(child))
		}
	}
	return strings.Join(parts, separator)
}

// element follows ECMA-376 part 1, §22.1.2.
func (m math) element(n *node) string {
	setting := func(name, fallback string) string {
		if given := n.child(n.name+"Pr", name); given != nil {
			return given.get("val")
		}
		return fallback
	}
	if m.isHidden(n) {
		m.out.Hide(n.content())
		return ""
	}
	switch n.name {
	case "t":
		return n.content()
	case "f":
		if setting("type", "") == "noBar" {
			return m.term(n.child("num")) + " over " + m.term(n.child("den"))
		}
		return m.term(n.child("num")) + "/" + m.term(n.child("den"))
	case "sSup", "sSub", "sSubSup":
		return m.content(n.child("e")) + m.scripts(n)
	case "sPre":
		return m.scripts(n) + " " + m.content(n.child("e"))
	case "rad":
		return "√" + cmp.Or(m.rootWithDegree(n), m.term(n.child("e")))
	case "nary":
		return setting("chr", "∫") + m.scripts(n) + " " + m.content(n.child("e"))
	case "d":
		return setting("begChr", "(") + m.joined(n, "e", setting("sepChr", "|")) + setting("endChr", ")")
	case "func":
		return m.content(n.child("fName")) + " " + m.term(n.child("e"))
	case "limLow":
		return m.content(n.child("e")) + m.marked("_", n.child("lim"))
	case "limUpp":
		return m.content(n.child("e")) + m.marked("^", n.child("lim"))
	case "acc":
		return m.term(n.child("e")) + setting("chr", "\u0302")
	case "bar":
		return m.term(n.child("e")) + "\u0305"
	case "m":
		return "[" + m.joined(n, "mr", "; ") + "]"
	case "mr":
		return m.joined(n, "e", ", ")
	case "eqArr":
		return m.joined(n, "e", "; ")
	}
	return m.content(n)
}

func (m math) rootWithDegree(root *node) string {
	if degree := m.content(root.child("deg")); degree != "" {
		return "[" + degree + "]" + m.term(root.child("e"))
	}
	return ""
}
