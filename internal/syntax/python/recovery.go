package python

import "github.com/fixpack/fixpack/internal/syntax/flat"

// An error spoils one logical line. Its tokens become the children of an ERROR node, so that no rule
// judges a call by half of its arguments, and the parse goes on with the next line.

// attempt parses a part of a line, and reports whether that worked.
// If not, the error stays, but the tree and the next token are as they were before.
func (p *parser) attempt(parse func()) (worked bool) {
	index, m := p.index, p.mark()
	defer func() {
		if worked {
			return
		}
		if cause := recover(); cause != (bailout{}) {
			panic(cause)
		}
		p.seek(index)
		p.nodes = p.nodes[:m]
		p.names = p.names[:0]
		p.depth = 0
	}()
	parse()
	return true
}

// speculate is like attempt, for a rule that may not be the right one. It leaves no error.
func (p *parser) speculate(parse func()) bool {
	errorsBefore := len(p.errors)
	worked := p.attempt(parse)
	if !worked {
		p.errors = p.errors[:errorsBefore]
	}
	return worked
}

// header parses the rest of a clause's first line, and its colon. If that fails, the clause still has
// a colon, so that a function with a half-typed signature keeps its scope and its body.
func (p *parser) header(parse func()) {
	worked := p.attempt(func() {
		parse()
		p.expect(tokColon)
	})
	if worked {
		return
	}
	m := p.mark()
	for p.next != tokNewline && (p.next != tokColon || p.after() != tokNewline) {
		p.take()
	}
	end := p.last().end
	if p.mark() == m {
		p.leaf(nodeError, end, end)
	} else {
		p.finish(m, nodeError)
	}
	if !p.accept(tokColon) {
		p.leaf(tokColon, end, end)
		p.last().flags = flat.Missing
	}
}

// skipLine makes an ERROR node of the rest of the line. If that ends in a colon, the block under it is parsed too.
func (p *parser) skipLine(indent indentation) {
	m := p.mark()
	for p.next != tokNewline {
		p.take()
	}
	if p.last().kind == tokColon && p.nextIndent().columns > indent.columns {
		p.indentedBlock(indent, noField, p.statement)
	}
	p.finish(m, nodeError)
}

// lineEnd returns the index of the token that ends the line.
func (p *parser) lineEnd() int {
	index := p.index
	for p.tokens[index].kind != tokNewline {
		index++
	}
	return index
}
