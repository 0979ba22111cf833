package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/fixpack/fixpack/internal/text"
)

// A scriptLexer reads just enough of JavaScript and TypeScript to pair their brackets. That means
// telling a regular expression from a division, and JSX from a comparison. Where only a parser could
// tell, it stops: no cut is better than a wrong one.
type scriptLexer struct {
	src    string
	at     int
	hasJSX bool

	// previous is the last token. A bracket with all that it holds counts as one.
	previous scriptToken
	// lastComment is the end of the last comment.
	lastComment int
	// lookahead is the end of the furthest text that was read and then read again. What is
	// known of the tokens before it depends on that text, so there can be no cut before it.
	lookahead int
	depth     int
	// isBroken says that the code is surely invalid, so that a wrong guess does no harm.
	isBroken bool
}

// A scriptToken is a token, and what may come after it.
type scriptToken struct {
	Span
	expects expectation
	// word is the text of a name or keyword, unless it is a property after a dot.
	word string
}

// An expectation says what a "/" or "<" would begin.
type expectation int

const (
	expectsOperand  expectation = iota // a regular expression, or JSX
	expectsOperator                    // a division, or a comparison
	expectsEither
)

// maxScriptDepth bounds the lexer's recursion.
const maxScriptDepth = 1000

// stop goes to the end of the text, so that all the rest is one piece.
func (l *scriptLexer) stop() { l.at = len(l.src) }

func (l *scriptLexer) hasPrefix(prefix string) bool { return strings.HasPrefix(l.src[l.at:], prefix) }

// previousIs reports whether the last token is that one byte.
func (l *scriptLexer) previousIs(c byte) bool {
	return l.previous.End-l.previous.Start == 1 && l.src[l.previous.Start] == c
}

// beginsLine reports whether there is a line end between the last token and the next.
func (l *scriptLexer) beginsLine() bool {
	return strings.ContainsAny(l.src[l.previous.End:l.at], "\r\n")
}

// skipSpace goes past space and comments, and reports whether a token follows.
func (l *scriptLexer) skipSpace() bool {
	for l.at < len(l.src) {
		switch c := l.src[l.at]; {
		case c <= ' ':
			l.at++
		case c == '/' && l.hasPrefix("//"):
			l.skipLineComment()
		case c == '/' && l.hasPrefix("/*"):
			l.at = skipPast(l.src, l.at+len("/*"), "*/")
			l.lastComment = l.at
		default:
			return true
		}
	}
	return false
}

func (l *scriptLexer) skipLineComment() {
	comment := l.src[l.at:text.LineEnd(l.src, l.at)]
	l.at += len(comment)
	l.lastComment = l.at
	// These end a line for JavaScript, and for nothing else in fixpack.
	if strings.Contains(comment, "\u2028") || strings.Contains(comment, "\u2029") {
		l.stop()
	}
}

// next reads the token at the lexer's offset. It reads an opening bracket through to its partner.
func (l *scriptLexer) next() {
	token := scriptToken{Span: Span{Start: l.at}, expects: expectsOperator}
	switch c := l.src[l.at]; {
	case isNameByte[c]:
		token.word, token.expects = l.readWord()
	case c == '"' || c == '\'':
		l.at = literalEnd(l.src, l.at)
	case c == '`':
		l.skipTemplate()
	case c == '(':
		if beginsHeader(l.previous.word) {
			token.expects = expectsOperand // as in "if (a) /b/.test(c)"
		}
		l.skipBrackets(')')
	case c == '[':
		l.skipBrackets(']')
	case c == '{':
		l.skipBrackets('}')
		token.expects = expectsEither // after a block, or after an object
	case c == '/':
		token.expects = l.readSlash()
	case c == '<':
		token.expects = l.readAngle()
	default:
		token.expects = l.readOperator()
	}
	token.End = l.at
	l.previous = token
}

// beginsHeader reports whether a statement follows the brackets that come after word.
func beginsHeader(word string) bool {
	return word == "if" || word == "while" || word == "for" || word == "with"
}

func (l *scriptLexer) readWord() (word string, expects expectation) {
	start := l.at
	l.at = nameEnd(l.src, start)
	word = l.src[start:l.at]
	if l.previousIs('.') && !isDigitBefore(l.src, l.previous.Start) {
		return "", expectsOperator
	}
	switch word {
	case "return", "typeof", "instanceof", "in", "new", "delete", "void", "throw", "case", "do", "else", "default", "extends":
		return word, expectsOperand
	case "await":
		if l.previous.word == "for" {
			return "for", expectsOperand
		}
		return word, expectsEither
	case "of", "yield": // these can be names too
		return word, expectsEither
	}
	if !isASCII(word) { // it may be a keyword beside a kind of space
		return word, expectsEither
	}
	return word, expectsOperator
}

// isDigitBefore reports whether the dot at offset may end a number, as in "1. in a".
func isDigitBefore(src string, offset int) bool {
	start := offset
	for start > 0 && isNameByte[src[start-1]] {
		start--
	}
	return start < offset && '0' <= src[start] && src[start] <= '9'
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func (l *scriptLexer) readOperator() expectation {
	switch c := l.src[l.at]; {
	case c == '-' && l.hasPrefix("-->"): // it may be a comment, as in HTML
		l.stop()
	case c == '.' && l.hasPrefix("..."):
		l.at += len("...")
	case c == '=' && l.hasPrefix("=>"):
		l.at += len("=>")
	case c == '!' || c == '+' && l.hasPrefix("++") || c == '-' && l.hasPrefix("--"):
		// These can come before an operand or after one, and the same is expected as before them.
		expects := l.previous.expects
		if l.beginsLine() {
			expects = expectsOperand
		}
		if c != '!' {
			l.at++
		}
		l.at++
		return expects
	case c == '>': // it may close type arguments
		l.at++
		return expectsEither
	case c == '.': // it may end a number
		l.at++
		return expectsOperator
	default:
		l.at++
	}
	return expectsOperand
}

// expectation returns what the token at the lexer's offset may be.
func (l *scriptLexer) expectation() expectation {
	// A line end is the end of the statement after "let a" or a type, but not after an expression.
	if l.previous.expects == expectsOperator && l.beginsLine() {
		return expectsEither
	}
	return l.previous.expects
}

// readSlash reads a regular expression or a division sign.
func (l *scriptLexer) readSlash() expectation {
	// Each slash may search the rest of its line in vain, which on a long line would take quadratic time.
	const longestSearch = 200
	expects := l.expectation()
	end, isClosed := l.at, false
	if expects != expectsOperator {
		end, isClosed = regexpEnd(l.src, l.at)
	}
	switch {
	case isClosed && expects == expectsOperand:
		l.at = end
		return expectsOperator
	case isClosed && !l.isBroken, end-l.at > longestSearch:
		l.stop()
	default:
		l.at++
	}
	return expectsOperand
}

// regexpEnd returns the end of the regular expression at start, with its flags. If the line ends first, it returns that end and false.
func regexpEnd(src string, start int) (end int, isClosed bool) {
	inClass := false
	at := start + 1
	for ; at < len(src) && !isLineEndByte(src[at]); at++ {
		switch c := src[at]; {
		case c == '\\' && at+1 < len(src) && !isLineEndByte(src[at+1]):
			at++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return nameEnd(src, at+1), true
		}
	}
	return at, false
}

// skipBrackets goes from an opening bracket to just past its closer. In broken code a "}" also
// ends the round and square brackets within it, so a half-typed call stays in its function.
func (l *scriptLexer) skipBrackets(closer byte) {
	l.previous = scriptToken{Span: Span{l.at, l.at + 1}}
	l.at++
	l.enter()
	defer l.leave()
	for l.skipSpace() {
		switch c := l.src[l.at]; c {
		case closer:
			l.at++
			return
		case '}':
			l.isBroken = true
			return
		}
		l.next()
	}
}

func (l *scriptLexer) enter() {
	l.depth++
	if l.depth > maxScriptDepth {
		l.stop()
	}
}

func (l *scriptLexer) leave() { l.depth-- }

func (l *scriptLexer) skipTemplate() {
	l.at++
	for l.at < len(l.src) {
		switch c := l.src[l.at]; {
		case c == '`':
			l.at++
			return
		case c == '\\':
			l.at = escapeEnd(l.src, l.at)
		case c == '$' && l.hasPrefix("${"):
			l.at++
			l.skipBrackets('}')
		default:
			l.at++
		}
	}
}

// skipTypeArguments goes from a "<" that is known to be a bracket to just past its ">".
func (l *scriptLexer) skipTypeArguments() {
	start := l.at
	open := 0
	for l.skipSpace() && l.src[l.at] != '}' && l.src[l.at] != ';' {
		switch l.src[l.at] {
		case '<':
			open++
		case '>':
			open--
		default:
			l.next()
			continue
		}
		l.at++
		if open == 0 {
			break
		}
	}
	l.previous = scriptToken{Span: Span{start, l.at}, expects: expectsOperator}
}
