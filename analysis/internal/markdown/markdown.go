// Package markdown holds the Markdown rules, one to a file. They need only a file's
// blocks, so emphasis and links are never parsed.
package markdown

import (
	"github.com/yuin/goldmark/ast"

	"github.com/fixpack/fixpack/analysis/internal/rule"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/syntax/markdown"
	"github.com/fixpack/fixpack/internal/text"
)

// Rules lists the Markdown rules.
var Rules = []*rule.Rule{trailingSpace, finalNewline, pipeToShell}

// Language holds Markdown's hooks.
var Language = rule.Language{Prepare: prepare, Gap: gap, Comments: comments, Annotate: annotate, BodyStart: markdown.BodyStart}

var inMarkdown = []string{"markdown"}

// A document is a file's blocks.
type document struct {
	lines *text.Mapper
	// body is the offset past any byte order mark and front matter.
	body int
	// blocks are in source order, each before those within it.
	blocks []block
	// limit says why there are no blocks, if the file passes one.
	limit error
}

// A block's span runs from the start of its first line to the line on which the next block begins.
type block struct {
	ast.Node
	syntax.Span
}

func documentOf(p *rule.Pass) *document { return p.Facts.(*document) }

func prepare(piece *syntax.Piece) (any, []rule.Binding) { return parse(piece.Text), nil }

func gap(p *rule.Pass) *syntax.Gap {
	if limit := documentOf(p).limit; limit != nil {
		return &syntax.Gap{Error: syntax.GaveUp(limit)}
	}
	return nil
}

func parse(src string) *document {
	root, body, limit := markdown.Parse(src)
	d := &document{lines: text.NewMapper(src), body: body, limit: limit}
	d.collectBlocks(root, len(src))
	return d
}

// collectBlocks appends the blocks within parent, which ends at the offset end.
func (d *document) collectBlocks(parent ast.Node, end int) {
	startOf := func(n ast.Node) int {
		at := n.Pos()
		if kind := n.Kind(); kind != ast.KindFencedCodeBlock && n.Lines().Len() > 0 {
			at = n.Lines().At(0).Start // a heading's Pos may be its underline
		}
		return max(d.body, d.lines.LineStart(d.lines.Line(max(at, 0))))
	}
	for n := parent.FirstChild(); n != nil && n.Type() == ast.TypeBlock; n = n.NextSibling() {
		b := block{n, syntax.Span{Start: startOf(n), End: end}}
		if next := n.NextSibling(); next != nil {
			b.End = startOf(next)
		}
		d.blocks = append(d.blocks, b)
		d.collectBlocks(n, b.End)
	}
}

func (b block) isCode() bool {
	return b.Kind() == ast.KindCodeBlock || b.Kind() == ast.KindFencedCodeBlock
}

// contentLines returns the spans of a block's own lines, less any prefix and line end.
func (d *document) contentLines(b block) []syntax.Span {
	spans := make([]syntax.Span, b.Lines().Len())
	for i := range spans {
		start := b.Lines().At(i).Start
		end := d.lines.LineEnd(d.lines.Line(start))
		spans[i] = syntax.Span{Start: min(start, end), End: end} // a blank line may begin at the LF of its CRLF
	}
	return spans
}
