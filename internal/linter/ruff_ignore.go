package linter

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/analysis"
	"github.com/fixpack/fixpack/internal/lazy"
	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
)

// noqaComment matches a "# noqa" up to the end of its codes, which the group holds if there are any.
var noqaComment = lazy.Regexp(`#\s*(?i:noqa)\b(?:\s*:\s*([A-Z]+[0-9]+(?:[\s,]+[A-Z]+[0-9]+)*))?`)

// ignoreForRuff writes "# noqa: CODE" on the line where Ruff looks for it.
func ignoreForRuff(code string, f analysis.Finding, _ *syntax.Language, src string) (analysis.Edit, bool) {
	if !isIgnorableByRuff(code, f) {
		return analysis.Edit{}, false
	}
	hasOnlyName := code == strings.ToLower(code)
	if strings.HasPrefix(src, "#!") && f.Start <= text.LineEnd(src, 0) {
		// Words after a shebang would go to the interpreter. A finding there is about the whole file.
		return ignoreInFileForRuff(code, f, nil, src)
	}
	file := syntax.Parse(syntax.Named("python"), src)
	lineEnd, ok := noqaLineEnd(file, f.Start)
	if !ok {
		return analysis.Edit{}, false
	}
	if hasOnlyName {
		return appendPythonComment(src, lineEnd, "# ruff: ignore["+code+"]"), true
	}
	// Ruff reads only the first noqa in a line, so a further code must join it.
	if comment, ok := spanAt(file.Comments(), lineEnd-1); ok {
		if match := noqaComment().FindStringSubmatchIndex(src[comment.Start:comment.End]); match != nil {
			hasCodes := match[2] >= 0
			return insertion(comment.Start+match[1], ", "+code), hasCodes
		}
	}
	return appendPythonComment(src, lineEnd, "# noqa: "+code), true
}

func isIgnorableByRuff(code string, f analysis.Finding) bool {
	return code != ruffSyntaxError && code != ruffIOError && ruffRuleName().MatchString(code) && !strings.HasSuffix(f.Path, ".ipynb")
}

// noqaLineEnd returns the end of the line whose comment covers offset: the first, from that of offset,
// that ends neither in a string nor with a backslash. It reports false if there is none.
func noqaLineEnd(file *syntax.File, offset int) (int, bool) {
	src, literals, comments := file.Text, file.Strings(), file.Comments()
	for {
		end := text.LineEnd(src, offset)
		literal, inLiteral := spanAt(literals, end)
		switch {
		case inLiteral:
			offset = literal.End
		case !strings.HasSuffix(src[:end], `\`) || syntax.Covers(comments, end-1):
			return end, true
		case end == len(src):
			return 0, false
		default:
			offset = text.NextLine(src, end)
		}
	}
}

// appendPythonComment returns the edit that puts a comment after the code of the line that ends at lineEnd.
func appendPythonComment(src string, lineEnd int, comment string) analysis.Edit {
	start := text.LineStartAfterBOM(src, lineEnd)
	code := strings.TrimRight(src[start:lineEnd], " \t")
	switch {
	case code != "":
		return insertion(start+len(code), "  "+comment)
	case start == len(src):
		return insertion(start, comment+text.EOL(src))
	}
	return insertion(start, comment)
}

// spanAt returns the one of spans that holds offset.
func spanAt(spans []syntax.Span, offset int) (syntax.Span, bool) {
	i := slices.IndexFunc(spans, func(span syntax.Span) bool { return span.Start <= offset && offset < span.End })
	if i < 0 {
		return syntax.Span{}, false
	}
	return spans[i], true
}
