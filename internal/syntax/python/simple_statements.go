package python

// simpleStatements parses the rest of a line, as statements with semicolons between them.
func (p *parser) simpleStatements(indent indentation) {
	for p.next != tokNewline {
		if !p.attempt(p.simpleStatementAndEnd) {
			p.skipLine(indent)
		}
	}
}

func (p *parser) simpleStatementAndEnd() {
	first := p.index
	p.simpleStatement()
	if p.next == tokNewline || p.accept(tokSemicolon) {
		return
	}
	// These were statements in Python 2, and so needed no brackets.
	if word := p.text(p.tokens[first]); p.index == first+1 && (word == "print" || word == "exec") {
		p.failAt(int(p.tokens[first].start), `"`+word+`" needs brackets`+inPython3)
	}
	p.failExpecting(describe(tokNewline))
}

func (p *parser) simpleStatement() {
	// The keyword stays outside the import, so that the import sorter leaves the line alone.
	if p.isWord(kwLazy) && (p.after() == kwImport || p.after() == kwFrom) {
		p.takeAs(kwLazy)
	}
	m := p.mark()
	p.finish(m, p.partsOfStatement())
}

// partsOfStatement parses the children of a simple statement, and returns its kind.
func (p *parser) partsOfStatement() kind {
	switch p.next {
	case kwPass:
		p.take()
		return nodePassStatement
	case kwBreak:
		p.checkInside("a loop", p.context.inLoop)
		p.take()
		return nodeBreakStatement
	case kwContinue:
		p.checkInside("a loop", p.context.inLoop)
		p.take()
		return nodeContinueStatement
	case kwReturn:
		return p.returnStatement()
	case kwRaise:
		return p.raiseStatement()
	case kwAssert:
		return p.assertStatement()
	case kwDel:
		return p.deleteStatement()
	case kwGlobal:
		p.declaredNames()
		return nodeGlobalStatement
	case kwNonlocal:
		p.declaredNames()
		return nodeNonlocalStatement
	case kwImport:
		return p.importStatement()
	case kwFrom:
		return p.importFromStatement()
	case kwElif, kwElse, kwExcept, kwFinally:
		p.fail(describe(p.next) + " continues no statement at its own indentation")
	case kwYield:
		p.checkInside("a function", p.context.inFunction)
	}
	if p.after() == tokName && p.isWord(kwType) {
		return p.typeAlias()
	}
	return p.expressionStatement()
}

// checkInside reports the next keyword if it is outside the place that it needs. The statement keeps its tree all the same.
func (p *parser) checkInside(place string, isInside bool) {
	if !isInside {
		p.report(p.offset(), describe(p.next)+" is outside "+place)
	}
}

func (p *parser) returnStatement() kind {
	p.checkInside("a function", p.context.inFunction)
	p.take()
	if p.next.beginsExpression() {
		p.expressions()
	}
	return nodeReturnStatement
}

func (p *parser) raiseStatement() kind {
	p.take()
	if p.next.beginsExpression() {
		p.expression()
		if p.next == tokComma {
			p.fail(`"raise E, value" is written "raise E(value)"` + inPython3)
		}
		if p.accept(kwFrom) {
			p.expression()
			p.label(fieldCause)
		}
	}
	return nodeRaiseStatement
}

func (p *parser) assertStatement() kind {
	p.take()
	p.expression()
	if p.accept(tokComma) {
		p.expression()
	}
	return nodeAssertStatement
}

func (p *parser) deleteStatement() kind {
	p.take()
	p.expressions()
	p.checkTarget(p.mark()-1, deleted)
	return nodeDeleteStatement
}

// declaredNames parses "global" or "nonlocal", and the names after it.
func (p *parser) declaredNames() {
	p.take()
	p.expect(tokName)
	for p.accept(tokComma) {
		p.expect(tokName)
	}
}

func (p *parser) typeAlias() kind {
	p.takeAs(kwType)
	p.name(fieldName)
	p.typeParameters()
	p.expect(tokAssign)
	p.annotation(fieldValue, p.expression)
	return nodeTypeAliasStatement
}

// expressionStatement parses an expression or an assignment. Only the token after the left side tells which.
func (p *parser) expressionStatement() kind {
	m := p.mark()
	p.value()
	switch {
	case p.next == tokAssign:
		p.assignment(m)
	case p.next == tokColon:
		p.annotatedAssignment(m)
	case p.next.isAugmentedAssign():
		p.singleTarget()
		p.take()
		p.label(fieldOperator)
		p.value()
		p.label(fieldRight)
		p.finish(m, nodeAugmentedAssignment)
	case p.last().kind == nodeExpressionList:
		// The statement holds the items itself, so a call with a stray comma after it is still one whose result is dropped.
		p.nodes = p.nodes[:len(p.nodes)-1]
	}
	return nodeExpressionStatement
}

// assignment parses the rest of an assignment whose first target begins at m. In a = b = c, the right side of the first is the second.
func (p *parser) assignment(m mark) {
	p.checkTarget(p.mark()-1, assigned)
	p.label(fieldLeft)
	p.take()
	right := p.mark()
	p.value()
	if p.next == tokAssign {
		p.descend()
		p.assignment(right)
		p.depth--
	}
	p.label(fieldRight)
	p.finish(m, nodeAssignment)
}

func (p *parser) annotatedAssignment(m mark) {
	p.singleTarget()
	p.take()
	p.annotation(fieldType, p.expression)
	if p.accept(tokAssign) {
		p.value()
		p.label(fieldRight)
	}
	p.finish(m, nodeAssignment)
}
