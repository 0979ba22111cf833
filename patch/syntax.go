package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/syntax/datafile"
	"github.com/fixpack/fixpack/internal/syntax/flat"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch/internal/refusal"
	"github.com/fixpack/fixpack/patch/internal/source"
)

// checkSyntax refuses the hunk nearest to a syntax error that the patch introduces in f.
func (t *transaction) checkSyntax(f *file) {
	origin := f.origin
	if origin == nil && f.existed {
		origin = f // the patch overwrote the whole file
	}
	if !f.exists || origin == nil || f.text == origin.before {
		return
	}
	if syntaxErr, broke := newSyntaxError(f, origin); broke {
		t.refuseBroken(f, origin, syntaxErr)
	}
}

// newSyntaxError returns a syntax error that the new text of f has and the old text of origin did not.
// Both are parsed in the language of f's path, which matters when a move changes the extension.
func newSyntaxError(f, origin *file) (syntax.Error, bool) {
	before, after := strings.TrimPrefix(origin.before, text.BOM), strings.TrimPrefix(f.text, text.BOM)
	lang := syntax.Detect(f.path, f.text)
	if !lang.HasScopes() {
		return datafile.Broke(f.path, before, after)
	}
	if !syntax.Detect(origin.path, origin.before).HasScopes() {
		return syntax.Error{}, false
	}
	if max(len(before), len(after)) > text.MaxSource {
		return syntax.GaveUp(flat.TooLong), true
	}
	old := f.tree
	if old != nil && old.Language == lang {
		return syntax.Broke(old, old.Update(after))
	}
	// Most patches leave no error, and then the old text need not be parsed.
	parsed := syntax.Parse(lang, after)
	if len(parsed.Errors()) == 0 {
		return syntax.Error{}, false
	}
	return syntax.Broke(parsed.Update(before), parsed)
}

func (t *transaction) refuseBroken(f, origin *file, syntaxErr syntax.Error) {
	after := source.New(f.path, f.text)
	line := after.LineOf(syntaxErr.Offset)
	h := t.nearestHunk(f, origin, oldLine(origin.before, f.text, line))
	h.refuseResult(f, BreaksSyntax, describeSyntaxError(after, line, syntaxErr))
}

func describeSyntaxError(after *source.File, line int, syntaxErr syntax.Error) string {
	const margin = 3
	if syntaxErr.Unchecked() {
		return "the result cannot be checked, as " + syntaxErr.Message + ": look it over, and allow it with --allow-broken"
	}
	message := fmt.Sprintf("the file would no longer parse (line %d: %s): correct the new lines, or allow it with --allow-broken\nIt would read:",
		line+1, refusal.Show(syntaxErr.Message))
	for i := max(0, line-margin); i < min(after.Len(), line+margin+1); i++ {
		message += fmt.Sprintf("\n%5d | %s", i+1, refusal.Show(after.Line(i)))
	}
	return message
}

// oldLine maps a line of after to a line of before: the start of the last change at or above it.
func oldLine(before, after string, line int) int {
	changes := text.DiffLines(text.Lines(before), text.Lines(after))
	n := slices.IndexFunc(changes, func(c text.Change) bool { return c.NewStart > line })
	if n < 0 {
		n = len(changes)
	}
	return changes[max(0, n-1)].OldStart
}

// nearestHunk returns the last hunk of f that starts at or above a line, or else the first hunk of f.
func (t *transaction) nearestHunk(f, origin *file, line int) (nearest *Hunk) {
	startsAbove := func(h *Hunk) bool { return h.Place.Line <= line+1 }
	for i := range t.hunks {
		h := &t.hunks[i]
		if h.File != f.path && h.File != origin.path {
			continue
		}
		if nearest == nil || startsAbove(h) && (h.Place.Line > nearest.Place.Line || !startsAbove(nearest)) {
			nearest = h
		}
	}
	if nearest == nil { // the file was moved twice, so its hunks are under a third path
		return &t.hunks[len(t.hunks)-1]
	}
	return nearest
}
