package server

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/internal/pipeline"
	"github.com/fixpack/fixpack/internal/state"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/patch"
)

// A hunk is one of a patch document's, with what would become of it. Its lines
// count from the document's start.
type hunk struct {
	patch.Hunk
	// patch is the one that it belongs to.
	patch patch.Span
	// wrapper is the anchor that it is aimed at, if that is one.
	wrapper string
}

// patches returns the patches of a document: the whole of a patch file, or the fenced ones in Markdown.
func (v *view) patches() []patch.Span {
	switch {
	case v.patchFile && strings.TrimSpace(v.Text()) != "":
		return []patch.Span{v.wholePatch()}
	case v.markdown:
		return patch.Find(v.Text())
	}
	return nil
}

func (v *view) wholePatch() patch.Span { return patch.Span{End: len(v.Text()), Line: 1} }

func (v *view) textOf(span patch.Span) string { return v.Text()[span.Start:span.End] }

// patchDesk returns the desk that the document's patches are meant for. A patch
// that was downloaded to some other folder is meant for the workspace.
func (v *view) patchDesk() *desk {
	if v.root.loose && len(v.roots.folders) > 0 {
		return v.snap.desk(v.roots.first())
	}
	return v.desk()
}

// patchAt returns the patch that a lens stands over.
func (v *view) patchAt(at *target) (string, error) {
	spans := v.patches()
	if len(spans) == 0 {
		return "", fmt.Errorf("%s holds no patch", v.name())
	}
	if at.ID == "" && at.Line == 0 {
		return v.Text(), nil
	}
	for _, span := range spans {
		if at.ID == fingerprint(v.textOf(span)) || at.ID == "" && span.Line <= at.Line && at.Line <= v.Line(span.End-1)+1 {
			return v.textOf(span), nil
		}
	}
	return "", errors.New("that patch has changed or is gone, so nothing was edited; try again")
}

func fingerprint(s string) string { return state.Hash(s)[:12] }

func isCompact(src string) bool {
	return slices.ContainsFunc(patch.Find(src), func(span patch.Span) bool { return span.Format == patch.Compact })
}

// hunks places the document's patches on the files as the user sees them.
func (v *view) hunks(ctx context.Context) (hunks []hunk) {
	spans := v.patches()
	if len(spans) == 0 {
		v.memo.targets.Store(nil)
		return nil
	}
	d := v.patchDesk()
	seen := &targets{root: d.root, stamps: map[string]stamp{}}
	defer v.memo.targets.Store(seen)
	for _, span := range spans {
		hunks = append(hunks, v.check(ctx, d, span, seen)...)
	}
	// The blocks of one answer may build on each other, or share a path.
	if len(spans) > 1 && slices.ContainsFunc(hunks, hunk.refused) {
		if together := v.check(ctx, d, v.wholePatch(), seen); !slices.ContainsFunc(together, hunk.refused) {
			return together
		}
	}
	return hunks
}

func (h hunk) refused() bool { return h.Refusal != nil }

func (v *view) check(ctx context.Context, d *desk, span patch.Span, seen *targets) (hunks []hunk) {
	src, options := v.textOf(span), d.patchOptions("")
	read, opts := d.PatchFiles(options)
	checked, err := patch.Check(src, func(path string) (string, error) {
		seen.stamps[path] = d.stampOf(path)
		return read(path)
	}, opts)
	if err == nil && !slices.ContainsFunc(checked, func(h patch.Hunk) bool { return h.Refusal != nil }) {
		_, err = d.PreparePatch(ctx, src, options) // the constraints
	}
	if err != nil && ctx.Err() == nil {
		checked = blame(checked, pipeline.NewPatchReport(nil, err, true).Error)
	}
	for _, h := range checked {
		h.PatchLine = max(h.PatchLine, 1) + span.Line - 1
		h.PatchEndLine = max(h.PatchLine, h.PatchEndLine+span.Line-1)
		hunks = append(hunks, hunk{h, span, d.wrapperOf(h)})
	}
	return hunks
}

// blame lays the refusal of a whole patch on the first hunk of its file.
func blame(hunks []patch.Hunk, refusal *patch.Error) []patch.Hunk {
	if len(hunks) == 0 {
		return []patch.Hunk{{Refusal: refusal}}
	}
	hunks[max(0, slices.IndexFunc(hunks, func(h patch.Hunk) bool { return h.File == refusal.File }))].Refusal = refusal
	return hunks
}

// bounds returns the offsets of a hunk's start and of the end of its last line.
func (v *view) bounds(h hunk) (start, end int) {
	last := v.LineCount() - 1
	return v.LineStart(min(h.PatchLine-1, last)), v.LineEnd(min(h.PatchEndLine-1, last))
}

func (v *view) patchDiagnostics(ctx context.Context) (items []protocol.Diagnostic) {
	for _, h := range v.hunks(ctx) {
		if h.refused() || h.Warning != "" || h.wrapper != "" && len(v.placesToPin(h)) > 0 {
			items = append(items, v.hunkDiagnostic(h))
		}
	}
	return items
}

func (v *view) hunkDiagnostic(h hunk) protocol.Diagnostic {
	at := v.rangeOf(v.bounds(h))
	if h.wrapper != "" {
		message := text.Printable(h.wrapper) + " is a wrapper, which covers the whole file: aim the hunk at an anchor inside it"
		return newDiagnostic(at, protocol.DiagnosticSeverityInformation, "wrapper", message)
	}
	if !h.refused() {
		return newDiagnostic(at, protocol.DiagnosticSeverityInformation, "note", h.Warning)
	}
	severity := protocol.DiagnosticSeverityError
	if v.markdown && h.Refusal.Code == patch.Missing {
		severity = protocol.DiagnosticSeverityHint // most likely an example in a manual
	} else if h.Refusal.Code == patch.AlreadyApplied {
		severity = protocol.DiagnosticSeverityInformation // as every hunk is, once the lens has applied it
	}
	return newDiagnostic(at, severity, string(h.Refusal.Code), h.Refusal.Message)
}

func patchLenses(v *view) (lenses []protocol.CodeLens) {
	spans := v.patches()
	for i, span := range spans {
		at := target{URI: v.key}
		if !v.patchFile {
			at.Line, at.ID = span.Line, fingerprint(v.textOf(span))
		}
		lenses = append(lenses, v.lens(span.Line-1, "Apply patch", commandApplyPlan, at), v.lens(span.Line-1, "Preview", commandPreview, at))
		if i == 0 && len(spans) > 1 {
			lenses = append(lenses, v.lens(span.Line-1, fmt.Sprintf("Apply all %d as one", len(spans)), commandApplyPlan, target{URI: v.key}))
		}
	}
	return lenses
}

// patchTips says where the hunk at offset would land, and expands it if it is a compact block.
func (s *server) patchTips(ctx context.Context, v *view, offset int) []tip {
	for _, h := range v.hunks(ctx) {
		start, end := v.bounds(h)
		if offset < start || offset > end || h.refused() || h.Place.Line == 0 {
			continue
		}
		said := "Lands at " + s.codeSpan(fmt.Sprintf("%s:%d", h.File, h.Place.Line))
		if h.Place.Scope != "" {
			said += ", in " + s.codeSpan(h.Place.Scope)
		}
		if isCompact(v.textOf(h.patch)) {
			said += "\n\n" + s.codeBlock("text", s.showCompact(v, h, v.Text()[start:end]))
		}
		return []tip{{start, end, said}}
	}
	return nil
}

// showCompact expands a block, unless the user has asked to see blocks as they are.
func (s *server) showCompact(v *view, h hunk, block string) string {
	if s.compact.Load() {
		return block
	}
	d := v.patchDesk()
	// A block that shares its lines with the JSON around it is shown with the rest of its patch.
	for _, src := range []string{strings.TrimSuffix(block, ","), v.textOf(h.patch)} {
		read, opts := d.PatchFiles(d.patchOptions(h.File))
		if expanded, err := patch.Expand(src, read, opts); err == nil {
			return expanded
		}
	}
	return block
}
