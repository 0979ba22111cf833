package analysis

import (
	"slices"

	"github.com/fixpack/fixpack/internal/syntax"
)

// brokenCode is the code in which no fix is offered, because a syntax error makes its tree unreliable.
// An error in a function spoils the outermost function around it. Any other error spoils the whole file or,
// in a language whose pieces stand alone, its piece and all the file's code that is outside functions.
type brokenCode struct {
	scopes []syntax.Scope
	spans  []syntax.Span
	// outsideFunctions says that the module or a class body is itself broken.
	outsideFunctions bool
}

func findBrokenCode(file *syntax.File) brokenCode {
	b := brokenCode{scopes: file.Scopes()}
	wholeFile := brokenCode{spans: []syntax.Span{{End: len(file.Text) + 1}}}
	for _, part := range file.Parts {
		if part.OpenString {
			return wholeFile
		}
		var spans []syntax.Span
		for _, e := range part.Errors {
			span, ok := outermostFunction(b.scopes, part.Offset+e.Offset)
			if !ok && !file.Language.PiecesStandAlone {
				return wholeFile
			}
			if !ok {
				b.outsideFunctions = true
				spans = []syntax.Span{{Start: part.Offset, End: part.Offset + len(part.Text)}}
				break
			}
			spans = append(spans, span)
		}
		b.spans = append(b.spans, slices.Compact(spans)...)
	}
	return b
}

func (b *brokenCode) covers(offset int) bool {
	if syntax.Covers(b.spans, offset) {
		return true
	}
	if !b.outsideFunctions {
		return false
	}
	_, inFunction := outermostFunction(b.scopes, offset)
	return !inFunction
}

func outermostFunction(scopes []syntax.Scope, offset int) (span syntax.Span, ok bool) {
	for i := syntax.ScopeAt(scopes, offset); i >= 0; i = scopes[i].Parent {
		if scopes[i].Kind == syntax.Function {
			span = syntax.Span{Start: scopes[i].Start, End: scopes[i].End}
			ok = true
		}
	}
	return span, ok
}
