package shell

import (
	"bytes"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/fixpack/fixpack/internal/lazy"
)

// parseLeniently parses the script, and passes over faults in what a shell reads only when it gets there:
// ${…}, subscripts, arithmetic and backquotes. Those hold much valid code that the library refuses, such
// as ${seen[a b]}, $((cd a; ls) | wc), and another shell's syntax in a branch that only that shell takes.
func (p *parser) parseLeniently() ([]*syntax.Stmt, *Fault) {
	for {
		statements, fault := p.attempt(p.src, p.dialect)
		if fault == nil || p.isSpent() || !p.hideDeferred(fault.Offset) && !p.hideOddForm(fault.Offset) {
			return statements, fault
		}
	}
}

// hideDeferred overwrites the inside of the innermost such construct around offset. It reports whether there was one.
func (p *parser) hideDeferred(offset int) bool {
	const maxLength = 2000
	base := max(0, offset-maxLength)
	window := p.src[base:min(offset+maxLength, len(p.src))]
	offset -= base
	for start := min(offset+len("$"), len(window)-1); start >= 0 && !p.isSpent(); start-- {
		inside, end := deferredAt(window, start)
		if end+1 < offset || end <= inside || len(bytes.Trim(window[inside:end], "_")) == 0 {
			continue
		}
		// Marks in two comments or strings, as in the quotes `a' and `b', would hide the faults in the lines between.
		if bytes.Contains(window[inside:end], []byte("\n")) && !p.opensConstruct(base+start, base+inside) {
			continue
		}
		fill(window[inside:end], '_')
		return true
	}
	return false
}

// opensConstruct reports whether the mark from start to inside is code that opens something.
// If it is, a script that is cut off after it has its fault there.
func (p *parser) opensConstruct(start, inside int) bool {
	_, fault := p.attempt(p.src[:inside], p.dialect)
	switch {
	case fault == nil:
		return false
	case p.src[start] == '`':
		return fault.Offset == start
	}
	return fault.Offset >= start-len("$") && !opensString(fault)
}

// oddForms matches valid code that the library refuses. The group of each alternative is to be overwritten.
var oddForms = lazy.Regexp(`\b(let)[ \t]` + // whose words need not be arithmetic as they stand: let $name=1
	`|\b(eval|alias)[ \t]+\w+\+?=\(` + // which may assign an array
	`|\b(function[ \t]+[^\s(]+)[ \t]*\([ \t]*(?:$|[^\s)])` + // whose body is a subshell, with no "()" before it
	`|\b(local|declare|typeset|export|readonly)[ \t][^;&|]*[<>]` + // which may have a redirection among its words
	`|[ \t(](\[[^\]]*\])(?:\+=|==)`) // an element of an array that is appended to, or whose value begins with "="

// hideOddForm overwrites the first odd form on the line of offset. It reports whether there was one.
func (p *parser) hideOddForm(offset int) bool {
	content := p.src[lineStart(p.src, offset):lineEnd(p.src, offset)]
	match := oddForms().FindSubmatchIndex(content)
	if match == nil {
		return false
	}
	for bounds := range slices.Chunk(match[2:], 2) {
		if bounds[0] < 0 {
			continue
		}
		group := content[bounds[0]:bounds[1]]
		// These leave a command that is whole without them. The others must stay a word.
		if word := string(group); word == "eval" || word == "alias" || strings.HasPrefix(word, "function") {
			fill(group, ' ')
		} else {
			fill(group, '_')
		}
	}
	return true
}

// tooStrict holds the library's words for rare forms that Bash lets pass.
var tooStrict = []string{
	"invalid func name", "invalid var name", "inline variables cannot be arrays", "expansions not allowed in heredoc words",
	"cannot negate a command multiple times", "cannot form a statement alone", "(` must be followed by an expression",
}

func isTooStrict(fault *Fault) bool {
	return slices.ContainsFunc(tooStrict, func(words string) bool { return strings.Contains(fault.Message, words) })
}

// deferredAt returns the span between the brackets of a construct that opens at start. If none does, end is -1.
func deferredAt(src []byte, start int) (inside, end int) {
	rest := src[start:]
	switch {
	case bytes.HasPrefix(rest, []byte("${")), bytes.HasPrefix(rest, []byte("$[")):
		return start + 2, closerOf(src, start+1)
	case bytes.HasPrefix(rest, []byte("((")):
		end = closerOf(src, start)
		if end > 0 && src[end-1] == ')' {
			return start + 2, end - 1
		}
		return start + 1, end // two subshells
	case rest[0] == '[':
		end = closerOf(src, start)
		if after := src[end+1:]; bytes.HasPrefix(after, []byte("=")) || bytes.HasPrefix(after, []byte("+=")) {
			return start + 1, end
		}
	case rest[0] == '`' && bytes.Count(src[lineStart(src, start):start], rest[:1])%2 == 0:
		return start + 1, closerOf(src, start)
	}
	return 0, -1
}

var closers = map[byte]byte{'(': ')', '[': ']', '{': '}', '"': '"', '\'': '\'', '`': '`'}

// closerOf returns the offset of what closes the bracket or quote at start, or -1.
func closerOf(src []byte, start int) int {
	open := []byte{src[start]}
	for at := start + 1; at < len(src); at++ {
		c := src[at]
		switch inner := open[len(open)-1]; {
		case c == closers[inner]:
			open = open[:len(open)-1]
			if len(open) == 0 {
				return at
			}
		case inner == '\'':
		case c == '\\':
			at++
		case inner == '`':
		case c == '`', isOneOf(c, "({") && src[at-1] == '$':
			open = append(open, c)
		case inner != '"' && (isOneOf(c, `"'`) || c == inner && c != '{'):
			open = append(open, c)
		}
	}
	return -1
}

// payloadStart returns where the script stops being code and holds data, as an installer does after
// its "exit". A shell never reads that far. ok is false unless the fault lies in such data.
func (p *parser) payloadStart(statements []*syntax.Stmt, fault *Fault) (start int, ok bool) {
	// A stray "fi" shows that the exit was meant to be in a block, and so does an indent.
	if fault == nil || needsOpenBlock(p.wordAt(fault.Offset)) {
		return 0, false
	}
	last := slices.IndexFunc(statements, func(s *syntax.Stmt) bool {
		return p.endsScript(s) && !isOneOf(p.src[lineStart(p.src, offsetOf(s.Pos()))], " \t")
	})
	if last < 0 {
		return 0, false
	}
	start = lineEnd(p.src, offsetOf(statements[last].Pos()))
	for start < len(p.src) && p.src[start-1] == '\\' {
		start = lineEnd(p.src, nextLine(p.src, start))
	}
	return start, fault.Offset > start
}

// endsScript is true of "exit", and of "exec" with a program.
func (p *parser) endsScript(s *syntax.Stmt) bool {
	call, ok := s.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || s.Background {
		return false
	}
	name := strings.Trim(p.wordAt(offsetOf(call.Pos())), `'"`) // a script that is Python too has '''exec'
	return name == "exit" || name == "exec" && len(call.Args) > 1
}
