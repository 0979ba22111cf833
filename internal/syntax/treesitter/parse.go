package treesitter

// #include <stdlib.h>
// #include "flatten.h"
// #include "meter.h"
import "C"

import (
	"context"
	"runtime/debug"
	"unsafe"

	"golang.org/x/sync/semaphore"

	"github.com/fixpack/fixpack/internal/syntax/flat"
)

// C fills a [flat.Node] as a flat_node. An array's length cannot be negative, so these compile
// only if the two have the same size and the same flags.
var (
	_ [unsafe.Sizeof(flat.Node{}) - C.sizeof_flat_node]byte
	_ [C.sizeof_flat_node - unsafe.Sizeof(flat.Node{})]byte
	_ [-((flat.Named ^ C.FLAT_NAMED) | (flat.Missing ^ C.FLAT_MISSING) | (flat.Extra ^ C.FLAT_EXTRA))]byte
)

// A Tree is tree-sitter's own tree, in C memory. Queries cannot run on a flat one.
type Tree struct{ parse C.parse_result }

// ParseTree returns the tree of src, which the caller must close. The error is a [flat.Limit].
func (g *Grammar) ParseTree(src []byte) (*Tree, error) {
	return g.parseWithin(src, parseLimit(len(src)))
}

// A cost is what a parse may use; see meter.h.
type cost = C.parse_cost

func (g *Grammar) parseWithin(src []byte, limit cost) (*Tree, error) {
	defer waitForRoom(len(src))()
	parse := C.metered_parse(g.handle, (*C.char)(unsafe.Pointer(unsafe.SliceData(src))), C.uint32_t(len(src)), limit)
	if parse.status != C.PARSE_DONE {
		C.free_parse(parse)
		return nil, limits[parse.status]
	}
	return &Tree{parse}, nil
}

// Close frees the tree.
func (t *Tree) Close() { C.free_parse(t.parse) }

// Parse appends the flat tree of src to nodes. Past a limit it appends nothing, and the error is a [flat.Limit].
func (g *Grammar) Parse(nodes []flat.Node, src []byte) ([]flat.Node, error) {
	tree, err := g.ParseTree(src)
	if err != nil {
		return nodes, err
	}
	copied := C.flatten(tree.parse.tree, flat.MaxDepth)
	defer C.free(unsafe.Pointer(copied.nodes))
	tree.Close()
	if copied.count == 0 {
		return nodes, flat.TooDeep
	}
	return append(nodes, unsafe.Slice((*flat.Node)(unsafe.Pointer(copied.nodes)), copied.count)...), nil
}

// limits holds the error for each status of a parse that gave up.
var limits = map[C.parse_status]flat.Limit{
	C.PARSE_TOO_DEEP:   flat.TooDeep,
	C.PARSE_TOO_LARGE:  flat.TooLarge,
	C.PARSE_TOO_COSTLY: flat.TooCostly,
}

// parseLimit returns what the parse of a text of that length may cost.
func parseLimit(length int) cost {
	return cost{
		// A level of the tree takes a few entries, as in "if", "(a)", "{}" and "else".
		depth:  5 * flat.MaxDepth,
		memory: 512 << 20,
		// This is far beyond any real parse, and is there because error recovery in junk can be quadratic.
		work: 1<<28 + 200*C.uint64_t(length),
	}
}

// roomForText is how much text may be in large parses at once. Dense code reaches
// the limit on memory at about this length, so parses side by side need little more than one may.
const roomForText = 2 << 20

var room = semaphore.NewWeighted(roomForText)

// waitForRoom waits until a text of that length may be parsed, and returns what to call afterwards.
// A short text never waits, so that typing does not wait for a scan.
func waitForRoom(length int) (done func()) {
	const short = 256 << 10
	if length < short {
		return func() {}
	}
	share := int64(min(length, roomForText))
	_ = room.Acquire(context.Background(), share) // only a context that ends makes it fail
	if share == roomForText {
		debug.FreeOSMemory() // Go's collector does not count C's memory, and may be sitting on as much garbage
	}
	return func() { room.Release(share) }
}
