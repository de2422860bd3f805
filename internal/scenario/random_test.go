package scenario

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"mime"
	"slices"
	"strings"
	"time"

	"mcp-mail/internal/fake"
)

// This file makes random mailboxes and questions, each with a naive reading that shares no code with the product.

var (
	// epoch is shortly before the clocks change in Toronto (8 March) and in Berlin (29 March).
	epoch       = time.Date(2026, time.March, 5, 0, 0, 0, 0, time.UTC)
	zones       = []string{"America/Toronto", "Europe/Berlin", "Pacific/Auckland"}
	folderNames = []string{"Empty", "INBOX", "Sent", "apple", "Éclair"} // by code point
	topics      = []string{"kites", "maps", "crêpes", "Tom’s lease"}
	bodyWords   = []string{"rent", "current", "harbour", "façade"}
	fileNames   = []string{"Kündigung.txt", "minutes.txt"}
	people      = []person{
		{"Dan Okafor", "dan@example.test"},
		{"Jordy Pike", "jordan@example.test"},
		{"Zoë A. Lefèvre", "zl@example.test"},
		{"Robin Vale", fake.Username},
		{"Robin Vale", "alias@example.test"}, // which only sent mail shows to be the user's
	}
	plainSpelling = strings.NewReplacer("ë", "e", "è", "e", "ê", "e", "ç", "c", "’", "'")
)

type person struct{ name, address string }

func (p person) isUser() bool { return p.name == "Robin Vale" }

// letter is what the naive reading knows of a message.
type letter struct {
	Folder string `json:"folder"`
	UID    uint32 `json:"uid"`

	id, parent          string
	root                string // the first message, if References names it
	from, to            person
	toField             string // To, Cc or Bcc
	subject, word       string
	fileName, fileWord  string // "" without an attachment
	list                string
	hasLogo, isCalendar bool
	flags               []string
	size                int
	sent, received      time.Time
}

func (l letter) has(flag string) bool { return slices.Contains(l.flags, flag) }

func (l letter) namesRoot() bool { return l.parent == "" || l.root != "" }

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// sometimes returns the zero value in most cases.
func sometimes[T any](r *rand.Rand, from ...T) (value T) {
	if r.IntN(7) == 0 {
		value = pick(r, from...)
	}
	return value
}

// written returns a header's text as it is, without its accents, or as an encoded word.
func written(r *rand.Rand, text string) string {
	encoded := "=?utf-8?B?" + base64.StdEncoding.EncodeToString([]byte(text)) + "?="
	return pick(r, text, plainSpelling.Replace(text), encoded, mime.QEncoding.Encode("utf-8", text))
}

func (l letter) raw(r *rand.Rand) []byte {
	shown := func(p person) string { return written(r, p.name) + " <" + p.address + ">" }
	text := fmt.Sprintf("From: %s\n%s: %s\nDelivered-To: %s\nSubject: %s\nMessage-ID: <%s>\n",
		shown(l.from), l.toField, shown(l.to), l.to.address, written(r, l.subject), l.id)
	if !l.sent.IsZero() {
		text += "Date: " + l.sent.Format(time.RFC1123Z) + "\n"
	}
	if l.parent != "" {
		text += "In-Reply-To: <" + l.parent + ">\n"
	}
	if l.root != "" {
		text += "References: <" + strings.Join(slices.Compact([]string{l.root, l.parent}), "> <") + ">\n"
	}
	if l.list != "" {
		text += "List-Id: <" + l.list + ".example.test>\n"
	}
	part := func(header, content string) {
		text += "--b\n" + header + "\nContent-Transfer-Encoding: base64\n\n" +
			base64.StdEncoding.EncodeToString([]byte(content)) + "\n"
	}
	text += "Content-Type: multipart/mixed; boundary=b\n\n"
	part("Content-Type: text/html; charset=utf-8", "<p>On the "+l.word+".</p>"+strings.Repeat(" ", r.IntN(900)))
	if l.hasLogo {
		part("Content-Type: image/png; name=logo.png\nContent-ID: <logo>", "PNG")
	}
	if l.isCalendar {
		part("Content-Type: text/calendar", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Lunch\nEND:VEVENT\nEND:VCALENDAR\n")
	}
	if l.fileName != "" {
		part("Content-Type: application/json; name=\""+mime.BEncoding.Encode("utf-8", l.fileName)+"\"", l.fileWord)
	}
	return fake.WithCRLF([]byte(text + "--b--\n"))
}

// randomMailbox has dates on a coarse grid, so that many are equal, in zones that move them across midnight.
func randomMailbox(r *rand.Rand, size, days int) (box fake.Mailbox, letters []letter) {
	moment := func(step int) time.Time {
		return epoch.Add(time.Duration(step) * time.Hour).In(time.FixedZone("", pick(r, -12, -5, 0, 9, 14)*3600))
	}
	for _, name := range folderNames {
		folder := fake.Folder{Name: name, UIDValidity: 1, UIDNext: 1}
		count, order := size/2+r.IntN(size), r.IntN(3)
		for i := 0; i < count && name != "Empty"; i++ {
			step := []int{i * days * 24 / count, (count - i) * days * 24 / count, r.IntN(days * 24)}[order]
			l := letter{
				Folder: name, UID: folder.UIDNext + uint32(r.IntN(3)), id: fmt.Sprint("m", len(letters), "@example.test"),
				from: pick(r, people...), to: pick(r, people...), toField: pick(r, "To", "To", "Cc", "Bcc"),
				subject: pick(r, topics...), word: pick(r, bodyWords...), list: sometimes(r, "allotment", "choir"),
				fileName: sometimes(r, fileNames...), fileWord: pick(r, "gutters", "slates"),
				hasLogo: r.IntN(4) == 0, isCalendar: r.IntN(12) == 0, received: moment(step),
			}
			if name == "Sent" {
				l.from = people[3+i%2]
			}
			if len(letters) > 0 && r.IntN(2) == 0 {
				l.parent = pick(r, letters...).id
			}
			for _, flag := range []string{
				`\Seen`, `\Flagged`, `\Answered`, "$Important",
				sometimes(r, `\Deleted`, `\Draft`),
			} {
				if flag != "" && r.IntN(2) == 0 {
					l.flags = append(l.flags, flag)
				}
			}
			if r.IntN(20) > 0 {
				l.sent = moment(step + r.IntN(120) - 60)
			}
			raw := l.raw(r)
			l.size = len(raw)
			folder.UIDNext, letters = l.UID+1, append(letters, l)
			folder.Messages = append(folder.Messages,
				&fake.Message{UID: l.UID, Flags: l.flags, Received: l.received, Content: &fake.Content{Raw: raw}})
		}
		box.Folders = append(box.Folders, folder)
	}
	box.Delimiter = '/'
	return box, letters
}

// clause is a piece of a query, and its naive reading.
type clause struct {
	text  string
	holds func(letter) bool
}

// asker makes random questions about one mailbox.
type asker struct {
	*rand.Rand
	letters   []letter
	days      int
	zone      *time.Location
	now       time.Time
	sizeOf    func(letter) int // as the server counts it
	downloads bool             // it may ask for what only a download settles
}

func (a asker) day() (text string, start time.Time) {
	day := epoch.AddDate(0, 0, a.IntN(a.days))
	return day.Format(pick(a.Rand, time.DateOnly, "2006/01/02")),
		time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, a.zone)
}

// someone returns a way to name a person, and whom it means.
func (a asker) someone() (text string, is func(person) bool) {
	p := pick(a.Rand, people...)
	words := strings.Fields(p.name)
	switch a.IntN(4) {
	case 0:
		return "me", person.isUser
	case 1:
		return fmt.Sprintf(`"%s <%s>"`, p.name, p.address), func(other person) bool { return other == p }
	case 2:
		text = fmt.Sprintf(`"%s, %s"`, words[len(words)-1], words[0])
	default:
		text = words[len(words)-1]
	}
	return text, func(other person) bool { return other.name == p.name }
}

func (a asker) term() clause {
	who, is := a.someone()
	day, dayStart := a.day()
	topic, word, file, other := pick(a.Rand, topics...), pick(a.Rand, bodyWords...), pick(a.Rand, fileNames...),
		pick(a.Rand, a.letters...)
	folder, hours := pick(a.Rand, folderNames...), a.IntN(a.days*24)
	cutoff := a.now.Truncate(time.Second).Add(-time.Duration(hours) * time.Hour)
	flag := func(name, flag string) clause {
		return clause{"is:" + name, func(l letter) bool { return l.has(flag) }}
	}
	terms := []clause{
		{"from:" + who, func(l letter) bool { return is(l.from) }},
		{"to:" + who, func(l letter) bool { return is(l.to) }},
		{"cc:" + who, func(l letter) bool { return is(l.to) && l.toField == "Cc" }},
		{"bcc:" + who, func(l letter) bool { return is(l.to) && l.toField == "Bcc" }},
		{"with:" + who, func(l letter) bool { return is(l.from) || is(l.to) }},
		{"deliveredto:zl@example.test", func(l letter) bool { return l.to.address == "zl@example.test" }},
		{`subject:"` + strings.ReplaceAll(topic, "’", "'") + `"`, func(l letter) bool { return l.subject == topic }},
		{"list:choir", func(l letter) bool { return l.list == "choir" }},
		{"rfc822msgid:" + other.id, func(l letter) bool { return l.id == other.id }},
		{"in:" + folder, func(l letter) bool { return l.Folder == folder }},
		flag("read", `\Seen`), flag("starred", `\Flagged`), flag("answered", `\Answered`), flag("draft", `\Draft`),
		{"is:important", func(l letter) bool { return l.has(`\Flagged`) || l.has("$Important") }},
		{"is:bulk", func(l letter) bool { return l.list != "" }},
		{"has:attachment", func(l letter) bool { return l.fileName != "" || l.isCalendar }},
		{"has:invitation", func(l letter) bool { return l.isCalendar }},
		{"filename:" + file[:6], func(l letter) bool { return l.fileName == file }},
		{fmt.Sprint("larger:", a.sizeOf(other)), func(l letter) bool { return l.size > other.size }},
		{fmt.Sprint("smaller:", a.sizeOf(other)), func(l letter) bool { return l.size < other.size }},
		{"after:" + day, func(l letter) bool { return !l.received.Before(dayStart) }},
		{"before:" + day, func(l letter) bool { return l.received.Before(dayStart) }},
		{fmt.Sprintf("newer_than:%dh", hours), func(l letter) bool { return !l.received.Before(cutoff) }},
		{fmt.Sprintf("older_than:%dh", hours), func(l letter) bool { return l.received.Before(cutoff) }},
	}
	if a.downloads {
		terms = append(terms,
			clause{"harbour", func(l letter) bool { return l.word == "harbour" }},
			clause{"façade", func(l letter) bool { return l.word == "façade" }},
			clause{"crêpes", func(l letter) bool { return l.subject == "crêpes" }},
			clause{"+" + word, func(l letter) bool { return l.word == word }},
			clause{"content:slates", func(l letter) bool { return l.fileName != "" && l.fileWord == "slates" }},
		)
	}
	return pick(a.Rand, terms...)
}

func (a asker) expression(depth int) clause {
	if depth == 0 || a.IntN(4) == 0 {
		return a.term()
	}
	x, y := a.expression(depth-1), a.expression(depth-1)
	return pick(a.Rand,
		clause{
			"(" + x.text + pick(a.Rand, " ", " AND ") + y.text + ")",
			func(l letter) bool { return x.holds(l) && y.holds(l) },
		},
		clause{"(" + x.text + " OR " + y.text + ")", func(l letter) bool { return x.holds(l) || y.holds(l) }},
		clause{pick(a.Rand, "-(", "NOT (") + x.text + ")", func(l letter) bool { return !x.holds(l) }},
	)
}

// question is the arguments of a search.
type question struct {
	Folder    string `json:"folder,omitempty"`
	Query     string `json:"query,omitempty"`
	Sender    string `json:"sender,omitempty"`
	Since     string `json:"since,omitempty"`
	Seen      *bool  `json:"seen,omitempty"`
	SortBy    string `json:"sort_by,omitempty"`
	SortOrder string `json:"sort_order,omitempty"`
	Limit     int    `json:"limit,omitempty"`
	Offset    int    `json:"offset,omitempty"`

	clauses []clause
}

// filters returns a question without an order.
func (a asker) filters() question {
	q := question{Folder: sometimes(a.Rand, folderNames...), Seen: sometimes(a.Rand, new(true), new(false))}
	if a.IntN(5) > 0 {
		e := a.expression(3)
		q.Query, q.clauses = e.text, append(q.clauses, e)
	}
	if a.IntN(6) == 0 {
		who, is := a.someone()
		q.Sender, q.clauses = strings.Trim(who, `"`),
			append(q.clauses, clause{holds: func(l letter) bool { return is(l.from) }})
	}
	if a.IntN(6) == 0 {
		day, start := a.day()
		q.Since, q.clauses = day, append(q.clauses, clause{holds: func(l letter) bool { return !l.received.Before(start) }})
	}
	return q
}

func (a asker) search() question {
	q := a.filters()
	q.SortBy, q.SortOrder = pick(a.Rand, "uid", "received_at", "received_at", "sent_at", "size"),
		pick(a.Rand, "asc", "desc")
	q.Limit, q.Offset = 1+a.IntN(30), pick(a.Rand, 0, a.IntN(10), a.IntN(100))
	return q
}

func (q question) matches(l letter) bool {
	return !l.has(`\Deleted`) && (q.Folder == "" || q.Folder == l.Folder) &&
		(q.Seen == nil || *q.Seen == l.has(`\Seen`)) &&
		!slices.ContainsFunc(q.clauses, func(c clause) bool { return !c.holds(l) })
}

func (q question) naively(letters []letter) []letter {
	found := slices.DeleteFunc(slices.Clone(letters), func(l letter) bool { return !q.matches(l) })
	direction := map[string]int{"asc": 1, "desc": -1}[q.SortOrder]
	slices.SortFunc(found, func(a, b letter) int {
		byKey := 0
		switch q.SortBy {
		case "received_at":
			byKey = direction * a.received.Compare(b.received)
		case "sent_at":
			byKey = cmp.Or(countTrue(a.sent.IsZero())-countTrue(b.sent.IsZero()), direction*a.sent.Compare(b.sent))
		case "size":
			byKey = direction * (a.size - b.size)
		}
		return cmp.Or(byKey, strings.Compare(a.Folder, b.Folder), direction*cmp.Compare(a.UID, b.UID))
	})
	return found
}
