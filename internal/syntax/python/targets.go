package python

// A target is parsed as an expression, and then checked.

// A targetUse is what happens to a target.
type targetUse int

const (
	assigned targetUse = iota // by "=" or by a loop
	aliased                   // by the "as" of a with statement
	deleted
)

// target parses one target. It stops before the "in" of a loop, which would be a comparison.
func (p *parser) target() {
	if p.next == tokStar {
		p.splat(nodeListSplat, p.bitwiseOr)
	} else {
		p.bitwiseOr()
	}
}

// loopTargets parses what stands between "for" and "in".
func (p *parser) loopTargets() {
	m := p.mark()
	p.target()
	p.restOfExpressions(m, p.target)
	p.checkTarget(p.mark()-1, assigned)
	p.label(fieldLeft)
}

// checkTarget fails unless the node at index can be used in that way. What is assigned gets the kinds of a pattern.
func (p *parser) checkTarget(index mark, use targetUse) {
	n := &p.nodes[index]
	var pattern kind
	switch n.kind {
	case tokName, nodeAttribute, nodeSubscript:
		return
	case nodeExpressionList:
		pattern = nodePatternList
	case nodeTuple, nodeParenthesizedExpression:
		pattern = nodeTuplePattern
	case nodeList:
		pattern = nodeListPattern
	case nodeListSplat:
		pattern = nodeListSplatPattern
	}
	if use == deleted && (pattern == 0 || n.kind == nodeListSplat) {
		p.failAt(int(n.start), "this expression cannot be deleted")
	}
	if pattern == 0 {
		p.failAt(int(n.start), "this expression cannot be assigned to")
	}
	if use == assigned {
		n.kind = pattern
	}
	for child := range p.children(index) {
		if p.nodes[child].kind.isNamed() {
			p.checkTarget(child, use)
		}
	}
}

// singleTarget checks the last node as the left side of an annotation, or of an operator such as "+=".
func (p *parser) singleTarget() {
	index := p.mark() - 1
	for p.nodes[index].kind == nodeParenthesizedExpression {
		index -= 2 // past the closing bracket
	}
	if k := p.nodes[index].kind; k != tokName && k != nodeAttribute && k != nodeSubscript {
		p.fail(describe(p.next) + " needs a single name, attribute or item before it")
	}
	p.label(fieldLeft)
}
