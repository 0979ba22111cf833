package server

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/internal/text"
	"github.com/fixpack/fixpack/packs"
	"github.com/fixpack/fixpack/server/internal/action"
	"github.com/fixpack/fixpack/server/internal/patchdoc"
	"github.com/fixpack/fixpack/server/internal/session"
)

func (s *server) codeLens(ctx context.Context, snap *session.Snapshot, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	lenses := []protocol.CodeLens{}
	v, err := s.session.ViewForLenses(ctx, snap, params.TextDocument.URI)
	if v == nil || err != nil {
		return lenses, err
	}
	lenses = append(lenses, s.packLenses(v)...)
	lenses = append(lenses, s.patchLenses(ctx, v)...)
	slices.SortStableFunc(lenses, func(a, b protocol.CodeLens) int { return cmp.Compare(a.Range.Start.Line, b.Range.Start.Line) })
	return lenses, nil
}

func (s *server) packLenses(v *session.View) (lenses []protocol.CodeLens) {
	if v.File == nil || !slices.ContainsFunc(v.File.Packs().Packs, action.IsProposed) {
		return nil
	}
	headers := scopeHeaders(v)
	for _, pack := range v.File.Packs().Packs {
		if !action.IsProposed(pack) {
			continue
		}
		line := lensLine(v, pack, headers)
		args := planArguments{URI: v.Document.Key, Plan: pack.ID}
		summary := fmt.Sprintf("%s (%s, R* %.2f, %s)", pack.Recipe.ID, countOf(pack), pack.RStar, pack.Decision)
		if pack.Plan == nil || v.File.Protected() {
			lenses = append(lenses, newLens(line, summary, commandPreview, args))
			continue
		}
		args.Plan = pack.Plan.ID
		lenses = append(lenses, newLens(line, "Apply "+summary, commandApplyPlan, args), s.previewLens(line, args))
		if action.HasChecks(v) {
			lenses = append(lenses, newLens(line, "Apply with checks", commandApplyWithChecks, args))
		}
	}
	return lenses
}

// countOf counts a pack's findings and, if its plan does not have a fix for each, the fixes too.
func countOf(pack *packs.Pack) string {
	findings := text.Count(len(pack.Members), "finding")
	if pack.Plan == nil || len(pack.Plan.Members) == len(pack.Members) {
		return findings
	}
	return fmt.Sprintf("fixes for %d of %s", len(pack.Plan.Members), findings)
}

// scopeHeaders returns the offset of each scope's definition, by the scope's path.
func scopeHeaders(v *session.View) map[string]int {
	headers := map[string]int{}
	if language := v.Location.Language; language.HasScopes() {
		for _, scope := range syntax.Parse(language, v.Text()).Scopes() {
			headers[scope.Path] = scope.Header
		}
	}
	return headers
}

// lensLine returns the line, from 0, of a pack's scope or, where it has none, of its first finding.
func lensLine(v *session.View, pack *packs.Pack, headers map[string]int) int {
	if pack.Context == v.Location.Path {
		return 0
	}
	if header, ok := headers[strings.TrimPrefix(pack.Context, v.Location.Path+"::")]; ok {
		return v.Document.Lines.Line(header)
	}
	return pack.Members[0].Line - 1
}

func (s *server) patchLenses(ctx context.Context, v *session.View) (lenses []protocol.CodeLens) {
	all := planArguments{URI: v.Document.Key}
	if s.client.can.review {
		all.Review = reviewHidden
	}
	patches := patchdoc.Applicable(ctx, v)
	for i, p := range patches {
		args := all
		if !v.Location.IsPatch {
			args.Line = p.Span.Line
			args.ID = p.ID()
		}
		line := p.Span.Line - 1
		lenses = append(lenses, newLens(line, "Apply patch", commandApplyPlan, args), s.previewLens(line, args))
		if i == 0 && len(patches) > 1 {
			lenses = append(lenses, newLens(line, fmt.Sprintf("Apply all %d as one", len(patches)), commandApplyPlan, all))
		}
	}
	return lenses
}

// previewLens returns the lens that shows what a plan or patch would change: in a review
// if the client has those, unless the user has asked to see compact blocks.
func (s *server) previewLens(line int, args planArguments) protocol.CodeLens {
	if !s.client.can.review || s.showCompact.Load() {
		return newLens(line, "Preview", commandPreview, args)
	}
	args.Review = reviewAlways
	return newLens(line, "Preview", commandApplyPlan, args)
}

func newLens(line int, title, command string, args planArguments) protocol.CodeLens {
	start := protocol.Position{Line: uint32(line)}
	return protocol.CodeLens{Range: protocol.Range{Start: start, End: start}, Command: newCommand(title, command, args)}
}
