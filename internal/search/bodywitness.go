package search

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/message"
	"mcp-mail/internal/query"
)

// Where no header is encoded, only a body in base64 can show whether the server decodes what it searches.

// longWord passes over short words, which an index may leave out.
var longWord = regexp.MustCompile(`\s([A-Za-z]{5,30})[\s.,]`)

// missesEncodedBodies tries the latest mail once, and reports whether a word in base64 was not found.
func missesEncodedBodies(ctx context.Context, run *Run, a answers) bool {
	const id = "encoded bodies"
	server := run.Account.Server
	if _, hasRun := server.Fruitless(id); hasRun {
		return false
	}
	encoded := withEncodedBodies(ctx, run, a.latest())
	var witnesses []imapread.Query
	for i, beginning := range run.Account.Beginnings(ctx, encoded) {
		m, word := encoded[i], encodedWordIn(beginning.Root)
		if word != "" {
			in := InFolder{Folder: m.Folder, UIDValidity: m.UIDValidity}
			witnesses = append(witnesses, in.witness(m.Row.UID, query.TextKey{Text: word}))
		}
	}
	heard := hear(ctx, run, witnesses)
	heard.record(server, query.Decodes)
	if heard.isFruitless() {
		server.NoteFruitless(id, account.Extent{})
	}
	return heard.found == 0 && heard.missed > 0
}

// latest returns the last UIDs of the likeliest folders that have mail. Some of them may name no message.
func (a answers) latest() (latest Set) {
	const folders = 4
	for _, r := range a.replies {
		if answer := r.searches[0]; answer.Err == nil && answer.Exists > 0 {
			latest = append(latest, InFolder{r.folder, answer.UIDValidity, lastUIDs(answer.UIDNext, sampleSize/folders)})
		}
	}
	slices.SortStableFunc(latest, byRank)
	return latest[:min(len(latest), folders)]
}

func withEncodedBodies(ctx context.Context, run *Run, set Set) (encoded []account.Described) {
	requests := set.probeRequests(imapread.Items{Structure: true, Size: true})
	for i, rows := range imapread.FetchAll(ctx, run.Account.Reader, requests, imapread.WholeRow) {
		for _, uid := range slices.Sorted(maps.Keys(rows.ByUID)) {
			row := rows.ByUID[uid]
			if row.Structure.Sound && isAllBase64(row.Structure.Root.BodyParts()) {
				encoded = append(encoded, account.Described{Folder: set[i].Folder, UIDValidity: set[i].UIDValidity, Row: row})
			}
		}
	}
	return encoded[:min(len(encoded), maxWitnesses)]
}

func isAllBase64(parts []*message.Part) bool {
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(p *message.Part) bool { return p.Encoding != "base64" })
}

// encodedWordIn returns a word that a person reads, and that stands by itself in the decoded bytes too, or "".
func encodedWordIn(root *message.Part) string {
	inSource := longWordsIn(string(root.BodyParts()[0].Bytes()))
	for _, word := range longWordsIn(root.Body().Markdown) {
		if slices.Contains(inSource, word) {
			return word
		}
	}
	return ""
}

func longWordsIn(text string) (words []string) {
	for _, match := range longWord.FindAllStringSubmatch(" "+text+" ", sampleSize) {
		words = append(words, match[1])
	}
	return words
}
