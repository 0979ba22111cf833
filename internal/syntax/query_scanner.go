package syntax

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fixpack/fixpack/internal/text"
)

// Tree-sitter reads a query by recursion and numbers its steps in 16 bits.
const (
	maxQueryLength = 16 << 10
	maxQueryDepth  = 64
)

// A queryGroup is an open bracket of a query.
type queryGroup struct {
	offset int
	// isNode is true of (call …), which always takes a node, unlike ((a) (b)) and [(a) (b)].
	isNode bool
	// hasKind is true of (call …), and also of a wildcard or a supertype.
	hasKind bool
	// isPredicate is true of (#eq? …).
	isPredicate bool
	// hasPredicate says that a predicate has come directly within the group.
	hasPredicate bool
	// hasPattern says that the group holds more than predicates.
	hasPattern bool
	// hasOptional says that something directly within may match no node.
	hasOptional bool
}

// A queryScanner checks a query before tree-sitter sees it.
type queryScanner struct {
	language   *Language
	source     string
	open       []queryGroup // the first stands for the whole query
	predicates []int        // their offsets
	reach      Reach
	// mayBeEmpty and quantified describe the pattern that has just ended.
	mayBeEmpty, quantified bool
}

// scanQuery returns the offsets of the predicates, and the query's reach. It refuses unpaired brackets,
// which tree-sitter reports far from their cause, and what would crash or hang tree-sitter.
func scanQuery(lang *Language, source string) (predicates []int, reach Reach, err *QueryError) {
	if len(source) > maxQueryLength {
		return nil, 0, &QueryError{0, fmt.Sprintf("the query is longer than %d KB; split it into several rules", maxQueryLength>>10)}
	}
	s := queryScanner{language: lang, source: source, open: []queryGroup{{}}}
	for at := 0; at < len(source) && err == nil; {
		at, err = s.step(at)
	}
	if last := s.innermost(); err == nil && len(s.open) > 1 {
		err = &QueryError{last.offset, fmt.Sprintf("this %c is never closed", source[last.offset])}
	}
	return s.predicates, s.reach, err
}

// innermost returns the group that the next token lies in.
func (s *queryScanner) innermost() *queryGroup { return &s.open[len(s.open)-1] }

// endPattern notes that a pattern has ended, and whether it can match no node.
func (s *queryScanner) endPattern(mayBeEmpty bool) {
	s.mayBeEmpty = mayBeEmpty
	s.quantified = false
	group := s.innermost()
	if group.hasPattern && len(s.open) > 1 && s.source[group.offset] == '(' {
		s.reachIfOutermost(WithinFile) // siblings, as in ((a) (b))
	}
	group.hasPattern = true
	group.hasOptional = group.hasOptional || mayBeEmpty
}

// reachIfOutermost notes how far a match can reach because of a token, unless that lies within a node or a predicate.
func (s *queryScanner) reachIfOutermost(reach Reach) {
	if !slices.ContainsFunc(s.open, func(g queryGroup) bool { return g.hasKind || g.isPredicate }) {
		s.reach = max(s.reach, reach)
	}
}

// step reads the token at an offset and returns the offset after it.
func (s *queryScanner) step(at int) (next int, err *QueryError) {
	// A quantifier, an anchor, a field and a wildcard are each about a node's parent or siblings, or may match the root.
	if strings.IndexByte("*+?.:_", s.source[at]) >= 0 {
		s.reachIfOutermost(WithinFile)
	}
	switch c := s.source[at]; c {
	case ';':
		if length := strings.IndexByte(s.source[at:], '\n'); length >= 0 {
			return at + length, nil
		}
		return len(s.source), nil
	case '"':
		s.endPattern(false)
		return s.skipString(at)
	case '(', '[':
		return at + 1, s.enter(at)
	case ')', ']':
		return at + 1, s.leave(at)
	case '*', '+', '?':
		return at + 1, s.quantify(at)
	case '.':
		// Tree-sitter would mark a step that the predicate does not have, past the end of its list.
		if s.innermost().hasPredicate {
			return 0, &QueryError{at, "this anchor comes after a predicate; put predicates last"}
		}
	case '@', '#':
		return at + 1 + queryWordLength(s.source[at+1:]), nil
	case '_':
		s.endPattern(false)
		return at + 1, nil
	}
	return at + max(1, queryWordLength(s.source[at:])), nil
}

func (s *queryScanner) skipString(start int) (next int, err *QueryError) {
	for at := start + 1; at < text.LineEnd(s.source, start); at++ {
		switch s.source[at] {
		case '\\':
			at++
		case '"':
			return at + 1, nil
		}
	}
	return 0, &QueryError{start, "this string is not closed on its line"}
}

// enter reads an opening bracket.
func (s *queryScanner) enter(at int) *QueryError {
	if len(s.open) > maxQueryDepth {
		return &QueryError{at, fmt.Sprintf("the query nests more than %d deep", maxQueryDepth)}
	}
	inside := strings.TrimLeft(s.source[at+1:], " \t\r\n")
	isPredicate := s.source[at] == '(' && (strings.HasPrefix(inside, "#") || strings.HasPrefix(inside, "."))
	if isPredicate {
		if len(s.open) == 1 {
			return &QueryError{at, `a predicate must stand within its pattern's brackets, as in ((identifier) @name (#eq? @name "x"))`}
		}
		// It would be a choice with no steps, on which tree-sitter aborts.
		if s.source[s.innermost().offset] == '[' {
			return &QueryError{at, "a predicate cannot be one of the choices in [ ]; put it after the ]"}
		}
		s.predicates = append(s.predicates, at)
	}
	for strings.HasPrefix(inside, ";") {
		inside = strings.TrimLeft(inside[text.LineEnd(inside, 0):], " \t\r\n")
	}
	kind := inside[:queryWordLength(inside)]
	group := queryGroup{offset: at, isPredicate: isPredicate, hasPattern: s.source[at] == '(' && kind != ""}
	// At the top, tree-sitter starts a wildcard or a supertype at its first child, so the node itself counts for nothing.
	_, isConcrete := s.language.grammar().Symbols[kind]
	isInNode := slices.ContainsFunc(s.open, func(g queryGroup) bool { return g.isNode })
	group.isNode = group.hasPattern && (isConcrete && kind != "_" || isInNode)
	group.hasKind = group.hasPattern
	if group.hasKind {
		s.reachIfOutermost(s.language.reachOfKind(kind))
	}
	s.open = append(s.open, group)
	return nil
}

// leave reads a closing bracket.
func (s *queryScanner) leave(at int) *QueryError {
	if len(s.open) == 1 {
		return &QueryError{at, fmt.Sprintf("this %c closes nothing", s.source[at])}
	}
	group := s.open[len(s.open)-1]
	s.open = s.open[:len(s.open)-1]
	if group.isPredicate {
		s.mayBeEmpty = true
		s.quantified = false
		s.innermost().hasPredicate = true
		return nil
	}
	if !group.hasPattern {
		return &QueryError{group.offset, "these brackets hold no pattern"}
	}
	s.endPattern(group.hasOptional && !group.isNode)
	return nil
}

// quantify refuses a repetition that can go round without taking a node: tree-sitter would do so for ever.
func (s *queryScanner) quantify(at int) *QueryError {
	quantifier := s.source[at]
	if s.quantified || s.mayBeEmpty && quantifier != '?' {
		return &QueryError{at, fmt.Sprintf("this %c applies to a pattern that is itself optional or repeated; keep one of the quantifiers", quantifier)}
	}
	s.quantified = true
	if quantifier != '+' {
		s.innermost().hasOptional = true
	}
	return nil
}

// queryWordLength measures the name of a node, field, capture or predicate that s begins with.
func queryWordLength(s string) int {
	for i := range len(s) {
		c := s[i]
		canBegin := c == '-' || c < utf8.RuneSelf && isWordByte(c)
		canContinue := i > 0 && (c == '.' || c == '?' || c == '!')
		if !canBegin && !canContinue {
			return i
		}
	}
	return len(s)
}
