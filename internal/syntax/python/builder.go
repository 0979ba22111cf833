package python

import (
	"iter"

	"github.com/fixpack/fixpack/internal/syntax/flat"
)

// A builder collects nodes in post-order: each comes after its children. A parser can do that by appending,
// even though it learns only at the "(" of a.b() that what it has read so far is a part of a call.
type builder struct{ nodes []node }

type node struct {
	start, end uint32
	// first is the index of its first descendant, or its own if it has none.
	first mark
	kind  kind
	field field
	flags uint8
}

// A mark is an index in the nodes. All that are added from a mark on can become the children of one node.
type mark int32

func (b *builder) mark() mark { return mark(len(b.nodes)) }

// leaf adds a node that has no children.
func (b *builder) leaf(k kind, start, end uint32) {
	b.nodes = append(b.nodes, node{start: start, end: end, first: b.mark(), kind: k})
}

// finish adds a node that holds those from m on. There must be at least one.
func (b *builder) finish(m mark, k kind) {
	b.nodes = append(b.nodes, node{start: b.nodes[m].start, end: b.last().end, first: m, kind: k})
}

// last returns the node that was finished last.
func (b *builder) last() *node { return &b.nodes[len(b.nodes)-1] }

// label says which field of its parent the last node fills.
func (b *builder) label(f field) { b.last().field = f }

// children yields the indexes of a node's children, from the last to the first.
func (b *builder) children(parent mark) iter.Seq[mark] {
	return func(yield func(mark) bool) {
		for child := parent - 1; child >= b.nodes[parent].first; child = b.nodes[child].first - 1 {
			if !yield(child) {
				return
			}
		}
	}
}

// flatten returns the nodes in pre-order, unless they nest deeper than [flat.MaxDepth]. In that order a node comes
// after its ancestors and after all that precede its first descendant here, so its new index is its depth plus first.
func (b *builder) flatten() (tree []flat.Node, ok bool) {
	tree = make([]flat.Node, len(b.nodes))
	parent, depth := int32(-1), int32(0)
	// Going backwards meets each parent before its children.
	for i := int32(len(b.nodes)) - 1; i >= 0; i-- {
		n := &b.nodes[i]
		// Leave each ancestor whose first descendant, which is its index less its depth, has been passed.
		for depth > 0 && i < parent-(depth-1) {
			parent = tree[parent].Parent
			depth--
		}
		index := int32(n.first) + depth
		flags := n.flags
		if n.kind.isNamed() {
			flags |= flat.Named
		}
		tree[index] = flat.Node{
			Start: n.start, End: n.end, Parent: parent, After: i + 1 + depth,
			Symbol: uint16(n.kind), Field: uint8(n.field), Flags: flags,
		}
		if int32(n.first) < i {
			parent = index
			depth++
			if depth > flat.MaxDepth {
				return nil, false
			}
		}
	}
	return tree, true
}
