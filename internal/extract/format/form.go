package format

// Unanswered is Word's Result for a field that still has its default.
const Unanswered = 25

// FormField is one of Word's check boxes or drop-down lists.
type FormField struct {
	IsList          bool
	Result, Default int // 1 for a ticked box, or the index of a choice
	Choices         []string
}

// Answer returns what the field shows. It is nil where the file does not describe it.
func (f *FormField) Answer() string {
	const unread = "[form field, not read]"
	if f == nil {
		return unread
	}
	answer := f.Result
	if answer == Unanswered {
		answer = f.Default
	}
	switch {
	case !f.IsList && answer == 0:
		return "☐"
	case !f.IsList:
		return "☒"
	case answer < 0 || answer >= len(f.Choices):
		return unread
	}
	return f.Choices[answer]
}
