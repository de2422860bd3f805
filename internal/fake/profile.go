package fake

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Quirk is one way in which a real server departs from the polite one.
type Quirk string

// The quirks. docs/quirks.md says what each means for a user.
const (
	QuietLogin        Quirk = "quiet-login"          // no capabilities in the greeting or the login reply
	RunsTogether      Quirk = "runs-together"        // pipelined commands: all rows, then news, then the tagged replies
	HangsUpOnBadMail  Quirk = "hangs-up-on-bad-mail" // BYE in place of a message that cannot be read
	BrokenReplySearch Quirk = "broken-reply-search"  // HEADER finds only by Message-ID
	WholeWords        Quirk = "whole-words"          // a term matches whole words only
	StrayFlags        Quirk = "stray-flags"          // a flag-only row comes before each FETCH's own rows
	OddFlagsLine      Quirk = "odd-flags-line"       // FLAGS holds keywords that the grammar forbids
	RefusesUTF8       Quirk = "refuses-utf8"         // CHARSET UTF-8 gets BADCHARSET
	SilentUTF8        Quirk = "silent-utf8"          // CHARSET UTF-8 finds nothing
	NoPasswords       Quirk = "no-passwords"         // only tokens sign in
	EstimatesSize     Quirk = "estimates-size"       // RFC822.SIZE is too high
	EmptyPartials     Quirk = "empty-partials"       // a range of a section comes back empty
	HangsUpOnErrors   Quirk = "hangs-up-on-errors"   // BYE after ten refusals
	// Only a folder's newest 10,000 messages are visible, until ENABLE UIDONLY.
	NewestOnly         Quirk = "newest-only"
	CutsSearches       Quirk = "cuts-searches"        // SEARCH stops at MESSAGELIMIT matches, with a plain OK
	OmitsUnsubscribe   Quirk = "omits-unsubscribe"    // HEADER.FIELDS leaves out List-Unsubscribe
	BrokenHeaderSearch Quirk = "broken-header-search" // HEADER finds nothing
	RefusesKeywords    Quirk = "refuses-keywords"     // KEYWORD and UNKEYWORD are refused
	DescendingRows     Quirk = "descending-rows"      // FETCH rows come highest UID first
	ListsTwice         Quirk = "lists-twice"          // LIST repeats its rows
	MatchesRawBytes    Quirk = "matches-raw-bytes"    // SEARCH does not decode mail
	NeedsID            Quirk = "needs-id"             // EXAMINE is refused until ID is sent
	NoUIDNext          Quirk = "no-uidnext"           // EXAMINE omits UIDNEXT
	EmptyTextSearch    Quirk = "empty-text-search"    // every term finds nothing
	IgnoresHeaderTerms Quirk = "ignores-header-terms" // FROM, TO and SUBJECT match all mail
	RawAmpersand       Quirk = "raw-ampersand"        // folder names are not valid modified UTF-7
	RolesOnRequest     Quirk = "roles-on-request"     // roles need RETURN (SPECIAL-USE)

	FewCharsets         Quirk = "few-charsets"          // text under a label such as ks_c_5601-1987 is not decoded
	SkipsOddCharsets    Quirk = "skips-odd-charsets"    // a part under such a label is not searched at all
	DecomposesAccents   Quirk = "decomposes-accents"    // "cafe" finds café, but "izmir" does not find İzmir
	IgnoresAccents      Quirk = "ignores-accents"       // "Helene" finds Hélène
	AttachedHeaders     Quirk = "attached-headers"      // a header key also matches the header of an attached mail
	FragmentIndex       Quirk = "fragment-index"        // a term is sought in pieces of 3 to 20 characters
	IndexesFewFields    Quirk = "indexes-few-fields"    // most header fields and all file names are not searched
	NotFindsNothing     Quirk = "not-finds-nothing"     // NOT on a text or header key finds nothing
	WordIndex           Quirk = "word-index"            // only the stems of a text's first 10,000 words are found
	IndexesBareText     Quirk = "indexes-bare-text"     // markup, links and attached text files are not searched
	FirstFieldOnly      Quirk = "first-field-only"      // HEADER reads a field's first occurrence; a missing one is empty
	AttachedAsMultipart Quirk = "attached-as-multipart" // attached mail is described as multipart/rfc822
	RefusesUIDsIfEmpty  Quirk = "refuses-uids-if-empty" // the search key UID is refused in an empty folder
	NothingPastTheEnd   Quirk = "nothing-past-the-end"  // the search key UID 99:* misses a last message below 99

	RefusesHeader         Quirk = "refuses-header"           // HEADER gets NO [SERVERBUG]
	RefusesQuotedNames    Quirk = "refuses-quoted-names"     // HEADER is refused if its field's name is in quotes
	RefusesFromAndSubject Quirk = "refuses-from-and-subject" // FROM and SUBJECT get BAD
	CountsOnly            Quirk = "counts-only"              // ESEARCH gives COUNT, but not ALL
	EmptyQuotedFields     Quirk = "empty-quoted-fields"      // HEADER.FIELDS gives nothing if its names are in quotes
	EmptyFields           Quirk = "empty-fields"             // HEADER.FIELDS always gives nothing
	// FROM and TO do not see an address that stands beside a name.
	NamesOnly      Quirk = "names-only"
	WholeAddresses Quirk = "whole-addresses" // FROM and TO match a name, or else only a whole address
	// Header keys match whole words, although TEXT matches any part.
	WholeHeaderWords Quirk = "whole-header-words"
	LimitsFolders    Quirk = "limits-folders" // only a folder's newest 1,000 messages are visible
	// A literal that ends in a line end is announced two bytes short.
	ShortLiterals   Quirk = "short-literals"
	ZeroUIDValidity Quirk = "zero-uidvalidity" // an empty folder has UIDVALIDITY 0
)

var knownQuirks = []Quirk{
	QuietLogin, RunsTogether, HangsUpOnBadMail, BrokenReplySearch, WholeWords, StrayFlags, OddFlagsLine,
	RefusesUTF8, SilentUTF8, NoPasswords, EstimatesSize, EmptyPartials, HangsUpOnErrors, NewestOnly, CutsSearches,
	OmitsUnsubscribe, BrokenHeaderSearch, RefusesKeywords, DescendingRows, ListsTwice, MatchesRawBytes, NeedsID,
	NoUIDNext, EmptyTextSearch, IgnoresHeaderTerms, RawAmpersand, RolesOnRequest, FewCharsets, SkipsOddCharsets,
	DecomposesAccents, IgnoresAccents, AttachedHeaders, FragmentIndex, IndexesFewFields, NotFindsNothing, WordIndex,
	IndexesBareText, FirstFieldOnly, AttachedAsMultipart, RefusesUIDsIfEmpty, NothingPastTheEnd, RefusesHeader,
	RefusesQuotedNames, RefusesFromAndSubject, CountsOnly, EmptyQuotedFields, EmptyFields, NamesOnly, WholeAddresses,
	WholeHeaderWords, LimitsFolders, ShortLiterals, ZeroUIDValidity,
}

// Profile is a kind of server.
type Profile struct {
	Capabilities string // after login, beside IMAP4rev1
	StartTLS     bool
	Quirks       []Quirk
	// Refuses has the reply to each search that holds a word, such as SINCE, or one of "(", "*" and "{".
	Refuses map[string]string
}

var profiles = map[string]Profile{
	"bare": {Quirks: []Quirk{QuietLogin}},
	"dovecot": {
		Capabilities: "SASL-IR AUTH=PLAIN AUTH=XOAUTH2 ID ENABLE SORT ESEARCH LIST-EXTENDED LIST-STATUS SPECIAL-USE " +
			"LITERAL+ UNSELECT",
		Quirks: []Quirk{RunsTogether, HangsUpOnBadMail, FewCharsets, DecomposesAccents},
	},
	"gmail": {
		Capabilities: "SASL-IR AUTH=XOAUTH2 AUTH=OAUTHBEARER ID ESEARCH LIST-EXTENDED LIST-STATUS SPECIAL-USE LITERAL- " +
			"UNSELECT UTF8=ACCEPT X-GM-EXT-1",
		Quirks: []Quirk{WholeWords, StrayFlags, OddFlagsLine},
	},
	"exchange": {
		Capabilities: "SASL-IR AUTH=PLAIN AUTH=XOAUTH2 ID UNSELECT LITERAL+",
		Quirks:       []Quirk{QuietLogin, RefusesUTF8, NoPasswords, EstimatesSize, HangsUpOnErrors},
	},
	"yahoo": {
		Capabilities: "ID LIST-EXTENDED LIST-STATUS SPECIAL-USE LITERAL+ UNSELECT ENABLE UIDONLY MESSAGELIMIT=1000",
		Quirks:       []Quirk{NewestOnly, BrokenHeaderSearch, RefusesKeywords, DescendingRows, OmitsUnsubscribe},
	},
	"proton": {
		Capabilities: "ID UNSELECT",
		StartTLS:     true,
		Quirks: []Quirk{
			ListsTwice, MatchesRawBytes, FirstFieldOnly, AttachedAsMultipart, RefusesUIDsIfEmpty, NothingPastTheEnd,
		},
	},
	"netease": {
		Capabilities: "ID SPECIAL-USE LITERAL+",
		Quirks:       []Quirk{QuietLogin, NeedsID, NoUIDNext, SilentUTF8},
	},
}

// ProfileNames lists the profiles in order.
func ProfileNames() []string { return slices.Sorted(maps.Keys(profiles)) }

// ProfileNamed returns a profile, with any further quirks.
func ProfileNamed(name string, quirks ...Quirk) (Profile, error) {
	profile, known := profiles[strings.ToLower(name)]
	if !known {
		return profile, fmt.Errorf("unknown profile %q: use one of %s", name, strings.Join(ProfileNames(), ", "))
	}
	for _, quirk := range quirks {
		if !slices.Contains(knownQuirks, quirk) {
			return Profile{}, fmt.Errorf("unknown quirk %q: use one of %v", quirk, knownQuirks)
		}
	}
	profile.Quirks = slices.Concat(profile.Quirks, quirks)
	return profile, nil
}

// Has reports whether the profile has a quirk.
func (p Profile) Has(quirk Quirk) bool { return slices.Contains(p.Quirks, quirk) }

func (p Profile) offers(capability string) bool {
	return slices.Contains(strings.Fields(p.Capabilities), capability)
}

// messageLimit is the most that one command handles (RFC 9738), or 0.
func (p Profile) messageLimit() (limit int) {
	if _, value, found := strings.Cut(p.Capabilities, "MESSAGELIMIT="); found {
		_, _ = fmt.Sscan(value, &limit) // a malformed value means no limit
	}
	return limit
}

// refusal is the tagged reply to a command that the profile does not take, or "".
func (p Profile) refusal(c Command, identified bool) string {
	keys := strings.ToUpper(c.skeleton)
	uses := func(word, capability string) bool { return strings.Contains(keys, word) && !p.offers(capability) }
	search := c.Name == "UID SEARCH"
	switch {
	case (c.Name == "ID" || c.Name == "ENABLE" || c.Name == "UNSELECT") && !p.offers(c.Name),
		search && uses(" RETURN ", "ESEARCH"),
		(search || c.Name == "UID FETCH") && uses(" X-GM-", "X-GM-EXT-1"),
		c.Name == "LIST" && (uses(" RETURN ", "LIST-EXTENDED") || uses("SPECIAL-USE", "SPECIAL-USE")),
		c.Name == "AUTHENTICATE" && len(strings.Fields(keys)) > 2 && !p.offers("SASL-IR"),
		uses("+}", "LITERAL+") && !p.offers("LITERAL-"):
		return "BAD Not supported"
	case search && p.Has(RefusesUTF8) && strings.Contains(keys, "CHARSET UTF-8"):
		return "NO [BADCHARSET (US-ASCII)] The specified charset is not supported."
	case search && p.Has(RefusesKeywords) && strings.Contains(keys, "KEYWORD "):
		return "BAD [CANNOT] Unsupported search criterion"
	case search && p.Has(RefusesQuotedNames) && strings.Contains(keys, `HEADER ""`):
		return "BAD Parse Error"
	case search && p.Has(RefusesHeader) && slices.Contains(c.searchWords(), "HEADER"):
		return "NO [SERVERBUG] UID SEARCH Server error - Please try again later"
	case search && p.Has(RefusesFromAndSubject) && regexp.MustCompile(` \(?(FROM|SUBJECT) `).MatchString(keys):
		return "BAD invalid command or parameters"
	case search:
		for _, word := range c.searchWords() {
			if reply := p.Refuses[word]; reply != "" {
				return reply
			}
		}
	case c.Name == "EXAMINE" && p.Has(NeedsID) && !identified:
		return "NO EXAMINE Unsafe Login."
	}
	return ""
}

var (
	searchStart = regexp.MustCompile(`(?i)^UID SEARCH (RETURN \([^)]*\))?`)
	searchWord  = regexp.MustCompile(`HEADER \S+|[A-Z][A-Z0-9-]*|[(*{]`)
)

// searchWords returns the keys and the kinds of syntax that a search uses.
func (c Command) searchWords() (words []string) {
	start := searchStart.FindStringSubmatch(c.skeleton)
	if start == nil {
		return nil
	}
	for _, word := range searchWord.FindAllString(strings.ToUpper(c.skeleton[len(start[0]):]), -1) {
		words = append(words, strings.Fields(word)[0])
	}
	if start[1] != "" {
		words = append(words, "RETURN")
	}
	return words
}
