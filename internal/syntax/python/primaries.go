package python

import (
	"cmp"
	"slices"
	"strings"
)

// primary parses an atom, and the attributes, calls and subscripts after it.
func (p *parser) primary() {
	m := p.mark()
	p.atom()
	for {
		switch p.next {
		case tokDot:
			p.label(fieldObject)
			p.take()
			p.name(fieldAttribute)
			p.finish(m, nodeAttribute)
		case tokLeftParen:
			p.label(fieldFunction)
			p.arguments()
			p.label(fieldArguments)
			p.finish(m, nodeCall)
		case tokLeftBracket:
			p.label(fieldValue)
			p.take()
			p.subscript()
			p.restOfList(tokRightBracket, p.subscript)
			p.finish(m, nodeSubscript)
		default:
			return
		}
	}
}

func (p *parser) atom() {
	switch p.next {
	case tokName, tokInteger, tokFloat, tokEllipsis, kwNone, kwTrue, kwFalse:
		p.take()
	case tokString, tokStringStart:
		p.stringLiterals()
	case tokLeftParen:
		p.parenthesized()
	case tokLeftBracket:
		p.listDisplay()
	case tokLeftBrace:
		p.setOrDictionary()
	default:
		p.failExpecting("an expression")
	}
}

// subscript parses one of the indexes or slices between square brackets.
func (p *parser) subscript() {
	m := p.mark()
	if p.next != tokColon {
		p.argumentValue()
	}
	if p.next == tokColon && (p.mark() == m || p.lastIsPlain()) {
		p.slicePart()
		if p.next == tokColon {
			p.slicePart()
		}
		p.finish(m, nodeSlice)
	}
	p.label(fieldSubscript)
}

// slicePart parses a colon, and the bound or step after it if there is one.
func (p *parser) slicePart() {
	p.take()
	if p.next.beginsExpression() {
		p.expression()
	}
}

// lastIsPlain reports whether the last node is neither starred nor an assignment. Only then may it be a key, or begin a slice.
func (p *parser) lastIsPlain() bool {
	k := p.last().kind
	return k != nodeListSplat && k != nodeNamedExpression
}

// argumentValue parses an argument that has no keyword.
func (p *parser) argumentValue() {
	if p.next == tokStar {
		p.splat(nodeListSplat, p.expression)
	} else {
		p.namedExpression()
	}
}

// An argumentOrder records what a call has had so far, to check what may follow.
type argumentOrder struct{ hasKeyword, hasDoubleStar bool }

// arguments parses the brackets of a call. In f(x for x in y) they are those of a generator.
func (p *parser) arguments() {
	m, errorsBefore, namesBefore := p.mark(), len(p.errors), len(p.names)
	p.take()
	if p.accept(tokRightParen) {
		p.finish(m, nodeArgumentList)
		return
	}
	var order argumentOrder
	p.argument(&order)
	if order == (argumentOrder{}) && p.beginsComprehension() {
		p.generator(m, errorsBefore)
		return
	}
	p.restOfList(tokRightParen, func() { p.argument(&order) })
	p.finish(m, nodeArgumentList)
	p.dropNames(namesBefore, "a keyword argument is repeated")
}

func (p *parser) argument(order *argumentOrder) {
	switch {
	case p.next == tokName && p.after() == tokAssign:
		order.hasKeyword = true
		p.keywordArgument()
	case p.next == tokDoubleStar:
		order.hasDoubleStar = true
		p.splat(nodeDictionarySplat, p.expression)
	default:
		if order.hasDoubleStar || order.hasKeyword && p.next != tokStar {
			p.report(p.offset(), "a positional argument follows a keyword argument")
		}
		p.argumentValue()
	}
}

func (p *parser) keywordArgument() {
	m := p.mark()
	p.names = append(p.names, p.tokens[p.index])
	p.name(fieldName)
	p.take()
	p.expression()
	p.label(fieldValue)
	p.finish(m, nodeKeywordArgument)
}

// dropNames removes the names of a list that has ended, which are those from first on. It reports each that is repeated.
func (p *parser) dropNames(first int, ifRepeated string) {
	names := p.names[first:]
	slices.SortFunc(names, func(a, b token) int {
		return cmp.Or(strings.Compare(p.text(a), p.text(b)), cmp.Compare(a.start, b.start))
	})
	for i := 1; i < len(names); i++ {
		if p.text(names[i]) == p.text(names[i-1]) {
			p.report(int(names[i].start), ifRepeated)
		}
	}
	p.names = p.names[:first]
}
