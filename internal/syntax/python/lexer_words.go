package python

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// A spelling is the text of a keyword or an operator.
type spelling struct {
	text string
	kind kind
}

// spellings holds the keywords and operators by their first byte, the longest first.
var spellings = indexSpellings()

func indexSpellings() (byFirst [256][]spelling) {
	all := []spelling{{"...", tokEllipsis}, {"None", kwNone}, {"True", kwTrue}, {"False", kwFalse}}
	for k := range tokenKinds {
		if k.isOperator() || k.isKeyword() {
			all = append(all, spelling{tokenNames[k], k})
		}
	}
	slices.SortStableFunc(all, func(a, b spelling) int { return len(b.text) - len(a.text) })
	for _, s := range all {
		byFirst[s.text[0]] = append(byFirst[s.text[0]], s)
	}
	return byFirst
}

// wordBytes marks the bytes of names, keywords and numbers. All those outside ASCII count, and are checked afterwards.
var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || isDigit(byte(c)) || c == '_' || c >= utf8.RuneSelf
	}
	return table
}()

func wordEnd(src string, at int) int {
	for at < len(src) && wordBytes[src[at]] {
		at++
	}
	return at
}

// wordKind returns the keyword that word is, or else tokName.
func wordKind(word string) kind {
	if len(word) < len("if") || len(word) > len("continue") {
		return tokName
	}
	for _, s := range spellings[word[0]] {
		if s.text == word {
			return s.kind
		}
	}
	return tokName
}

// word scans a name, a keyword, or a string that has a prefix.
func (l *lexer) word() {
	src, start, at := l.src, l.at, l.at
	var bits byte // those that any of its bytes has
	for ; at < len(src) && wordBytes[src[at]]; at++ {
		bits |= src[at]
	}
	l.at = at
	word := src[start:at]
	if isQuote(l.peek(0)) && isStringPrefix(word) {
		l.stringLiteral(start)
		return
	}
	if bits >= utf8.RuneSelf {
		l.checkName(start, word)
	}
	l.emit(wordKind(word), start)
}

// checkName reports a character that no name may hold, such as a curly quote or a no-break space.
func (l *lexer) checkName(start int, name string) {
	for i, r := range name {
		// Bytes that are not UTF-8 may be letters in the file's encoding.
		// A character that Go's tables do not have yet may be a letter too.
		mayBegin := r == '_' || r == utf8.RuneError || unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start, unicode.Cn)
		mayFollow := unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue, unicode.Join_Control)
		if !mayBegin && (i == 0 || !mayFollow) {
			l.report(start+i, "a character that cannot stand outside a string")
			return
		}
	}
}
