package python

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A quoting says how the text of one string literal is read.
type quoting struct {
	quote string
	// letter is 'b' for bytes, 'f' for an f-string, 't' for a t-string, and 0 for a plain string.
	letter byte
	raw    bool
	// specDepth counts the format specifications that the text lies in, as in f"{x:{width}}".
	specDepth int
}

func (q quoting) hasFields() bool { return q.letter == 'f' || q.letter == 't' }

// Python itself refuses f-strings and format specifications that are nested deeper than these.
const (
	maxStringDepth = 150
	maxSpecDepth   = 2
)

func isStringPrefix(word string) bool {
	if len(word) > len("rb") {
		return false
	}
	switch strings.ToLower(word) {
	case "r", "u", "b", "f", "t", "br", "rb", "fr", "rf", "tr", "rt":
		return true
	}
	return false
}

// quotingOf reads the prefix and the opening quote with which literal begins.
func quotingOf(literal string) (q quoting) {
	for ; !isQuote(literal[0]); literal = literal[1:] {
		switch c := toLower(literal[0]); c {
		case 'r':
			q.raw = true
		case 'b', 'f', 't':
			q.letter = c
		}
	}
	q.quote = literal[:1]
	if len(literal) >= 3 && literal[1] == literal[0] && literal[2] == literal[0] {
		q.quote = literal[:3]
	}
	return q
}

// stringLiteral scans the literal whose opening quote is next, and whose prefix begins at start.
// It is one token, unless it may have replacement fields.
func (l *lexer) stringLiteral(start int) {
	q := quotingOf(l.src[start:])
	l.at += len(q.quote)
	if q.hasFields() {
		l.emit(tokStringStart, start)
	}
	l.literalText(q)
	textEnd := l.at
	if strings.HasPrefix(l.src[l.at:], q.quote) {
		l.at += len(q.quote)
	} else {
		l.report(start, "a string is never closed")
		l.openString = l.openString || len(q.quote) == 3
	}
	if q.hasFields() {
		l.emit(tokStringEnd, textEnd)
	} else {
		l.emit(tokString, start)
	}
	if q.letter == 'b' && strings.ContainsFunc(l.src[start:textEnd], func(r rune) bool { return r >= utf8.RuneSelf }) {
		l.report(start, "bytes can hold only ASCII characters")
	}
	if l.stringDepth == 0 && !l.skimming {
		l.strings = append(l.strings, Span{start, l.at})
	}
}

// textStops marks the bytes at which a scan of a string's text must stop and look.
var textStops = [256]bool{'\n': true, '\r': true, '\\': true, '"': true, '\'': true, '{': true, '}': true}

// skipTo returns the offset of the first byte from at on that is among stops, or the length of src.
func skipTo(stops *[256]bool, src string, at int) int {
	for at < len(src) && !stops[src[at]] {
		at++
	}
	return at
}

// literalText scans up to the closing quote or, in a format specification, the closing brace.
func (l *lexer) literalText(q quoting) {
	// In a format specification, CPython takes "{{" for text only after a field.
	bracesMayDouble := q.specDepth == 0
	for {
		l.at = skipTo(&textStops, l.src, l.at)
		if l.endsText(q) {
			return
		}
		switch c := l.src[l.at]; {
		case c == '\\':
			l.escape(q)
		case !q.hasFields() || c != '{' && c != '}':
			l.at++
		case bracesMayDouble && l.peek(1) == c:
			l.at += len("{{")
		case c == '{':
			l.replacementField(q)
			bracesMayDouble = true
		default:
			l.report(l.at, `a "}" in the text of an f-string must be doubled`)
			l.at++
		}
	}
}

func (l *lexer) endsText(q quoting) bool {
	switch {
	case l.at == len(l.src):
		return true
	case isLineBreak(l.src[l.at]):
		return len(q.quote) == 1
	case l.src[l.at] == '}':
		return q.specDepth > 0
	}
	return strings.HasPrefix(l.src[l.at:], q.quote)
}

// escape passes over a backslash and what it escapes. It never escapes a brace.
func (l *lexer) escape(q quoting) {
	start := l.at
	l.at++
	c := l.peek(0)
	switch {
	case l.at == len(l.src) || c == '{' || c == '}':
		return
	case isLineBreak(c):
		l.skipLineBreak()
		return
	}
	l.at++
	isValid := true
	switch {
	case q.raw:
	case c == 'x':
		isValid = l.codePoint(2)
	case q.letter == 'b':
	case c == 'u':
		isValid = l.codePoint(4)
	case c == 'U':
		isValid = l.codePoint(8)
	case c == 'N':
		isValid = l.characterName()
	}
	if !isValid {
		l.report(start, "an invalid escape in a string")
	}
}

// codePoint reports whether a code point of that many hexadecimal digits comes next.
func (l *lexer) codePoint(digits int) bool {
	if l.at+digits > len(l.src) {
		return false
	}
	value, err := strconv.ParseUint(l.src[l.at:l.at+digits], 16, 32)
	return err == nil && value <= unicode.MaxRune
}

// characterName passes over the "{EM DASH}" after \N, and reports whether it has that form. The name is not looked up.
func (l *lexer) characterName() bool {
	if l.peek(0) != '{' {
		return false
	}
	end := skipTo(&textStops, l.src, l.at+1)
	if end == l.at+1 || !strings.HasPrefix(l.src[end:], "}") {
		return false
	}
	l.at = end + 1
	return true
}

// replacementField scans an f-string's {expression:specification}. Since Python 3.12 that may hold
// comments, line breaks and strings in the same quotes. The parser finds a brace that is missing.
func (l *lexer) replacementField(q quoting) {
	l.operator('{')
	if q.specDepth > maxSpecDepth || l.stringDepth >= maxStringDepth {
		l.report(l.at-1, "an f-string is nested too deeply")
		return
	}
	l.stringDepth++
	l.fieldCode(q)
	l.stringDepth--
}

func (l *lexer) fieldCode(q quoting) {
	for depth := 0; l.at < len(l.src); {
		switch c := l.src[l.at]; {
		case c == '}' && depth == 0:
			l.operator(c)
			return
		case c == ':' && depth == 0:
			l.at++
			l.emit(tokSpecification, l.at-1)
			q.specDepth++
			l.literalText(q)
			// Python 3.12 lets a line break end the specification too, and formatters have written that.
			if isQuote(l.peek(0)) {
				return
			}
		case isLineBreak(c):
			if !l.bracketsGoOn() {
				return
			}
		case l.isLastQuote(q):
			return
		default:
			depth = l.token(c, depth)
		}
	}
}

// isLastQuote reports whether q's quote is next, and no other follows in the line. It then closes the
// string, as in the half-typed f"{name", and the lines below are not taken for more of the field.
func (l *lexer) isLastQuote(q quoting) bool {
	if q.quote != l.src[l.at:l.at+1] {
		return false
	}
	rest := l.src[l.at+1:]
	stop := strings.IndexAny(rest, q.quote+"\\\r\n")
	return stop < 0 || isLineBreak(rest[stop])
}
