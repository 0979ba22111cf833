package syntax

import (
	"errors"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax/flat"
	"github.com/fixpack/fixpack/internal/syntax/treesitter"
)

// A Match is the captured nodes of one match of a query, in source order.
type Match []Capture

// A Capture is a node that a query captured.
type Capture struct {
	// Span is the node's place in the text of the [Tree].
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

// A Tree is tree-sitter's own tree of some neighbouring pieces, which queries need.
type Tree struct {
	// Text is that of the pieces.
	Text string

	frame frame
	tree  *treesitter.Tree // nil if the parser gave up
	limit error            // why it did
}

// Tree parses some of f's parts again, as one text. The caller must close the tree.
func (f *File) Tree(parts []Part) *Tree {
	first, last := parts[0], parts[len(parts)-1]
	t := &Tree{Text: first.Text, frame: frame{first.frame.above, last.frame.below}}
	if len(parts) > 1 {
		// Without the copy, whoever keeps the text would keep this version of the whole file alive.
		t.Text = strings.Clone(f.Text[first.Offset : last.Offset+len(last.Text)])
	}
	if first.Member && f.Language.memberFrame != "" {
		t.frame.above = f.Language.memberFrame
	}
	if i := slices.IndexFunc(parts, Part.GaveUp); i >= 0 {
		t.limit = parts[i].limit
		return t
	}
	if countNodes(parts) > maxQueryNodes {
		t.limit = flat.TooLarge
		return t
	}
	t.tree, t.limit = f.Language.grammar().ParseTree(sanitize(t.frame.above + t.Text + t.frame.below))
	return t
}

// maxQueryNodes is more than tree-sitter's tree can have within its limit on memory. To find
// that out by parsing would add that memory to what the pieces already take.
const maxQueryNodes = 4_000_000

func countNodes(parts []Part) (count int) {
	for _, part := range parts {
		count += len(part.nodes)
	}
	return count
}

// QuerySteps returns the steps that one query may take in all of f.
func (f *File) QuerySteps() int { return treesitter.QueryLimit(len(f.Text)) }

// Close frees the tree.
func (t *Tree) Close() {
	if t.tree != nil {
		t.tree.Close()
	}
}

// Matches returns the query's matches, and the steps that they took. A query that needs more
// than the limit gives an error and no matches, because the caller would take some of them for all of them.
func (t *Tree) Matches(q *Query, limit int) (matches []Match, steps int, err error) {
	if t.tree == nil {
		return nil, 0, errors.New(GaveUp(t.limit).Message)
	}
	steps, err = t.tree.Run(q.compiled, limit, func(pattern int, captures []treesitter.Capture) int {
		m, ok := t.match(captures)
		if !ok {
			return 0
		}
		predicates := q.predicates[pattern]
		cost := m.readingCost(len(predicates) > 0)
		if !slices.ContainsFunc(predicates, func(holds predicate) bool { return !holds(m, t.Text) }) {
			matches = append(matches, m)
			cost += m.keepingCost()
		}
		return cost
	})
	if err != nil {
		return nil, 0, err
	}
	return matches, steps, nil
}

// match returns captures with offsets in the tree's text. It reports false if one of them is a part of the frame.
func (t *Tree) match(captures []treesitter.Capture) (Match, bool) {
	m := make(Match, len(captures))
	for i, c := range captures {
		m[i] = Capture{Span{c.Start - len(t.frame.above), c.End - len(t.frame.above)}, c.Index}
		if m[i].Start < 0 || m[i].End > len(t.Text) {
			return nil, false
		}
	}
	return m, true
}

// keepingCost returns the steps that a match is charged for its memory, so that a query's limit bounds that too.
func (m Match) keepingCost() int { return 600 + 200*len(m) }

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
