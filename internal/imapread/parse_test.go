package imapread

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/internal/message"
	"mcp-mail/internal/wire"
)

const plainPart = `("TEXT" "PLAIN" ("CHARSET" "utf-8") NIL NIL "7BIT" 12 1)`

// besidePlain returns a multipart of a plain part and another.
func besidePlain(part string) string { return "(" + plainPart + "(" + part + `) "mixed" NIL)` }

// structures says whether each is sound enough for its parts to be fetched by number.
var structures = map[string]bool{
	plainPart: true,

	besidePlain(`"application" "pdf" NIL NIL NIL "base64" 4 NIL ("attachment" ("filename*" "utf-8''%C3%A9"))`): true,

	besidePlain(`"application" "pdf" ("name" "the "best".pdf") NIL NIL "base64" 400`): true,
	besidePlain(`"message" "global" NIL NIL NIL "8bit" 400`):                          true,
	besidePlain(`"alternative" ("boundary" "b") NIL NIL`):                             false,

	`(` + plainPart + ` NIL)`:            false,
	`(NIL NIL NIL NIL NIL "7BIT" 12)`:    false,
	`("TEXT" "PLAIN" ("CHARSET" "utf-8"`: false,
	`NIL`:                                false,
}

func structureOf(text string) Structure {
	value, _, ok := wire.ReadValue([]byte(text))
	if !ok {
		return Structure{}
	}
	return readStructure(value)
}

func TestOddStructures(t *testing.T) {
	for text, sound := range structures {
		assert.Equal(t, sound, structureOf(text).Sound, text)
	}
}

func TestStructureLimitsAreMarked(t *testing.T) {
	wide := structureOf("(" + strings.Repeat(plainPart, message.MaxParts+1) + ` "mixed")`)
	assert.True(t, wide.Root.Cut)
	assert.Len(t, wide.Root.Children, message.MaxParts)
}

func FuzzStructure(f *testing.F) {
	for text := range structures {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		root := structureOf(string(text)).Root
		if root == nil {
			return
		}
		require.LessOrEqual(t, len(root.Walk()), message.MaxParts+1)
		for _, part := range append(root.Attachments(), root.BodyParts()...) {
			require.Regexp(t, `^[1-9]\d*(\.[1-9]\d*)*$`, part.Section)
			require.True(t, utf8.ValidString(part.Filename+part.Type+part.ContentID))
			require.GreaterOrEqual(t, part.DecodedSize(), 0)
		}
	})
}

func TestFolderNames(t *testing.T) {
	for raw, want := range map[string]string{
		"&AMk-t&AOk-": "Été", "R&-D": "R&D", "R&D": "R&D", "Q&A-list": "Q&A-list", "Été": "Été",
	} {
		assert.Equal(t, want, decodeFolderName(raw))
	}
}

func TestFetchSetsStayShort(t *testing.T) {
	for _, stride := range []uint32{1, 2} {
		var uids []uint32
		for i := range uint32(5000) {
			uids = append(uids, 1_800_000_000+i*stride)
		}
		set, count := takeSet(uids, maxFetchUIDs)
		named, _ := set.Nums()
		assert.Len(t, named, count)
		assert.LessOrEqual(t, count, 1000)
		assert.Less(t, len(set.String()), 700)
	}
}
