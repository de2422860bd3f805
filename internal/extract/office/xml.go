package office

import (
	"encoding/xml"
	"errors"
	"iter"
	"strconv"
	"strings"
)

// node is an XML element, or text if it has no name. Names are local: the office
// formats come with several sets of namespaces. Its methods accept nil.
type node struct {
	name       string
	text       string
	attributes []xml.Attr
	children   []*node
}

// load reads the content of the element that the decoder has just entered.
func (n *node) load(decoder *xml.Decoder, depth int) error {
	if depth > maxXMLDepth {
		return errors.New("XML is nested too deeply")
	}
	for {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			child := &node{name: token.Name.Local, attributes: token.Attr}
			if err := child.load(decoder, depth+1); err != nil {
				return err
			}
			n.children = append(n.children, child)
		case xml.CharData:
			n.children = append(n.children, &node{text: string(token)})
		case xml.EndElement:
			return nil
		}
	}
}

// get returns an attribute. Those that name a relationship are "r:id" and the like.
func (n *node) get(name string) string {
	if n == nil {
		return ""
	}
	name, isRelationship := strings.CutPrefix(name, "r:")
	for _, attribute := range n.attributes {
		if attribute.Name.Local == name && strings.HasSuffix(attribute.Name.Space, "/relationships") == isRelationship {
			return attribute.Value
		}
	}
	return ""
}

func (n *node) number(name string, fallback int) int {
	if value, err := strconv.ParseInt(n.get(name), 10, 32); err == nil {
		return int(value)
	}
	return fallback
}

func isTrue(value string) bool  { return value == "1" || value == "true" }
func isFalse(value string) bool { return value == "0" || value == "false" || value == "off" }

// child follows a path of names.
func (n *node) child(path ...string) *node {
	if n == nil || len(path) == 0 {
		return n
	}
	for _, child := range n.children {
		if child.name == path[0] {
			return child.child(path[1:]...)
		}
	}
	return nil
}

// all yields the outermost elements of a name below n.
func (n *node) all(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) { n.search(name, yield) }
}

func (n *node) search(name string, yield func(*node) bool) bool {
	if n == nil {
		return true
	}
	for _, child := range n.children {
		if child.name == name && !yield(child) || child.name != name && !child.search(name, yield) {
			return false
		}
	}
	return true
}

func (n *node) first(name string) *node {
	for found := range n.all(name) {
		return found
	}
	return nil
}

// content returns all text below n.
func (n *node) content() string {
	var text strings.Builder
	for piece := range n.all("") {
		text.WriteString(piece.text)
	}
	return text.String()
}
