// Package flat defines a syntax tree as one slice of nodes in pre-order, with no pointers in it.
// Every parser fills this form, and package syntax reads it.
package flat

// A Node is one element of a flat tree.
type Node struct {
	// Start is the offset of the node's first byte.
	Start uint32
	// End is the offset just past its last byte.
	End uint32
	// Parent is the index of the node that holds it, or -1 for the root.
	Parent int32
	// After is the index of the first node that follows all its descendants.
	After int32
	// Symbol is an index in [Names.Kinds]. That of an ERROR node lies past the end.
	Symbol uint16
	// Field is an index in [Names.Fields]: the field that the node fills in its parent.
	Field uint8
	// Flags is a set of [Named], [Missing] and [Extra].
	Flags uint8
}

const (
	// Named marks a node that stands for a rule of the grammar, and not for a keyword or punctuation.
	Named = 1 << iota
	// Missing marks a token that the parser made up to recover from an error.
	Missing
	// Extra marks a node that may stand anywhere, such as a comment.
	Extra
)

// Names gives the words for the numbers in one parser's nodes.
type Names struct {
	// Kinds holds the name of each kind of node, by symbol.
	Kinds []string
	// Fields holds the name of each field, by ID. ID 0 stands for no field, and its name is empty.
	Fields []string
}
