package python

// decorated parses decorators, and the function or class that they belong to.
func (p *parser) decorated(indent indentation) {
	m := p.mark()
	for more := true; more; more = p.enterClause(indent, tokAt) {
		if !p.attempt(p.decorator) {
			p.skipLine(indent)
		}
	}
	isAsyncDef := p.after() == kwAsync && p.tokens[p.index+2].kind == kwDef
	switch {
	case p.enterClause(indent, kwDef), isAsyncDef && p.enterClause(indent, kwAsync):
		p.function(indent)
	case p.enterClause(indent, kwClass):
		p.class(indent)
	default:
		p.report(p.lineStart(), "a decorator needs a definition at its own indentation")
		p.finish(m, nodeError)
		return
	}
	p.label(fieldDefinition)
	p.finish(m, nodeDecoratedDefinition)
}

func (p *parser) decorator() {
	m := p.mark()
	p.take()
	p.namedExpression()
	if p.next != tokNewline {
		p.failExpecting(describe(tokNewline))
	}
	p.finish(m, nodeDecorator)
}

func (p *parser) function(indent indentation) {
	m := p.mark()
	isAsync := p.accept(kwAsync)
	p.definitionHeader(func() {
		list := p.mark()
		p.expect(tokLeftParen)
		p.parameters(tokRightParen)
		p.expect(tokRightParen)
		p.finish(list, nodeParameters)
		p.label(fieldParameters)
		if p.accept(tokArrow) {
			p.annotation(fieldReturnType, p.expression)
		}
	})
	p.definitionBody(indent, context{inFunction: true, inPlainFunction: !isAsync})
	p.finish(m, nodeFunctionDefinition)
}

func (p *parser) class(indent indentation) {
	m := p.mark()
	p.definitionHeader(func() {
		if p.next != tokLeftParen {
			return
		}
		p.arguments()
		if p.last().kind == nodeGeneratorExpression {
			p.fail("a generator stands for the bases of a class")
		}
		p.label(fieldSuperclasses)
	})
	p.definitionBody(indent, context{inPlainFunction: p.context.inPlainFunction})
	p.finish(m, nodeClassDefinition)
}

// definitionHeader parses "def" or "class", the name and any type parameters, then the rest, and the colon.
func (p *parser) definitionHeader(rest func()) {
	p.take()
	// The name is taken first, so that it outlasts an error in the rest.
	hasName := p.accept(tokName)
	if hasName {
		p.label(fieldName)
	}
	p.header(func() {
		if !hasName {
			p.failExpecting(describe(tokName))
		}
		p.typeParameters()
		rest()
	})
}

func (p *parser) definitionBody(indent indentation, inner context) {
	outer := p.context
	inner.blockDepth = outer.blockDepth
	p.context = inner
	p.body(indent, fieldBody)
	p.context = outer
}

// annotation parses an expression that stands for a type, as a field.
func (p *parser) annotation(f field, expression func()) {
	m := p.mark()
	expression()
	p.finish(m, nodeType)
	p.label(f)
}

// typeParameters parses a list such as [T: int, *Ts], if one is next.
func (p *parser) typeParameters() {
	m := p.mark()
	if p.accept(tokLeftBracket) {
		p.typeParameter()
		p.restOfList(tokRightBracket, p.typeParameter)
		p.finish(m, nodeTypeParameter)
		p.label(fieldTypeParameters)
	}
}

func (p *parser) typeParameter() {
	m, first := p.mark(), p.next
	if first == tokStar || first == tokDoubleStar {
		p.take()
	}
	p.expect(tokName)
	if first == tokName && p.accept(tokColon) {
		p.expression()
	}
	switch {
	case !p.accept(tokAssign):
	case first == tokStar:
		p.starExpression()
	default:
		p.expression()
	}
	p.finish(m, nodeType)
}
