package search

import (
	"context"
	"maps"
	"mime"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/charset"

	"mcp-mail/internal/account"
	"mcp-mail/internal/imapread"
	"mcp-mail/internal/query"
	"mcp-mail/internal/uids"
)

// A witness is a message whose header has been read, together with a search that must find it.

const (
	maxWitnesses     = 4
	damningWitnesses = 2 // mail is written by strangers, so one odd header proves nothing
	maxWitnessBytes  = 200
)

// witnessing is a way to make witnesses of messages.
type witnessing struct {
	fields []string
	keys   func(imapread.Row) query.Expr // nil if the message is of no use
}

var (
	// encodedWord tests whether the server decodes: the word is in a header, but not in its bytes.
	encodedWord = byWord(func(word, raw string) bool {
		return !strings.Contains(strings.ToLower(raw), strings.ToLower(word))
	})
	wordOutsideASCII = byWord(func(word, _ string) bool { return !query.IsASCII(word) })

	strictDecoder = mime.WordDecoder{CharsetReader: charset.NewReaderLabel}
)

// byWord searches for a word of a header that two decoders agree on. Any server should read that one the same way.
func byWord(suits func(word, raw string) bool) witnessing {
	fields := []string{"Subject", "From", "To", "Cc"}
	isNoLetter := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }
	return witnessing{fields: fields, keys: func(row imapread.Row) query.Expr {
		for _, field := range fields {
			raw := row.Header.Get(field)
			strict, err := strictDecoder.DecodeHeader(raw)
			if err != nil || strings.Contains(strict, query.EncodedWordMark) || !query.IsASCII(raw) {
				continue
			}
			agreed := strings.FieldsFunc(strict, isNoLetter)
			for word := range strings.FieldsFuncSeq(row.Header.Decoded(field), isNoLetter) {
				if len(word) > 2 && len(word) < maxWitnessBytes && suits(word, raw) && slices.Contains(agreed, word) {
					return query.HeaderKey{Field: field, Text: word}
				}
			}
		}
		return nil
	}}
}

// testimony counts what became of some witnesses.
type testimony struct {
	found, missed int
	failed        bool // a command did, so trying again may tell more
}

func (t testimony) isDamning() bool   { return t.found == 0 && t.missed >= damningWitnesses }
func (t testimony) isFruitless() bool { return t == testimony{} }

func (t testimony) record(server *account.Knowledge, ability query.Ability) {
	switch {
	case t.found > 0:
		server.NoteHas(ability)
	case t.isDamning():
		server.NoteLacks(ability)
	}
}

// tryWitnesses reads the headers of the latest of some messages, and has the server search for those that suit.
func tryWitnesses(ctx context.Context, run *Run, messages Set, how witnessing) testimony {
	share := max(1, fairShare(messages, sampleSize))
	sample := messages.Map(func(in InFolder) []uint32 { return uids.Highest(in.UIDs, share) })
	requests := make([]imapread.Request, len(sample))
	for i, in := range sample {
		requests[i] = in.request(imapread.Items{Fields: how.fields})
		requests[i].IsProbe = true
	}
	var witnesses []imapread.Query
	failed := false
	for i, rows := range imapread.FetchAll(ctx, run.Account.Reader, requests, how.keys) {
		failed = failed || rows.Err != nil
		for _, uid := range slices.Sorted(maps.Keys(rows.ByUID)) {
			if keys := rows.ByUID[uid]; keys != nil && len(witnesses) < maxWitnesses {
				witnesses = append(witnesses, sample[i].witness(uid, keys))
			}
		}
	}
	heard := hear(ctx, run, witnesses)
	heard.failed = heard.failed || failed
	return heard
}

func (in InFolder) witness(uid uint32, keys query.Expr) imapread.Query {
	return in.probe(query.And{query.UIDKey{First: uid, Last: uid}, keys})
}

func hear(ctx context.Context, run *Run, witnesses []imapread.Query) (t testimony) {
	for _, answer := range run.Account.Reader.Search(ctx, witnesses) {
		switch {
		case answer.Err != nil:
			t.failed = true
		case len(answer.UIDs) > 0:
			t.found++
		default:
			t.missed++
		}
	}
	return t
}
