package server

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/patch"
)

const doPin = "pin"

// pinOffers offers the markers that would send an ambiguous hunk to each of its
// candidates, which the applier lists best first.
func pinOffers(ctx context.Context, v *view, sel selection) (offers []offer) {
	if !sel.wants(protocol.CodeActionKindQuickFix) {
		return nil
	}
	for _, h := range v.hunks(ctx) {
		if !h.refused() || h.Refusal.Code != patch.Ambiguous || h.PatchEndLine-1 < sel.firstLine || sel.lastLine < h.PatchLine-1 {
			continue
		}
		for _, place := range h.Refusal.Candidates {
			if _, ok := v.pinned(h, place.Markers); ok && len(offers) < maxFindings {
				offers = append(offers, offer{
					title:   fmt.Sprintf("Pin to line %d: @@ %s", place.Line, strings.Join(place.Markers, " @@ ")),
					kind:    protocol.CodeActionKindQuickFix,
					settles: []protocol.Diagnostic{v.hunkDiagnostic(h)},
					intent:  v.pinIntent(h, place.Markers),
				})
			}
		}
	}
	return offers
}

func (v *view) pinIntent(h hunk, markers []string) *intent {
	return &intent{Do: doPin, ID: v.hunkID(h), Line: h.PatchLine, Markers: markers}
}

func (v *view) hunkID(h hunk) string {
	start, end := v.bounds(h)
	return fingerprint(h.File + "\x00" + v.Text()[start:end])
}

// pinned returns the document with new markers on a hunk.
func (v *view) pinned(h hunk, markers []string) (string, bool) {
	if len(markers) == 0 {
		return "", false
	}
	pinned, ok := patch.Pin(v.textOf(h.patch), h.PatchLine-h.patch.Line+1, markers)
	return v.Text()[:h.patch.Start] + pinned + v.Text()[h.patch.End:], ok
}

// pin finds its hunk again by its text. Only in an unchanged document can a line tell twins apart.
func pin(ctx context.Context, v *view, in *intent) (*proposal, error) {
	found := slices.DeleteFunc(v.hunks(ctx), func(h hunk) bool {
		return v.hunkID(h) != in.ID || v.version == in.Version && h.PatchLine != in.Line
	})
	if len(found) != 1 {
		return nil, errStale
	}
	after, ok := v.pinned(found[0], in.Markers)
	if !ok {
		return nil, errStale
	}
	change, err := v.root.ThroughApplier(patch.Change{Path: v.path, Before: v.Text(), After: after})
	if err != nil {
		return nil, err
	}
	return v.desk().propose(change)
}
