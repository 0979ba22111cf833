package python

// statement parses what a line at an indentation begins, up to the tokNewline after its last line.
func (p *parser) statement(indent indentation) {
	keyword := p.next
	if keyword == kwAsync {
		keyword = p.after()
	}
	switch {
	case keyword == kwDef:
		p.function(indent)
	case keyword == kwFor:
		p.forStatement(indent)
	case keyword == kwWith:
		p.withStatement(indent)
	case p.next == kwIf:
		p.ifStatement(indent)
	case p.next == kwClass:
		p.class(indent)
	case p.next == tokAt:
		p.decorated(indent)
	case p.next == kwTry:
		p.tryStatement(indent)
	case p.next == kwWhile:
		p.whileStatement(indent)
	// No other statement that begins with a name ends in a colon.
	case p.isWord(kwMatch) && p.tokens[p.lineEnd()-1].kind == tokColon:
		p.matchStatement(indent)
	default:
		p.simpleStatements(indent)
	}
}

func (p *parser) ifStatement(indent indentation) {
	m := p.mark()
	p.conditionalBlock(indent)
	for p.enterClause(indent, kwElif) {
		clause := p.mark()
		p.conditionalBlock(indent)
		p.finish(clause, nodeElifClause)
		p.label(fieldAlternative)
	}
	p.elseClause(indent, fieldAlternative)
	p.finish(m, nodeIfStatement)
}

// conditionalBlock parses an "if" or an "elif" with its condition and its body.
func (p *parser) conditionalBlock(indent indentation) {
	p.take()
	p.header(p.condition)
	p.body(indent, fieldConsequence)
}

func (p *parser) condition() {
	p.namedExpression()
	p.label(fieldCondition)
}

// elseClause parses an "else", if one follows.
func (p *parser) elseClause(indent indentation, f field) {
	if p.enterClause(indent, kwElse) {
		m := p.mark()
		p.plainClause(indent, fieldBody)
		p.finish(m, nodeElseClause)
		p.label(f)
	}
}

// plainClause parses a keyword that has nothing between it and its colon, and then its body.
func (p *parser) plainClause(indent indentation, body field) {
	p.take()
	p.header(func() {})
	p.body(indent, body)
}

func (p *parser) whileStatement(indent indentation) {
	m := p.mark()
	p.take()
	p.header(p.condition)
	p.loopBody(indent)
	p.finish(m, nodeWhileStatement)
}

func (p *parser) forStatement(indent indentation) {
	m := p.mark()
	p.acceptAsync()
	p.take()
	p.header(func() {
		p.loopTargets()
		p.expect(kwIn)
		p.expressions()
		p.label(fieldRight)
	})
	p.loopBody(indent)
	p.finish(m, nodeForStatement)
}

// acceptAsync takes the "async" before a "for" or a "with", if there is one.
func (p *parser) acceptAsync() {
	if p.next == kwAsync {
		p.checkInside("an async function", !p.context.inPlainFunction)
		p.take()
	}
}

// loopBody parses a loop's body and its "else", which is outside the loop.
func (p *parser) loopBody(indent indentation) {
	outer := p.context
	p.context.inLoop = true
	p.body(indent, fieldBody)
	p.context = outer
	p.elseClause(indent, fieldAlternative)
}

func (p *parser) tryStatement(indent indentation) {
	m, start := p.mark(), p.offset()
	p.plainClause(indent, fieldBody)
	hasHandlers := p.handlers(indent)
	if hasHandlers {
		p.elseClause(indent, noField)
	}
	if p.enterClause(indent, kwFinally) {
		clause := p.mark()
		p.plainClause(indent, noField)
		p.finish(clause, nodeFinallyClause)
	} else if !hasHandlers {
		p.report(start, `"try" needs "except" or "finally" at its own indentation`)
	}
	p.finish(m, nodeTryStatement)
}

// handlers parses the except clauses of a try statement, and reports whether there were any.
func (p *parser) handlers(indent indentation) (found bool) {
	afterBare := false
	for p.enterClause(indent, kwExcept) {
		if afterBare {
			p.report(p.offset(), `a bare "except" must be the last`)
		}
		afterBare = p.after() == tokColon
		m, previous := p.mark(), p.last().kind
		k := nodeExceptClause
		if p.after() == tokStar {
			k = nodeExceptGroupClause
		}
		if found && k != previous {
			p.report(p.offset(), `"except" and "except*" are mixed`)
		}
		p.take()
		p.header(p.caught)
		p.body(indent, noField)
		p.finish(m, k)
		found = true
	}
	return found
}

// caught parses what stands between "except" and its colon.
func (p *parser) caught() {
	if !p.accept(tokStar) && p.next == tokColon {
		return
	}
	m := p.mark()
	p.expression()
	if p.accept(kwAs) {
		p.alias(m, func() { p.expect(tokName) })
		return
	}
	// Since Python 3.14, several exceptions need no brackets unless they get a name.
	p.restOfExpressions(m, p.expression)
}

// alias parses the target after an "as". What it names begins at m.
func (p *parser) alias(m mark, target func()) {
	targetMark := p.mark()
	target()
	p.finish(targetMark, nodeAsPatternTarget)
	p.label(fieldAlias)
	p.finish(m, nodeAsPattern)
}

func (p *parser) withStatement(indent indentation) {
	m := p.mark()
	p.acceptAsync()
	p.take()
	p.header(p.withClause)
	p.body(indent, fieldBody)
	p.finish(m, nodeWithStatement)
}

func (p *parser) withClause() {
	m := p.mark()
	// A bracket may hold all the items, as in "with (a as b, c):", or begin the first, as in "with (a or b) as c:".
	if p.next != tokLeftParen || !p.speculate(p.bracketedWithItems) {
		p.withItem()
		for p.accept(tokComma) {
			p.withItem()
		}
	}
	p.finish(m, nodeWithClause)
}

func (p *parser) bracketedWithItems() {
	p.take()
	p.withItem()
	p.restOfList(tokRightParen, p.withItem)
	if p.next != tokColon {
		p.failExpecting(describe(tokColon))
	}
}

func (p *parser) withItem() {
	m := p.mark()
	p.expression()
	if p.accept(kwAs) {
		p.alias(m, func() {
			p.target()
			p.checkTarget(p.mark()-1, aliased)
		})
	}
	p.label(fieldValue)
	p.finish(m, nodeWithItem)
}
