package server

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/internal/fix"
	"github.com/fixpack/fixpack/internal/scan"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/patch"
	"github.com/fixpack/fixpack/server/internal/action"
	"github.com/fixpack/fixpack/server/internal/patchdoc"
	"github.com/fixpack/fixpack/server/internal/session"
)

// maxHoverFindings is how many findings one hover explains.
const maxHoverFindings = 3

// hoverBudget is how long a hover waits for the linters and formatters that finish one plan.
const hoverBudget = 500 * time.Millisecond

// A hoverSection is one thing that a hover has to say about the bytes from start up to end.
type hoverSection struct {
	start, end int
	text       string
}

func (s *server) hover(ctx context.Context, snap *session.Snapshot, params *protocol.HoverParams) (*protocol.Hover, error) {
	v, err := s.session.View(ctx, snap, params.TextDocument.URI)
	if v == nil || err != nil {
		return nil, err
	}
	offset := s.client.offsetAt(v.Document.Lines, params.Position)
	r := s.renderer()
	sections := slices.Concat(findingSections(ctx, r, v, offset), markerSections(r, v, offset), hunkSections(ctx, r, v, offset))
	if len(sections) == 0 {
		return nil, ctx.Err()
	}
	texts := make([]string, len(sections))
	for i, section := range sections {
		texts[i] = strings.TrimSpace(section.text)
	}
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(texts, "\n\n---\n\n")}
	if r.markdown {
		content.Kind = protocol.MarkupKindMarkdown
	}
	at := s.client.ranges(v.Document.Lines).between(sections[0].start, sections[0].end)
	return &protocol.Hover{Contents: content, Range: &at}, nil
}

// findingSections explains the findings at offset, the innermost first: each one's score and decision, and then the change that would fix it.
func findingSections(ctx context.Context, r renderer, v *session.View, offset int) (sections []hoverSection) {
	if v.File == nil {
		return nil
	}
	changes := map[string]string{} // by plan, since the findings of one pack share theirs
	for i := len(v.File.Findings) - 1; i >= 0 && len(sections) < maxHoverFindings; i-- {
		if f := &v.File.Findings[i]; f.Start <= offset && offset <= f.End {
			e := &v.File.Packs().Entries[i]
			shown := r.explanation(e.Explain())
			if v.File.IsOld(f) {
				shown = "This finding is old, since " + r.codeSpan(v.File.Policy.NewSince) + " had it too. It is fixed only when you ask for it.\n\n" + shown
			}
			if plan := cmp.Or(action.PackPlanOf(e), e.Plan()); plan != nil {
				if _, known := changes[plan.ID]; !known {
					changes[plan.ID] = showPlan(ctx, r, v, plan)
				}
				shown += changes[plan.ID]
			}
			sections = append(sections, hoverSection{f.Start, f.End, shown})
		}
	}
	return sections
}

// showPlan returns the lines that show what a plan changes.
func showPlan(ctx context.Context, r renderer, v *session.View, plan *packs.Plan) string {
	change, isWhole := changeOf(ctx, v, plan)
	if change.After == change.Before {
		return ""
	}
	lead := "\n"
	if !isWhole {
		lead = "\nThe fix begins with this change. Preview shows all of it.\n\n"
	}
	language, shown := r.change(change)
	if language == "diff" {
		// A hover has few lines, and its file needs no naming.
		shown = shown[strings.Index(shown, "\n@@")+1:]
	}
	return lead + r.codeBlock(language, shown)
}

// changeOf returns what a plan makes of the document. A hover cannot wait for a slow linter, so it
// may get only the plan's own edits, without the fixes that they make necessary. isWhole is false then.
func changeOf(ctx context.Context, v *session.View, plan *packs.Plan) (change patch.Change, isWhole bool) {
	if v.File.UsesPrograms() && !v.File.FixWaitsForSlowLinter() {
		ctx, cancel := context.WithTimeout(ctx, hoverBudget)
		defer cancel()
		if fixes, err := fix.Plans(ctx, scan.ReportOf(v.File), fix.Options{}, plan); err == nil && len(fixes.Changes) > 0 {
			return fixes.Changes[0], true
		}
	}
	after := text.Apply(v.Text(), plan.Files[0].Edits)
	return patch.Change{Path: v.Location.Path, Before: v.Text(), After: after}, !v.File.UsesPrograms()
}

// markerSections describes the anchor whose marker is at offset.
func markerSections(r renderer, v *session.View, offset int) []hoverSection {
	lines := v.Document.Lines
	line := lines.Line(offset)
	if !v.HasAnchors() || !strings.Contains(lines.LineText(line), "ANCHOR") {
		return nil
	}
	list := anchors.List(v.Location.Path, v.Text())
	i := slices.IndexFunc(list, func(a anchors.Anchor) bool { return a.Marked && (a.Line == line+1 || a.EndLine == line+1) })
	if i < 0 {
		return nil
	}
	a := list[i]
	description := fmt.Sprintf("Anchor %s, lines %d-%d", r.codeSpan(a.Name), a.Line, a.EndLine)
	if a.Scope != "" {
		description += ", in " + r.codeSpan(a.Scope)
	}
	if a.Wrapper {
		description += ".\n\nIt is a wrapper: it covers the whole file, so it loses 5 points in a ranking. Aim at an anchor inside it."
	} else {
		description += ".\n\nIt is not a wrapper. Aim a patch at it with " + r.codeSpan("@@ "+a.Name) + "."
	}
	start, end := lineContent(lines, line)
	return []hoverSection{{start, end, description}}
}

// hunkSections says where the hunk at offset would land, and expands it if it is a compact block.
func hunkSections(ctx context.Context, r renderer, v *session.View, offset int) []hoverSection {
	for _, h := range patchdoc.Hunks(ctx, v) {
		place := h.Result.Place
		if offset < h.Start || offset > h.End || h.Result.Refused() || place.Line == 0 {
			continue
		}
		description := "Lands at " + r.codeSpan(fmt.Sprintf("%s:%d", h.Result.File, place.Line))
		if place.Scope != "" {
			description += ", in " + r.codeSpan(place.Scope)
		}
		if patchdoc.IsCompact(h.Patch.Text) {
			block := h.Text
			if !r.compact {
				block = h.Expanded()
			}
			description += "\n\n" + r.codeBlock("text", block)
		}
		return []hoverSection{{h.Start, h.End, description}}
	}
	return nil
}
