package python

import "strconv"

// A parser builds the tree of one piece from its tokens.
type parser struct {
	lexer
	builder
	// index is that of the next token, and next is its kind.
	index int
	next  kind
	// context says where the statement that is being parsed lies.
	context context
	// depth counts the expressions and patterns that the parser is in.
	depth int
	// names holds those of the keyword arguments and the parameters in the lists that the parser is in.
	names []token
}

// A context decides whether keywords such as "return", "break" and "await" are in their place.
type context struct {
	inFunction, inLoop bool
	// inPlainFunction is false outside functions too, since notebooks and some hosts allow "await" there.
	inPlainFunction bool
	blockDepth      int
}

// maxDepth bounds the recursion, at the depth where CPython's parser gives up too.
const maxDepth = 6000

// seek makes the token at index the next one.
func (p *parser) seek(index int) {
	p.index = index
	p.next = p.tokens[index].kind
}

// after returns the kind of the token after the next one.
func (p *parser) after() kind { return p.tokens[p.index+1].kind }

func (p *parser) text(t token) string { return p.src[t.start:t.end] }

// isWord reports whether the next token is that name, which may be a soft keyword.
func (p *parser) isWord(k kind) bool {
	return p.next == tokName && p.text(p.tokens[p.index]) == tokenNames[k]
}

// take adds the next token to the tree.
func (p *parser) take() { p.takeAs(p.next) }

func (p *parser) takeAs(k kind) {
	t := &p.tokens[p.index]
	p.leaf(k, t.start, t.end)
	p.seek(p.index + 1)
}

// accept takes the next token if it is of that kind.
func (p *parser) accept(k kind) bool {
	if p.next != k {
		return false
	}
	p.take()
	return true
}

// expect takes the next token, which must be of that kind.
func (p *parser) expect(k kind) {
	if p.next != k {
		p.failExpecting(describe(k))
	}
	p.take()
}

// name takes the next token, which must be a name, as a field.
func (p *parser) name(f field) {
	p.expect(tokName)
	p.label(f)
}

// list parses items with commas between them, and perhaps one after the last, up to and with the closing token.
func (p *parser) list(closing kind, item func()) {
	if p.next == closing {
		p.take()
		return
	}
	item()
	p.restOfList(closing, item)
}

// restOfList is like list, for when the first item has been parsed.
func (p *parser) restOfList(closing kind, item func()) {
	for p.accept(tokComma) && p.next != closing {
		item()
	}
	if p.next != closing {
		p.failExpecting(`"," or ` + describe(closing))
	}
	p.take()
}

// descend must be called on the way into a rule that can recurse. The caller lowers the depth again.
func (p *parser) descend() {
	p.depth++
	if p.depth > maxDepth {
		p.fail("an expression is nested more than 6,000 deep")
	}
}

// offset returns where an error about the next token is shown. The end of a line is no part of
// the statement, nor of the function around it, so there it is the token before.
func (p *parser) offset() int {
	if p.next == tokNewline {
		return int(p.tokens[p.index-1].start)
	}
	return int(p.tokens[p.index].start)
}

// A bailout is the panic with which the parser leaves a statement that has an error. See [parser.attempt].
type bailout struct{}

// fail reports an error at the next token, and gives up on the statement.
func (p *parser) fail(message string) { p.failAt(p.offset(), message) }

func (p *parser) failAt(offset int, message string) {
	p.report(offset, message)
	panic(bailout{})
}

func (p *parser) failExpecting(what string) {
	if message := p.python2Spelling(); message != "" {
		p.fail(message)
	}
	p.fail("expected " + what + ", found " + describe(p.next))
}

// describe returns the words for a kind of token in a message.
func describe(k kind) string {
	switch k {
	case tokEnd, tokNewline:
		return "the end of the line"
	case tokInvalid:
		return "a character that Python does not know"
	case tokName:
		return "a name"
	case tokInteger, tokFloat:
		return "a number"
	case tokString, tokStringStart:
		return "a string"
	case tokStringEnd:
		return "the end of the string"
	case tokEllipsis, kwNone, kwTrue, kwFalse:
		return "a constant"
	}
	return strconv.Quote(tokenNames[k])
}
