package query

// Ability is something that a server's SEARCH should do, and that some servers do not.
type Ability int

// The abilities. search/probe.go finds out about each.
const (
	TakesUTF8     Ability = iota // it accepts text outside ASCII
	FindsUTF8                    // it finds such text too
	TakesKeywords                // it accepts flags such as $Important
	Decodes                      // it looks inside encoded headers and bodies
	FindsHeaders                 // FROM, TO, CC and SUBJECT work
	FindsText                    // TEXT works
	FindsReplies                 // HEADER works on References and In-Reply-To
	abilityCount
)

// Abilities is what is known of one server. A term relies on an ability unless that is No.
type Abilities [abilityCount]Truth

// Lacks reports whether an ability must not be relied on.
func (a Abilities) Lacks(ability Ability) bool { return a[ability] == No }

// canSend reports whether a search for a text has a chance of finding it.
func (a Abilities) canSend(text string) bool {
	return IsASCII(text) || !a.Lacks(TakesUTF8) && !a.Lacks(FindsUTF8) && !a.Lacks(Decodes)
}
