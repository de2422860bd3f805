package main

import (
	"fmt"
	"strings"

	"mcp-mail/internal/fake"
)

// anyHit is in a result with at least one message.
const anyHit = `"message_id":"`

// proseTasks run on the mailbox with realistic text. internal/fake/vocabulary.go says how common each word is.
var proseTasks = []task{
	wordSearch("One rare word", "heliotrope"),
	wordSearch("One common word", "invoice"),
	wordSearch("Two words", "garden roof"),
	wordSearch("Three words", "contract delivery garden"),
	wordSearch("Five words", "invoice meeting budget contract roof"),
	wordSearch("Six words", "invoice meeting budget contract delivery schedule"),
	wordSearch("Words joined by OR", "heliotrope OR roof OR garden"),
	wordSearch("A phrase", `"spare key"`),
	wordSearch("A word with an accent", "Kündigung"),
	wordSearch("Three words with accents", "Straße Gebühr réunion"),
	wordSearch("Five words, two with accents", "invoice meeting budget Kündigung café"),
	wordSearch("A word without another", "roof -invoice"),
	rankedSearch("Ranked: six words", "heliotrope garden roof contract delivery schedule"),
	{
		name:         "30 names with accents joined by OR, in one folder",
		tool:         "search_messages",
		arguments:    fmt.Sprintf(`{"folder": "INBOX", "sender": %q}`, strings.Join(fake.AccentedNames, " OR ")),
		want:         anyHit,
		isSlowOnFake: true,
	},
}

func wordSearch(name, query string) task {
	return task{
		name: name, tool: "search_messages", arguments: fmt.Sprintf(`{"query": %q}`, query),
		want: anyHit, floor: finding(keysOf(query), summary), isSlowOnFake: true,
	}
}

// keysOf returns the plainest search for one of the queries above.
func keysOf(query string) string {
	if phrase, isPhrase := strings.CutPrefix(query, `"`); isPhrase {
		return textKey(strings.TrimSuffix(phrase, `"`))
	}
	var keys []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(query, " OR ", " ")) {
		if excluded, isExcluded := strings.CutPrefix(word, "-"); isExcluded {
			keys = append(keys, "NOT "+textKey(excluded))
		} else {
			keys = append(keys, textKey(word))
		}
	}
	if strings.Contains(query, " OR ") {
		return anyOf(keys)
	}
	return strings.Join(keys, " ")
}

// rankedSearch has for its floor one search for any of the words, and the texts of a page.
func rankedSearch(name, query string) task {
	ranked := wordSearch(name, query)
	ranked.arguments = fmt.Sprintf(`{"query": %q, "sort_by": "relevance", "brief": true}`, query)
	ranked.want, ranked.floor = `"preview":"`, finding(keysOf(strings.ReplaceAll(query, " ", " OR ")), withText)
	return ranked
}
