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
	sampleSize       = 100 // messages whose headers are read to find witnesses
	maxWitnesses     = 4
	damningWitnesses = 2 // mail is written by strangers, so one odd header proves nothing
	maxWitnessBytes  = 200
)

// witnessing is a way to make witnesses of messages.
type witnessing struct {
	fields []string
	keys   func(imapread.Row) query.Expr // nil if the message is of no use
}

// headerWord is a word of a header field.
type headerWord struct{ field, text, rawField string }

func (w headerWord) isPlain() bool {
	return query.IsASCII(w.text) && strings.Contains(w.rawField, w.text)
}

func (w headerWord) inItsField(suits bool) query.Expr {
	if !suits {
		return nil
	}
	return query.HeaderKey{Field: w.field, Text: w.text}
}

var (
	nameFields = []string{"Subject", "From", "To", "Cc"}

	wordInItsField   = byWord(nameFields, func(w headerWord) query.Expr { return w.inItsField(w.isPlain()) })
	wordOutsideASCII = byWord(nameFields, func(w headerWord) query.Expr { return w.inItsField(!query.IsASCII(w.text)) })
	encodedWord      = byWord(nameFields, func(w headerWord) query.Expr {
		return w.inItsField(!strings.Contains(strings.ToLower(w.rawField), strings.ToLower(w.text)))
	})
	wordInOtherField = byWord([]string{"List-Id", "Delivered-To", "X-Original-To"}, func(w headerWord) query.Expr {
		return w.inItsField(w.isPlain())
	})
	wordAsText = byWord([]string{"Subject"}, func(w headerWord) query.Expr {
		if !w.isPlain() || len(w.text) < 5 { // an index leaves out short and common words
			return nil
		}
		return query.TextKey{Text: w.text}
	})
	partOfWord = byWord([]string{"Subject"}, func(w headerWord) query.Expr {
		if !w.isPlain() || len(w.text) < 7 {
			return nil
		}
		return query.TextKey{Text: w.text[1 : len(w.text)-1]}
	})
	ownID = witnessing{fields: []string{"Message-ID"}, keys: func(row imapread.Row) query.Expr {
		id := linkOf("", row).ID
		if id == "" || !query.IsASCII(id) {
			return nil
		}
		return idKey("Message-ID", id)
	}}

	strictDecoder = mime.WordDecoder{CharsetReader: charset.NewReaderLabel}
)

// byWord makes a witness of the first word that suits, among those that two decoders agree on. Any server should
// read such a word the same way.
func byWord(fields []string, keysFor func(headerWord) query.Expr) witnessing {
	separates := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) }
	return witnessing{fields: fields, keys: func(row imapread.Row) query.Expr {
		for _, field := range fields {
			raw := row.Header.Get(field)
			strict, err := strictDecoder.DecodeHeader(raw)
			if err != nil || strings.Contains(strict, query.EncodedWordMark) || !query.IsASCII(raw) {
				continue
			}
			agreed := strings.FieldsFunc(strict, separates)
			for word := range strings.FieldsFuncSeq(row.Header.Decoded(field), separates) {
				if len(word) < 3 || len(word) > maxWitnessBytes || !slices.Contains(agreed, word) {
					continue
				}
				if keys := keysFor(headerWord{field, word, raw}); keys != nil {
					return keys
				}
			}
		}
		return nil
	}}
}

// sampleOf returns the latest messages of a folder, or nil if the server does not tell.
func sampleOf(ctx context.Context, run *Run, folder account.Folder) Set {
	answer := run.Account.Reader.Search(ctx, []imapread.Query{InFolder{Folder: folder}.probe(query.Everything)})[0]
	if answer.Err != nil {
		return nil
	}
	return Set{{folder, answer.UIDValidity, uids.Highest(answer.UIDs, sampleSize)}}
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
	requests := sample.probeRequests(imapread.Items{Fields: how.fields})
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

func (s Set) probeRequests(items imapread.Items) []imapread.Request {
	requests := make([]imapread.Request, len(s))
	for i, in := range s {
		requests[i] = in.request(items)
		requests[i].IsProbe = true
	}
	return requests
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
