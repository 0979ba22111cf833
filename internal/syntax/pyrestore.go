package syntax

import (
	"slices"
	"strings"
)

// restoreTree returns the nodes of the real text, given those of its shortened digest with
// real offsets. A plain string gets its kind back, though no children; a dotted name gets all its parts.
func (n *pyNotes) restoreTree(short []node) []node {
	g, src := n.piece.grammar, n.piece.Text
	identifier, integer := g.symbols["identifier"], g.symbols["integer"]
	// moved has each node's new index. A dot stands for three nodes more: itself, a name and their parent.
	n.moved = slices.Grow(n.moved[:0], len(short)+1)[:len(short)+1]
	n.moved[0] = 0
	for i, old := range short {
		n.moved[i+1] = n.moved[i] + 1
		if old.symbol == identifier {
			n.moved[i+1] += 3 * int32(strings.Count(src[old.start:old.end], "."))
		}
	}
	nodes := make([]node, 0, n.moved[len(short)])
	for i, old := range short {
		if old.after = n.moved[old.after]; old.parent >= 0 {
			old.parent = n.moved[old.parent]
		}
		if old.symbol == integer && old.end > old.start && (src[old.end-1] == '"' || src[old.end-1] == '\'') {
			old.symbol = g.symbols["string"]
		}
		if dots := (n.moved[i+1] - n.moved[i]) / 3; dots > 0 {
			nodes = g.appendAttributes(nodes, old, src, dots)
		} else {
			nodes = append(nodes, old)
		}
	}
	return nodes
}

// appendAttributes appends the tree of the dotted name that whole covers: a.b.c is ((a . b) . c).
func (g *grammar) appendAttributes(nodes []node, whole node, src string, dots int32) []node {
	object, member := uint8(slices.Index(g.fields, "object")), uint8(slices.Index(g.fields, "attribute"))
	outermost, name := int32(len(nodes)), whole.symbol
	whole.symbol = g.symbols["attribute"]
	for range dots {
		nodes = append(nodes, whole)
		whole.parent, whole.field = int32(len(nodes))-1, object
	}
	leaf := func(start, end uint32, parent int32, symbol uint16, field, flags uint8) {
		nodes = append(nodes, node{start: start, end: end, parent: parent, after: int32(len(nodes)) + 1, symbol: symbol, field: field, flags: flags})
	}
	nameEnd := func(start uint32) uint32 { return start + uint32(wordLength(src[start:whole.end])) }
	end := nameEnd(whole.start)
	leaf(whole.start, end, whole.parent, name, object, isNamed)
	for parent := whole.parent; parent >= outermost; parent-- {
		dot := end
		end = nameEnd(dot + 1)
		leaf(dot, dot+1, parent, g.symbols["."], 0, 0)
		leaf(dot+1, end, parent, name, member, isNamed)
		nodes[parent].end, nodes[parent].after = end, int32(len(nodes))
	}
	return nodes
}
