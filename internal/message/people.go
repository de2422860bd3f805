package message

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Person is one entry of an address field.
type Person struct {
	Name    string // "" if the field gives none
	Address string // in lower case
}

// addressEntry ends at a comma that is outside quotes.
var addressEntry = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|[^,])+`)

// PeopleIn returns the people in a decoded field.
func PeopleIn(field string) (people []Person) {
	name := ""
	for _, entry := range addressEntry.FindAllString(field, -1) {
		addresses := AddressesIn(entry)
		if addresses == nil { // the first half of an unquoted "Nair, Priya <…>"
			name = entry + ","
			continue
		}
		if bracket := strings.LastIndexByte(entry, '<'); bracket >= 0 {
			name += entry[:bracket]
		} else {
			name = ""
		}
		name = strings.ReplaceAll(strings.Trim(name, ` "',`), `\`, "")
		for _, address := range addresses {
			people = append(people, Person{name, address})
		}
		name = ""
	}
	return people
}

// Recipients returns the people in To, Cc and Bcc.
func (h Header) Recipients() (people []Person) {
	for _, field := range []string{"To", "Cc", "Bcc"} {
		people = append(people, PeopleIn(h.Addresses(field))...)
	}
	return people
}

// Author returns the sender, with the address that Sender gives.
func (h Header) Author() Person {
	author := Person{Address: h.Sender()}
	if people := PeopleIn(h.Addresses("From")); people != nil {
		author.Name = people[0].Name
	}
	return author
}

var (
	bounceSender  = regexp.MustCompile(`^(mailer-daemon|postmaster)(@|$)`)
	noReplySender = regexp.MustCompile(`^[^@]*((no|not|nt)[-_.]?reply|\bno[-_.]?responder|pas[-_.]?repondre|` +
		`keine[-_.]?antwort)|@no-?reply\.`)
	autoReplySubject = regexp.MustCompile(`(?i)^(auto(matic)?[- ]?(reply|response)|out of (the )?office( autoreply)?) ?:`)
)

// AutomaticFields are what IsAutomatic reads, beside BulkFields, From and Subject.
var AutomaticFields = []string{"Content-Type", "X-Autoreply", "X-Autorespond", "List-Post", "In-Reply-To"}

// IsAutomatic reports whether the mail is an automatic reply, a bounce, a receipt, or bulk that no person has written.
func (h Header) IsAutomatic() bool {
	mediaType, _ := splitField(h.Get("Content-Type"))
	precedence, _ := splitField(h.Get("Precedence"))
	isAutoReply := precedence == "auto_reply" || h.Get("X-Autoreply") != "" || h.Get("X-Autorespond") != "" ||
		autoReplySubject.MatchString(h.Text("Subject"))
	isReport := mediaType == "multipart/report" || bounceSender.MatchString(h.Sender())
	return h.IsBulk() && !h.isDiscussion() || isAutoReply || isReport
}

// isDiscussion tells a list that people write to from a newsletter, which goes to one reader and answers nothing.
func (h Header) isDiscussion() bool {
	automatic, _ := splitField(h.Get("Auto-Submitted"))
	if h.Get("List-Id") == "" || automatic != "" && automatic != "no" || h.Author().IsNoReply() {
		return false
	}
	takesPosts := strings.Contains(strings.ToLower(h.Get("List-Post")), "mailto:")
	return takesPosts || h.Get("In-Reply-To") != "" || len(h.Recipients()) > 1
}

// IsNoReply reports whether the address asks not to be written to.
func (p Person) IsNoReply() bool { return noReplySender.MatchString(p.Address) }

var addressTag = regexp.MustCompile(`\+[^@]*@`)

// IsOneOf reports whether the person has one of some addresses, also with a tag: sam+work@ is sam@.
func (p Person) IsOneOf(addresses []string) bool {
	if slices.Contains(addresses, p.Address) {
		return true
	}
	return strings.Contains(p.Address, "+") && slices.Contains(addresses, addressTag.ReplaceAllString(p.Address, "@"))
}

// Unsubscribe returns the addresses in List-Unsubscribe (RFC 2369 §3.2).
func (h Header) Unsubscribe() (addresses []string) {
	field := h.Text("List-Unsubscribe")
	entries := bracketedID.FindAllString(field, -1)
	if entries == nil {
		entries = strings.Fields(field)
	}
	for _, entry := range entries {
		address := strings.Trim(strings.ReplaceAll(entry, " ", ""), "<>,")
		scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
		if scheme == "mailto" || scheme == "https" || scheme == "http" {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// String returns the person as an address field has them.
func (p Person) String() string {
	switch {
	case p.Name == "":
		return p.Address
	case strings.ContainsAny(p.Name, `,;:<>@"()`):
		return fmt.Sprintf("%q <%s>", p.Name, p.Address)
	}
	return p.Name + " <" + p.Address + ">"
}
