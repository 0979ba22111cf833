package syntax

import "github.com/fixpack/fixpack/internal/lazy"

// This file is the part of [scriptLexer] that reads JSX, in whose text quotes and slashes mean nothing.

// typeParameters matches the start of "<T>(a: T) => T" and its kin, which can stand where JSX can.
var typeParameters = lazy.Regexp(`^<\s*(?:const\s+)?[\w$]+\s*(?:[,=:]|extends\s|>\s*\()`)

// readAngle reads a JSX element, or else a "<" or "<<".
func (l *scriptLexer) readAngle() expectation {
	start := l.at
	switch {
	case l.hasPrefix("<!--"): // it may be a comment, as in HTML
		l.stop()
		return expectsOperand
	case l.hasPrefix("<<"):
		l.at += len("<<")
		return expectsOperand
	}
	expects := l.expectation()
	// Text that has failed as JSX is not tried again, or nested failures would take exponential time.
	if !l.hasJSX || expects == expectsOperator || start < l.lookahead {
		l.at++
		return expectsOperand
	}
	before := *l
	if l.skipElement() {
		return expectsOperator
	}
	if expects == expectsOperand && !typeParameters().MatchString(l.src[start:]) {
		l.isBroken = true
		return expectsOperand
	}
	// It was no JSX, so it is read again as code.
	before.lookahead = max(l.at, l.lookahead)
	*l = before
	l.at++
	return expectsOperand
}

// skipElement goes from a "<" to the end of its element. It reports false, and stays there, at what JSX cannot have.
func (l *scriptLexer) skipElement() bool {
	l.at++
	l.enter()
	defer l.leave()
	hasChildren, ok := l.skipTag()
	if !ok || !hasChildren {
		return ok
	}
	for l.at < len(l.src) {
		switch l.src[l.at] {
		case '{':
			l.skipBrackets('}')
		case '}', '>':
			return false
		case '<':
			if l.isClosingTag() {
				_, ok := l.skipTag()
				return ok
			}
			if !l.skipElement() {
				return false
			}
		default:
			l.at++
		}
	}
	return false
}

// isClosingTag reports whether the "<" at the lexer's offset has a "/" after it, and if so goes past both.
func (l *scriptLexer) isClosingTag() bool {
	start := l.at
	l.at++
	if l.skipSpace() && l.src[l.at] == '/' {
		l.at++
		return true
	}
	l.at = start
	return false
}

// skipTag goes past a tag's name, its attributes and its ">".
func (l *scriptLexer) skipTag() (hasChildren, ok bool) {
	hasChildren = true
	var last byte // the first byte of the token before
	for l.skipSpace() {
		c := l.src[l.at]
		switch {
		case c == '>':
			l.at++
			return hasChildren, true
		case isNameByte[c]:
			l.at = nameEnd(l.src, l.at)
		case c == '{':
			l.skipBrackets('}')
		case (c == '"' || c == '\'') && last == '=':
			l.at = skipPast(l.src, l.at+1, string(c)) // it has no escapes, and may span lines
		case c == '<' && last == '=':
			if !l.skipElement() {
				return false, false
			}
		case c == '<' && isNameByte[last]:
			l.skipTypeArguments()
		case c == '/':
			hasChildren = false
			l.at++
		case c == '=' || c == '.' || c == ':' || c == '-':
			l.at++
		default:
			return false, false
		}
		last = c
	}
	return false, false
}
