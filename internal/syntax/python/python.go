// Package python parses Python 3.8 to 3.15.
// It accepts the documented syntax of any of those versions, and works on the pieces that [NextCut] cuts a file into.
//
// A lexer turns a piece into tokens. A recursive-descent parser, with a method for each rule of Python's
// grammar, then builds the flat tree. Both reuse their buffers, so a parse allocates only its result.
//
// The parser rejects what CPython's does, but for an unknown name of a character (\N{…}) or of an encoding.
// Of the errors that only CPython's compiler finds, it knows those that a misplaced edit tends to cause: a keyword such as
// "return" or "await" out of place, a repeated argument or parameter, a late import from __future__, and an early bare "except".
package python

import (
	"cmp"
	"slices"
	"sync"

	"github.com/fixpack/fixpack/internal/syntax/flat"
)

// maxTokens is the most that one piece may have. It bounds the memory of a parse.
const maxTokens = 4_000_000

// maxErrors returns how many errors are kept of a piece, so that junk takes no more
// memory than code does. It grows with the length, since a file may be many short pieces.
func maxErrors(src string) int {
	const least, most, bytesPerError = 16, 10_000, 16
	return min(least+len(src)/bytesPerError, most)
}

// A Span is a range of bytes.
type Span struct {
	// Start is the offset of the first byte.
	Start int
	// End is the offset just past the last.
	End int
}

// An Error is a place where the text is not Python.
type Error struct {
	// Offset lies within the statement that is at fault.
	Offset int
	// Message is a phrase such as "unexpected indent". It quotes no names, so that like errors have one message.
	Message string
}

// A Result is all that a parse finds in a piece.
type Result struct {
	// Nodes is the tree, with the kinds and fields of [Names]. It has no comments.
	Nodes []flat.Node
	// Limit is the [flat.Limit] at which the parser gave up, if it did. Then the other fields are empty.
	Limit error
	// Comments are in order. Their spans leave out the line break.
	Comments []Span
	// Strings are the outermost string literals, in order.
	Strings []Span
	// Errors are in order.
	Errors []Error
	// OpenString says that a triple-quoted string runs to the end of the piece.
	OpenString bool
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// Parse parses a piece. member says that it continues the body of a class, and so is indented.
func Parse(src string, member bool) Result {
	p := parsers.Get().(*parser)
	defer p.release()
	p.src = src
	p.tokenize()
	if len(p.tokens) > maxTokens {
		return Result{Limit: flat.TooLarge}
	}
	// A large buffer that grew step by step would leave several times its size in garbage.
	const usualNodesPerToken = 2
	p.nodes = slices.Grow(p.nodes, usualNodesPerToken*len(p.tokens))
	p.module(member)
	nodes, ok := p.flatten()
	if !ok {
		return Result{Limit: flat.TooDeep}
	}
	slices.SortStableFunc(p.errors, func(a, b Error) int { return cmp.Compare(a.Offset, b.Offset) })
	return Result{
		Nodes:    nodes,
		Comments: slices.Clone(p.comments), Strings: slices.Clone(p.strings),
		Errors: p.errors, OpenString: p.openString,
	}
}

// release puts p back in the pool, with nothing left in it but the memory of its buffers.
func (p *parser) release() {
	*p = parser{
		lexer:   lexer{tokens: p.tokens[:0], comments: p.comments[:0], strings: p.strings[:0]},
		builder: builder{nodes: p.nodes[:0]},
		names:   p.names[:0],
	}
	parsers.Put(p)
}
