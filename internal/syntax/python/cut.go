package python

import (
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// NextCut finds where the piece that begins at start ends: before the next top-level definition or
// paragraph, or the next method of a top-level class. Blank lines and comments go with the code below them.
// member says of the piece at start, and nextIsMember of the one at end, that it continues a class's body.
func NextCut(src string, start int, member bool) (end int, nextIsMember bool) {
	l := lexer{src: src, at: start, skimming: true}
	l.skipBOM()
	previous, ok := l.skimLine()
	if !ok {
		return len(src), false
	}
	inClass := member || previous.first == kwClass && previous.indent == ""
	memberIndent := "" // that of the class's body, once it is known
	if member {
		memberIndent = previous.indent
	}
	for {
		line, ok := l.skimLine()
		if !ok {
			return len(src), false
		}
		switch {
		case line.isFutureImport, strings.HasPrefix(src[previous.end:], text.BOM):
			// Both are errors unless they open the file, so they must not open a later piece.
		case previous.first == tokAt:
			inClass = inClass || line.indent == "" && line.first == kwClass
		case line.indent == "":
			if inClass || startsParagraph(previous, line, previous.end-start) {
				return previous.end, false
			}
		case inClass && memberIndent == "":
			memberIndent = line.indent
		case inClass && line.indent == memberIndent && line.isDefinition():
			return previous.end, true
		}
		previous = line
	}
}

// startsParagraph reports whether a top-level line can begin a new piece, after one of that length.
// Imports stay together, to be sorted as a block.
func startsParagraph(previous, next line, length int) bool {
	// A generated module can be megabytes of assignments with no blank line.
	const longParagraph = 8 << 10
	switch next.first {
	case kwElif, kwElse, kwExcept, kwFinally:
		return false
	}
	if next.isDefinition() || previous.isDefinition() || previous.indent != "" {
		return true
	}
	return (next.afterBlank || length >= longParagraph) && (!previous.isImport() || !next.isImport())
}

// A line is what cutting needs to know of a logical line.
type line struct {
	indent string
	// first is the keyword or the "@" that it begins with, not counting "async". For any other line it is tokName.
	first kind
	// end is just past its line break.
	end            int
	afterBlank     bool
	isFutureImport bool
}

func (l line) isDefinition() bool { return l.first == kwDef || l.first == kwClass || l.first == tokAt }

func (l line) isImport() bool { return l.first == kwImport || l.first == kwFrom }

// codeStops marks the bytes that decide where a logical line ends.
var codeStops = [256]bool{
	'\n': true, '\r': true, '#': true, '\\': true, '"': true, '\'': true,
	'(': true, ')': true, '[': true, ']': true, '{': true, '}': true,
}

// skimLine passes over the next logical line, if there is one. It is quicker than
// [lexer.logicalLine], because it does not look at names, numbers or operators.
func (l *lexer) skimLine() (next line, ok bool) {
	indent, afterBlank := l.findLine()
	if l.at == len(l.src) {
		return line{}, false
	}
	next = line{indent: l.src[indent.Start:indent.End], first: firstKind(l.src[l.at:]), afterBlank: afterBlank}
	if next.first == kwFrom {
		module, _ := cutModuleName(l.src[l.at:])
		next.isFutureImport = module == "__future__"
	}
	for depth := 0; ; {
		codeStart := l.at
		l.at = skipTo(&codeStops, l.src, l.at)
		switch c := l.peek(0); {
		case isQuote(c):
			l.stringLiteral(l.at - len(prefixAtEnd(l.src[codeStart:l.at])))
		case c == '#':
			l.comment()
		case c == '\\':
			l.continuation()
		case l.at < len(l.src) && !isLineBreak(c):
			depth = depthAfter(c, depth)
			l.at++
		case l.at == len(l.src) || depth == 0 || !l.bracketsGoOn():
			l.skipLineBreak()
			next.end = l.at
			return next, true
		}
	}
}

// firstKind returns [line.first] for the line that code begins with.
func firstKind(code string) kind {
	if strings.HasPrefix(code, "@") {
		return tokAt
	}
	end := wordEnd(code, 0)
	if code[:end] == "async" {
		code = strings.TrimLeft(code[end:], " \t")
		end = wordEnd(code, 0)
	}
	return wordKind(code[:end])
}

// prefixAtEnd returns the last word of code if that is the prefix of a string, such as "rb", and else "".
func prefixAtEnd(code string) string {
	start := len(code)
	for start > 0 && wordBytes[code[start-1]] {
		start--
	}
	if isStringPrefix(code[start:]) {
		return code[start:]
	}
	return ""
}
