// Package lazy puts off work that most runs never need, so that the program starts sooner.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that gives a regular expression, and compiles it on the first call.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
