package query

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// This file says when two texts count as the same, and how a server is asked for a text.

const (
	maxKeyTextBytes = 700 // a longer text would not fit in a command
	maxFragments    = 6
)

var (
	straightApostrophes = strings.NewReplacer("’", "'")
	curlyApostrophes    = strings.NewReplacer("'", "’")
	// strokedLetters have no accent that Unicode could take off.
	strokedLetters = strings.NewReplacer("ø", "o", "Ø", "O", "ł", "l", "Ł", "L", "đ", "d", "Đ", "D", "ı", "i", "ё", "е")
)

// fold gives texts the same form if they differ only in letter case, apostrophes or how characters are composed.
func fold(text string) string {
	if IsASCII(text) {
		return strings.ToLower(text)
	}
	return straightApostrophes.Replace(cases.Fold().String(norm.NFKC.String(text)))
}

// withoutAccents leaves the marks of scripts other than Latin and Greek, where they make another letter.
func withoutAccents(text string) string {
	if IsASCII(text) {
		return text
	}
	var bare strings.Builder
	var letter rune
	for _, r := range norm.NFD.String(strokedLetters.Replace(text)) {
		isMark := unicode.Is(unicode.Mn, r)
		if !isMark {
			letter = r
		}
		if !isMark || !unicode.In(letter, unicode.Latin, unicode.Greek) {
			bare.WriteRune(r)
		}
	}
	return norm.NFC.String(bare.String())
}

// contains reports whether a text has what was typed, with its accents or with none.
func contains(text, typed string) bool {
	text = fold(text)
	return strings.Contains(text, fold(typed)) || strings.Contains(text, fold(withoutAccents(typed)))
}

// containsLoosely pays no regard to accents on either side.
func containsLoosely(text, typed string) bool {
	return strings.Contains(fold(withoutAccents(text)), fold(withoutAccents(typed)))
}

// spellings returns the texts that a server has to be asked for to find what contains finds.
func spellings(typed string) (all []string) {
	for _, text := range []string{typed, withoutAccents(typed)} {
		for _, spelling := range []string{straightApostrophes.Replace(text), curlyApostrophes.Replace(text)} {
			if !slices.Contains(all, spelling) {
				all = append(all, spelling)
			}
		}
	}
	return all
}

// textForm asks for each of a text's spellings. In place of one that cannot be sent, it asks for the whole words in
// it that can, which finds more.
func textForm(spellings []string, abilities Abilities, key func(text string) Expr) Form {
	canSend := func(text string) bool { return len(text) <= maxKeyTextBytes && abilities.canSend(text) }
	var narrow, wide Or
	for _, spelling := range spellings {
		if canSend(spelling) {
			narrow, wide = append(narrow, key(spelling)), append(wide, key(spelling))
			continue
		}
		var fragments And
		for word := range strings.FieldsFuncSeq(spelling, isNoWordPart) {
			if len(word) > 2 && canSend(word) && len(fragments) < maxFragments {
				fragments = append(fragments, key(word))
			}
		}
		wide = append(wide, fragments)
	}
	return Between(narrow, wide)
}

func isNoWordPart(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) }

// oneLine puts single spaces between words, so that a phrase is found across a line break.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
