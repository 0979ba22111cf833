package linter

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// nolintComment matches a comment up to the end of its list of linters.
var nolintComment = lazy.Regexp(`^//\s*nolint:\s*[\w-]+(?:\s*,\s*[\w-]+)*`)

// ignoreForGolangci writes "//nolint:LINTER" at the end of the finding's line. Where that is inside a
// string, it goes above the line on which the string begins, and covers the statement there.
func ignoreForGolangci(linter string, f analysis.Finding, _ *syntax.Language, src string) (analysis.Edit, bool) {
	if linter == goTypeError || !golangciLinterName().MatchString(linter) {
		return analysis.Edit{}, false
	}
	directive := "//nolint:" + linter
	file := syntax.Parse(syntax.Named("go"), src)
	comments := file.Comments()
	tokens := slices.Concat(comments, file.Strings())
	start, end := text.LineStartAfterBOM(src, f.Start), text.LineEnd(src, f.Start)

	if within, ok := tokenAround(tokens, end); ok && !strings.HasPrefix(src[within.Start:], "//") {
		for ok {
			start = text.LineStartAfterBOM(src, within.Start)
			within, ok = tokenAround(tokens, start)
		}
		return nolintAbove(src, start, linter), true
	}
	comment, ok := spanAt(comments, end-1)
	if !ok || !strings.HasPrefix(src[comment.Start:], "//") {
		code := strings.TrimRight(src[start:max(start, end)], " \t")
		return insertion(start+len(code), " "+directive), code != ""
	}
	if existing := nolintComment().FindString(src[comment.Start:end]); existing != "" {
		return insertion(comment.Start+len(existing), ","+linter), true
	}
	if strings.TrimSpace(src[start:max(start, comment.Start)]) != "" {
		// The directive must begin its comment. What was there becomes its explanation.
		return insertion(comment.Start, directive+" "), true
	}
	return nolintAfterComments(src, start, linter)
}

// tokenAround returns the one of tokens that offset is strictly inside.
func tokenAround(tokens []syntax.Span, offset int) (syntax.Span, bool) {
	token, ok := spanAt(tokens, offset)
	return token, ok && token.Start < offset
}

// nolintAbove returns the edit that names a linter in a directive above the line at start.
func nolintAbove(src string, start int, linter string) analysis.Edit {
	above, aboveStart := lineAbove(src, start)
	indent := text.Indent(above)
	if existing := nolintComment().FindString(above[len(indent):]); existing != "" {
		return insertion(aboveStart+len(indent)+len(existing), ","+linter)
	}
	return insertAbove(src, start, "//nolint:"+linter)
}

// nolintAfterComments returns the edit for a finding in a block of comment lines, one of which is at start.
// A directive covers its whole block, and gofmt wants it last.
func nolintAfterComments(src string, start int, linter string) (analysis.Edit, bool) {
	next := text.NextLine(src, start)
	for next < len(src) && strings.HasPrefix(strings.TrimLeft(src[next:], " \t"), "//") {
		start = next
		next = text.NextLine(src, next)
	}
	if strings.HasPrefix(src[next:], `import "C"`) {
		return analysis.Edit{}, false // the block is C
	}
	end := text.LineEnd(src, start)
	indent := text.Indent(src[start:])
	last := src[start+len(indent) : end]
	if existing := nolintComment().FindString(last); existing != "" {
		return insertion(start+len(indent)+len(existing), ","+linter), true
	}
	newLine := text.EOL(src) + indent
	// In a doc comment, gofmt also sets the directives apart from the text.
	if indent == "" && strings.HasPrefix(last, "// ") {
		return insertion(end, newLine+"//"+newLine+"//nolint:"+linter), true
	}
	return insertion(end, newLine+"//nolint:"+linter), true
}
