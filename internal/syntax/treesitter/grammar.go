// Package treesitter is the only package of fixpack that calls C. It parses text with
// tree-sitter and runs tree-sitter's queries, each with a limit on its work.
//
// go-tree-sitter supplies the runtime and the grammars. Its Go API costs a cgo call for each
// node and cannot limit work, so the C files here call the runtime directly:
//
//   - meter.c counts a parse's work, memory and depth, and stops one that runs away.
//   - flatten.c copies a whole tree into an array, in one call.
//   - querymeter.c counts a query's work.
//   - stack.c asks musl for larger stacks.
//
// api.h and private.h repeat declarations of the version in go.mod. A test fails if they differ from it.
package treesitter

// #include "meter.h"
import "C"

import (
	"reflect"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/fixpack/fixpack/internal/syntax/flat"
)

// A Grammar is a tree-sitter language with its names copied out of C. It is safe for concurrent use.
type Grammar struct {
	// Names are those of the kinds and fields.
	flat.Names
	// Symbols holds the symbol that the nodes of each kind carry.
	Symbols map[string]uint16

	binding *sitter.Language
	handle  *C.TSLanguage
}

var installMeter = sync.OnceFunc(func() { C.meter_install() })

func lazyGrammar(load func() *sitter.Language) func() *Grammar {
	return sync.OnceValue(func() *Grammar {
		installMeter()
		return newGrammar(load())
	})
}

func newGrammar(binding *sitter.Language) *Grammar {
	// The binding does not export its pointer to the C language.
	handle := reflect.ValueOf(binding).Elem().Field(0).UnsafePointer()
	g := &Grammar{
		Names:   flat.Names{Fields: []string{""}},
		Symbols: map[string]uint16{},
		binding: binding,
		handle:  (*C.TSLanguage)(handle),
	}
	for symbol := range sitter.Symbol(binding.SymbolCount()) {
		kind := binding.SymbolName(symbol)
		g.Kinds = append(g.Kinds, kind)
		if _, taken := g.Symbols[kind]; !taken && binding.SymbolType(symbol) != sitter.SymbolTypeAuxiliary {
			g.Symbols[kind] = uint16(symbol)
		}
	}
	for id := 1; binding.FieldName(id) != ""; id++ {
		g.Fields = append(g.Fields, binding.FieldName(id))
	}
	return g
}

// NamedKinds returns the kinds that stand for a rule of the grammar, and not for a keyword or punctuation.
func (g *Grammar) NamedKinds() (kinds []string) {
	for symbol, kind := range g.Kinds {
		if g.binding.SymbolType(sitter.Symbol(symbol)) == sitter.SymbolTypeRegular {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
