package rtf

import (
	"cmp"

	"mcp-mail/internal/extract/format"
)

const macRoman = 10000

// font decides the character set of the text that is set in it.
type font struct {
	name     string
	codePage int // 0 for the document's
}

var codePageOfCharset = map[int]int{
	2: 1252, 77: macRoman, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256,
	186: 1257, 204: 1251, 222: 874, 238: 1250,
}

// describeFont reports whether a word of the font table says something of a font.
func (r *reader) describeFont(t token) bool {
	described := r.fonts[r.font]
	switch t.word {
	case "fcharset":
		described.codePage = codePageOfCharset[t.number]
	case "cpg":
		described.codePage = t.number
	default:
		return false
	}
	r.fonts[r.font] = described
	return true
}

func (r *reader) label() string {
	if r.place == htmlTag {
		return format.CodePage(r.codePage)
	}
	return format.CodePage(cmp.Or(r.fonts[r.font].codePage, r.codePage))
}
