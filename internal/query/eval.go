package query

// Truth is the outcome of a test that may lack the facts to decide.
type Truth int8

// The outcomes.
const (
	Unknown Truth = iota
	Yes
	No
)

// TruthOf returns Yes or No.
func TruthOf(holds bool) Truth {
	if holds {
		return Yes
	}
	return No
}

func (t Truth) not() Truth {
	if t == Unknown {
		return Unknown
	}
	return TruthOf(t == No)
}

// Eval judges a message. It is Unknown only if the terms that could be tested leave the answer open.
func Eval(e Expr, m Message) Truth {
	switch e := e.(type) {
	case And:
		return evalUntil(No, e, m)
	case Or:
		return evalUntil(Yes, e, m)
	case Not:
		return Eval(e.Expr, m).not()
	case found:
		return TruthOf(m.FoundBy(int(e)))
	case Term:
		if m.IsFetched {
			return e.Test(m)
		}
	}
	return Unknown
}

// evalUntil judges operands until one has the deciding outcome.
func evalUntil(deciding Truth, operands []Expr, m Message) Truth {
	outcome := deciding.not()
	for _, operand := range operands {
		switch Eval(operand, m) {
		case deciding:
			return deciding
		case Unknown:
			outcome = Unknown
		}
	}
	return outcome
}
