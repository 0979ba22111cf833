package syntax

import (
	"strings"

	"github.com/fixpack/fixpack/internal/text"
)

// nextJSXCut is [nextScriptCut] for JavaScript and TSX.
func nextJSXCut(src string, from cut) cut {
	return nextScriptCut(scriptLexer{src: src, hasJSX: true}, from)
}

// nextTypeScriptCut is [nextScriptCut] for TypeScript, in which "<T>a" is a cast.
func nextTypeScriptCut(src string, from cut) cut { return nextScriptCut(scriptLexer{src: src}, from) }

// nextScriptCut finds where the piece that begins at from ends: between two
// top-level statements, or before a member of a top-level class.
func nextScriptCut(lexer scriptLexer, from cut) cut {
	c := scriptCutter{scriptLexer: lexer, pieceStart: from.start, inClass: from.member}
	c.at = from.start
	if from.start == 0 {
		c.skipPreamble()
	}
	c.previous.Span = Span{c.at, c.at}
	return c.nextCut()
}

// A scriptCutter reads the tokens at the top level and in the bodies of top-level classes.
type scriptCutter struct {
	scriptLexer
	pieceStart int
	// inClass says that the next token lies in the body of a class.
	inClass bool
	// inHeader says that it lies between the name of a class and its body.
	inHeader bool
	// inDecorator says that the last token is part of a decorator, which belongs with what follows.
	inDecorator bool
	// prefixBeginsStatement says that the decorators and modifiers up to the last token began a statement, and not an operand.
	prefixBeginsStatement bool
}

// skipPreamble goes past a byte order mark and a shebang.
func (c *scriptCutter) skipPreamble() {
	if c.hasPrefix(text.BOM) {
		c.at += len(text.BOM)
	}
	if c.hasPrefix("#!") {
		c.at = text.LineEnd(c.src, c.at)
	}
}

func (c *scriptCutter) nextCut() cut {
	for {
		between := seam{Span{Start: c.previous.End}, c.lastComment}
		if !c.skipSpace() {
			return cut{start: len(c.src)}
		}
		between.End = c.at
		word := c.src[c.at:nameEnd(c.src, c.at)]
		if c.isBetweenStatements(word) && c.previous.End > c.lookahead {
			if offset, ok := c.cutIn(between); ok {
				return cut{start: offset, member: c.inClass}
			}
		}
		c.step(word)
	}
}

func (c *scriptCutter) cutIn(between seam) (offset int, ok bool) {
	// A class's header is a piece of its own, so that an error in its first member cannot lose the class.
	if c.previousIs('{') && isBlankLine(c.src, between.Start) && between.lastComment <= text.LineStart(c.src, between.Start) {
		return text.NextLine(c.src, between.Start), true
	}
	// With no semicolon, what follows a comment on the last line decides whether the grammar puts that comment in the statement.
	if !c.previousIs(';') && !isBlankLine(c.src, between.Start) {
		return 0, false
	}
	return between.cutAt(c.src, c.pieceStart)
}

// isBetweenStatements reports whether a line end before the next token would surely
// divide two statements, or two members. word is that token, if it is a name or keyword.
func (c *scriptCutter) isBetweenStatements(word string) bool {
	first := c.src[c.at]
	switch {
	case c.previous.Start == c.previous.End || c.inHeader || c.inDecorator || !isASCII(word):
		return false
	case word == "" && first != '@':
		return false // it may continue an expression, as "(" and "`" do
	case c.hasPrefix("#!"):
		return false // a shebang is an error here, but would not be at the start of a piece
	case c.previousIs('{') || c.previousIs(';'):
		return c.inClass || word != "else" && word != "while"
	}
	endsInBrace := c.src[c.previous.End-1] == '}'
	isComplete := endsInBrace || c.previous.expects == expectsOperator && !c.previousIs('.') && !leadsOn(c.previous.word)
	return isComplete && !followsOn(word)
}

// leadsOn reports whether a statement that has got as far as word may need more.
func leadsOn(word string) bool {
	switch word {
	case "import", "export", "from", "as", "satisfies", "const", "let", "var", "using", "function", "async", "class", "implements",
		"static", "get", "set", "accessor", "public", "protected", "private", "readonly", "override", "abstract", "declare",
		"type", "interface", "enum", "namespace", "module", "keyof", "infer", "unique", "asserts", "is", "out", "for", "break", "continue":
		return true
	}
	return false
}

// followsOn reports whether word may continue the statement on the line above.
func followsOn(word string) bool {
	switch word {
	case "else", "catch", "finally", "while", "in", "instanceof", "of", "as", "satisfies", "is", "extends", "implements", "from", "with", "assert":
		return true
	}
	return false
}

// step reads the next token. word is that token, if it is a name or keyword.
func (c *scriptCutter) step(word string) {
	switch first := c.src[c.at]; {
	case first == '<' && (c.inHeader || c.inDecorator):
		c.skipTypeArguments()
	case first == '{' && c.inHeader && c.previous.expects == expectsOperator:
		c.takeBrace(expectsOperand)
		c.inHeader = false
		c.inClass = true
	case first == '}' && c.inClass:
		c.takeBrace(expectsEither)
		c.inClass = false
	default:
		c.noteHeader(word)
		c.prefixBeginsStatement = c.mayBeginClass()
		c.noteDecorator(word)
		c.next()
	}
}

// takeBrace reads one brace of a class's body.
func (c *scriptCutter) takeBrace(expects expectation) {
	c.previous = scriptToken{Span: Span{c.at, c.at + 1}, expects: expects}
	c.at++
}

// noteHeader notes where the header of a class declaration begins. It leaves out class expressions, since more
// can follow their bodies, and a header with a class or function in it, since the first brace is then not the body's.
func (c *scriptCutter) noteHeader(word string) {
	switch {
	case c.inHeader:
		c.inHeader = word != "class" && word != "function" && c.src[c.at] != ';' && c.src[c.at] != '{'
	case word == "class" && !c.inClass && c.mayBeginClass():
		rest := strings.TrimLeft(c.src[c.at+len(word):], " \t")
		name := rest[:nameEnd(rest, 0)]
		c.inHeader = name != "" && !followsOn(name)
	}
}

// mayBeginClass reports whether the word "class" would begin a top-level declaration after the last token.
func (c *scriptCutter) mayBeginClass() bool {
	switch word := c.previous.word; {
	case c.inDecorator || word == "export" || word == "default" || word == "abstract" || word == "declare":
		return c.prefixBeginsStatement
	case c.previous.Start == c.previous.End || c.previousIs(';') || c.src[c.previous.End-1] == '}':
		return true
	}
	return c.previous.expects == expectsOperator && !c.previousIs('.')
}

// noteDecorator notes where a decorator begins, and where the name or keyword after it does.
func (c *scriptCutter) noteDecorator(word string) {
	switch {
	case c.src[c.at] == '@':
		c.inDecorator = true
	case c.src[c.at] == ';', word != "" && !c.previousIs('@') && !c.previousIs('.'):
		c.inDecorator = false
	}
}

// scriptFrame stands in for the parts of a class that lie above and below a piece.
func scriptFrame(_ string, piece, next cut) (f frame) {
	if piece.member {
		f.above = "class A {\n"
	}
	if next.member {
		f.below = "}"
	}
	return f
}
