package treesitter

// #include <stdlib.h>
// #include "flatten.h"
import "C"

import (
	"unsafe"

	"github.com/fixpack/fixpack/internal/syntax/flat"
)

// C fills a [flat.Node] as a flat_node. An array's length cannot be negative, so these compile
// only if the two have the same size and the same flags.
var (
	_ [unsafe.Sizeof(flat.Node{}) - C.sizeof_flat_node]byte
	_ [C.sizeof_flat_node - unsafe.Sizeof(flat.Node{})]byte
	_ [-((flat.Named ^ C.FLAT_NAMED) | (flat.Missing ^ C.FLAT_MISSING) | (flat.Extra ^ C.FLAT_EXTRA))]byte
)

// Parse appends the flat tree of src to nodes. It appends nothing if the parser reached its limit.
func (g *Grammar) Parse(nodes []flat.Node, src []byte) []flat.Node {
	// Building the dense tables pays only in a process that parses a lot.
	const denseAfterBytes = 1 << 20
	handle := g.handle
	total := g.bytesParsed.Add(int64(len(src)))
	if total > denseAfterBytes {
		handle = g.denseHandle()
	}
	tree := C.flatten(handle, (*C.char)(unsafe.Pointer(unsafe.SliceData(src))), C.uint32_t(len(src)), parseLimit(len(src)))
	defer C.free(unsafe.Pointer(tree.nodes))
	return append(nodes, unsafe.Slice((*flat.Node)(unsafe.Pointer(tree.nodes)), tree.count)...)
}

// parseLimit returns the work, as meter.h counts it, after which a parse gives up. It is far
// beyond any real parse, and is there because error recovery in junk can be quadratic.
func parseLimit(length int) C.uint64_t {
	return 1<<28 + 1000*C.uint64_t(length)
}
