package python

import "slices"

func (p *parser) importStatement() kind {
	p.take()
	p.importedNames(p.dottedName)
	return nodeImportStatement
}

func (p *parser) importFromStatement() kind {
	start, opensFile := p.offset(), p.mayImportFuture()
	p.take()
	p.moduleName()
	k, name := nodeImportFromStatement, p.undottedName
	if module := p.last(); p.src[module.start:module.end] == "__future__" {
		k, name = nodeFutureImportStatement, p.futureFeature
		if !opensFile {
			p.report(start, "an import from __future__ must come before all other code")
		}
	}
	p.expect(kwImport)
	switch m := p.mark(); {
	case k == nodeImportFromStatement && p.accept(tokStar):
		p.finish(m, nodeWildcardImport)
	case p.accept(tokLeftParen):
		p.importedName(name)
		p.restOfList(tokRightParen, func() { p.importedName(name) })
	default:
		p.importedNames(name)
	}
	return k
}

// mayImportFuture reports whether the next statement is the first, or follows the docstring or an import from __future__.
func (p *parser) mayImportFuture() bool {
	index := p.mark() - 1
	if index > 0 && p.nodes[index].kind == tokSemicolon {
		index--
	}
	if index < 0 {
		return true
	}
	previous := p.nodes[index]
	if previous.kind == nodeExpressionStatement && previous.first == 0 {
		k := p.nodes[index-1].kind
		return k == tokString || k == nodeConcatenatedString || k == nodeParenthesizedExpression
	}
	// A broken line may become either.
	return previous.kind == nodeFutureImportStatement || previous.kind == nodeError
}

var futureFeatures = []string{
	"annotations", "absolute_import", "barry_as_FLUFL", "division", "generator_stop",
	"generators", "nested_scopes", "print_function", "unicode_literals", "with_statement",
}

func (p *parser) futureFeature() {
	if p.next == tokName && !slices.Contains(futureFeatures, p.text(p.tokens[p.index])) {
		p.report(p.offset(), "__future__ has no such feature")
	}
	p.undottedName()
}

// moduleName parses what stands between "from" and "import".
func (p *parser) moduleName() {
	m := p.mark()
	for p.next == tokDot || p.next == tokEllipsis {
		p.takeAs(tokDot)
	}
	isRelative := p.mark() > m
	if !isRelative || p.next == tokName {
		p.dottedName()
	}
	if isRelative {
		p.finish(m, nodeRelativeImport)
	}
	p.label(fieldModuleName)
}

// importedNames parses a list that has no brackets, and so no comma at its end.
func (p *parser) importedNames(name func()) {
	p.importedName(name)
	for p.accept(tokComma) {
		if p.next == tokNewline {
			p.fail("an import ends in a comma")
		}
		p.importedName(name)
	}
}

func (p *parser) importedName(name func()) {
	m := p.mark()
	name()
	p.label(fieldName)
	if p.accept(kwAs) {
		p.name(fieldAlias)
		p.finish(m, nodeAliasedImport)
		p.label(fieldName)
	}
}

func (p *parser) dottedName() {
	m := p.mark()
	p.expect(tokName)
	for p.accept(tokDot) {
		p.expect(tokName)
	}
	p.finish(m, nodeDottedName)
}

// undottedName parses a plain name as a dotted name of one part, so that the names of all imports look alike.
func (p *parser) undottedName() {
	m := p.mark()
	p.expect(tokName)
	p.finish(m, nodeDottedName)
}
