package python

// A precedence says how tightly an operator binds. A token that is no binary operator has none.
type precedence uint8

const (
	noPrecedence precedence = iota
	precedenceOr
	precedenceAnd
	precedenceNot
	precedenceComparison
	precedenceBitOr
	precedenceBitXor
	precedenceBitAnd
	precedenceShift
	precedenceSum
	precedenceProduct
	precedenceUnary
	precedencePower
)

var precedences = [256]precedence{
	kwOr:  precedenceOr,
	kwAnd: precedenceAnd,

	tokLess: precedenceComparison, tokGreater: precedenceComparison, tokLessEqual: precedenceComparison,
	tokGreaterEqual: precedenceComparison, tokEqual: precedenceComparison, tokNotEqual: precedenceComparison,
	kwIn: precedenceComparison, kwIs: precedenceComparison, kwNot: precedenceComparison,

	tokBar:       precedenceBitOr,
	tokCaret:     precedenceBitXor,
	tokAmpersand: precedenceBitAnd,

	tokLeftShift: precedenceShift, tokRightShift: precedenceShift,
	tokPlus: precedenceSum, tokMinus: precedenceSum,

	tokStar: precedenceProduct, tokSlash: precedenceProduct, tokDoubleSlash: precedenceProduct,
	tokPercent: precedenceProduct, tokAt: precedenceProduct,

	tokDoubleStar: precedencePower,
}

func (k kind) beginsExpression() bool {
	switch k {
	case tokLeftParen, tokLeftBracket, tokLeftBrace, tokPlus, tokMinus, tokTilde, tokStar, kwNot, kwLambda, kwAwait:
		return true
	}
	return k.isNamed() && k != tokStringEnd
}

// value parses what may be assigned: a yield, or one or more expressions.
func (p *parser) value() {
	if p.next == kwYield {
		p.yield()
	} else {
		p.expressions()
	}
}

func (p *parser) yield() {
	m := p.mark()
	p.take()
	if p.accept(kwFrom) {
		p.expression()
	} else if p.next.beginsExpression() {
		p.expressions()
	}
	p.finish(m, nodeYield)
}

// expressions parses one expression, or a tuple that has no brackets.
func (p *parser) expressions() {
	m := p.mark()
	p.starExpression()
	p.restOfExpressions(m, p.starExpression)
}

// restOfExpressions makes a list of the item at m and those after it, if a comma follows.
func (p *parser) restOfExpressions(m mark, item func()) {
	if p.next != tokComma {
		return
	}
	for p.accept(tokComma) && p.next.beginsExpression() {
		item()
	}
	p.finish(m, nodeExpressionList)
}

// starExpression parses an expression that may be unpacked with a star.
func (p *parser) starExpression() {
	if p.next == tokStar {
		p.splat(nodeListSplat, p.bitwiseOr)
	} else {
		p.expression()
	}
}

// splat parses "*" or "**", and its operand.
func (p *parser) splat(k kind, operand func()) {
	m := p.mark()
	p.take()
	operand()
	p.finish(m, k)
}

// namedExpression parses an expression, or an assignment with ":=".
func (p *parser) namedExpression() {
	if p.next != tokName || p.after() != tokWalrus {
		p.expression()
		return
	}
	m := p.mark()
	p.name(fieldName)
	p.take()
	p.expression()
	p.label(fieldValue)
	p.finish(m, nodeNamedExpression)
}

func (p *parser) expression() {
	if p.next == kwLambda {
		p.lambda()
		return
	}
	m := p.mark()
	p.operation(precedenceOr)
	if p.accept(kwIf) {
		p.descend()
		p.operation(precedenceOr)
		p.expect(kwElse)
		p.expression()
		p.finish(m, nodeConditionalExpression)
		p.depth--
	}
}

func (p *parser) lambda() {
	p.descend()
	m := p.mark()
	p.take()
	if p.next != tokColon {
		list := p.mark()
		p.parameters(tokColon)
		p.finish(list, nodeLambdaParameters)
		p.label(fieldParameters)
	}
	p.expect(tokColon)
	p.expression()
	p.label(fieldBody)
	p.finish(m, nodeLambda)
	p.depth--
}

func (p *parser) bitwiseOr() { p.operation(precedenceBitOr) }

// operation parses an operand, and the binary operators after it that have at least the lowest precedence.
func (p *parser) operation(lowest precedence) {
	p.descend()
	m := p.mark()
	p.operand(lowest)
	for precedences[p.next] >= lowest {
		switch level := precedences[p.next]; level {
		case precedenceComparison:
			p.comparisons(m)
		case precedenceOr, precedenceAnd:
			p.binary(m, nodeBooleanOperator, level+1)
		case precedencePower:
			// It groups from the right, and takes a sign there: 2 ** -x ** 2.
			p.binary(m, nodeBinaryOperator, precedenceUnary)
		default:
			p.binary(m, nodeBinaryOperator, level+1)
		}
	}
	p.depth--
}

// binary parses an operator and its right side. The left side begins at m.
func (p *parser) binary(m mark, k kind, right precedence) {
	p.label(fieldLeft)
	p.take()
	p.label(fieldOperator)
	p.operation(right)
	p.label(fieldRight)
	p.finish(m, k)
}

// comparisons parses the rest of a chain such as a < b <= c, which is one node.
func (p *parser) comparisons(m mark) {
	for precedences[p.next] == precedenceComparison {
		operator, first := p.mark(), p.next
		p.take()
		if first == kwNot {
			p.expect(kwIn)
			p.finish(operator, tokNotIn)
		} else if first == kwIs && p.accept(kwNot) {
			p.finish(operator, tokIsNot)
		}
		p.label(fieldOperators)
		p.bitwiseOr()
	}
	p.finish(m, nodeComparisonOperator)
}

// operand parses a primary, with any operators before it.
func (p *parser) operand(lowest precedence) {
	m := p.mark()
	switch {
	case p.next == kwNot && lowest <= precedenceNot:
		p.take()
		p.operation(precedenceNot)
		p.label(fieldArgument)
		p.finish(m, nodeNotOperator)
	case p.next == tokMinus, p.next == tokPlus, p.next == tokTilde:
		p.take()
		p.label(fieldOperator)
		p.operation(precedenceUnary)
		p.label(fieldArgument)
		p.finish(m, nodeUnaryOperator)
	case p.next == kwAwait:
		if p.context.inPlainFunction {
			p.report(p.offset(), misplacedAwait)
		}
		p.take()
		p.primary()
		p.finish(m, nodeAwait)
	default:
		p.primary()
	}
}

const misplacedAwait = `"await" is outside an async function`
