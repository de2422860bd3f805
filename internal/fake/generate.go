package fake

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Scale is the size of a generated mailbox.
type Scale struct {
	Messages int    `yaml:"messages"`
	Folders  int    `yaml:"folders"` // at least one
	Order    string `yaml:"order"`   // of dates along UIDs: rising by default, "reversed" or "shuffled"
	Thread   int    `yaml:"thread"`  // length of the planted conversation; 20 by default
	Logo     int    `yaml:"logo"`    // bytes of a picture in each of its messages
	Chain    bool   `yaml:"chain"`   // each of its messages names only its parent
	Prose    bool   `yaml:"prose"`   // realistic text and senders, and nothing planted; see prose.go

	Unreadable []uint32 `yaml:"unreadable"` // UIDs in INBOX
}

// What Generate plants among the filler.
const (
	RareSender     = "needle@example.test" // wrote 20 messages, spread over the folders
	LargeMailUID   = 1                     // in INBOX: 24 MB, with a short text
	SmallAttachUID = 2                     // in INBOX: 8 MB, whose attachment 1 has 2 KB
	ThreadUID      = 3                     // in INBOX: starts a conversation across INBOX, Sent and Archive
)

// GeneratedUntil is when the newest generated message arrived.
var GeneratedUntil = time.Date(2026, time.March, 31, 18, 0, 0, 0, time.UTC)

// Generate makes a large mailbox, the same at every call. Two messages in five
// are in INBOX, and one arrives every 20 minutes.
func Generate(scale Scale) Mailbox {
	if scale.Prose {
		return generateProse(scale)
	}
	box := emptyMailbox(scale.Folders)
	count := 0
	store := func(folder int, received time.Time, raw []byte, flags ...string) {
		folder %= scale.Folders
		f := &box.Folders[folder]
		unreadable := folder == 0 && slices.Contains(scale.Unreadable, f.UIDNext)
		f.Messages = append(f.Messages,
			&Message{UID: f.UIDNext, Flags: flags, Received: received, Unreadable: unreadable, Content: &Content{Raw: raw}})
		f.UIDNext++
		count++
	}
	planted := GeneratedUntil.Add(-time.Duration(scale.Messages/2) * 20 * time.Minute)
	store(0, planted, withFiles("large", planted, 24_000_000), `\Seen`)
	store(0, planted, withFiles("mixed", planted, 8_000_000, 2_800), `\Seen`)
	for i, raw := range scale.conversation(planted) {
		store([]int{0, 1, 2, 1}[i%4], planted.Add(time.Duration(i)*time.Minute), raw, `\Seen`)
	}

	fillers := scale.Messages - count
	for i := range fillers {
		sender := fmt.Sprintf("person%d@host%d.example.test", i*i%211, i*i%211%7)
		if step := max(1, fillers/20) | 1; i%step == 0 && i/step < 20 {
			sender = RareSender
		}
		received := scale.arrivalOf(i, fillers)
		flags := []string{`\Seen`}
		if i%50 == 0 {
			flags = nil
		}
		store(scale.folderOf(i), received, filler(i, sender, received), flags...)
	}
	return box
}

func emptyMailbox(folders int) Mailbox {
	box := Mailbox{Delimiter: '/'}
	for i := range folders {
		name := fmt.Sprintf("Projects/%03d", i)
		if i < 3 {
			name = []string{"INBOX", "Sent", "Archive"}[i]
		}
		box.Folders = append(box.Folders, Folder{Name: name, UIDValidity: 1, UIDNext: 1})
	}
	return box
}

// folderOf returns the index of the folder that holds message i.
func (s Scale) folderOf(i int) int {
	if i%5 < 2 || s.Folders == 1 {
		return 0
	}
	return 1 + (i/5*3+i%5)%(s.Folders-1)
}

// arrivalOf returns when message i of count arrived.
func (s Scale) arrivalOf(i, count int) time.Time {
	age := count - 1 - i
	switch s.Order {
	case "reversed":
		age = i
	case "shuffled":
		age = i * 104_729 % count
	}
	return GeneratedUntil.Add(-time.Duration(age) * 20 * time.Minute)
}

func header(id, from, subject string, sent time.Time) string {
	return "From: " + from + "\r\nTo: Robin Vale <" + Username + ">\r\nSubject: " + subject +
		"\r\nDate: " + sent.Format(time.RFC1123Z) + "\r\nMessage-ID: " + messageID(id) + "\r\n"
}

// messageID is as long as those of the large providers.
func messageID(id string) string {
	return "<" + id + ".5f0c2a7e9b1d4c38a6e2f7b90d13c845@mail.example.test>"
}

func filler(i int, sender string, received time.Time) []byte {
	head := header(fmt.Sprint("m", i), sender, fmt.Sprint("Note ", i), received.Add(-time.Minute))
	text := fmt.Sprintf("This is note %d. ", i) + strings.Repeat("The quarterly figures are in the usual place.\r\n", 6)
	if i%25 == 0 {
		return multipart(head, text, 400)
	}
	return []byte(head + "\r\n" + text)
}

func withFiles(id string, sent time.Time, sizes ...int) []byte {
	return multipart(header(id, "scans@example.test", "Scans", sent), "The scans are attached.\r\n", sizes...)
}

func multipart(head, text string, encodedSizes ...int) []byte {
	raw := []byte(head + "MIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=part\r\n\r\n--part\r\n\r\n" + text)
	line := []byte(strings.Repeat("c2Nh", 19) + "\r\n")
	for i, size := range encodedSizes {
		raw = fmt.Appendf(raw, "\r\n--part\r\nContent-Type: application/octet-stream; name=scan%d.bin\r\n"+
			"Content-Transfer-Encoding: base64\r\n\r\n", i)
		raw = append(raw, bytes.Repeat(line, size/len(line))...)
	}
	return append(raw, "--part--\r\n"...)
}

// conversation returns replies that each quote, and refer to, up to 20 before them.
func (s Scale) conversation(start time.Time) [][]byte {
	var mails [][]byte
	var references []string
	var history string
	for i := range cmp.Or(s.Thread, 20) {
		id, from := fmt.Sprint("roof", i), []string{"roofer@example.test", Username}[i%2]
		sent := start.Add(time.Duration(i) * time.Minute)
		head := header(id, from, strings.Repeat("Re: ", min(i, 1))+"The roof", sent)
		if from == Username {
			head = strings.Replace(head, "Robin Vale <"+Username+">", "roofer@example.test", 1)
		}
		text := fmt.Sprintf("Point %d about the roof: we should settle the slates, "+
			"the gutters and the price this week.\r\n", i)
		if i > 0 {
			head += "In-Reply-To: " + references[len(references)-1] + "\r\nReferences: " + strings.Join(references, "\r\n ") +
				"\r\n"
		}
		if i%21 > 0 {
			text += "\r\nOn " + sent.Format("Mon, 2 Jan 2006 at 15:04") + ", someone@example.test wrote:\r\n> " +
				strings.ReplaceAll(strings.TrimSpace(history), "\n", "\n> ") + "\r\n"
		}
		if references = append(references, messageID(id)); len(references) > 20 {
			references = slices.Delete(references, 1, 2)
		}
		if s.Chain {
			references = references[len(references)-1:]
		}
		raw := []byte(head + "\r\n" + text)
		if s.Logo > 0 {
			raw = multipart(head, text, s.Logo)
		}
		mails, history = append(mails, raw), text
	}
	return mails
}
