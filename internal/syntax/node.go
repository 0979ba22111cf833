package syntax

import (
	"iter"
	"sort"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax/flat"
)

// A Node is a node of a piece's tree. The zero Node is absent: it has no kind, text
// or relatives, so that a chain like n.Field("a").Field("b").Kind() needs no checks.
type Node struct {
	piece *Piece
	index int32
}

var absent = flat.Node{Parent: -1}

func (n Node) data() *flat.Node {
	if n.piece == nil {
		return &absent
	}
	return &n.piece.nodes[n.index]
}

// Exists reports whether n is a real node, and not the zero Node.
func (n Node) Exists() bool { return n.piece != nil }

// Kind returns the grammar's name for n: "call", or the text of a token such as "(".
func (n Node) Kind() string {
	if n.piece == nil {
		return ""
	}
	if kinds, symbol := n.piece.names.Kinds, int(n.data().Symbol); symbol < len(kinds) {
		return kinds[symbol]
	}
	return "ERROR"
}

// Named reports whether n stands for a grammar rule rather than a keyword or punctuation.
func (n Node) Named() bool { return n.data().Flags&flat.Named != 0 }

// isMissing reports whether n is a token that the parser made up to recover from an error.
func (n Node) isMissing() bool { return n.data().Flags&flat.Missing != 0 }

// isExtra reports whether n may stand anywhere, as a comment may.
func (n Node) isExtra() bool { return n.data().Flags&flat.Extra != 0 }

// IsComment reports whether n is a comment of any kind.
func (n Node) IsComment() bool { return strings.HasSuffix(n.Kind(), "comment") }

// Start returns the offset in the piece of n's first byte.
func (n Node) Start() int { return int(n.data().Start) }

// End returns the offset in the piece just past n.
func (n Node) End() int { return int(n.data().End) }

// Span returns n's start and end.
func (n Node) Span() Span { return Span{n.Start(), n.End()} }

// Text returns the source of n.
func (n Node) Text() string {
	if n.piece == nil {
		return ""
	}
	return n.piece.Text[n.Start():n.End()]
}

// Role returns the name of the field that n fills in its parent, if any.
func (n Node) Role() string {
	if n.piece == nil {
		return ""
	}
	return n.piece.names.Fields[n.data().Field]
}

// Parent returns the node that holds n.
func (n Node) Parent() Node {
	if parent := n.data().Parent; parent >= 0 {
		return Node{n.piece, parent}
	}
	return Node{}
}

// Next returns the sibling after n, named or not.
func (n Node) Next() Node {
	if after := n.data().After; after < n.Parent().data().After {
		return Node{n.piece, after}
	}
	return Node{}
}

// NextNamed is like Next, but passes over keywords, punctuation and comments.
func (n Node) NextNamed() Node {
	n = n.Next()
	for n.Exists() && (!n.Named() || n.IsComment()) {
		n = n.Next()
	}
	return n
}

// Previous returns the sibling before n, named or not.
func (n Node) Previous() Node {
	parent := n.data().Parent
	if parent < 0 || parent == n.index-1 {
		return Node{}
	}
	before := Node{n.piece, n.index - 1}
	for before.data().Parent != parent {
		before = before.Parent()
	}
	return before
}

// Tokens yields every child of n: keywords, punctuation and comments too.
func (n Node) Tokens() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.index+1, n.data().After; i < end; i = n.piece.nodes[i].After {
			if !yield(Node{n.piece, i}) {
				return
			}
		}
	}
}

// Children yields the named children of n, except comments.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := range n.Tokens() {
			if child.data().Flags&(flat.Named|flat.Extra) == flat.Named && !yield(child) {
				return
			}
		}
	}
}

// First returns the first of n's Children.
func (n Node) First() Node {
	for child := range n.Children() {
		return child
	}
	return Node{}
}

// Field returns the first child that fills the named field.
func (n Node) Field(name string) Node {
	for child := range n.Tokens() {
		if child.Role() == name {
			return child
		}
	}
	return Node{}
}

// Child returns the first child of the given kind, named or not.
func (n Node) Child(kind string) Node {
	for child := range n.Tokens() {
		if child.Kind() == kind {
			return child
		}
	}
	return Node{}
}

// Walk calls visit for n and its descendants in source order. It passes over the
// descendants of a node for which visit returns false.
func (n Node) Walk(visit func(Node) bool) {
	for i, end := n.index, n.data().After; i < end; {
		if visit(Node{n.piece, i}) {
			i++
		} else {
			i = n.piece.nodes[i].After
		}
	}
}

// Find returns the first node of the given kind in a walk of n.
func (n Node) Find(kind string) Node {
	for i, end := n.index, n.data().After; i < end; i++ {
		if found := (Node{n.piece, i}); found.Kind() == kind {
			return found
		}
	}
	return Node{}
}

// At returns the innermost of n and its descendants that holds offset, or n if none does.
func (n Node) At(offset int) Node {
	if n.piece == nil {
		return n
	}
	// Nodes are in the order of their starts. The last that starts by offset is the answer, or lies within it.
	subtree := n.piece.nodes[n.index:n.data().After]
	count := sort.Search(len(subtree), func(i int) bool { return int(subtree[i].Start) > offset })
	found := Node{n.piece, n.index + int32(max(count-1, 0))}
	for found != n && found.End() <= offset {
		found = found.Parent()
	}
	return found
}

// Contains reports whether other is n or one of its descendants.
func (n Node) Contains(other Node) bool {
	return n.piece == other.piece && n.index <= other.index && other.index < n.data().After
}

// A Table maps the kinds of one language's named nodes to values. A look-up is one read of a slice.
type Table[T any] struct{ bySymbol []T }

// NewTable returns the table that holds byKind.
func NewTable[T any](lang *Language, byKind map[string]T) Table[T] {
	if lang.grammar == nil {
		return Table[T]{}
	}
	kinds := lang.treeNames().Kinds
	table := Table[T]{make([]T, len(kinds))}
	for symbol, kind := range kinds {
		table.bySymbol[symbol] = byKind[kind]
	}
	return table
}

// At returns the value for n's kind, or the zero value.
func (t Table[T]) At(n Node) (value T) {
	if data := n.data(); data.Flags&flat.Named != 0 && int(data.Symbol) < len(t.bySymbol) {
		return t.bySymbol[data.Symbol]
	}
	return value
}
