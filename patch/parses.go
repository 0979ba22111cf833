package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch/internal/refusal"
	"github.com/fixpack/fixpack/patch/internal/source"
)

// checkSyntax refuses the hunk nearest to a syntax error that the patch brings into f.
func (t *transaction) checkSyntax(f *file) {
	origin := f.origin
	if origin == nil && f.existed {
		origin = f // replaced outright
	}
	if !f.exists || origin == nil || f.text == origin.before || max(len(f.text), len(origin.before)) > text.MaxSource {
		return
	}
	lang := syntax.Detect(f.path, f.text)
	if !lang.HasScopes() || lang != syntax.Detect(origin.path, origin.before) {
		return
	}
	before, body := f.tree, strings.TrimPrefix(f.text, text.BOM)
	var after *syntax.File
	if before != nil {
		after = before.Update(body)
	} else {
		after = syntax.Parse(lang, body)
	}
	if len(after.Errors()) == 0 {
		return
	}
	if before == nil {
		before = after.Update(strings.TrimPrefix(origin.before, text.BOM))
	}
	if fault, broke := syntax.Broke(before, after); broke {
		t.refuseBroken(f, origin, fault)
	}
}

func (t *transaction) refuseBroken(f, origin *file, fault syntax.Error) {
	const margin = 3
	after := source.New(f.path, f.text)
	line := after.LineOf(fault.Offset)
	h := t.nearestHunk(f, origin, oldLine(origin.before, f.text, line))
	message := fmt.Sprintf("the file would no longer parse (line %d: %s): correct the new lines, or allow it with --allow-broken\nIt would read:",
		line+1, refusal.Show(fault.Message))
	for i := max(0, line-margin); i < min(after.Len(), line+margin+1); i++ {
		message += fmt.Sprintf("\n%5d | %s", i+1, refusal.Show(after.Line(i)))
	}
	h.Place = Candidate{}
	h.Refusal = &Error{Code: BreaksSyntax, File: f.path, PatchLine: h.PatchLine, Message: locate(f.path, h.PatchLine) + message}
}

// oldLine returns where the last change at or above a line of after starts in before.
func oldLine(before, after string, line int) int {
	changes := text.DiffLines(text.Lines(before), text.Lines(after))
	n := slices.IndexFunc(changes, func(c text.Change) bool { return c.NewStart > line })
	if n < 0 {
		n = len(changes)
	}
	return changes[max(0, n-1)].OldStart
}

// nearestHunk returns the hunk of f that starts last at or above a line, or else any of f's.
func (t *transaction) nearestHunk(f, origin *file, line int) (nearest *Hunk) {
	for i := range t.hunks {
		h := &t.hunks[i]
		if h.File != f.path && h.File != origin.path {
			continue
		}
		if nearest == nil || h.Place.Line <= line+1 && (h.Place.Line > nearest.Place.Line || nearest.Place.Line > line+1) {
			nearest = h
		}
	}
	if nearest == nil { // it was moved twice
		return &t.hunks[len(t.hunks)-1]
	}
	return nearest
}
