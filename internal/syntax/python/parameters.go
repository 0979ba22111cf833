package python

// A parameterOrder records what a list of parameters has had so far, to check what may follow.
type parameterOrder struct {
	hasAny, hasDefault, hasSlash, hasStar, hasDoubleStar bool
	// needsName says that the last one was a lone "*".
	needsName bool
}

// parameters parses those of a function or a lambda, up to the closing token. A lambda's is a colon, so it has no annotations.
func (p *parser) parameters(closing kind) {
	var order parameterOrder
	namesBefore := len(p.names)
	for p.next != closing {
		p.parameter(&order, closing != tokColon)
		order.hasAny = true
		if !p.accept(tokComma) {
			break
		}
	}
	if order.needsName {
		p.fail(`a lone "*" needs a named parameter after it`)
	}
	p.dropNames(namesBefore, "a parameter is repeated")
}

func (p *parser) parameter(order *parameterOrder, annotated bool) {
	m := p.mark()
	switch {
	case order.hasDoubleStar:
		p.fail(`a parameter follows the one with "**"`)
	case p.next == tokLeftParen:
		p.fail("a parameter cannot be in brackets" + inPython3)
	case p.next == tokSlash:
		if !order.hasAny || order.hasSlash || order.hasStar {
			p.fail(`a "/" is out of place among the parameters`)
		}
		order.hasSlash = true
		p.take()
		p.finish(m, nodePositionalSeparator)
	case p.next == tokStar:
		if order.hasStar {
			p.fail(`two parameters have a "*"`)
		}
		order.hasStar = true
		order.needsName = p.after() != tokName
		if order.needsName {
			p.take()
			p.finish(m, nodeKeywordSeparator)
		} else {
			p.variadicParameter(nodeListSplatPattern, annotated, p.starExpression)
		}
	case p.next == tokDoubleStar:
		order.hasDoubleStar = true
		p.variadicParameter(nodeDictionarySplatPattern, annotated, p.expression)
	default:
		order.needsName = false
		p.namedParameter(order, annotated)
	}
}

// variadicParameter parses *args or **kwargs.
func (p *parser) variadicParameter(k kind, annotated bool, annotation func()) {
	m := p.mark()
	p.take()
	p.parameterName()
	p.finish(m, k)
	if annotated && p.accept(tokColon) {
		p.annotation(fieldType, annotation)
		p.finish(m, nodeTypedParameter)
	}
}

func (p *parser) namedParameter(order *parameterOrder, annotated bool) {
	m, start := p.mark(), p.offset()
	p.parameterName()
	hasType := annotated && p.accept(tokColon)
	if hasType {
		p.annotation(fieldType, p.expression)
	}
	if !p.accept(tokAssign) {
		if order.hasDefault && !order.hasStar {
			p.report(start, "a parameter with no default follows one with a default")
		}
		if hasType {
			p.finish(m, nodeTypedParameter)
		}
		return
	}
	order.hasDefault = true
	p.nodes[m].field = fieldName
	p.expression()
	p.label(fieldValue)
	if hasType {
		p.finish(m, nodeTypedDefaultParameter)
	} else {
		p.finish(m, nodeDefaultParameter)
	}
}

func (p *parser) parameterName() {
	p.names = append(p.names, p.tokens[p.index])
	p.expect(tokName)
}
