// Package lazy compiles regular expressions at their first use. Together they would take much of the start-up.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern returns a compiled expression.
type Pattern func() *regexp.Regexp

// Regexp returns a Pattern that panics at its first use if the expression is malformed.
func Regexp(expression string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
