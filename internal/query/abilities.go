package query

// Ability is something that a server's SEARCH should do, and that some servers do not.
type Ability int

// The abilities. search/probe.go finds out about each.
const (
	TakesUTF8        Ability = iota // it accepts text outside ASCII
	FindsUTF8                       // it finds such text too
	TakesKeywords                   // it accepts flags such as $Important
	Decodes                         // it looks inside encoded headers and bodies
	FindsHeaders                    // FROM, TO, CC, BCC and SUBJECT work
	HeedsHeaders                    // and are not simply ignored; a server that ignores them lacks FindsHeaders
	FindsIDs                        // HEADER works on Message-ID
	FindsOtherFields                // HEADER works on List-Id and the like
	FindsReplies                    // HEADER finds an id in References and In-Reply-To; threads rely on it, terms do not
	FindsText                       // TEXT works
	FindsInsideWords                // TEXT finds a part of a word
	HasFewCandidates                // for this search only: it leaves at most MaxReadForWords messages to read here
	HasFewFiles                     // likewise: at most MaxReadOnGmail messages have attachments to read here
	HasFewStructures                // likewise: at most MaxCheckedOnGmail messages have their parts looked at here
	SearchesAsGmail                 // it takes X-GM-RAW. Unlike the others, this is relied on only if it is Yes
	abilityCount
)

// Abilities is what is known of one server. A term relies on an ability unless that is No.
type Abilities [abilityCount]Truth

// Lacks reports whether an ability must not be relied on.
func (a Abilities) Lacks(ability Ability) bool { return a[ability] == No }

// Without returns the abilities with one more that must not be relied on.
func (a Abilities) Without(ability Ability) Abilities {
	a[ability] = No
	return a
}

// AbilityFor returns the ability that a search in a header field relies on.
func AbilityFor(field string) Ability {
	switch field {
	case "From", "To", "Cc", "Bcc", "Subject":
		return FindsHeaders
	case "Message-ID":
		return FindsIDs
	}
	return FindsOtherFields
}

// canSend reports whether a search for a text has a chance of finding it.
func (a Abilities) canSend(text string) bool {
	return IsASCII(text) || !a.Lacks(TakesUTF8) && !a.Lacks(FindsUTF8) && !a.Lacks(Decodes)
}
