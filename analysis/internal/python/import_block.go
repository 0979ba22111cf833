package python

import (
	"slices"
	"sort"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// A blockEntry is an import statement with its place in a block.
type blockEntry struct {
	importStatement // with its names sorted
	written         []importedName
	section, other  section
	// lines runs from the start of its first line to the end of its last, and above from
	// the line after the entry before to its first line: blank lines and comments.
	lines, above syntax.Span
}

// readEntry reads an import statement. It reports false for one that cannot be moved, as it shares its line.
func readEntry(piece *syntax.Piece, node syntax.Node, order *rule.ImportOrder) (blockEntry, bool) {
	if !isImport(node) {
		return blockEntry{}, false
	}
	indent, ok := ownsLine(piece.Text, node)
	if !ok {
		return blockEntry{}, false
	}
	e := blockEntry{importStatement: readImport(node)}
	e.written, e.names = e.names, slices.Clone(e.names)
	if !slices.IsSortedFunc(e.names, e.compareNames) && canMoveNames(piece, node, e.written) {
		slices.SortStableFunc(e.names, e.compareNames)
	}
	if !e.from && len(e.names) > 0 {
		e.module = e.names[0].name
	}
	e.section, e.other = sectionsOf(e.module, order)
	e.lines = syntax.Span{Start: node.Start() - len(indent), End: text.LineEnd(piece.Text, node.End())}
	e.above = syntax.Span{Start: e.lines.Start, End: e.lines.Start}
	return e, true
}

// commentsIn returns the piece's comments that begin within span.
func commentsIn(piece *syntax.Piece, span syntax.Span) []syntax.Span {
	all := piece.Comments
	from := sort.Search(len(all), func(i int) bool { return all[i].Start >= span.Start })
	to := sort.Search(len(all), func(i int) bool { return all[i].Start >= span.End })
	return all[from:to]
}

// canMoveNames reports whether it is clear which name each comment in a statement is about.
func canMoveNames(piece *syntax.Piece, statement syntax.Node, names []importedName) bool {
	if len(commentsIn(piece, statement.Span())) == 0 {
		return true
	}
	for _, name := range names {
		if _, first := indentOf(piece.Text, name.node.Start()); !first || text.LineEnd(piece.Text, name.node.End()) >= statement.End() {
			return false
		}
	}
	return true
}

// text returns the entry's lines with its names in order. Commas and line breaks stay where they are.
func (e *blockEntry) text(piece *syntax.Piece) string {
	commented := len(commentsIn(piece, e.node.Span())) > 0
	var edits []text.Edit
	for i, name := range e.names {
		if name == e.written[i] {
			continue
		}
		from := nameParts(piece.Text, name.node, commented)
		for part, to := range nameParts(piece.Text, e.written[i].node, commented) {
			edits = append(edits, text.Edit{
				Start: to.Start - e.lines.Start, End: to.End - e.lines.Start, New: piece.Text[from[part].Start:from[part].End],
			})
		}
	}
	return text.Apply(piece.Text[e.lines.Start:e.lines.End], edits)
}

// nameParts returns what moves with a name: itself and, if it has its own line, the comments above and beside it.
func nameParts(src string, name syntax.Node, commented bool) []syntax.Span {
	if !commented {
		return []syntax.Span{name.Span()}
	}
	end := name.End()
	if comma := name.Next(); comma.Kind() == "," && comma.Start() < text.LineEnd(src, end) {
		end = comma.End()
	}
	return []syntax.Span{
		{Start: text.NextLine(src, name.Previous().End()), End: name.Start()},
		name.Span(),
		{Start: end, End: text.LineEnd(src, end)},
	}
}

// blocksIn returns the runs of imports among a suite's statements, cut where isort's comments say so.
func blocksIn(piece *syntax.Piece, suite syntax.Node, order *rule.ImportOrder) (blocks [][]blockEntry) {
	open := false
	for statement := range suite.Children() {
		e, ok := readEntry(piece, statement, order)
		if !ok || hasAction(piece, e.lines, "skip", "split") {
			open = false
			continue
		}
		if open {
			block := &blocks[len(blocks)-1]
			above := syntax.Span{Start: text.NextLine(piece.Text, (*block)[len(*block)-1].lines.End), End: e.lines.Start}
			if !hasAction(piece, above, "split", "off", "on") {
				e.above = above
				*block = append(*block, e)
				continue
			}
		}
		blocks, open = append(blocks, []blockEntry{e}), true
	}
	return blocks
}
