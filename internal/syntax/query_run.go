package syntax

import (
	"errors"
	"slices"

	"github.com/fixpack/fixpack/internal/syntax/treesitter"
)

// A Match is the captured nodes of one match of a query, in source order.
type Match []Capture

// A Capture is a node that a query captured.
type Capture struct {
	// Span is the node's place in the file.
	Span
	// Index is that of the capture's name in [Query.Captures].
	Index int
}

// Span returns the text from the first to the last node of a capture, if the match has any.
func (m Match) Span(capture int) (span Span, ok bool) {
	for _, c := range m {
		if c.Index != capture {
			continue
		}
		if !ok {
			span = c.Span
			ok = true
		}
		span.End = max(span.End, c.End)
	}
	return span, ok
}

// A Tree is tree-sitter's own tree of a whole file, which queries need.
type Tree struct {
	src   string
	tree  *treesitter.Tree // nil if the parser gave up
	limit error            // why it did
}

// Tree parses the file again, in one piece. The caller must close the tree.
func (f *File) Tree() *Tree {
	if i := slices.IndexFunc(f.Parts, Part.GaveUp); i >= 0 {
		return &Tree{src: f.Text, limit: f.Parts[i].limit}
	}
	tree, limit := f.Language.grammar().ParseTree(sanitize(f.Text))
	return &Tree{f.Text, tree, limit}
}

// Close frees the tree.
func (t *Tree) Close() {
	if t.tree != nil {
		t.tree.Close()
	}
}

// Matches returns the query's matches. A query that runs away gives an error and no matches,
// because the caller would take some of them for all of them.
func (t *Tree) Matches(q *Query) ([]Match, error) {
	if t.tree == nil {
		return nil, errors.New(GaveUp(t.limit).Message)
	}
	var matches []Match
	err := t.tree.Run(q.compiled, func(pattern int, captures []treesitter.Capture) int {
		m := make(Match, len(captures))
		for i, c := range captures {
			m[i] = Capture{Span{c.Start, c.End}, c.Index}
		}
		predicates := q.predicates[pattern]
		if !slices.ContainsFunc(predicates, func(holds predicate) bool { return !holds(m, t.src) }) {
			matches = append(matches, m)
		}
		return m.readingCost(len(predicates) > 0)
	})
	if err != nil {
		return nil, err
	}
	return matches, nil
}

// readingCost returns the steps that a report and any predicates take to read the captured text.
// It counts towards a query's limit, because matches that nest capture the same text over and over.
func (m Match) readingCost(hasPredicates bool) (steps int) {
	const regexpStepsPerByte = 8
	perByte := 1
	if hasPredicates {
		perByte += regexpStepsPerByte
	}
	for _, c := range m {
		steps += (c.End - c.Start) * perByte
	}
	return steps
}
