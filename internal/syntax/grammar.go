package syntax

// #include <stdlib.h>
// #include "arena.h"
// #include "dense.h"
// #include "flatten.h"
import "C"

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unicode/utf8"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// A grammar is a tree-sitter language with its names copied out of C.
type grammar struct {
	sitter *sitter.Language
	handle unsafe.Pointer // the C TSLanguage
	kinds  []string       // by symbol
	fields []string       // by field ID
	// symbols has the symbol that the nodes of each kind carry.
	symbols map[string]uint16
	// dense is the handle with larger and quicker tables, which pay once there has been much to parse.
	dense  func() unsafe.Pointer
	parsed atomic.Int64 // bytes
}

var installArena = sync.OnceFunc(func() { C.arena_install() })

func lazyGrammar(load func() *sitter.Language) func() *grammar {
	return sync.OnceValue(func() *grammar {
		installArena()
		lang := load()
		// The binding keeps its pointer to itself.
		g := &grammar{sitter: lang, handle: reflect.ValueOf(lang).Elem().Field(0).UnsafePointer()}
		g.symbols, g.dense = map[string]uint16{}, sync.OnceValue(func() unsafe.Pointer { return C.dense_language(g.handle) })
		for symbol := range sitter.Symbol(lang.SymbolCount()) {
			kind := lang.SymbolName(symbol)
			g.kinds = append(g.kinds, kind)
			if _, taken := g.symbols[kind]; !taken && lang.SymbolType(symbol) != sitter.SymbolTypeAuxiliary {
				g.symbols[kind] = uint16(symbol)
			}
		}
		g.fields = []string{""}
		for id := 1; lang.FieldName(id) != ""; id++ {
			g.fields = append(g.fields, lang.FieldName(id))
		}
		return g
	})
}

// node is flat_node of flatten.h.
type node struct {
	start, end    uint32
	parent, after int32
	symbol        uint16
	field, flags  uint8
}

// Neither length can be negative, so the two structs have one size.
var (
	_ [unsafe.Sizeof(node{}) - C.sizeof_flat_node]byte
	_ [C.sizeof_flat_node - unsafe.Sizeof(node{})]byte
)

const (
	isNamed   = C.FLAT_NAMED
	isMissing = C.FLAT_MISSING
	isExtra   = C.FLAT_EXTRA
)

// parse appends the tree's nodes in pre-order, or none if the parser ran away.
func (g *grammar) parse(nodes []node, src []byte) []node {
	const muchToParse = 1 << 20
	handle, limit := g.handle, parseLimit(len(src))
	if g.parsed.Add(int64(len(src))) > muchToParse {
		handle = g.dense()
	}
	tree := C.flatten(handle, (*C.char)(unsafe.Pointer(unsafe.SliceData(src))), C.uint32_t(len(src)), limit)
	defer C.free(unsafe.Pointer(tree.nodes))
	return append(nodes, unsafe.Slice((*node)(unsafe.Pointer(tree.nodes)), tree.count)...)
}

// parseLimit returns the work, as meter.h counts it, after which a parse gives up. It is far
// beyond any real parse, and is there because error recovery in junk can be quadratic.
func parseLimit(length int) C.uint64_t {
	return 1<<28 + 1000*C.uint64_t(length)
}

// legible returns src with lone CRs and bytes that are not UTF-8 replaced, offsets unchanged.
func legible(src string) []byte {
	out := []byte(src)
	for at, r := range src {
		switch {
		case r == '\r' && (at+1 == len(src) || src[at+1] != '\n'):
			out[at] = '\n'
		case r == utf8.RuneError:
			if _, size := utf8.DecodeRuneInString(src[at:]); size == 1 {
				out[at] = '_'
			}
		}
	}
	return out
}
