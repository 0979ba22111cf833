package syntax

import (
	"bytes"
	"cmp"
	"slices"
	"sync"

	"github.com/fixpack/fixpack/internal/syntax/flat"
)

// parsePython parses a simplified copy of the piece. The copy has no comments, no text in strings
// and no line ends within brackets, and has newer syntax in its nearest older form. That is quicker
// to parse and avoids the grammar's blind spots. The nodes are then made to point into the real text.
func parsePython(p *Piece) {
	notes := notesPool.Get().(*pyNotes)
	notes.begin(p)
	defer notes.release()

	lexer := newPyLexer(p.Text, 0, notes)
	for line, ok := lexer.line(); ok; line, ok = lexer.line() {
		notes.lines = append(notes.lines, line)
	}
	notes.shorten()
	notes.compact()
	notes.nodes, p.limit = p.language.grammar().Parse(notes.nodes[:0], notes.simplified)
	notes.restoreOffsets(notes.nodes)
	p.nodes = notes.restoreTree(notes.nodes)

	p.Errors = append(p.Errors, checkPythonLayout(notes.lines, p.Member)...)
	p.Errors = append(p.Errors, treeErrors(p)...)
	if len(p.Errors) == 0 {
		p.Errors = checkPythonTree(p, notes.lines)
	}
	slices.SortStableFunc(p.Errors, func(a, b Error) int { return cmp.Compare(a.Offset, b.Offset) })
}

var notesPool = sync.Pool{New: func() any { return new(pyNotes) }}

// pyNotes holds what the lexer learns about a piece, and the simplified copy that it makes on the way.
// A lexer that only looks for cuts has none, so the methods that it calls do nothing on nil.
type pyNotes struct {
	piece      *Piece
	lines      []pyLine
	simplified []byte      // the text, with 0 for each byte that compact will remove
	origin     []uint32    // after compact, each byte's offset in the text
	nodes      []flat.Node // of the simplified text
	moved      []int32     // see restoreTree
}

// begin makes n ready for a piece. It keeps the memory of its slices.
func (n *pyNotes) begin(p *Piece) {
	n.piece = p
	n.simplified = append(n.simplified[:0], p.Text...)
	n.lines = n.lines[:0]
}

// release puts n back in the pool, with nothing left in it that would keep the piece alive.
func (n *pyNotes) release() {
	n.piece = nil
	clear(n.lines)
	notesPool.Put(n)
}

// drop leaves a span out of the simplified text.
func (n *pyNotes) drop(start, end int) {
	if n != nil {
		clear(n.simplified[start:end])
	}
}

// replace puts one byte in the place of a span, unless that is empty.
func (n *pyNotes) replace(start, end int, with byte) {
	if n != nil && start < end {
		n.simplified[start] = with
		clear(n.simplified[start+1 : end])
	}
}

func (n *pyNotes) comment(start, end int) {
	if n != nil {
		n.drop(start, end)
		n.piece.Comments = append(n.piece.Comments, Span{start, end})
	}
}

func (n *pyNotes) stringLiteral(start, end int) {
	if n != nil {
		n.piece.Strings = append(n.piece.Strings, Span{start, end})
	}
}

func (n *pyNotes) unclosedString(start int, multiline bool) {
	if n != nil {
		n.fail(start, "a string is never closed")
		n.piece.OpenString = n.piece.OpenString || multiline
	}
}

func (n *pyNotes) fail(offset int, message string) {
	if n != nil {
		n.piece.Errors = append(n.piece.Errors, Error{offset, message})
	}
}

// compact removes the dropped bytes, and notes where in the text each of the others was.
func (n *pyNotes) compact() {
	simplified := n.simplified
	origin := slices.Grow(n.origin[:0], len(n.simplified)+1)[:len(n.simplified)+1]
	kept := 0
	for at, c := range simplified {
		simplified[kept] = c
		origin[kept] = uint32(at)
		if c != 0 {
			kept++
		}
	}
	origin[kept] = uint32(len(simplified))
	n.simplified = simplified[:kept]
	n.origin = origin[:kept+1]
}

// restoreOffsets turns offsets in the simplified text into offsets in the real one.
func (n *pyNotes) restoreOffsets(nodes []flat.Node) {
	for i := range nodes {
		start, end := nodes[i].Start, nodes[i].End
		if i == 0 {
			// The root alone takes in the space after its last token.
			end = uint32(len(bytes.TrimRight(n.simplified[:end], " \t\n")))
		}
		nodes[i].Start = n.origin[start]
		nodes[i].End = nodes[i].Start
		if end > start {
			nodes[i].End = n.origin[end-1] + 1
		}
	}
}
