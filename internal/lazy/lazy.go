// Package lazy puts off work until it is needed.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles pattern on its first call. Reading a patch takes dozens
// of patterns, which would add some milliseconds to the start of every other command.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// A Value is computed once, when it is first asked for. Unlike [sync.OnceValue] it costs nothing
// to set up, which matters for values that most files never need. The zero value is ready to use.
type Value[T any] struct {
	mu      sync.Mutex
	isKnown bool
	value   T
}

// Get returns what compute returned at the first call. If that panicked, it tries again.
func (v *Value[T]) Get(compute func() T) T {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.isKnown {
		v.value = compute()
		v.isKnown = true
	}
	return v.value
}
