package suppress

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A goFile is a source with its go/ast tree. Go's linters define what their comments cover in terms of that tree.
type goFile struct {
	*source
	positions *token.FileSet
	tree      *ast.File
	// base is the offset in the piece of the text that the parser is shown. That has the piece's frame, and no byte order mark.
	base int
}

// readGoLinters reads the comments of golangci-lint and gosec.
func readGoLinters(s *source) []directive {
	isInComments := func(word string) bool { return strings.Contains(s.lowerComments, word) }
	if !isInComments("nolint") && !isInComments("#nosec") && !isInComments("gosec:disable") {
		return nil
	}
	body := strings.TrimPrefix(s.Text, text.BOM)
	above, below := s.Frame()
	src := above + body + below
	file := goFile{source: s, positions: token.NewFileSet(), base: len(s.Text) - len(body) - len(above)}
	// A half-typed file still gives a tree for the rest.
	file.tree, _ = parser.ParseFile(file.positions, "", src, parser.ParseComments|parser.AllErrors|parser.SkipObjectResolution)
	return append(readNolint(file), readGosec(file)...)
}

func (f goFile) offset(pos token.Pos) int {
	// The end of a node that the parser made up may lie past the text.
	return min(max(0, f.base+max(0, int(pos-f.tree.FileStart))), len(f.Text))
}

func (f goFile) spanOf(n ast.Node) syntax.Span {
	return syntax.Span{Start: f.offset(n.Pos()), End: f.offset(n.End())}
}

// onWholeFile returns the directive by which a comment on the file's own node reaches the other pieces.
func onWholeFile(selects selector) directive { return directive{selects: selects, kind: wholeFile} }

// lineAndColumn returns the line and column of pos, from 0.
func (f goFile) lineAndColumn(pos token.Pos) (line, column int) {
	offset := f.offset(pos)
	line = f.lines.Line(offset)
	return line, offset - max(f.base, f.lines.LineStart(line))
}

// linesOf returns the whole lines from one position to another.
func (f goFile) linesOf(start, end token.Pos) syntax.Span {
	first, _ := f.lineAndColumn(start)
	last, _ := f.lineAndColumn(end)
	return f.lineSpan(first, last)
}
