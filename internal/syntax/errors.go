package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax/flat"
)

// An Error is a place where the text does not parse.
type Error struct {
	// Offset counts from the start of the file or, in [Piece.Errors], of the piece.
	Offset int
	// Message is a phrase such as "unexpected indent".
	Message string
}

// These begin the messages of the errors that a grammar finds.
const (
	gaveUp       = "the parser gave up"
	skippedText  = "invalid syntax"
	missingToken = `missing "`
)

// GaveUp returns the error of a text that the parser gave up on as a whole. limit is a [flat.Limit].
func GaveUp(limit error) Error { return Error{Message: fmt.Sprintf("%s at %v", gaveUp, limit)} }

// Unchecked reports whether e stands for a parse that gave up, and not for a fault in the text.
func (e Error) Unchecked() bool { return strings.HasPrefix(e.Message, gaveUp) }

// Certain reports whether e is surely a fault in the text. One that only a grammar
// finds may be valid syntax that the grammar does not know.
func (e Error) Certain() bool {
	return !e.Unchecked() && e.Message != skippedText && !strings.HasPrefix(e.Message, missingToken)
}

// Errors returns the file's syntax errors in order.
func (f *File) Errors() []Error { return f.errors(len(f.Parts)) }

// firstErrors is like Errors, but may leave out or misplace those after the first. That saves a parse of the rest of the file.
func (f *File) firstErrors() []Error {
	// The next piece is needed, since an unclosed bracket becomes an error only at its first line.
	return f.errors(2)
}

// errors returns the errors of the pieces. A language that has findErrors
// finds them in that many pieces, from the first that is broken.
func (f *File) errors(pieces int) []Error {
	first := slices.IndexFunc(f.Parts, Part.isBroken)
	if first < 0 {
		return nil
	}
	var all []Error
	if find := f.Language.findErrors; find != nil && first < len(f.Parts)-1 {
		start, last := f.Parts[first].Offset, f.Parts[min(first+pieces, len(f.Parts))-1]
		for _, e := range find(f.Parts[first].frame, f.Text[start:last.Offset+len(last.Text)]) {
			all = append(all, Error{start + e.Offset, e.Message})
		}
		return all
	}
	for _, part := range f.Parts {
		for _, e := range part.Errors {
			all = append(all, Error{part.Offset + e.Offset, e.Message})
		}
	}
	return all
}

// treeErrors returns the places where the parser skipped text or made a token up.
func treeErrors(p *Piece) []Error {
	if len(p.nodes) == 0 {
		return []Error{GaveUp(p.limit)}
	}
	var found []Error
	for i := int32(0); int(i) < len(p.nodes); i++ {
		switch n := &p.nodes[i]; {
		case int(n.Symbol) >= len(p.names.Kinds):
			found = append(found, Error{int(n.Start), skippedText})
			i = n.After - 1
		case n.Flags&flat.Missing != 0:
			found = append(found, Error{int(n.Start), missingToken + Node{p, i}.Kind() + `"`})
		}
	}
	return found
}
