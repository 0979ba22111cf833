package server

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/internal/syntax"
	"github.com/fixpack/fixpack/packs"
)

func (s *server) codeLens(ctx context.Context, snap *snapshot, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	lenses := []protocol.CodeLens{}
	v, err := s.view(ctx, snap, params.TextDocument.URI)
	if v == nil || err != nil {
		return lenses, err
	}
	lenses = append(append(lenses, packLenses(v)...), patchLenses(v)...)
	slices.SortStableFunc(lenses, func(a, b protocol.CodeLens) int { return cmp.Compare(a.Range.Start.Line, b.Range.Start.Line) })
	return lenses, nil
}

func packLenses(v *view) (lenses []protocol.CodeLens) {
	if v.file == nil {
		return nil
	}
	var headers map[string]int
	for _, pack := range v.file.Packs().Packs {
		if !proposed(pack) {
			continue
		}
		if headers == nil {
			headers = scopeHeaders(v)
		}
		line, at := lensLine(v, pack, headers), target{URI: v.key, Plan: pack.ID}
		summary := fmt.Sprintf("%s (%d findings, R* %.2f, %s)", pack.Recipe.ID, len(pack.Members), pack.RStar, pack.Decision)
		if pack.Plan == nil || v.file.Protected() {
			lenses = append(lenses, v.lens(line, summary, commandPreview, at))
			continue
		}
		at.Plan = pack.Plan.ID
		lenses = append(lenses, v.lens(line, "Apply "+summary, commandApplyPlan, at), v.lens(line, "Preview", commandPreview, at))
	}
	return lenses
}

// scopeHeaders returns the offset of each scope's definition, by the scope's path.
func scopeHeaders(v *view) map[string]int {
	headers := map[string]int{}
	if language := syntax.Named(v.language); language.HasScopes() {
		for _, scope := range syntax.Parse(language, v.Text()).Scopes() {
			headers[scope.Path] = scope.Header
		}
	}
	return headers
}

// lensLine returns the line of a pack's scope or, where it has none, of its first finding.
func lensLine(v *view, pack *packs.Pack, headers map[string]int) int {
	if pack.Context == v.path {
		return 0
	}
	if header, ok := headers[strings.TrimPrefix(pack.Context, v.path+"::")]; ok {
		return v.Line(header)
	}
	return pack.Members[0].Line - 1
}

func (v *view) lens(line int, title, name string, at target) protocol.CodeLens {
	start := protocol.Position{Line: uint32(line)}
	return protocol.CodeLens{Range: protocol.Range{Start: start, End: start}, Command: command(title, name, at)}
}
