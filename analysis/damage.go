package analysis

import (
	"slices"

	"github.com/fixpack/fixpack/internal/syntax"
)

// damage is where syntax errors make the tree a guess, and so a fix unsafe.
type damage struct {
	scopes []syntax.Scope
	spans  []syntax.Span
	// outsideFunctions says that the module or a class body is itself broken.
	outsideFunctions bool
}

func surveyDamage(file *syntax.File) damage {
	d := damage{scopes: file.Scopes()}
	for _, part := range file.Parts {
		if part.OpenString {
			return damage{spans: []syntax.Span{{End: len(file.Text) + 1}}}
		}
		var spans []syntax.Span
		for _, e := range part.Errors {
			span, ok := outermostFunction(d.scopes, part.Offset+e.Offset)
			if !ok {
				d.outsideFunctions = true
				spans = []syntax.Span{{Start: part.Offset, End: part.Offset + len(part.Text)}}
				break
			}
			spans = append(spans, span)
		}
		d.spans = append(d.spans, slices.Compact(spans)...)
	}
	return d
}

func (d *damage) reaches(offset int) bool {
	if syntax.Covers(d.spans, offset) {
		return true
	}
	if !d.outsideFunctions {
		return false
	}
	_, inFunction := outermostFunction(d.scopes, offset)
	return !inFunction
}

func outermostFunction(scopes []syntax.Scope, offset int) (span syntax.Span, ok bool) {
	for i := syntax.ScopeAt(scopes, offset); i >= 0; i = scopes[i].Parent {
		if scopes[i].Kind == syntax.Function {
			span, ok = syntax.Span{Start: scopes[i].Start, End: scopes[i].End}, true
		}
	}
	return span, ok
}
