package place

import (
	"fmt"
	"slices"

	"github.com/fixpack/fixpack/patch/internal/hunk"
	"github.com/fixpack/fixpack/patch/internal/refusal"
	"github.com/fixpack/fixpack/patch/internal/source"
)

// searchInsertion finds the candidates of a hunk that has no old lines. Only the end of the file,
// a line number or a marker can place it.
func (p *Placer) searchInsertion(pl *Placement) *refusal.Error {
	h, f := pl.Hunk, p.File
	markers := f.MatchMarkers(h.Markers)
	added := h.New()
	switch {
	case len(markers.Unmatched) > 0:
		return p.unknownMarker(h, nil, pl.extent)
	case h.AtEnd || f.Len() == 0 || len(added) == 0:
		pl.candidates = []int{f.Len()}
		return p.checkInserted(h, f.Len()-len(added))
	case h.Numbers != nil:
		return p.searchNumberedInsertion(pl, markers.Regions)
	case len(markers.Regions) == 0:
		return refusal.New(refusal.Ambiguous, h.PatchLine, "nothing says where these lines go: add context lines around them")
	}
	var applied *refusal.Error
	hasUnappliedPlace := false
	for _, r := range markers.Regions {
		if r.Body < 0 {
			return refusal.New(refusal.NotFound, h.PatchLine, "the definition at line %d has no lines under its header to add to: replace it instead: %s",
				r.Header+1, refusal.Quote(f.Line(r.Header)))
		}
		pl.candidates = append(pl.candidates, r.Body)
		if err := p.checkInserted(h, r.Body); err != nil {
			applied = err
		} else {
			hasUnappliedPlace = true
		}
	}
	slices.Sort(pl.candidates)
	pl.candidates = slices.Compact(pl.candidates)
	if hasUnappliedPlace {
		return nil
	}
	return applied
}

// searchNumberedInsertion places an insertion that has a line number and no context, as diff -U0 writes.
func (p *Placer) searchNumberedInsertion(pl *Placement, regions []source.Region) *refusal.Error {
	h, f := pl.Hunk, p.File
	at := f.LineAfterLFs(h.Numbers.Old)
	if h.Numbers.Trust == hunk.HashMatches && at <= f.Len() {
		pl.candidates = []int{at}
		return nil
	}
	if h.Numbers.Trust == hunk.Stale {
		pl.possible = []int{min(at, f.Len())} // it may well be right, but only a person can say so
		return refusal.New(refusal.Ambiguous, h.PatchLine, "the file has changed since this diff was made, and only a line number places these lines: add context lines around them")
	}
	if h.Heading != "" {
		regions = f.MatchMarkers([]string{h.Heading}).Regions
	}
	isUnderHeading := len(regions) == 0 || slices.ContainsFunc(regions, func(r source.Region) bool {
		return r.Header < at && at <= max(f.LastHunkStart(r), f.NextHeading(r.Header))
	})
	if at > f.Len() || !isUnderHeading {
		return refusal.New(refusal.NotFound, h.PatchLine, "line %d is not in the file or not under the hunk's heading, and nothing else places these lines: add context lines around them", h.Numbers.Old)
	}
	pl.candidates = []int{at}
	pl.Warning = fmt.Sprintf("the hunk has no context, so only its line number put it after line %d", at)
	return p.checkInserted(h, f.LineAfterLFs(h.Numbers.New))
}

// checkInserted refuses a hunk whose added lines already start at a line.
func (p *Placer) checkInserted(h *hunk.Hunk, at int) *refusal.Error {
	if h.HasText(hunk.Add) && p.File.Matches(h.New(), source.TrailingSpace, at) {
		return p.alreadyApplied(h, at)
	}
	return nil
}
