package query

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// tokenKind is what a piece of a query is.
type tokenKind int

const (
	tokenEnd tokenKind = iota
	tokenWord
	tokenPhrase   // it was in quotes
	tokenOperator // such as "from", without its colon
	tokenWhole    // +
	tokenNot      // - or NOT
	tokenOr
	tokenAnd
	tokenOpen
	tokenClose
)

type token struct {
	kind tokenKind
	text string
}

var (
	keywords     = map[string]tokenKind{"OR": tokenOr, "AND": tokenAnd, "NOT": tokenNot}
	operatorName = regexp.MustCompile(`^([A-Za-z][A-Za-z_]*|(?i:rfc822msgid)):`)
	// foreignSyntax is what other search engines take for OR, AND or "near". As text it would quietly find nothing.
	foreignSyntax = regexp.MustCompile(`^(\{.*|\|\|?|&&|AROUND)$`)

	// closingQuotes gives the marks that can end a phrase, by the mark that starts it.
	closingQuotes = map[rune]string{'"': `"”`, '“': `”"“`, '”': `”"`, '„': `“”"`, '«': "»", '\'': "'", '‘': "’'"}
)

// lex cuts a query into tokens, of which the last is tokenEnd.
func lex(text string) (tokens []token, err error) {
	previous := token{kind: tokenEnd}
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimLeftFunc(text, unicode.IsSpace) {
		isValue := previous.kind == tokenOperator || previous.kind == tokenWhole
		previous, text, err = nextToken(text, isValue)
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, previous)
	}
	return append(tokens, token{kind: tokenEnd}), nil
}

// nextToken reads the token at the start of a text. A value is never taken for a keyword, a sign or an operator.
func nextToken(text string, isValue bool) (t token, rest string, err error) {
	switch {
	case text[0] == '(':
		return token{tokenOpen, "("}, text[1:], nil
	case text[0] == ')':
		return token{tokenClose, ")"}, text[1:], nil
	case text[0] == '-' && !isValue && startsTerm(text[1:]):
		return token{tokenNot, "-"}, text[1:], nil
	case text[0] == '+' && !isValue && startsTerm(text[1:]) && text[1] != '+':
		return token{tokenWhole, "+"}, text[1:], nil
	}
	phrase, rest, isPhrase, err := cutPhrase(text)
	if isPhrase || err != nil {
		return token{tokenPhrase, phrase}, rest, err
	}
	word, rest := cutWord(text)
	if isValue {
		return token{tokenWord, word}, rest, nil
	}
	if name, isOperator := operatorIn(word); isOperator {
		return operatorToken(name, text[len(name)+1:])
	}
	if foreignSyntax.MatchString(word) {
		return t, "", fmt.Errorf("%.40q is not understood; write OR between alternatives", word)
	}
	if kind, isKeyword := keywords[word]; isKeyword {
		return token{kind, word}, rest, nil
	}
	return token{tokenWord, word}, rest, nil
}

// startsTerm reports whether a sign before the text applies to it. In -5, +4420 and a lone dash it does not.
func startsTerm(text string) bool {
	first, size := utf8.DecodeRuneInString(text)
	return size > 0 && !unicode.IsSpace(first) && !unicode.IsDigit(first) && first != '-' && first != ')'
}

// operatorIn tells "from:ana" from "Re:" and "https://…".
func operatorIn(word string) (name string, isOperator bool) {
	match := operatorName.FindStringSubmatch(word)
	if match == nil {
		return "", false
	}
	rest := word[len(match[0]):]
	isKnown := operators[strings.ToLower(match[1])] != nil
	return match[1], isKnown || rest != "" && !strings.HasPrefix(rest, "//")
}

func operatorToken(name, rest string) (token, string, error) {
	name = strings.ToLower(name)
	next, size := utf8.DecodeRuneInString(rest)
	switch {
	case operators[name] == nil:
		return token{}, "", fmt.Errorf("%.40s: is no operator", name)
	case size == 0 || unicode.IsSpace(next) || next == ')':
		return token{}, "", fmt.Errorf("%s: needs a value right after its colon", name)
	}
	return token{tokenOperator, name}, rest, nil
}

// cutWord ends a word at a space, or at a closing parenthesis that the word did not open.
func cutWord(text string) (word, rest string) {
	open := 0
	for i, r := range text {
		switch {
		case unicode.IsSpace(r), r == ')' && open == 0:
			return text[:i], text[i:]
		case r == '(':
			open++
		case r == ')':
			open--
		}
	}
	return text, ""
}

// cutPhrase reads a phrase in quotes, in which \" stands for a quote. A single quote that is never closed at the end
// of a word is an apostrophe.
func cutPhrase(text string) (phrase, rest string, isPhrase bool, err error) {
	opening, size := utf8.DecodeRuneInString(text)
	closers, isQuote := closingQuotes[opening]
	if !isQuote {
		return "", "", false, nil
	}
	isSingle := strings.Contains(closers, "'")
	for i, r := range text {
		after := text[min(len(text), i+utf8.RuneLen(r)):]
		next, _ := utf8.DecodeRuneInString(after)
		closes := i > 0 && strings.ContainsRune(closers, r) && text[i-1] != '\\'
		if closes && (!isSingle || after == "" || unicode.IsSpace(next) || next == ')') {
			return strings.ReplaceAll(text[size:i], `\"`, `"`), after, true, nil
		}
	}
	if isSingle {
		return "", "", false, nil
	}
	return "", "", false, errors.New("a quote is not closed")
}
