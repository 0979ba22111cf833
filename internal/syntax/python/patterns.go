package python

func (p *parser) matchStatement(indent indentation) {
	m := p.mark()
	p.takeAs(kwMatch)
	p.header(func() {
		subject := p.mark()
		p.element()
		p.restOfExpressions(subject, p.element)
		if p.last().kind == nodeListSplat {
			p.failExpecting(describe(tokComma))
		}
		p.label(fieldSubject)
	})
	if p.next == tokNewline {
		p.indentedBlock(indent, fieldBody, p.caseClause)
	} else {
		p.report(p.offset(), `a "case" must begin a line`)
		p.skipLine(indent)
	}
	p.finish(m, nodeMatchStatement)
}

func (p *parser) caseClause(indent indentation) {
	if !p.isWord(kwCase) {
		p.report(p.offset(), `only "case" can stand at this indentation`)
		p.statement(indent)
		return
	}
	m := p.mark()
	p.takeAs(kwCase)
	p.header(func() {
		p.firstPattern()
		for p.accept(tokComma) && p.next != tokColon && p.next != kwIf {
			p.sequenceItem()
		}
		if guard := p.mark(); p.accept(kwIf) {
			p.namedExpression()
			p.finish(guard, nodeIfClause)
			p.label(fieldGuard)
		}
	})
	p.body(indent, fieldConsequence)
	p.finish(m, nodeCaseClause)
	p.label(fieldAlternative)
}

// firstPattern parses a pattern that begins a sequence only if a comma follows it.
func (p *parser) firstPattern() {
	isStarred := p.next == tokStar
	p.sequenceItem()
	if isStarred && p.next != tokComma {
		p.failExpecting(describe(tokComma))
	}
}

func (p *parser) sequenceItem() {
	m := p.mark()
	if !p.accept(tokStar) {
		p.pattern()
		return
	}
	if p.isWord(kwWildcard) {
		p.takeAs(kwWildcard)
	} else {
		p.expect(tokName)
	}
	p.finish(m, nodeSplatPattern)
	p.finish(m, nodeCasePattern)
}

func (p *parser) pattern() {
	p.descend()
	m := p.mark()
	p.closedPattern()
	if p.next == tokBar {
		for p.accept(tokBar) {
			p.closedPattern()
		}
		p.finish(m, nodeUnionPattern)
	}
	p.finish(m, nodeCasePattern)
	if p.accept(kwAs) {
		p.capture()
		p.finish(m, nodeAsPattern)
		p.finish(m, nodeCasePattern)
	}
	p.depth--
}

// capture parses a name that a pattern binds.
func (p *parser) capture() {
	if p.isWord(kwWildcard) {
		p.fail(`"_" cannot be bound here`)
	}
	p.expect(tokName)
}

// closedPattern parses a pattern that has no "|" or "as" outside brackets.
func (p *parser) closedPattern() {
	switch m := p.mark(); {
	case p.isWord(kwWildcard):
		p.takeAs(kwWildcard)
	case p.next == tokName:
		p.dottedName()
		if p.accept(tokLeftParen) {
			p.classArguments()
			p.finish(m, nodeClassPattern)
		}
	case p.accept(tokLeftParen):
		if !p.accept(tokRightParen) {
			p.firstPattern()
			p.restOfList(tokRightParen, p.sequenceItem)
		}
		p.finish(m, nodeTuplePattern)
	case p.accept(tokLeftBracket):
		p.list(tokRightBracket, p.sequenceItem)
		p.finish(m, nodeListPattern)
	case p.accept(tokLeftBrace):
		p.mappingItems()
		p.finish(m, nodeDictPattern)
	default:
		p.literalPattern()
	}
}

func (p *parser) classArguments() {
	hasKeyword := false
	p.list(tokRightParen, func() {
		if p.next != tokName || p.after() != tokAssign {
			if hasKeyword {
				p.fail("a positional pattern follows a keyword pattern")
			}
			p.pattern()
			return
		}
		hasKeyword = true
		m := p.mark()
		p.expect(tokName)
		p.expect(tokAssign)
		p.pattern()
		p.finish(m, nodeKeywordPattern)
		p.finish(m, nodeCasePattern)
	})
}

func (p *parser) mappingItems() {
	hasRest := false
	p.list(tokRightBrace, func() {
		switch m := p.mark(); {
		case hasRest:
			p.failExpecting(describe(tokRightBrace))
		case p.accept(tokDoubleStar):
			hasRest = true
			p.capture()
			p.finish(m, nodeSplatPattern)
			return
		case p.next == tokName && p.after() == tokDot:
			p.dottedName()
		default:
			p.literalPattern()
		}
		p.label(fieldKey)
		p.expect(tokColon)
		p.pattern()
		p.label(fieldValue)
	})
}

func (p *parser) literalPattern() {
	switch p.next {
	case kwNone, kwTrue, kwFalse:
		p.take()
	case tokString, tokStringStart:
		p.stringLiterals()
	default:
		p.numberPattern()
	}
}

// numberPattern parses a number with an optional sign, or a complex number such as -1+2j.
func (p *parser) numberPattern() {
	m := p.mark()
	if p.next == tokMinus || p.next == tokPlus {
		p.take()
	}
	firstIsImaginary := p.patternNumber()
	if p.accept(tokPlus) || p.accept(tokMinus) {
		if secondIsImaginary := p.patternNumber(); firstIsImaginary || !secondIsImaginary {
			p.failAt(int(p.nodes[m].start), "a complex number needs a real part and then an imaginary one")
		}
		p.finish(m, nodeComplexPattern)
	}
}

func (p *parser) patternNumber() (isImaginary bool) {
	if p.next != tokInteger && p.next != tokFloat {
		p.failExpecting("a pattern")
	}
	p.take()
	return toLower(p.src[p.last().end-1]) == 'j'
}
