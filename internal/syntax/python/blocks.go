package python

import "github.com/fixpack/fixpack/internal/syntax/flat"

// Between two statements, the next token is always the tokNewline that holds the indentation of the second.

// An indentation is measured in two ways, as Python does. If they disagree on which of two
// lines is deeper, the meaning would depend on the width of a tab.
type indentation struct{ columns, bytes int }

// Python itself refuses blocks that are nested deeper than this.
const maxBlockDepth = 99

const mixedTabs = "tabs and spaces are mixed in the indentation"

// nextIndent returns the indentation of the line after the next tokNewline. At the end it is less than any line's.
func (p *parser) nextIndent() indentation {
	if p.after() == tokEnd {
		return indentation{-1, -1}
	}
	const tabWidth = 8
	space := p.text(p.tokens[p.index])
	columns := 0
	for i := range len(space) {
		columns++
		if space[i] == '\t' {
			columns = (columns + tabWidth - 1) / tabWidth * tabWidth
		}
	}
	return indentation{columns, len(space)}
}

// enterLine passes over the next tokNewline.
func (p *parser) enterLine() { p.seek(p.index + 1) }

// reportNextLine reports an error at the start of the line after the next tokNewline.
func (p *parser) reportNextLine(message string) { p.report(int(p.tokens[p.index+1].start), message) }

func (p *parser) module(member bool) {
	p.seek(0)
	var indent indentation
	if member {
		indent = p.nextIndent()
	}
	for p.after() != tokEnd {
		p.lines(indent, p.statement)
		if p.after() != tokEnd {
			p.reportNextLine("the indentation matches no outer level")
			indent = p.nextIndent()
		}
	}
	if len(p.nodes) == 0 {
		p.leaf(nodeModule, uint32(len(p.src)), uint32(len(p.src)))
		return
	}
	p.finish(0, nodeModule)
}

// lines calls item for each line at an indentation, until a line is indented less.
// Lines that are indented wrongly are reported, and then parsed as if they were not.
func (p *parser) lines(indent indentation, item func(indentation)) {
	afterBlock := false
	for {
		line := p.nextIndent()
		switch {
		case line.columns < indent.columns:
			return
		case line.columns > indent.columns && afterBlock:
			p.reportNextLine("the indentation matches no outer level")
			p.lines(line, item)
		case line.columns > indent.columns:
			p.reportNextLine("unexpected indent")
			p.lines(line, item)
		default:
			if line.bytes != indent.bytes {
				p.reportNextLine(mixedTabs)
			}
			p.enterLine()
			item(indent)
		}
		afterBlock = p.endsInBlock()
	}
}

// endsInBlock reports whether the last statement ends in a block.
func (p *parser) endsInBlock() bool {
	end := p.last().end
	for i := len(p.nodes) - 1; i >= 0 && p.nodes[i].end == end; i-- {
		if p.nodes[i].kind == nodeBlock {
			return true
		}
	}
	return false
}

// body parses what follows the colon of a clause at an indentation, as a field.
func (p *parser) body(indent indentation, f field) {
	if p.next == tokNewline {
		p.indentedBlock(indent, f, p.statement)
		return
	}
	m := p.mark()
	p.simpleStatements(indent)
	p.finish(m, nodeBlock)
	p.label(f)
}

// indentedBlock parses the lines under a clause at the indentation outer. If there are none, it adds no node.
func (p *parser) indentedBlock(outer indentation, f field, item func(indentation)) {
	inner := p.nextIndent()
	switch {
	case inner.columns <= outer.columns:
		// A header that lacks its colon has an error already, and may have had its body on the same line.
		if p.last().flags&flat.Missing == 0 {
			p.report(p.lineStart(), "expected an indented block after this line")
		}
		return
	case inner.bytes <= outer.bytes:
		p.reportNextLine(mixedTabs)
	case p.context.blockDepth == maxBlockDepth:
		p.reportNextLine("blocks are nested more than 99 deep")
	}
	m := p.mark()
	p.context.blockDepth++
	p.lines(inner, item)
	p.context.blockDepth--
	p.finish(m, nodeBlock)
	p.label(f)
}

// lineStart returns the offset of the first token of the line that the last token was in.
func (p *parser) lineStart() int {
	index := p.index - 1
	for p.tokens[index-1].kind != tokNewline {
		index--
	}
	return int(p.tokens[index].start)
}

// enterClause enters the next line if it continues the statement at an indentation with that keyword.
func (p *parser) enterClause(indent indentation, keyword kind) bool {
	if p.after() != keyword || p.nextIndent() != indent {
		return false
	}
	p.enterLine()
	return true
}
