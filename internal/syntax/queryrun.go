package syntax

// #include "meter.h"
// #include "query.h"
import "C"

import (
	"errors"
	"runtime"
	"slices"
	"unsafe"
)

// A Match is the captured nodes of one match of a query, in source order.
type Match []Capture

// A Capture is a node's place in the file, and the index of its name in Query.Captures.
type Capture struct {
	Span
	Index int
}

// Span returns the text from the first to the last node of a capture, if the match has any.
func (m Match) Span(capture int) (span Span, ok bool) {
	for _, c := range m {
		if c.Index != capture {
			continue
		}
		if !ok {
			span, ok = c.Span, true
		}
		span.End = max(span.End, c.End)
	}
	return span, ok
}

// A Tree is tree-sitter's own tree of a whole file, which queries need.
type Tree struct {
	src  string
	tree *C.TSTree
}

// Tree parses the file again, in one piece. The caller must close the tree.
func (f *File) Tree() *Tree {
	if slices.ContainsFunc(f.Parts, Part.GaveUp) {
		return &Tree{src: f.Text}
	}
	parser := C.ts_parser_new()
	defer C.ts_parser_delete(parser)
	C.ts_parser_set_language(parser, (*C.TSLanguage)(f.Language.grammar().handle))
	src := append(legible(f.Text), 0)
	tree := C.metered_parse(unsafe.Pointer(parser), (*C.char)(unsafe.Pointer(&src[0])), C.uint32_t(len(f.Text)), parseLimit(len(f.Text)), nil)
	return &Tree{f.Text, (*C.TSTree)(tree)}
}

// Close frees the tree.
func (t *Tree) Close() { C.ts_tree_delete(t.tree) }

// maxOpenMatches bounds the partial matches that tree-sitter keeps; it compares each pair at every node.
const maxOpenMatches = 1024

// queryLimit returns the steps after which a query is cut off on a text of that length.
func queryLimit(length int) C.int64_t {
	return 100_000_000 + 100*C.int64_t(length)
}

// Matches returns the query's matches. A query that runs away gives an error and none,
// because some of its matches would pass for all of them.
func (t *Tree) Matches(q *Query) ([]Match, error) {
	if t.tree == nil {
		return nil, errors.New("the parser gave up on the file")
	}
	defer runtime.KeepAlive(q)
	cursor := C.ts_query_cursor_new()
	defer C.ts_query_cursor_delete(cursor)
	C.ts_query_cursor_set_match_limit(cursor, maxOpenMatches)
	C.ts_query_cursor_exec(cursor, q.compiled, C.ts_tree_root_node(t.tree))

	budget := queryLimit(len(t.src))
	var matches []Match
	var found C.TSQueryMatch
	for {
		switch C.next_match(cursor, &found, &budget) { //nolint:gocritic // it faults cgo's own code
		case C.QUERY_DONE:
			return matches, nil
		case C.QUERY_TOO_WIDE:
			return nil, errors.New("its query can match in too many ways at once" + narrowIt)
		case C.QUERY_TOO_COSTLY:
			return nil, errors.New("its query takes too many steps" + narrowIt)
		case C.QUERY_TOO_DEEP:
			return nil, errors.New("the code nests too deeply for a query")
		}
		m := copyMatch(&found)
		predicates := q.patterns[found.pattern_index]
		// Reports and predicates read the captured text, and matches that nest capture it over and over.
		for _, c := range m {
			budget -= C.int64_t((c.End - c.Start) * (1 + predicateCost*min(len(predicates), 1)))
		}
		if !slices.ContainsFunc(predicates, func(holds predicate) bool { return !holds(m, t.src) }) {
			matches = append(matches, m)
		}
	}
}

// predicateCost is the steps that a regular expression takes for each byte.
const predicateCost = 8

const narrowIt = "; name node types in place of wildcards, and anchor siblings with a dot"

func copyMatch(found *C.TSQueryMatch) Match {
	m := make(Match, found.capture_count)
	for i, c := range unsafe.Slice(found.captures, found.capture_count) {
		m[i] = Capture{Span{int(C.ts_node_start_byte(c.node)), int(C.ts_node_end_byte(c.node))}, int(c.index)}
	}
	return m
}
