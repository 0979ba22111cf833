package syntax

import (
	"go/token"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/text"
)

// nextGoCut finds where the piece that begins at from ends: before a top-level func, type, var or const.
// No piece begins with an import or a package clause. So the first piece has them all, and one
// that is out of place shares its piece with the declaration that makes it an error.
func nextGoCut(src string, from cut) cut {
	c := goCutter{src: src, pieceStart: from.start}
	for at := from.start; at < len(src); {
		switch first := src[at]; {
		case first <= ' ':
			at++
		case first == '/' && (strings.HasPrefix(src[at:], "//") || strings.HasPrefix(src[at:], "/*")):
			at = c.skipComment(at)
		default:
			current := Span{at, goTokenEnd(src, at)}
			if offset, ok := c.cutBefore(current); ok {
				return cut{start: offset}
			}
			c.take(current)
			at = current.End
		}
	}
	return cut{start: len(src)}
}

// A goCutter holds what is known of the tokens read so far.
type goCutter struct {
	src        string
	pieceStart int
	depth      int  // of the open brackets
	previous   Span // the last token
	// lastComment is the end of the last comment, and commentBefore is what that was at the last token.
	lastComment, commentBefore int
	// looseComment is the start of the first comment with a line of its own since the last name or literal, or 0.
	looseComment int
}

func (c *goCutter) skipComment(start int) (end int) {
	if c.looseComment == 0 && strings.ContainsAny(c.src[max(c.previous.End, c.lastComment, c.pieceStart):start], "\r\n") {
		c.looseComment = start
	}
	if c.src[start+1] == '*' {
		c.lastComment = skipPast(c.src, start+len("/*"), "*/")
	} else {
		c.lastComment = text.LineEnd(c.src, start)
	}
	return c.lastComment
}

func (c *goCutter) take(current Span) {
	switch c.src[current.Start] {
	case '(', '[', '{':
		c.depth++
	case ')', ']', '}':
		c.depth = max(0, c.depth-1)
	default:
		c.looseComment = 0
	}
	c.previous = current
	c.commentBefore = c.lastComment
}

// cutBefore returns the offset of the cut that belongs before a token, if one does.
func (c *goCutter) cutBefore(current Span) (offset int, ok bool) {
	if c.depth > 0 && !c.followsLostBracket(current) {
		return 0, false
	}
	switch c.src[current.Start:current.End] {
	case "func", "type", "var", "const":
	default:
		return 0, false
	}
	if !endsGoDeclaration(c.src[c.previous.Start:c.previous.End]) {
		return 0, false
	}
	offset, ok = seam{Span{c.previous.End, current.Start}, c.commentBefore}.cutAt(c.src, c.pieceStart)
	// go/ast may tie a comment at the end of a declaration, or right below it, to either
	// neighbour. That decides what a linter's directive covers, so the two stay together.
	if !ok || c.looseComment > 0 && c.looseComment < text.LineEnd(c.src, offset) {
		return 0, false
	}
	return offset, true
}

// goFunctionHeader matches the start of a line that can only declare a function or a method.
var goFunctionHeader = lazy.Regexp(`^func (?:\w|\([^()]+\) (\w+)\(.*\{$)`)

// followsLostBracket reports whether a token begins a top-level function although a bracket is open.
// So a half-typed function does not take in the rest of the file.
func (c *goCutter) followsLostBracket(current Span) bool {
	beginsLine := func(s Span) bool { return s.Start > 0 && isLineEndByte(c.src[s.Start-1]) }
	if !beginsLine(current) || !beginsLine(c.previous) || c.src[c.previous.Start] != '}' {
		return false
	}
	header := goFunctionHeader().FindStringSubmatch(c.src[current.Start:text.LineEnd(c.src, current.Start)])
	return header != nil && header[1] != "func" // which would be the result of a function literal
}

// endsGoDeclaration reports whether a declaration is complete if its line ends with that token.
func endsGoDeclaration(last string) bool {
	if last == "" {
		return false
	}
	return strings.ContainsAny(last[:1], ")]};\"'`") || isNameByte[last[0]] && !token.IsKeyword(last)
}

// goTokenEnd returns the end of the name, literal or single byte at an offset.
func goTokenEnd(src string, at int) int {
	switch first := src[at]; {
	case isNameByte[first]:
		return nameEnd(src, at)
	case first == '"' || first == '\'':
		return literalEnd(src, at)
	case first == '`':
		return skipPast(src, at+1, "`")
	}
	return at + 1
}

// goFrame stands in for the package clause above a piece, and for the declarations below it.
func goFrame(src string, piece, next cut) (f frame) {
	if piece.start > 0 {
		f.above = "package p\n"
	}
	if next.start < len(src) {
		f.below = "var _ T\n"
	}
	return f
}
