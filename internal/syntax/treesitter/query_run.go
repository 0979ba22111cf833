package treesitter

// #include "querymeter.h"
import "C"

import (
	"errors"
	"runtime"
	"unsafe"
)

// A Capture is a node that a query captured.
type Capture struct {
	// Start is the offset of the node's first byte.
	Start int
	// End is the offset just past its last byte.
	End int
	// Index is that of the capture's name in [Query.Captures].
	Index int
}

// maxOpenMatches bounds the partial matches that tree-sitter keeps; it compares each pair at every node.
const maxOpenMatches = 1024

// QueryLimit returns the steps after which a query is cut off on a file of that length.
func QueryLimit(length int) int { return 100_000_000 + 100*length }

const narrowIt = "; name node types in place of wildcards, and anchor siblings with a dot"

// Run calls visit for each match of q, with the index of its pattern. The captures are valid only
// during the call. visit returns the steps that its own work took, which count towards the limit.
// Run returns all the steps, or an error, worded for the query's author, if it had to stop before the last match.
func (t *Tree) Run(q *Query, limit int, visit func(pattern int, captures []Capture) (steps int)) (steps int, err error) {
	defer runtime.KeepAlive(q)
	cursor := C.ts_query_cursor_new()
	defer C.ts_query_cursor_delete(cursor)
	C.ts_query_cursor_set_match_limit(cursor, maxOpenMatches)
	C.ts_query_cursor_exec(cursor, q.compiled, C.ts_tree_root_node(t.parse.tree))

	budget := C.int64_t(limit)
	var match C.TSQueryMatch
	var captures []Capture
	for {
		switch C.next_match(cursor, &match, &budget) { //nolint:gocritic // it faults cgo's own code
		case C.QUERY_DONE:
			return limit - int(budget), nil
		case C.QUERY_TOO_WIDE:
			return 0, errors.New("its query can match in too many ways at once" + narrowIt)
		case C.QUERY_TOO_COSTLY:
			return 0, errors.New("its query takes too many steps" + narrowIt)
		case C.QUERY_TOO_DEEP:
			return 0, errors.New("the code nests too deeply for a query")
		}
		captures = captures[:0]
		for _, c := range unsafe.Slice(match.captures, match.capture_count) {
			captures = append(captures, Capture{int(C.ts_node_start_byte(c.node)), int(C.ts_node_end_byte(c.node)), int(c.index)})
		}
		budget -= C.int64_t(visit(int(match.pattern_index), captures))
	}
}
