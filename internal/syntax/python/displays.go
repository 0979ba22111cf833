package python

import "slices"

// A display is an expression in brackets: a tuple, a list, a set, a dictionary, or a comprehension of one.
// The token after its first element tells which.

// element parses one element of a tuple, a list or a set.
func (p *parser) element() {
	if p.next == tokStar {
		p.splat(nodeListSplat, p.bitwiseOr)
	} else {
		p.namedExpression()
	}
}

// firstSplat parses "*" or "**", and its operand. That may be any expression in a generator
// or a dictionary comprehension, as in (*a or b for a in c).
func (p *parser) firstSplat(k kind) {
	p.splat(k, p.expression)
	switch operand := p.nodes[len(p.nodes)-2]; operand.kind {
	case nodeLambda, nodeConditionalExpression, nodeBooleanOperator, nodeNotOperator, nodeComparisonOperator:
		if !p.beginsComprehension() {
			p.failAt(int(operand.start), "this expression needs brackets to be unpacked")
		}
	}
}

func (p *parser) parenthesized() {
	m, errorsBefore := p.mark(), len(p.errors)
	p.take()
	if p.accept(tokRightParen) {
		p.finish(m, nodeTuple)
		return
	}
	if p.next == kwYield {
		p.yield()
		p.expect(tokRightParen)
		p.finish(m, nodeParenthesizedExpression)
		return
	}
	if p.next == tokStar {
		p.firstSplat(nodeListSplat)
	} else {
		p.namedExpression()
	}
	switch {
	case p.beginsComprehension():
		p.generator(m, errorsBefore)
	case p.next != tokRightParen:
		p.restOfList(tokRightParen, p.element)
		p.finish(m, nodeTuple)
	case p.last().kind == nodeListSplat:
		p.fail("a starred expression in brackets needs a comma")
	default:
		p.take()
		p.finish(m, nodeParenthesizedExpression)
	}
}

func (p *parser) listDisplay() {
	m := p.mark()
	p.take()
	if p.accept(tokRightBracket) {
		p.finish(m, nodeList)
		return
	}
	p.element()
	p.restOfDisplay(m, tokRightBracket, p.element, nodeList, nodeListComprehension)
}

func (p *parser) setOrDictionary() {
	m := p.mark()
	p.take()
	if p.accept(tokRightBrace) {
		p.finish(m, nodeDictionary)
		return
	}
	if first := p.mark(); p.next == tokDoubleStar {
		p.firstSplat(nodeDictionarySplat)
	} else {
		p.element()
		if p.next != tokColon || !p.lastIsPlain() {
			p.restOfDisplay(m, tokRightBrace, p.element, nodeSet, nodeSetComprehension)
			return
		}
		p.restOfPair(first)
	}
	p.restOfDisplay(m, tokRightBrace, p.entry, nodeDictionary, nodeDictionaryComprehension)
}

// entry parses one entry of a dictionary.
func (p *parser) entry() {
	if p.next == tokDoubleStar {
		p.splat(nodeDictionarySplat, p.bitwiseOr)
		return
	}
	m := p.mark()
	p.expression()
	p.restOfPair(m)
}

// restOfPair parses the colon and the value after the key that begins at m.
func (p *parser) restOfPair(m mark) {
	p.label(fieldKey)
	p.expect(tokColon)
	p.expression()
	p.label(fieldValue)
	p.finish(m, nodePair)
}

// restOfDisplay parses what follows the first item of the display at m, which gets one of the two kinds.
func (p *parser) restOfDisplay(m mark, closing kind, item func(), plain, comprehension kind) {
	if p.beginsComprehension() {
		p.comprehensionClauses()
		p.expect(closing)
		p.finish(m, comprehension)
		return
	}
	p.restOfList(closing, item)
	p.finish(m, plain)
}

// generator parses the rest of the generator at m. It may await, even in a function that may not,
// so the errors about that are taken back: all those after the first errorsBefore.
func (p *parser) generator(m mark, errorsBefore int) {
	p.comprehensionClauses()
	p.expect(tokRightParen)
	p.finish(m, nodeGeneratorExpression)
	kept := slices.DeleteFunc(p.errors[errorsBefore:], func(e Error) bool { return e.Message == misplacedAwait })
	p.errors = p.errors[:errorsBefore+len(kept)]
}

func (p *parser) beginsComprehension() bool {
	return p.next == kwFor || p.next == kwAsync && p.after() == kwFor
}

// comprehensionClauses parses the "for" and "if" clauses after a comprehension's body.
func (p *parser) comprehensionClauses() {
	p.label(fieldBody)
	for p.beginsComprehension() {
		p.forInClause()
		for p.next == kwIf {
			m := p.mark()
			p.take()
			p.operation(precedenceOr)
			p.finish(m, nodeIfClause)
		}
	}
}

func (p *parser) forInClause() {
	m := p.mark()
	p.accept(kwAsync)
	p.take()
	p.loopTargets()
	p.expect(kwIn)
	p.operation(precedenceOr)
	p.label(fieldRight)
	p.finish(m, nodeForInClause)
}
