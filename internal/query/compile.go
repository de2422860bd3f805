package query

import (
	"fmt"
	"slices"
)

// Invariant: unless the plan has caveats, Ask[0] finds every message for which the expression holds, and Check
// then accepts exactly those. So a term is widened under an even number of Nots, and narrowed under an odd one.

// Plan divides an expression between the server and this program.
type Plan struct {
	// Ask are searches for the server. Ask[0] finds the candidates, and Check may refer to what the others find.
	Ask []Expr
	// Check is judged here for each candidate. It is Everything if the server's answer is final.
	Check Expr
	// Unsure is a search that finds at least the candidates for which Check can fail. It spares fetching the others.
	Unsure Expr
	// Caveats say why the answer may not be exact.
	Caveats []error
}

// found is the leaf of a Check that holds for the mail that Plan.Ask[i] found.
type found int

func (f found) String() string { return fmt.Sprint("found#", int(f)) }

// Compile plans a search on a server with the given abilities.
func Compile(e Expr, abilities Abilities) Plan {
	e, caveats := withGuesses(e, abilities)

	var unsettled And
	for _, conjunct := range Conjuncts(e) {
		if !isExact(conjunct, abilities) {
			unsettled = append(unsettled, conjunct)
		}
	}
	plan := Plan{
		Ask:     []Expr{widen(e, abilities)},
		Unsure:  Simplify(And{widen(unsettled, abilities), widen(Not{unsettled}, abilities)}),
		Caveats: caveats,
	}
	plan.Check = Map(unsettled, func(leaf Expr, _ bool) Expr { return plan.checkOf(leaf, abilities) })
	return plan
}

func formOf(leaf Expr, abilities Abilities) Form {
	if term, isTerm := leaf.(Term); isTerm {
		return term.Form(abilities)
	}
	return Exactly(leaf)
}

func withGuesses(e Expr, abilities Abilities) (guessed Expr, caveats []error) {
	guessed = Map(e, func(leaf Expr, _ bool) Expr {
		form := formOf(leaf, abilities)
		if form.Guess == nil {
			return leaf
		}
		if !slices.Contains(caveats, form.Caveat) {
			caveats = append(caveats, form.Caveat)
		}
		return form.Guess
	})
	return guessed, caveats
}

func isExact(e Expr, abilities Abilities) bool {
	return !slices.ContainsFunc(Leaves[Expr](e), func(leaf Expr) bool { return !formOf(leaf, abilities).isExact() })
}

// widen returns keys that find at least the mail for which e holds.
func widen(e Expr, abilities Abilities) Expr {
	return Map(e, func(leaf Expr, negated bool) Expr {
		form := formOf(leaf, abilities)
		if negated {
			return form.Narrow
		}
		return form.Wide
	})
}

// checkOf returns what stands for a leaf in Check. A leaf that the server settles is left to it, also inside an Or
// with one that it does not, so that a term finds the same mail wherever it stands.
func (p *Plan) checkOf(leaf Expr, abilities Abilities) Expr {
	form := formOf(leaf, abilities)
	if !form.isExact() {
		return leaf
	}
	p.Ask = append(p.Ask, Simplify(And{p.Ask[0], form.Wide}))
	return found(len(p.Ask) - 1)
}
