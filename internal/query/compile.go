package query

import (
	"cmp"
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
	Remarks []string
	// Refusal says why the search cannot be made on this server.
	Refusal error
	// Names are those that the expression asks for, and does not exclude.
	Names []SoughtName
}

// SoughtName is a name that a plan asks for.
type SoughtName struct {
	Name
	// Found holds, by the searches alone, for the candidates that the server found under the name.
	Found Expr
}

// found is the leaf of a Check that holds for the mail that Plan.Ask[i] found.
type found int

func (f found) String() string { return fmt.Sprint("found#", int(f)) }

// Compile plans a search on a server with the given abilities.
func Compile(e Expr, abilities Abilities) Plan {
	var plan Plan
	e = plan.withGuesses(e, abilities)

	var unsettled And
	for _, conjunct := range Conjuncts(e) {
		if !isExact(conjunct, abilities) {
			unsettled = append(unsettled, conjunct)
		}
	}
	plan.Ask = []Expr{widen(e, abilities)}
	plan.Unsure = Simplify(And{widen(unsettled, abilities), widen(Not{unsettled}, abilities)})
	plan.Check = Map(unsettled, func(leaf Expr, _ bool) Expr { return plan.checkOf(leaf, abilities) })
	plan.askForNames(e, abilities)
	return plan
}

func formOf(leaf Expr, abilities Abilities) Form {
	if term, isTerm := leaf.(Term); isTerm {
		return term.Form(abilities)
	}
	return Exactly(leaf)
}

func (p *Plan) withGuesses(e Expr, abilities Abilities) Expr {
	return Map(e, func(leaf Expr, _ bool) Expr {
		form := formOf(leaf, abilities)
		p.Refusal = cmp.Or(p.Refusal, form.Refusal)
		if form.Remark != "" {
			p.Remarks = append(p.Remarks, form.Remark)
		}
		if form.Caveat != nil && !slices.Contains(p.Caveats, form.Caveat) {
			p.Caveats = append(p.Caveats, form.Caveat)
		}
		if form.Guess != nil {
			return form.Guess
		}
		return leaf
	})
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
	switch {
	case form.isExact():
		return p.ask(form.Wide)
	case NeedsOf(leaf).IsCostly(): // what the server can settle is not downloaded
		return Or{p.ask(form.Narrow), And{p.ask(form.Wide), leaf}}
	}
	return leaf
}

// ask returns the leaf of Check that holds for the candidates that some keys find.
func (p *Plan) ask(keys Expr) Expr {
	if IsNothing(keys) || IsEverything(keys) {
		return keys
	}
	isImplied := func(key Expr) bool {
		return slices.ContainsFunc(Conjuncts(p.Ask[0]), func(other Expr) bool { return other.String() == key.String() })
	}
	further := slices.DeleteFunc(Conjuncts(keys), isImplied)
	if len(further) == 0 {
		return Everything
	}
	p.Ask = append(p.Ask, Simplify(And{p.Ask[0], And(further)}))
	return found(len(p.Ask) - 1)
}

// Settle returns the plan in which a deferred term holds for the mail that Message.FoundBy(i) accepts.
func (p Plan) Settle(deferred Deferred, i int) Plan {
	p.Check = Map(p.Check, func(leaf Expr, _ bool) Expr {
		if other, isDeferred := leaf.(Deferred); isDeferred && other == deferred {
			return found(i)
		}
		return leaf
	})
	return p
}

// askForNames adds a search for each name that is one of several alternatives, to learn whether it found anything.
func (p *Plan) askForNames(e Expr, abilities Abilities) {
	for _, conjunct := range Conjuncts(e) {
		_, isAlone := conjunct.(Name)
		Map(conjunct, func(leaf Expr, negated bool) Expr {
			name, isName := leaf.(Name)
			if !isName || negated {
				return leaf
			}
			sought := SoughtName{Name: name, Found: found(0)}
			if !isAlone && !name.IsAddress() {
				sought.Found = p.ask(name.Form(abilities).Narrow)
			}
			p.Names = append(p.Names, sought)
			return leaf
		})
	}
}
