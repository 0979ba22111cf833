package python

import "strings"

const invalidNumber = "an invalid number"

// number scans an integer, a float or an imaginary number.
func (l *lexer) number() {
	start := l.at
	k := tokInteger
	if isValid := digitsOfBase(l.peek(1)); l.peek(0) == '0' && isValid != nil {
		l.at += len("0x")
		if !l.digits(isValid) {
			l.report(start, invalidNumber)
		}
	} else {
		k = l.decimal()
	}
	// Python still lets some keywords touch a number, as in "1if x else 2".
	switch word := l.src[l.at:wordEnd(l.src, l.at)]; word {
	case "", "and", "else", "for", "if", "in", "is", "not", "or":
	case "L", "l":
		l.at++
		l.report(start, `an integer cannot end in "L"`+inPython3)
	default:
		l.at += len(word)
		l.report(start, invalidNumber)
	}
	l.emit(k, start)
}

// decimal scans a number in base ten, and returns its kind.
func (l *lexer) decimal() kind {
	start := l.at
	k := tokInteger
	l.digits(isDigit)
	if l.peek(0) == '.' {
		k = tokFloat
		l.at++
		if isDigit(l.peek(0)) {
			l.digits(isDigit)
		}
	}
	if length := l.exponentMark(); length > 0 {
		k = tokFloat
		l.at += length
		l.digits(isDigit)
	}
	if toLower(l.peek(0)) == 'j' {
		l.at++
	} else if k == tokInteger && l.src[start] == '0' && strings.Trim(l.src[start:l.at], "0_") != "" {
		l.report(start, "an integer cannot begin with a zero"+inPython3)
	}
	return k
}

// exponentMark returns the length of the "e" or "e-" that comes next, or 0 if no exponent does.
func (l *lexer) exponentMark() int {
	length := 1
	if sign := l.peek(1); sign == '+' || sign == '-' {
		length++
	}
	if toLower(l.peek(0)) != 'e' || !isDigit(l.peek(length)) {
		return 0
	}
	return length
}

// digits passes over digits, each of which may have an underscore before it. It reports whether there were any.
func (l *lexer) digits(isValid func(byte) bool) bool {
	start := l.at
	for isValid(l.peek(0)) || l.peek(0) == '_' && isValid(l.peek(1)) {
		l.at++
	}
	return l.at > start
}

// digitsOfBase returns the test for the digits that follow "0" and the letter, or nil if it names no base.
func digitsOfBase(letter byte) func(byte) bool {
	switch toLower(letter) {
	case 'x':
		return isHexDigit
	case 'o':
		return func(c byte) bool { return '0' <= c && c <= '7' }
	case 'b':
		return func(c byte) bool { return c == '0' || c == '1' }
	}
	return nil
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isHexDigit(c byte) bool { return isDigit(c) || 'a' <= toLower(c) && toLower(c) <= 'f' }

// toLower returns the lower case of an ASCII letter. It turns no other byte into a letter.
func toLower(c byte) byte { return c | 0x20 }
