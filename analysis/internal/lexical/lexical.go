// Package lexical finds the declaration that a name refers to, in a language with nested scopes.
package lexical

import (
	"cmp"
	"slices"
	"sort"

	"github.com/fixpack/fixpack/internal/syntax"
)

// A Declaration gives a name a meaning within a span. Spans must nest or lie apart.
type Declaration[T any] struct {
	Name    string
	Scope   syntax.Span
	Meaning T
}

// A Table holds a file's declarations.
type Table[T any] map[string][]entry[T]

type entry[T any] struct {
	Declaration[T]
	outer int // the index of the declaration that this one shadows, or -1
}

// NewTable indexes declarations. Of two with one name and scope, the later wins.
func NewTable[T any](declarations []Declaration[T]) Table[T] {
	slices.SortStableFunc(declarations, func(a, b Declaration[T]) int {
		return cmp.Or(a.Scope.Start-b.Scope.Start, b.Scope.End-a.Scope.End)
	})
	table := Table[T]{}
	for _, d := range declarations {
		entries := table[d.Name]
		table[d.Name] = append(entries, entry[T]{d, reaching(entries, len(entries)-1, d.Scope.Start)})
	}
	return table
}

// Lookup returns the meaning of an identifier, if the file declares it there.
func (t Table[T]) Lookup(name string, offset int) (meaning T, ok bool) {
	entries := t[name]
	last := sort.Search(len(entries), func(i int) bool { return entries[i].Scope.Start > offset }) - 1
	if i := reaching(entries, last, offset); i >= 0 {
		return entries[i].Meaning, true
	}
	return meaning, false
}

func reaching[T any](entries []entry[T], i, offset int) int {
	for i >= 0 && entries[i].Scope.End <= offset {
		i = entries[i].outer
	}
	return i
}
