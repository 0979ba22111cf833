package server

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/fixpack/fixpack/anchors"
	"github.com/fixpack/fixpack/patch"
)

const doPin = "pin"

// pinOffers offers, best first, the markers that would send a hunk to each place
// that it may mean, if it is ambiguous or aimed at a wrapper.
func pinOffers(ctx context.Context, v *view, sel selection) (offers []offer) {
	// A pin answers a diagnostic, but belongs with the anchor actions for a client that asks only for those.
	kind := protocol.CodeActionKindQuickFix
	if !sel.wants(kind) {
		kind = protocol.CodeActionKindRefactorRewrite
	}
	if !sel.wants(kind) {
		return nil
	}
	for _, h := range v.hunks(ctx) {
		if h.PatchEndLine-1 < sel.firstLine || sel.lastLine < h.PatchLine-1 {
			continue
		}
		for _, place := range v.placesToPin(h) {
			if _, ok := v.pinned(h, place.Markers); ok && len(offers) < maxFindings {
				offers = append(offers, offer{
					title:   fmt.Sprintf("Pin to line %d: @@ %s", place.Line, strings.Join(place.Markers, " @@ ")),
					kind:    kind,
					settles: []protocol.Diagnostic{v.hunkDiagnostic(h)},
					intent:  &intent{Do: doPin, ID: v.hunkID(h), Line: h.PatchLine, Markers: place.Markers},
				})
			}
		}
	}
	return offers
}

func (v *view) placesToPin(h hunk) []patch.Candidate {
	switch {
	case h.refused() && h.Refusal.Code == patch.Ambiguous:
		return h.Refusal.Candidates
	case h.wrapper == "":
		return nil
	case len(h.Place.Markers) > 0:
		return []patch.Candidate{h.Place}
	}
	return v.placesInWrapper(h)
}

// placesInWrapper returns the anchors that fit a hunk's words best, of those that it
// could go in. Only a hunk that just adds lines has any.
func (v *view) placesInWrapper(h hunk) (places []patch.Candidate) {
	d := v.patchDesk()
	src, _ := d.read(h.File)
	list := slices.DeleteFunc(anchors.List(h.File, src), func(a anchors.Anchor) bool { return a.Wrapper })
	lines := make([]int, len(list))
	for i, a := range list {
		lines[i] = a.Line
	}
	start, end := v.bounds(h)
	ranked := anchors.RankLines(strings.ReplaceAll(v.Text()[start:end], h.wrapper, ""), h.File, src, lines)
	for _, i := range ranked[:min(len(ranked), anchorsPerMenu)] {
		a, line := list[i], h.PatchLine-h.patch.Line+1
		pinned, _ := patch.Pin(v.textOf(h.patch), line, a.Markers)
		read, opts := d.PatchFiles(d.patchOptions(""))
		opts.AllowBroken = true // the author may have yet to indent the lines for their new place
		checked, _ := patch.Check(pinned, read, opts)
		if slices.ContainsFunc(checked, func(c patch.Hunk) bool {
			return c.PatchLine == line && c.Refusal == nil && a.Line <= c.Place.Line && c.Place.Line <= a.EndLine
		}) {
			places = append(places, patch.Candidate{Line: a.Line, Markers: a.Markers})
		}
	}
	return places
}

// wrapperOf returns the name of the wrapper that a placed hunk is aimed at, or "".
func (d *desk) wrapperOf(h patch.Hunk) string {
	if h.Refusal != nil || len(h.Markers) != 1 || strings.Contains(strings.TrimSpace(h.Markers[0]), " ") {
		return ""
	}
	src, _ := d.read(h.File) // a file that is gone has no anchors
	for _, a := range anchors.List(h.File, src) {
		if a.Wrapper && a.Name == strings.TrimSpace(h.Markers[0]) {
			return a.Name
		}
	}
	return ""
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
	return v.desk().proposeEdits(patch.Change{Path: v.path, Before: v.Text(), After: after})
}
