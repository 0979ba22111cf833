package treesitter

// #include "api.h"
import "C"

import (
	"runtime"
	"unsafe"
)

// A Query is a compiled query. It is safe for concurrent use.
type Query struct {
	// Captures holds the names of the captures, without their @.
	Captures []string
	// Patterns are in the order of the source.
	Patterns []Pattern

	compiled *C.TSQuery
}

// A Pattern is one of the top-level patterns of a query.
type Pattern struct {
	// Offset is where the pattern begins in the query's source.
	Offset int
	// HasCapture says that the pattern captures at least one node.
	HasCapture bool
	// Predicates holds each predicate as its name and then its arguments. Tree-sitter does not test them.
	Predicates [][]Argument
}

// An Argument of a predicate is a capture or a string.
type Argument struct {
	// Capture is an index in [Query.Captures], or -1 for a string.
	Capture int
	// Text is the string.
	Text string
}

// A Fault says why and where a query does not compile.
type Fault struct {
	// Kind says why.
	Kind FaultKind
	// Offset is in the query's source, and may lie past its end.
	Offset int
}

// A FaultKind is a reason why a query does not compile. Any value not listed is a syntax error.
type FaultKind int

// The kinds of fault.
const (
	UnknownNodeType   FaultKind = C.TSQueryErrorNodeType
	UnknownField      FaultKind = C.TSQueryErrorField
	UnknownCapture    FaultKind = C.TSQueryErrorCapture
	ImpossiblePattern FaultKind = C.TSQueryErrorStructure
	UnfinishedPattern FaultKind = -1
)

// heartbeat is a last pattern that matches every node. This tree-sitter has no limit for
// queries and returns only with a match, so without one a runaway could never be stopped.
const heartbeat = "\n_"

// CompileQuery compiles source. Some malformed queries crash or hang tree-sitter, so the
// caller must have refused those already.
func (g *Grammar) CompileQuery(source string) (*Query, *Fault) {
	whole := source + heartbeat
	var offset C.uint32_t
	var kind C.TSQueryError
	compiled := C.ts_query_new(g.handle, (*C.char)(unsafe.Pointer(unsafe.StringData(whole))), C.uint32_t(len(whole)), &offset, &kind)
	if compiled == nil {
		return nil, &Fault{FaultKind(kind), int(offset)}
	}
	q := &Query{compiled: compiled}
	runtime.AddCleanup(q, func(compiled *C.TSQuery) { C.ts_query_delete(compiled) }, compiled)
	defer runtime.KeepAlive(q)

	last := C.ts_query_pattern_count(compiled) - 1 // the heartbeat
	if start := q.patternOffset(last); start < len(source) {
		// An unfinished "field:" took the heartbeat as its value.
		return nil, &Fault{UnfinishedPattern, start}
	}
	for id := range C.ts_query_capture_count(compiled) {
		var length C.uint32_t
		name := C.ts_query_capture_name_for_id(compiled, id, &length)
		q.Captures = append(q.Captures, C.GoStringN(name, C.int(length)))
	}
	for pattern := range last {
		q.Patterns = append(q.Patterns, Pattern{q.patternOffset(pattern), q.hasCapture(pattern), q.predicates(pattern)})
	}
	return q, nil
}

func (q *Query) patternOffset(pattern C.uint32_t) int {
	return int(C.ts_query_start_byte_for_pattern(q.compiled, pattern))
}

func (q *Query) hasCapture(pattern C.uint32_t) bool {
	for id := range q.Captures {
		if C.ts_query_capture_quantifier_for_id(q.compiled, pattern, C.uint32_t(id)) != C.TSQuantifierZero {
			return true
		}
	}
	return false
}

func (q *Query) predicates(pattern C.uint32_t) (all [][]Argument) {
	var count, length C.uint32_t
	steps := C.ts_query_predicates_for_pattern(q.compiled, pattern, &count)
	var arguments []Argument
	for _, step := range unsafe.Slice(steps, count) {
		switch step._type {
		case C.TSQueryPredicateStepTypeCapture:
			arguments = append(arguments, Argument{Capture: int(step.value_id)})
		case C.TSQueryPredicateStepTypeString:
			value := C.ts_query_string_value_for_id(q.compiled, step.value_id, &length)
			arguments = append(arguments, Argument{Capture: -1, Text: C.GoStringN(value, C.int(length))})
		case C.TSQueryPredicateStepTypeDone:
			all = append(all, arguments)
			arguments = nil
		}
	}
	return all
}
