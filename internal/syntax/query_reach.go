package syntax

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// A Reach says how much of a file one match of a query can depend on.
type Reach int

// The reaches, shortest first.
const (
	// WithinPiece is that of a query whose patterns each begin with a kind of node that no cut divides.
	WithinPiece Reach = iota
	// WithinClass is that of one with a pattern for a class or its body, which may be cut into members.
	WithinClass
	// WithinFile is that of one with a pattern that may match the root of the tree, or a run of siblings.
	WithinFile
)

// Reaches is the number of reaches.
const Reaches = int(WithinFile) + 1

// reachOfKind returns the reach of a pattern whose outermost node is of that kind.
func (l *Language) reachOfKind(kind string) Reach {
	// A wildcard or a supertype is not among the symbols. The root of a broken file may be an ERROR.
	_, isConcrete := l.grammar().Symbols[kind]
	switch {
	case !isConcrete || slices.Contains([]string{"_", "ERROR", "module", "program", "source_file"}, kind):
		return WithinFile
	case slices.Contains(l.classKinds, kind):
		return WithinClass
	}
	return WithinPiece
}

// PartsToQuery returns the parts, from the one at first, that a query of that reach has to see in one tree.
func (f *File) PartsToQuery(first int, reach Reach) []Part {
	if reach == WithinFile {
		return f.Parts[first:]
	}
	end := first + 1
	for end < len(f.Parts) && (reach == WithinClass && f.Parts[end].Member || f.Parts[end].endsBlockAbove()) {
		end++
	}
	return f.Parts[first:end]
}

// endsBlockAbove reports whether the piece begins with a comment that is indented
// further than its code. Tree-sitter takes that for the end of the block above.
func (p *Piece) endsBlockAbove() bool {
	if !p.language.HasIndentedBlocks || len(p.Comments) == 0 || strings.TrimLeft(p.Text[:p.Comments[0].Start], " \t\f\r\n") != "" {
		return false
	}
	indent := p.Text[text.LineStart(p.Text, p.Comments[0].Start):p.Comments[0].Start]
	for at := p.Comments[0].End; at < len(p.Text); at = text.NextLine(p.Text, at) {
		line := p.Text[at:text.LineEnd(p.Text, at)]
		if code := strings.TrimSpace(line); code != "" && !strings.HasPrefix(code, p.language.Comment) {
			return !strings.HasPrefix(text.Indent(line), indent)
		}
	}
	return true
}
