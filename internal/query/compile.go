package query

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"mcp-mail/internal/view"
)

// Invariant: unless a guess was taken, Ask finds every message for which the expression holds, and Check then accepts
// exactly those. So a term is widened under an even number of Nots, and narrowed under an odd one. Text has no narrow
// form, so a server is never asked for NOT on text.

// Plan divides an expression between the server and this program.
type Plan struct {
	Ask     Expr     // the one search that finds the candidates
	Check   Expr     // what is judged here of each; Everything if the server's answer is final
	Lookups []Lookup // further searches, which Check refers to

	Needs view.Needs // of Check
	// Unlikely is the cost of the dearest term for which the server's word gives no estimate.
	Unlikely view.Cost
	// FewToRead is how many candidates are worth reading so that a total is exact.
	FewToRead int
	// GuessesAbove is the number of candidates past which the plan should be compiled again.
	GuessesAbove int

	Notes, Hints []string // the hints are for an empty answer
	Caveats      []error  // why the answer is partial
	Refusal      error    // why the search cannot be made on this server
}

// Lookup is a search that spares reading some candidates, or that tells what only the server knows.
type Lookup struct {
	Keys   Expr
	Above  int  // it pays with more undecided candidates than this
	IsLast bool // it is sent only for the messages that their text has left undecided
}

// How many candidates are few, by the cost of judging one.
var (
	// fewToJudge are all judged, although the page is full.
	fewToJudge = map[view.Cost]int{view.RowCost: 500, view.TextCost: 100}
	// fewToLookUp are quicker to judge than to ask the server about.
	fewToLookUp = map[view.Cost]int{view.RowCost: 2000, view.TextCost: 100}
)

// named is the leaf of a Check that holds for the mail that one of Plan.Lookups finds.
type named int

func (n named) String() string { return fmt.Sprint("named#", int(n)) }

// bounded is the leaf of a Check for some terms, together with what the server's searches tell of them.
type bounded struct {
	terms        Expr
	narrow, wide Expr // each is named, or a constant
	cost         view.Cost
	isLikely     bool
}

func (b *bounded) String() string {
	return fmt.Sprintf("[%s ≤ %s ≤ %s]", b.narrow, b.terms, b.wide)
}

// formed is a term with its form on one server.
type formed struct {
	Term
	form Form
}

// Many is a number of candidates for which every guess is taken.
const Many = math.MaxInt

// Compile plans a search. candidates is how many the plan without guesses has found, or 0 to get that plan.
func Compile(e Expr, server Server, candidates int) Plan {
	plan := Plan{GuessesAbove: Many, Notes: appendNew(nil, server.Note)}
	if leavesNoTime(e) {
		plan.Hints = []string{noTimeHint}
	}
	e = Map(e, func(leaf Expr, negated bool) Expr {
		term := leaf.(Term)
		return formed{term, plan.choose(term, negated, server, candidates)}
	})
	plan.Ask = widen(e)
	plan.Check = Simplify(plan.checkOf(e, place{isAsked: true}))
	plan.FewToRead = max(plan.FewToRead, fewToJudge[plan.Needs.Cost()])
	return plan
}

// choose returns a term's form or its guess, and notes what the user has to be told.
func (p *Plan) choose(term Term, negated bool, server Server, candidates int) Form {
	form := server.widened(term.Form(server))
	p.Refusal = cmp.Or(p.Refusal, form.Refusal)
	p.Hints = appendNew(p.Hints, form.Hint)
	guess := form.Guess
	switch {
	case guess == nil, negated && guess.IsBlind: // the mail that it misses would become hits
		return form
	case candidates <= guess.Above:
		p.GuessesAbove = min(p.GuessesAbove, guess.Above)
		if term.Needs().Cost() == view.TextCost {
			p.FewToRead = guess.Above
		}
		return form
	}
	p.Notes = appendNew(p.Notes, guess.Note)
	p.Hints = appendNew(p.Hints, guess.Hint)
	p.Caveats = appendNew(p.Caveats, guess.Err)
	guess.InDocument = form.InDocument
	return guess.Form
}

func appendNew[T comparable](list []T, value T) []T {
	var zero T
	if value == zero || slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

// widen returns keys that find at least the mail for which e holds.
func widen(e Expr) Expr {
	return Map(e, func(leaf Expr, negated bool) Expr {
		if negated {
			return leaf.(formed).form.Narrow
		}
		return leaf.(formed).form.Wide
	})
}

// narrow returns keys that find only mail for which e holds.
func narrow(e Expr) Expr { return negate(widen(Not{e})) }

// place is where a part of an expression stands.
type place struct {
	isNegated bool
	isAsked   bool // every candidate has passed the keys for this part
}

// checkOf returns what stands in Check for a part of the expression.
func (p *Plan) checkOf(e Expr, at place) Expr {
	if isOfOneKind(e) {
		return p.bound(e, at)
	}
	checkEach := func(operands []Expr, areAllAsked bool) (checks []Expr) {
		for _, operand := range operands {
			checks = append(checks, p.checkOf(operand, place{at.isNegated, at.isAsked && areAllAsked}))
		}
		return checks
	}
	switch e := e.(type) {
	case And:
		return And(checkEach(e, !at.isNegated))
	case Or:
		return Or(checkEach(e, at.isNegated))
	}
	return Not{p.checkOf(e.(Not).Expr, place{!at.isNegated, at.isAsked})}
}

// isOfOneKind reports whether one search can stand for all of a part: the keys decide it, or it is one term, or its
// terms are all proposed by the server and cost the same to judge.
func isOfOneKind(e Expr) bool {
	if _, isTerm := e.(formed); isTerm || isExact(e) {
		return true
	}
	cost := NeedsOf(e).Cost()
	isAlike := true
	Map(e, func(leaf Expr, negated bool) Expr {
		term := leaf.(formed)
		isAlike = isAlike && !negated && term.form.IsLikely && term.Needs().Cost() == cost
		return leaf
	})
	return isAlike
}

func isExact(e Expr) bool { return narrow(e).String() == widen(e).String() }

// bound returns the leaf of Check for a part that is of one kind.
func (p *Plan) bound(e Expr, at place) Expr {
	if at.isAsked && isExact(e) {
		return constant(!at.isNegated)
	}
	needs := NeedsOf(e)
	b := &bounded{terms: p.termsOf(e, at), narrow: Nothing, wide: Everything, cost: needs.Cost()}
	if !at.isAsked || !at.isNegated {
		b.narrow = p.lookUp(narrow(e), needs)
	}
	if !at.isAsked || at.isNegated {
		b.wide = p.lookUp(widen(e), needs)
	}
	b.isLikely = Leaves[formed](e)[0].form.IsLikely
	if !b.isLikely {
		p.Unlikely = max(p.Unlikely, b.cost)
	}
	p.Needs = p.Needs.And(needs)
	return b
}

// termsOf returns a part's terms without their forms.
func (p *Plan) termsOf(e Expr, at place) Expr {
	return Map(e, func(leaf Expr, _ bool) Expr {
		term := leaf.(formed)
		other := term.form.InDocument
		if other == nil || at.isNegated {
			return term.Term
		}
		p.Lookups = append(p.Lookups, Lookup{Keys: other.Keys, IsLast: true})
		return Or{term.Term, And{other.IsPossible, named(len(p.Lookups) - 1)}}
	})
}

// lookUp returns the leaf of Check that holds for the candidates that some keys find.
func (p *Plan) lookUp(keys Expr, needs view.Needs) Expr {
	if Leaves[Key](keys) == nil { // a constant, or folders alone
		return keys
	}
	// The other keys keep the server's work small. Those for text would each cost it another pass over the bodies.
	keys = Simplify(And{WithoutText(p.Ask), keys})
	i := slices.IndexFunc(p.Lookups, func(other Lookup) bool { return other.Keys.String() == keys.String() })
	if i >= 0 {
		return named(i)
	}
	above := fewToLookUp[needs.Cost()]
	if needs.Has(view.Parts) { // a structure is several times the size of other rows
		above = min(above, maxCheckedOnGmail)
	}
	p.Lookups = append(p.Lookups, Lookup{Keys: keys, Above: above})
	return named(len(p.Lookups) - 1)
}

// ReliedOn returns those of some abilities without which a server would be asked otherwise.
func ReliedOn(e Expr, server Server, abilities []Ability) (relied []Ability) {
	searches := searchesOf(e, server)
	for _, ability := range abilities {
		lacking := server
		lacking.Abilities = server.Without(ability)
		if !server.Lacks(ability) && searchesOf(e, lacking) != searches {
			relied = append(relied, ability)
		}
	}
	return relied
}

func searchesOf(e Expr, server Server) string {
	careful, guessing := Compile(e, server, 0), Compile(e, server, Many)
	return fmt.Sprint(careful.Ask, careful.Lookups, guessing.Ask, guessing.Lookups)
}
