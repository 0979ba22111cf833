package python

// stringLiterals parses a string, or several that stand side by side.
func (p *parser) stringLiterals() {
	m, first := p.mark(), p.tokens[p.index]
	p.oneString()
	if !p.next.beginsString() {
		return
	}
	for p.next.beginsString() {
		if p.stringType(p.tokens[p.index]) != p.stringType(first) {
			p.fail("bytes, strings and t-strings cannot be joined to one another")
		}
		p.oneString()
	}
	p.finish(m, nodeConcatenatedString)
}

func (k kind) beginsString() bool { return k == tokString || k == tokStringStart }

// stringType returns the [quoting.letter] of a literal. An f-string counts as a plain string.
func (p *parser) stringType(t token) byte {
	if letter := quotingOf(p.text(t)).letter; letter != 'f' {
		return letter
	}
	return 0
}

// oneString parses one literal. It is a leaf, unless it may have replacement fields.
func (p *parser) oneString() {
	if p.accept(tokString) {
		return
	}
	m := p.mark()
	p.take()
	p.replacementFields()
	p.expect(tokStringEnd)
	p.finish(m, tokString)
}

// replacementFields parses each {expression=!r:specification} that comes next. The text between them has no tokens.
func (p *parser) replacementFields() {
	for p.next == tokLeftBrace {
		m := p.mark()
		p.take()
		p.fieldValue()
		p.accept(tokAssign)
		if p.accept(tokBang) {
			p.conversion()
		}
		if specification := p.mark(); p.accept(tokSpecification) {
			p.replacementFields()
			p.finish(specification, nodeFormatSpecifier)
		}
		p.expect(tokRightBrace)
		p.finish(m, nodeInterpolation)
	}
}

// fieldValue parses the expression of a replacement field. Up to Python 3.11, a generator there needs no brackets.
func (p *parser) fieldValue() {
	m := p.mark()
	p.value()
	if p.beginsComprehension() {
		p.comprehensionClauses()
		p.finish(m, nodeGeneratorExpression)
	}
	p.label(fieldExpression)
}

// conversion parses the letter after a "!". It becomes a part of that token, since it is no variable.
func (p *parser) conversion() {
	bang, letter := p.last(), p.tokens[p.index]
	if name := p.text(letter); p.next != tokName || letter.start != bang.end || name != "r" && name != "s" && name != "a" {
		p.fail(`a "!" in an f-string needs "r", "s" or "a" right after it`)
	}
	bang.end = letter.end
	p.seek(p.index + 1)
}
