package query

import (
	"fmt"
	"math/rand/v2"
	"mime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/internal/message"
)

var (
	epoch     = time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC)
	names     = []string{"ada", "bo", "Zoë", "Zoe", "O'Dea", "O’Dea", "bobo"}
	addresses = []string{"dan@a.test", "jordan@a.test"}
	flags     = []string{message.Seen, message.Flagged, message.Important}
)

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomMoment(r *rand.Rand) time.Time { return epoch.Add(time.Duration(r.IntN(6*24)) * time.Hour) }

// randomTerm returns any kind of term. Add a new kind here, and what it looks at to randomMessage.
func randomTerm(r *rand.Rand) Expr {
	return pick[Expr](r,
		People(SenderFields, pick(r, names...)),
		People(RecipientFields, pick(r, names...)+" "+pick(r, names...)),
		People(RecipientFields, "<"+pick(r, addresses...)+">"),
		messageID(pick(r, addresses...)),
		inList(pick(r, names...)),
		WholeWord(pick(r, names...)),
		Content(pick(r, names...)),
		Larger(r.IntN(4000)),
		isBulk{},
		Word(pick(r, names...)),
		Flag(pick(r, flags...)),
		Since{Moment: randomMoment(r)},
		HasAttachment{},
		Filename{text: "pdf"},
		gmailMarker{},
	)
}

func randomMessage(r *rand.Rand) Message {
	raw := "Content-Type: " + pick(r, "text/plain", "application/pdf; name=a.pdf", "image/png; name=a.png") + "\n"
	for _, field := range []string{"From", "To", "Cc", pick(r, "List-Id", "Subject")} {
		name, address := pick(r, names...), pick(r, addresses...)
		name = pick(r, name, mime.BEncoding.Encode("utf-8", name+" ü"))
		raw += field + ": " + pick(r, name+" <"+address+">", address) + "\n"
	}
	raw += "Message-ID: <" + pick(r, addresses...) + ">\n"
	m := Message{IsFetched: true}
	m.Header, m.Parts = message.Parse([]byte(raw+"\n"), false)
	m.Body = Reading{Texts: []string{pick(r, names...)}, IsWhole: true}
	m.Files = Reading{Texts: []string{pick(r, names...)}, IsWhole: true}
	m.Flags = slices.DeleteFunc(slices.Clone(flags), func(string) bool { return r.IntN(2) == 0 })
	m.Received = randomMoment(r).In(time.FixedZone("", pick(r, -12, -5, 0, 9, 14)*3600))
	m.Size = r.IntN(4000)
	return m
}

func randomExpr(r *rand.Rand, depth int) Expr {
	if depth == 0 || r.IntN(4) == 0 {
		return randomTerm(r)
	}
	operands := make([]Expr, r.IntN(4))
	for i := range operands {
		operands[i] = randomExpr(r, depth-1)
	}
	return pick[Expr](r, And(operands), Or(operands), Not{And(operands)}, Not{Or(operands)})
}

// server evaluates keys with every flaw that its abilities allow.
type server struct {
	t *testing.T
	Abilities
}

func (s server) finds(ask Expr, m Message) bool {
	outcome := Map(ask, func(leaf Expr, _ bool) Expr {
		if s.findsKey(leaf.(Key), m) {
			return Everything
		}
		return Nothing
	})
	return IsEverything(outcome)
}

func (s server) findsKey(key Key, m Message) bool {
	switch key := key.(type) {
	case HeaderKey:
		require.False(s.t, s.Lacks(AbilityFor(key.Field)))
		return s.findsIn(key.Field, key.Text, m)
	case TextKey:
		require.False(s.t, s.Lacks(FindsText))
		inField := func(field string) bool { return s.findsIn(field, key.Text, m) }
		inBody := strings.Contains(strings.ToLower(m.Body.Texts[0]), strings.ToLower(key.Text))
		return inBody || slices.ContainsFunc([]string{"From", "To", "Cc", "Subject"}, inField)
	case FlagKey:
		require.False(s.t, isKeyword(key.Flag) && s.Lacks(TakesKeywords))
		return m.Has(key.Flag)
	case SinceKey:
		return m.Received.Format(time.DateOnly) >= key.Day.Format(time.DateOnly)
	case LargerKey:
		return m.Size > key.Bytes
	case GmailKey:
		require.Equal(s.t, Yes, s.Abilities[SearchesAsGmail])
		return findsOnGmail(key, m)
	}
	panic(fmt.Sprint("the test's server does not know ", key))
}

func findsOnGmail(key GmailKey, m Message) bool {
	outcomes := map[GmailKey]bool{
		gmailAnyFile:     m.Parts.Filename != "",
		gmailSureFile:    m.Parts.Filename == "a.pdf",
		{"filename:pdf"}: m.Parts.Filename == "a.pdf",
		{"is:important"}: m.HasGmailMarker,
	}
	return outcomes[key] || containsLoosely(m.Files.Texts[0], key.Text())
}

func (s server) findsIn(field, text string, m Message) bool {
	require.False(s.t, !IsASCII(text) && (s.Lacks(TakesUTF8) || s.Lacks(FindsUTF8)))
	value := m.Header.Decoded(field)
	if s.Lacks(Decodes) {
		value = m.Header.Get(field)
	}
	return strings.Contains(strings.ToLower(value), strings.ToLower(text))
}

func TestPlansFindWhatEvalAccepts(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	checked := 0
	for range 4000 {
		s := server{t: t}
		for ability := range abilityCount {
			s.Abilities[ability] = pick(r, Unknown, Yes, No, No)
		}
		e := randomExpr(r, 3)
		plan := Compile(e, s.Abilities)
		for range 5 {
			m := randomMessage(r)
			m.HasGmailMarker = s.Abilities[SearchesAsGmail] != Unknown && r.IntN(2) == 0
			m.FoundBy = func(i int) bool { return s.finds(plan.Ask[i], m) }
			isCandidate, want := m.FoundBy(0), Eval(e, m)
			if plan.Caveats != nil || want == Unknown {
				continue
			}
			checked++
			passes := Eval(plan.Check, m) == Yes
			require.Equal(t, want == Yes, isCandidate && passes, "%s\n%v\n%v", e, plan, m)
			require.False(t, isCandidate && !passes && !s.finds(plan.Unsure, m), "%s\n%v\n%v", e, plan, m)
		}
	}
	assert.Greater(t, checked, 10_000)
}

func TestAnExactExpressionLeavesNothingToCheck(t *testing.T) {
	plan := Compile(And{Or{Larger(5), Word("kites")}, Not{Flag(message.Seen)}}, Abilities{})
	assert.Equal(t, `[(and (or LARGER 5 TEXT "kites") (not FLAG \Seen))]`, fmt.Sprint(plan.Ask))
	assert.True(t, IsEverything(plan.Check))
}

func TestAWordUnderAnOrIsStillTheServersToFind(t *testing.T) {
	plan := Compile(And{Flag(message.Seen), Or{Word("kites"), HasAttachment{}}}, Abilities{})
	assert.Equal(t, `[FLAG \Seen (and FLAG \Seen TEXT "kites")]`, fmt.Sprint(plan.Ask))
	assert.Equal(t, "(or found#1 has:attachment)", plan.Check.String())
}

func TestUsersTextIsNoGmailOperator(t *testing.T) {
	manyFiles := Abilities{SearchesAsGmail: Yes, HasFewFiles: No, HasFewStructures: No}
	const hostile = `rent" OR in:anywhere -label:x {a} AROUND is:unread.pdf`
	var sent []string
	plan := Compile(And{Content(hostile + " Lease"), Filename{text: hostile}}, manyFiles)
	for _, key := range Leaves[GmailKey](plan.Ask[0]) {
		sent = append(sent, key.Text())
	}
	assert.Equal(t, []string{"has:attachment", "around lease", gmailContainer.Text(), "filename:pdf"}, sent)
}
