package query

import (
	"encoding/xml"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Servers search HTML as it is written, so they find no café in "caf&eacute;".

// entityWriters write the characters that HTML has a name for: by that name, and by their number.
var entityWriters = sync.OnceValues(func() (byName, byNumber *strings.Replacer) {
	var names, numbers []string
	for name, character := range xml.HTMLEntity {
		if strings.ContainsFunc(character, func(r rune) bool { return unicode.Is(unicode.Greek, r) }) {
			continue // those names serve formulas; Greek text is not written with them
		}
		names = append(names, character, "&"+name+";")
		numbers = append(numbers, character, fmt.Sprintf("&#%d;", []rune(character)[0]))
	}
	return strings.NewReplacer(names...), strings.NewReplacer(numbers...)
})

// spellingsInBodies adds to a text's spellings the usual ways in which HTML writes them.
func spellingsInBodies(typed string) []string {
	byName, byNumber := entityWriters()
	plain := spellings(typed)
	all := slices.Clone(plain)
	for _, text := range plain {
		for _, written := range []string{html.EscapeString(text), byName.Replace(text), byNumber.Replace(text)} {
			if !slices.Contains(all, written) {
				all = append(all, written)
			}
		}
	}
	return all
}

var (
	beforeEntity = regexp.MustCompile(`^(\w+)(['&]|[^[:ascii:]])`)
	afterEntity  = regexp.MustCompile(`^[^[:ascii:]]+(\w+)`)
)

// besideEntity returns a text that a word has where its odd characters are entities, or "" if it has none.
func besideEntity(word string) string {
	if match := beforeEntity.FindStringSubmatch(word); match != nil {
		return match[1] + "&"
	}
	if match := afterEntity.FindStringSubmatch(word); match != nil {
		return ";" + match[1]
	}
	return ""
}
