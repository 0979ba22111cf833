package syntax

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax/flat"
	"github.com/fixpack/fixpack/internal/syntax/treesitter"
)

// restoreTree undoes shorten. It takes the nodes of the simplified text, with their offsets restored, and
// returns those of the real text. A plain string gets its kind back, though no children; a dotted name gets all its parts.
func (n *pyNotes) restoreTree(short []flat.Node) []flat.Node {
	g := n.piece.language.grammar()
	src := n.piece.Text
	identifier, integer := g.Symbols["identifier"], g.Symbols["integer"]
	// moved has each node's new index. A dot stands for three nodes more: itself, a name and their parent.
	n.moved = slices.Grow(n.moved[:0], len(short)+1)[:len(short)+1]
	n.moved[0] = 0
	for i, old := range short {
		n.moved[i+1] = n.moved[i] + 1
		if old.Symbol == identifier {
			n.moved[i+1] += 3 * int32(strings.Count(src[old.Start:old.End], "."))
		}
	}
	nodes := make([]flat.Node, 0, n.moved[len(short)])
	for i, old := range short {
		old.After = n.moved[old.After]
		if old.Parent >= 0 {
			old.Parent = n.moved[old.Parent]
		}
		if old.Symbol == integer && old.End > old.Start && (src[old.End-1] == '"' || src[old.End-1] == '\'') {
			old.Symbol = g.Symbols["string"]
		}
		if dots := (n.moved[i+1] - n.moved[i]) / 3; dots > 0 {
			nodes = appendAttributes(g, nodes, old, src, dots)
		} else {
			nodes = append(nodes, old)
		}
	}
	return nodes
}

// appendAttributes appends the tree of the dotted name that whole covers: a.b.c is ((a . b) . c).
func appendAttributes(g *treesitter.Grammar, nodes []flat.Node, whole flat.Node, src string, dots int32) []flat.Node {
	object, member := uint8(slices.Index(g.Fields, "object")), uint8(slices.Index(g.Fields, "attribute"))
	outermost := int32(len(nodes))
	name := whole.Symbol
	whole.Symbol = g.Symbols["attribute"]
	// In pre-order the attribute nodes come first, each within the one before. Then come the names and dots.
	for range dots {
		nodes = append(nodes, whole)
		whole.Parent = int32(len(nodes)) - 1
		whole.Field = object
	}
	leaf := func(start, end uint32, parent int32, symbol uint16, field, flags uint8) {
		nodes = append(nodes, flat.Node{Start: start, End: end, Parent: parent, After: int32(len(nodes)) + 1, Symbol: symbol, Field: field, Flags: flags})
	}
	nameEnd := func(start uint32) uint32 { return start + uint32(wordLength(src[start:whole.End])) }
	end := nameEnd(whole.Start)
	leaf(whole.Start, end, whole.Parent, name, object, flat.Named)
	for parent := whole.Parent; parent >= outermost; parent-- {
		dot := end
		end = nameEnd(dot + 1)
		leaf(dot, dot+1, parent, g.Symbols["."], 0, 0)
		leaf(dot+1, end, parent, name, member, flat.Named)
		nodes[parent].End = end
		nodes[parent].After = int32(len(nodes))
	}
	return nodes
}
