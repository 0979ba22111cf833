package python

import (
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// A lexer turns source into tokens. It notes comments, strings and its own errors on the way.
type lexer struct {
	src string
	at  int
	// skimming says that only the ends of logical lines are wanted, so that nothing is recorded.
	skimming bool
	// stringDepth counts the replacement fields of f-strings that the lexer is in.
	stringDepth int

	tokens     []token
	comments   []Span
	strings    []Span
	errors     []Error
	openString bool
}

// Python itself refuses brackets that are nested deeper than this.
const maxBracketDepth = 200

// skipBOM passes over a byte order mark at the start of the source.
func (l *lexer) skipBOM() {
	if l.at == 0 && strings.HasPrefix(l.src, text.BOM) {
		l.at = len(text.BOM)
	}
}

// tokenize scans the whole source.
func (l *lexer) tokenize() {
	if at := strings.IndexByte(l.src, 0); at >= 0 {
		l.report(at, "the text holds a NUL byte")
	}
	l.skipBOM()
	for {
		indent, _ := l.findLine()
		l.add(tokNewline, indent.Start, indent.End)
		if l.at == len(l.src) {
			break
		}
		l.logicalLine()
	}
	l.emit(tokEnd, l.at)
}

// emit adds the token that runs from start to the lexer's place.
func (l *lexer) emit(k kind, start int) { l.add(k, start, l.at) }

func (l *lexer) add(k kind, start, end int) {
	if !l.skimming && len(l.tokens) <= maxTokens {
		l.tokens = append(l.tokens, token{uint32(start), uint32(end), k})
	}
}

func (l *lexer) report(offset int, message string) {
	if !l.skimming && len(l.errors) < maxErrors(l.src) {
		l.errors = append(l.errors, Error{offset, message})
	}
}

// peek returns the byte that is n past the lexer's place, or 0 beyond the end.
func (l *lexer) peek(n int) byte {
	if l.at+n < len(l.src) {
		return l.src[l.at+n]
	}
	return 0
}

// findLine passes over blank lines and comments, up to the next token or the end of the source.
// It returns the indentation of that token's line, and whether it passed a blank line.
func (l *lexer) findLine() (indent Span, afterBlank bool) {
	for {
		indent = l.indentation()
		// After a backslash the line is still at its start. The first part that is indented gives the indentation.
		for l.peek(0) == '\\' {
			l.continuation()
			if rest := l.indentation(); indent.Start == indent.End {
				indent = rest
			}
		}
		switch c := l.peek(0); {
		case c == '#':
			l.comment()
		case isLineBreak(c):
			afterBlank = true
		default:
			return indent, afterBlank
		}
		l.skipLineBreak()
	}
}

// indentation passes over space. A form feed sets the indentation back to nothing.
func (l *lexer) indentation() Span {
	src, start, at := l.src, l.at, l.at
	for ; at < len(src) && isSpace(src[at]); at++ {
		if src[at] == '\f' {
			start = at + 1
		}
	}
	l.at = at
	return Span{start, at}
}

// logicalLine scans one statement or clause header, or several that semicolons join, and its line end.
func (l *lexer) logicalLine() {
	start, errorsBefore := l.at, len(l.errors)
	depth := 0
	for l.at < len(l.src) {
		switch c := l.src[l.at]; {
		case c == ' ':
			l.at++
		case !isLineBreak(c):
			depth = l.token(c, depth)
		case depth > 0 && l.bracketsGoOn():
		default:
			l.skipLineBreak()
			l.checkClosed(depth, start, errorsBefore)
			return
		}
	}
	l.checkClosed(depth, start, errorsBefore)
}

// checkClosed reports brackets that are open at the end of the line at start, unless an
// error in that line explains them, as the quote that is missing from f('a) does.
func (l *lexer) checkClosed(depth, start, errorsBefore int) {
	if depth > 0 && len(l.errors) == errorsBefore {
		l.report(start, "a bracket is never closed")
	}
}

// bracketsGoOn is called at a line break within brackets. It passes over it, unless the next line begins
// a statement. No bracket can hold one, so a half-typed call ends there and not at the end of the file.
func (l *lexer) bracketsGoOn() bool {
	lineEnd := l.at
	l.skipLineBreak()
	l.indentation()
	if onlyBeginsStatement(l.src[l.at:]) {
		l.at = lineEnd
		return false
	}
	return true
}

// onlyBeginsStatement reports whether code begins with words that no expression can hold.
func onlyBeginsStatement(code string) bool {
	switch firstKind(code) {
	case kwDef, kwClass, kwReturn, kwImport, kwTry, kwExcept, kwFinally, kwWhile, kwWith, kwElif,
		kwRaise, kwAssert, kwPass, kwBreak, kwContinue, kwDel, kwGlobal, kwNonlocal:
		return true
	case kwFrom: // which may also continue a "yield"
		_, rest := cutModuleName(code)
		return firstKind(rest) == kwImport
	}
	return false
}

// cutModuleName returns the dotted name after the "from" that code begins with, and the code after that.
func cutModuleName(code string) (name, rest string) {
	code = strings.TrimLeft(strings.TrimPrefix(code, "from"), " \t")
	end := 0
	for end < len(code) && (wordBytes[code[end]] || code[end] == '.') {
		end++
	}
	return code[:end], strings.TrimLeft(code[end:], " \t")
}

// token scans what the byte c begins, within a line. It returns the depth of brackets after it.
func (l *lexer) token(c byte, depth int) int {
	switch {
	case isDigit(c), c == '.' && isDigit(l.peek(1)):
		l.number()
	case wordBytes[c]:
		l.word()
	case isQuote(c):
		l.stringLiteral(l.at)
	case c == '#':
		l.comment()
	case c == '\\':
		l.continuation()
	case isSpace(c):
		l.at++
	default:
		depth = depthAfter(c, depth)
		if depth == maxBracketDepth+1 {
			l.report(l.at, "brackets are nested more than 200 deep")
		}
		l.operator(c)
	}
	return depth
}

// depthAfter returns the depth of brackets after the byte c. The parser finds those that do not match.
func depthAfter(c byte, depth int) int {
	switch c {
	case '(', '[', '{':
		return depth + 1
	case ')', ']', '}':
		return max(0, depth-1)
	}
	return depth
}

func (l *lexer) operator(first byte) {
	start := l.at
	for _, s := range spellings[first] {
		if len(s.text) == 1 || l.peek(1) == s.text[1] && (len(s.text) == 2 || l.peek(2) == s.text[2]) {
			l.at += len(s.text)
			l.emit(s.kind, start)
			return
		}
	}
	l.at++
	l.emit(tokInvalid, start)
}

// continuation passes over a backslash and the line break after it.
func (l *lexer) continuation() {
	start := l.at
	l.at++
	if l.at < len(l.src) && !isLineBreak(l.src[l.at]) {
		l.report(start, "a backslash must end its line")
		return
	}
	l.skipLineBreak()
	if l.at == len(l.src) {
		l.report(start, "the file ends in a backslash")
	}
}

func (l *lexer) comment() {
	start := l.at
	l.at = text.LineEnd(l.src, start)
	if !l.skimming {
		l.comments = append(l.comments, Span{start, l.at})
	}
}

// skipLineBreak passes over a CR, an LF or both, if that is what comes next.
func (l *lexer) skipLineBreak() {
	if l.peek(0) == '\r' {
		l.at++
	}
	if l.peek(0) == '\n' {
		l.at++
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\f' }

func isLineBreak(c byte) bool { return c == '\n' || c == '\r' }

func isQuote(c byte) bool { return c == '"' || c == '\'' }
