package query

import "strconv"

// In holds for the mail in a folder, named as the user named it. No server evaluates it: search replaces it by a
// constant in each folder that it asks.
type In struct{ Name string }

func (t In) String() string { return "in:" + strconv.Quote(t.Name) }

// Deferred holds for messages that search works out once it has the candidates. It then puts them into the plan
// with Plan.Settle.
type Deferred struct{ Label string }

func (t Deferred) String() string { return "deferred:" + strconv.Quote(t.Label) }

// Form implements Term.
func (Deferred) Form(Abilities) Form { return LocalOnly() }

// Needs implements Term.
func (Deferred) Needs() Needs { return Needs{} }

// Test implements Term.
func (Deferred) Test(Message) Truth { return Unknown }
