package place

import (
	"slices"

	"github.com/fixpack/fixpack/patch/internal/source"
)

// Places returns every place of a hunk that is refused as ambiguous, in the file's order. Each is the range of its old lines.
func (pl *Placement) Places() []source.Range {
	if pl.Refusal == nil {
		return nil
	}
	places := slices.Clone(pl.blocks)
	for _, at := range pl.possible {
		places = append(places, source.Range{Start: at, End: at + pl.extent.length})
	}
	return places
}

// ChangedAt is like [Placement.Changed] for one of the hunk's Places.
func (pl *Placement) ChangedAt(place source.Range) source.Range {
	if pl.Hunk.Compact != nil {
		return place
	}
	return pl.extent.changedAt(place.Start)
}

// Force leaves a hunk that has been searched for with one candidate, which must be one of its Places.
func (p *Placer) Force(pl *Placement, place source.Range) {
	pl.Refusal = nil
	pl.candidates = []int{place.Start}
	if pl.Hunk.Compact != nil {
		p.expandCompact(pl, place)
	}
}

// MarkersFor returns markers with which a hunk would match only at one of its Places, or nil.
func (p *Placer) MarkersFor(pl *Placement, place source.Range) []string {
	return p.uniqueMarkers(pl.Hunk, place.Start, pl.extent)
}
