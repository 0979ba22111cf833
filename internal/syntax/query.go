package syntax

import (
	"fmt"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax/treesitter"
	"github.com/fixpack/fixpack/internal/text"
)

// A Query is a compiled tree-sitter query. It is safe for concurrent use.
type Query struct {
	// Captures holds the names, without their @.
	Captures []string
	// Reach is the longest of any of its patterns.
	Reach Reach

	compiled   *treesitter.Query
	predicates [][]predicate // by pattern
}

// A QueryError is a fault in a query's source.
type QueryError struct {
	// Offset is where in the source the fault lies.
	Offset int
	// Message says what is wrong, and often how to mend it.
	Message string
}

func (e *QueryError) Error() string { return e.Message }

const endsTooSoon = "the query ends too soon"

// CompileQuery compiles source for lang, which must have a grammar.
func CompileQuery(lang *Language, source string) (*Query, *QueryError) {
	predicateOffsets, reach, err := scanQuery(lang, source)
	if err != nil {
		return nil, err
	}
	compiled, fault := lang.grammar().CompileQuery(source)
	if fault != nil && fault.Kind == treesitter.UnfinishedPattern {
		return nil, &QueryError{fault.Offset, endsTooSoon}
	}
	if fault != nil {
		at := min(fault.Offset, len(strings.TrimRight(source, " \t\r\n")))
		return nil, &QueryError{at, describeFault(lang, fault.Kind, source, at)}
	}
	predicates, err := compilePredicates(compiled.Patterns, predicateOffsets)
	if err != nil {
		return nil, err
	}
	return &Query{compiled.Captures, reach, compiled, predicates}, nil
}

func describeFault(lang *Language, kind treesitter.FaultKind, source string, at int) string {
	word := source[at : at+queryWordLength(source[at:])]
	switch kind {
	case treesitter.UnknownNodeType:
		if strings.HasSuffix(source[:at], `"`) {
			token, _, _ := strings.Cut(source[at:], `"`)
			return fmt.Sprintf(`%s has no keyword or punctuation %q; to test a node's text, capture it and use #eq?`, lang.Name, token)
		}
		return fmt.Sprintf("%s has no node type %q; the nearest is %q", lang.Name, word, text.Nearest(word, lang.grammar().NamedKinds()))
	case treesitter.UnknownField:
		return fmt.Sprintf("%s has no field %q; the nearest is %q", lang.Name, word, text.Nearest(word, lang.grammar().Fields[1:]))
	case treesitter.UnknownCapture:
		return fmt.Sprintf("nothing before this predicate is captured as @%s", word)
	case treesitter.ImpossiblePattern:
		return fmt.Sprintf("this can never match: in %s, %q cannot stand there", lang.Name, excerpt(source[at:]))
	}
	if excerpt(source[at:]) == "" {
		return endsTooSoon
	}
	return fmt.Sprintf("invalid query syntax at %q; a pattern looks like (call function: (identifier) @name)", excerpt(source[at:]))
}

func excerpt(s string) string {
	const enough = 30
	return strings.ToValidUTF8(strings.TrimSpace(s[:min(text.LineEnd(s, 0), enough)]), "")
}

// compilePredicates returns each pattern's predicates, and refuses a query that could report nothing.
// offsets says where in the source each predicate stands, which tree-sitter does not.
func compilePredicates(patterns []treesitter.Pattern, offsets []int) ([][]predicate, *QueryError) {
	if len(patterns) == 0 {
		return nil, &QueryError{0, "the query holds no pattern"}
	}
	predicates := make([][]predicate, len(patterns))
	for i, pattern := range patterns {
		for _, arguments := range pattern.Predicates {
			at := pattern.Offset
			if len(offsets) > 0 {
				at = offsets[0]
				offsets = offsets[1:]
			}
			p, err := newPredicate(arguments[0].Text, arguments[1:])
			if err != nil {
				return nil, &QueryError{at, err.Error()}
			}
			predicates[i] = append(predicates[i], p)
		}
		if !pattern.HasCapture {
			return nil, &QueryError{pattern.Offset, "this pattern captures nothing; put @match after the node to report"}
		}
	}
	return predicates, nil
}
