package syntax

// #include "query.h"
import "C"

import (
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/fixpack/fixpack/internal/text"
)

// A Query is a compiled tree-sitter query. It is safe for concurrent use.
type Query struct {
	// Captures holds the names, without their @.
	Captures []string

	compiled *C.TSQuery
	patterns [][]predicate
}

// A QueryError is a fault at an offset in a query's source.
type QueryError struct {
	Offset  int
	Message string
}

func (e *QueryError) Error() string { return e.Message }

// heartbeat is a last pattern that matches every node. This tree-sitter has no limit for
// queries and returns only with a match, so without one a runaway could never be stopped.
const heartbeat = "\n_"

// CompileQuery compiles source for lang, which must have a grammar.
func CompileQuery(lang *Language, source string) (*Query, *QueryError) {
	predicateOffsets, err := surveyQuery(lang.grammar(), source)
	if err != nil {
		return nil, err
	}
	whole := source + heartbeat
	var offset, fault C.uint32_t
	compiled := C.ts_query_new((*C.TSLanguage)(lang.grammar().handle), (*C.char)(unsafe.Pointer(unsafe.StringData(whole))), C.uint32_t(len(whole)), &offset, &fault)
	if compiled == nil {
		at := min(int(offset), len(strings.TrimRight(source, " \t\r\n")))
		return nil, &QueryError{at, describeFault(lang, fault, source, at)}
	}
	q := &Query{compiled: compiled}
	runtime.AddCleanup(q, func(compiled *C.TSQuery) { C.ts_query_delete(compiled) }, compiled)
	if last := int(C.ts_query_start_byte_for_pattern(compiled, C.ts_query_pattern_count(compiled)-1)); last < len(source) {
		// An unfinished "field:" took the heartbeat for its own.
		return nil, &QueryError{last, "the query ends too soon"}
	}
	if err := q.readPatterns(predicateOffsets); err != nil {
		return nil, err
	}
	return q, nil
}

func describeFault(lang *Language, fault C.uint32_t, source string, at int) string {
	word := source[at : at+queryWordLength(source[at:])]
	switch fault {
	case C.BAD_NODE_TYPE:
		if strings.HasSuffix(source[:at], `"`) {
			token, _, _ := strings.Cut(source[at:], `"`)
			return fmt.Sprintf(`%s has no keyword or punctuation %q; to test a node's text, capture it and use #eq?`, lang.Name, token)
		}
		return fmt.Sprintf("%s has no node type %q; the nearest is %q", lang.Name, word, text.Nearest(word, lang.grammar().namedKinds()))
	case C.BAD_FIELD:
		return fmt.Sprintf("%s has no field %q; the nearest is %q", lang.Name, word, text.Nearest(word, lang.grammar().fields[1:]))
	case C.BAD_CAPTURE:
		return fmt.Sprintf("nothing before this predicate is captured as @%s", word)
	case C.BAD_STRUCTURE:
		return fmt.Sprintf("this can never match: in %s, %q cannot stand there", lang.Name, excerpt(source[at:]))
	}
	if excerpt(source[at:]) == "" {
		return "the query ends too soon"
	}
	return fmt.Sprintf("invalid query syntax at %q; a pattern looks like (call function: (identifier) @name)", excerpt(source[at:]))
}

func excerpt(s string) string {
	const enough = 30
	return strings.ToValidUTF8(strings.TrimSpace(s[:min(text.LineEnd(s, 0), enough)]), "")
}

// readPatterns reads each pattern's predicates, which stand at those offsets in the source.
func (q *Query) readPatterns(offsets []int) *QueryError {
	defer runtime.KeepAlive(q)
	for id := range C.ts_query_capture_count(q.compiled) {
		var length C.uint32_t
		name := C.ts_query_capture_name_for_id(q.compiled, id, &length)
		q.Captures = append(q.Captures, C.GoStringN(name, C.int(length)))
	}
	for pattern := range C.ts_query_pattern_count(q.compiled) - 1 {
		start := int(C.ts_query_start_byte_for_pattern(q.compiled, pattern))
		var predicates []predicate
		for _, arguments := range q.predicateArguments(pattern) {
			at := start
			if len(offsets) > 0 {
				at, offsets = offsets[0], offsets[1:]
			}
			p, err := newPredicate(arguments[0].text, arguments[1:])
			if err != nil {
				return &QueryError{at, err.Error()}
			}
			predicates = append(predicates, p)
		}
		if !q.capturesAnything(pattern) {
			return &QueryError{start, "this pattern captures nothing; put @match after the node to report"}
		}
		q.patterns = append(q.patterns, predicates)
	}
	if len(q.patterns) == 0 {
		return &QueryError{0, "the query holds no pattern"}
	}
	return nil
}

// predicateArguments returns each predicate as its name and then its arguments.
func (q *Query) predicateArguments(pattern C.uint32_t) (all [][]argument) {
	var count, length C.uint32_t
	steps := C.ts_query_predicates_for_pattern(q.compiled, pattern, &count)
	var arguments []argument
	for _, step := range unsafe.Slice(steps, count) {
		switch step.kind {
		case C.STEP_CAPTURE:
			arguments = append(arguments, argument{capture: int(step.value_id)})
		case C.STEP_STRING:
			value := C.ts_query_string_value_for_id(q.compiled, step.value_id, &length)
			arguments = append(arguments, argument{capture: -1, text: C.GoStringN(value, C.int(length))})
		case C.STEP_DONE:
			all, arguments = append(all, arguments), nil
		}
	}
	return all
}

func (q *Query) capturesAnything(pattern C.uint32_t) bool {
	for id := range q.Captures {
		if C.ts_query_capture_quantifier_for_id(q.compiled, pattern, C.uint32_t(id)) != 0 {
			return true
		}
	}
	return false
}

func (g *grammar) namedKinds() (kinds []string) {
	for symbol, kind := range g.kinds {
		if g.sitter.SymbolType(sitter.Symbol(symbol)) == sitter.SymbolTypeRegular {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
