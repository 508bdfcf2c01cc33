// Package lazy puts off work until first use, which keeps the program's start quick.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp is a regular expression that is compiled on first use.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
