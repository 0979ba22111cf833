package syntax

// #include "query.h"
import "C"

import (
	"errors"
	"runtime"
	"slices"
	"time"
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
	parser := C.ts_parser_new()
	defer C.ts_parser_delete(parser)
	C.ts_parser_set_language(parser, (*C.TSLanguage)(f.Language.grammar().handle))
	C.ts_parser_set_timeout_micros(parser, C.uint64_t(parseLimit(len(f.Text)).Microseconds()))
	src := append(legible(f.Text), 0)
	return &Tree{f.Text, C.ts_parser_parse_string(parser, nil, (*C.char)(unsafe.Pointer(&src[0])), C.uint32_t(len(f.Text)))}
}

// Close frees the tree.
func (t *Tree) Close() { C.ts_tree_delete(t.tree) }

// maxOpenMatches bounds the partial matches that tree-sitter keeps; it compares each pair at every node.
const maxOpenMatches = 1024

// Matches returns the query's matches. A query that runs away gives an error and none,
// because those found until then would differ from run to run.
func (t *Tree) Matches(q *Query) ([]Match, error) {
	if t.tree == nil {
		return nil, errors.New("the parser gave up on the file")
	}
	defer runtime.KeepAlive(q)
	cursor := C.ts_query_cursor_new()
	defer C.ts_query_cursor_delete(cursor)
	C.ts_query_cursor_set_match_limit(cursor, maxOpenMatches)
	C.ts_query_cursor_exec(cursor, q.compiled, C.ts_tree_root_node(t.tree))

	deadline := time.Now().Add(2*time.Second + 2*time.Microsecond*time.Duration(len(t.src)))
	var matches []Match
	var found C.TSQueryMatch
	for C.ts_query_cursor_next_match(cursor, &found) && !C.ts_query_cursor_did_exceed_match_limit(cursor) { //nolint:gocritic // it faults cgo's own code
		if time.Now().After(deadline) {
			return nil, errors.New("its query takes too long")
		}
		if found.capture_count == 0 {
			continue
		}
		m := copyMatch(&found)
		if !slices.ContainsFunc(q.patterns[found.pattern_index], func(holds predicate) bool { return !holds(m, t.src) }) {
			matches = append(matches, m)
		}
	}
	if C.ts_query_cursor_did_exceed_match_limit(cursor) {
		return nil, errors.New("its query can match in too many ways at once")
	}
	return matches, nil
}

func copyMatch(found *C.TSQueryMatch) Match {
	m := make(Match, found.capture_count)
	for i, c := range unsafe.Slice(found.captures, found.capture_count) {
		m[i] = Capture{Span{int(C.ts_node_start_byte(c.node)), int(C.ts_node_end_byte(c.node))}, int(c.index)}
	}
	return m
}
