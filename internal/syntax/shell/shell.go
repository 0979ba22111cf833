// Package shell parses sh and Bash scripts into flat trees, with mvdan.cc/sh.
//
// A script has a fault if "bash -n" would refuse it. The library differs from that in two ways, and both
// are bridged by parsing again with some text overwritten, which keeps all offsets. It also checks what a shell
// reads only at run time (see lenient.go), and it stops at its first error (see recover.go).
// The few errors that it overlooks are found in strict.go.
package shell

import (
	"bytes"
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/fixpack/fixpack/internal/syntax/flat"
	"github.com/fixpack/fixpack/internal/text"
)

// A Tree is a parsed script.
type Tree struct {
	// Nodes have the kinds and fields in [Names].
	Nodes []flat.Node
	// Fault is the first syntax error, or nil.
	Fault *Fault
	// Skipped holds an offset on each line that was left out, so that the rest would parse.
	Skipped []int
	// OpenString says that one of those lines may have opened a string, so that what looks like code may be text.
	OpenString bool
}

// A Fault is a syntax error.
type Fault struct {
	// Offset is that of the token that was not expected, or of one that is never closed.
	Offset int
	// Message is a phrase such as "`if` statement must end with `fi`".
	Message string
	// Doubtful says that the script may be valid in a dialect that the library does not fully know.
	Doubtful bool

	// atEnd says that the text ended with something still open.
	atEnd bool
}

// A parser parses one script, as often as it takes.
type parser struct {
	// src is the script, with the parts overwritten that are to be passed over.
	src     []byte
	dialect syntax.LangVariant
	// budget is the number of bytes that may still be read, in all attempts together.
	budget int
	// limit is the [flat.Limit] that an attempt passed, if one did.
	limit error
}

// Parse parses src, which must be valid UTF-8. interpreter is the program that its shebang names, or "".
// The error is a [flat.Limit].
func Parse(src []byte, interpreter string) (Tree, error) {
	dialects := dialectsOf(interpreter)
	p := &parser{src: bytes.Clone(src), dialect: dialects[0], budget: 8<<20 + 3*len(src)}
	if bytes.HasPrefix(src, []byte(text.BOM)) {
		fill(p.src[:len(text.BOM)], ' ')
	}
	statements, fault := p.parseInAny(dialects)
	end := len(src) // of the code
	if start, ok := p.payloadStart(statements, fault); ok {
		end = start
		statements, fault = p.attempt(p.src[:end], p.dialect)
	}
	tree := Tree{Fault: fault}
	if fault != nil {
		fault.Doubtful = p.isSpent() || isTooStrict(fault) || p.mayBeDialect(interpreter, fault)
		statements, end = p.recover(&tree, statements, fault)
	}
	if p.limit != nil {
		return Tree{}, p.limit
	}
	var err error
	tree.Nodes, err = flatten(p.src, statements, end)
	return tree, err
}

// dialectsOf returns the dialects that a script may be in, the likeliest first. Bats is Bash with one more keyword.
// /bin/sh is often Bash, but in other shells "function" is an ordinary word, and a function's body may be any command.
func dialectsOf(interpreter string) []syntax.LangVariant {
	switch interpreter {
	case "bash", "bats":
		return []syntax.LangVariant{syntax.LangBats}
	case "sh", "dash", "ash", "":
		return []syntax.LangVariant{syntax.LangBats, syntax.LangPOSIX}
	case "zsh":
		return []syntax.LangVariant{syntax.LangZsh, syntax.LangBats}
	}
	return []syntax.LangVariant{syntax.LangBats, syntax.LangMirBSDKorn}
}

// mayBeDialect reports whether a fault may be syntax of the script's own shell. The library knows only
// parts of Bats, ksh93 and zsh. In the first two, a block that is never closed or never opened is still a fault.
func (p *parser) mayBeDialect(interpreter string, fault *Fault) bool {
	isBlockFault := fault.atEnd || needsOpenBlock(p.wordAt(fault.Offset))
	switch interpreter {
	case "bash", "bats", "sh", "dash", "ash", "":
		return !isBlockFault && bytes.Contains(p.src, []byte("\n@test"))
	case "ksh", "mksh":
		return !isBlockFault
	}
	return true
}

// parseInAny returns the statements in the first dialect that accepts the script. If none does, it returns the first one's outcome.
func (p *parser) parseInAny(dialects []syntax.LangVariant) ([]*syntax.Stmt, *Fault) {
	statements, fault := p.parseLeniently()
	for _, dialect := range dialects[1:] {
		// To a shell that has no "[[" it is a command like any other, but nobody writes it for that one.
		if fault == nil || bytes.Contains(p.src, []byte("[[ ")) {
			break
		}
		if others, otherFault := p.attempt(p.src, dialect); otherFault == nil {
			return others, nil
		}
	}
	return statements, fault
}

// attempt runs the library's parser once. After a fault, the last of the statements may be incomplete.
func (p *parser) attempt(src []byte, dialect syntax.LangVariant) ([]*syntax.Stmt, *Fault) {
	if p.limit != nil {
		return nil, &Fault{}
	}
	reader := &meter{rest: src}
	file, err := syntax.NewParser(syntax.Variant(dialect)).Parse(reader, "")
	p.budget -= attemptCost + len(src) - len(reader.rest)
	if err == nil {
		return file.Stmts, overlookedFault(file, dialect)
	}
	if e, ok := errors.AsType[syntax.ParseError](err); ok {
		return file.Stmts, &Fault{Offset: min(offsetOf(e.Pos), len(src)), Message: e.Text, atEnd: e.Incomplete}
	}
	if e, ok := errors.AsType[syntax.LangError](err); ok {
		return file.Stmts, &Fault{Offset: min(offsetOf(e.Pos), len(src)), Message: "this shell does not have " + e.Feature}
	}
	p.limit = err
	return nil, &Fault{}
}

// attemptCost is what it takes to start a parser, as a number of bytes read.
const attemptCost = 200

// isSpent reports whether no more attempts should be made.
func (p *parser) isSpent() bool { return p.budget < 0 || p.limit != nil }

// wordAt returns the word that begins at offset.
func (p *parser) wordAt(offset int) string {
	rest := p.src[offset:lineEnd(p.src, offset)]
	if end := bytes.IndexAny(rest, " \t;&|<>"); end >= 0 {
		rest = rest[:end]
	}
	return string(rest)
}

// needsOpenBlock reports whether word can stand only in a block that is already open.
// A "}" is left out, since it says little: other languages and dialects open braces in other ways.
func needsOpenBlock(word string) bool {
	switch word {
	case "then", "elif", "else", "fi", "do", "done", "esac":
		return true
	}
	return false
}

func offsetOf(pos syntax.Pos) int { return int(pos.Offset()) }

func lineStart(src []byte, offset int) int { return bytes.LastIndexByte(src[:offset], '\n') + 1 }

// lineEnd returns the offset of the LF or CRLF that ends the line at offset, or the end of src.
func lineEnd(src []byte, offset int) int {
	offset = min(offset, len(src))
	line, _, _ := bytes.Cut(src[offset:], []byte("\n"))
	return offset + len(bytes.TrimSuffix(line, []byte("\r")))
}

// nextLine returns the start of the line after that of offset, or the end of src.
func nextLine(src []byte, offset int) int {
	_, rest, _ := bytes.Cut(src[offset:], []byte("\n"))
	return len(src) - len(rest)
}

func fill(span []byte, with byte) {
	for i := range span {
		span[i] = with
	}
}

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }
